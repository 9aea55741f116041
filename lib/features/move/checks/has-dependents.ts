import { meetsRequirement } from '@/lib/catalog/requirements';
import { factsOfCsv, originalCsvs } from '@/lib/state/csv';
import { moveCheck } from '../move-check';

export default moveCheck({
  rule: 'has-dependents',
  title: 'Another operator depends on it',
  about: 'An operator in its namespace requires it, so OLM v0 would install it again.',
  severity: 'error',
  advice: 'Keep it under OLM v0 for as long as that operator runs.',
  *run({ state, operator: { namespace, record, csv } }) {
    if (!csv) return;
    const provider = { ...factsOfCsv(csv), version: record.version };
    for (const other of originalCsvs(state, namespace)) {
      const { requires, packageName } = factsOfCsv(other);
      if (other === csv || packageName === record.package) continue;
      if (requires.some((need) => meetsRequirement(need, record.package, provider) === true))
        yield `${other.metadata.name} depends on it, so OLM v0 would install it again.`;
    }
  },
});
