import { listOf } from '@/lib/base/text/words';
import { labelOf } from '@/lib/catalog/labels';
import { findPackage, type Catalog, type CatalogPackage } from '@/lib/catalog/model';
import { needsOf, type PackageNeed } from '@/lib/catalog/needs';
import type { Requirement } from '@/lib/catalog/properties';
import { isUnprovided } from '@/lib/catalog/providers';
import { requirementError } from '@/lib/catalog/requirements';
import { packageCheck } from '../package-check';

const WRITE_IT_SO =
  'Write a range as full versions apart by spaces, as in ">=1.0.0 <2.0.0", and a constraint as one of gvk, package, cel, all, any or not.';

export default packageCheck({
  rule: 'missing-dependency',
  title: 'Missing dependency',
  about: 'No catalog provides a requirement, or OLM cannot parse it. It is a note unless a head needs it.',
  severity: 'warning',
  advice: 'Add a provider, or drop the requirement.',
  *run({ pkg, catalogs }) {
    for (const need of needsOf(pkg)) {
      const error = requirementError(need.requirement);
      if (!error && !catalogs.every((catalog) => isUnprovided(catalog, need.requirement))) continue;
      const [why, advice] = error
        ? [`but OLM aborts resolution at ${error}`, WRITE_IT_SO]
        : explain(need.requirement, catalogs);
      yield {
        bundle: (need.heads.at(-1) ?? need.bundles.at(-1)!).name,
        severity: need.heads.length > 0 ? 'warning' : 'info',
        summary: `${whoNeeds(pkg, need)} ${need.description}, ${why}.`,
        advice,
        ...(!error && { isAbsence: true, flagAdvice: 'If it comes from another catalog, name that with --with.' }),
      };
    }
  },
});

function whoNeeds(pkg: CatalogPackage, { heads, bundles }: PackageNeed): string {
  const labels = (heads.length > 0 ? heads : bundles).map(({ name }) => labelOf(pkg, name));
  const noun = heads.length > 0 ? 'The head' : 'The older version';
  return labels.length === 1 ? `${noun} ${labels[0]} requires` : `${noun}s ${listOf(labels, 3)} require`;
}

function explain(requirement: Requirement, catalogs: Catalog[]): [why: string, advice?: string] {
  const isThere =
    requirement.type === 'package' && catalogs.some((catalog) => findPackage(catalog, requirement.packageName));
  return isThere
    ? ['but OLM can install no such version of it', 'Add that version, or widen the range.']
    : ['which no bundle that OLM can install provides'];
}
