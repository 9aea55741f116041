import { groupBy } from '@/lib/base/group-by';
import { listOf } from '@/lib/base/text/words';
import { installCheck, subjectOf } from '../install-check';

export default installCheck({
  rule: 'ownership-conflict',
  title: 'Object has another owner',
  about: 'The package runs as an extension, or one of its CRDs belongs to an extension or to Helm.',
  severity: 'error',
  advice: 'Use the operator that is there, or uninstall it first.',
  appliesTo: ({ owners }) => owners !== undefined,
  *run({ draft, owners }) {
    for (const summary of owners!.obstacles) yield { subject: subjectOf(draft), summary };
    for (const [manager, crds] of groupBy(owners!.crds, (crd) => crd.manager)) {
      if (!manager) continue;
      const names = crds.map(({ name }) => name);
      yield {
        subject: { package: draft.selection.packageName, name: names[0] },
        severity: 'warning',
        summary: `OLM overwrites ${listOf(names, 3)}, which ${manager} manages.`,
        advice: 'Each may go on writing its own version, so uninstall that first.',
      };
    }
  },
});
