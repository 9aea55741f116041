import { known, unknown, type Fact } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { Bundle } from '@/lib/catalog/model';
import { unsupportedDependencies, unsupportedInCsv } from '@/lib/resolver/v1/unsupported';
import { bundleCheck, fails, passes, type Seen } from '../upgrade-check';
import { csvIn } from '../v1/applied-objects';
import { webhookRefusal } from '../v1/platform';

/** Why OLM v1 refuses a bundle on any platform. The catalog's description of its CSV stands in for unread manifests. */
export function refusalsOf(bundle: Bundle, objects: Fact<KubeObject[]>, watchNamespace?: string): Fact<string[]> {
  const csv = (objects.known ? csvIn(objects.value)?.spec : undefined) ?? (bundle.csv?.installModes && bundle.csv);
  const found = [...unsupportedDependencies(bundle), ...(csv ? unsupportedInCsv(csv, watchNamespace) : [])];
  if (csv || found.length > 0) return known(found.map(({ words }) => `The bundle ${words}.`));
  return objects.known ? unknown('The bundle holds no CSV.') : objects;
}

export default bundleCheck({
  rule: 'unsupported-bundle',
  title: 'Bundle unsupported by OLM v1',
  about: 'It has a dependency or an APIService, lacks the install mode, or has webhooks before OpenShift 4.21.',
  severity: 'error',
  advice: 'Run this version under OLM v0, or choose one that OLM v1 supports.',
  under: 'v1',
  run: ({ bundle }) => {
    const { listed, objects, watchNamespace, platform, metBySettings = [] } = bundle.extension!;
    const anywhere = refusalsOf(listed, objects, watchNamespace);
    const here = webhookRefusal(platform, objects.known ? known(csvIn(objects.value)) : objects);
    const judge = (refusals: Fact<string[]>, brief: string): Seen[] =>
      refusals.known
        ? refusals.value.map((refusal) => (metBySettings.includes(refusal) ? unknown(refusal) : fails(brief, refusal)))
        : [objects.known ? refusals : { ...objects, reason: refusals.reason }];
    return [
      ...judge(anywhere, 'OLM v1 does not support the bundle'),
      ...judge(here, 'this OpenShift refuses its webhooks'),
      passes('It has no dependency or APIService, and its install mode suits OLM v1.'),
    ];
  },
});
