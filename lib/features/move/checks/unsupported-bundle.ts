import { known } from '@/lib/base/check/fact';
import { webhookRefusal } from '@/lib/preflight/v1/platform';
import { unsupportedDependencies, unsupportedInCsv } from '@/lib/resolver/v1/unsupported';
import { factsOfCsv } from '@/lib/state/csv';
import { moveCheck } from '../move-check';

/** The CSV that runs tells, also where the bundle cannot be read. */
export default moveCheck({
  rule: 'unsupported-bundle',
  title: 'Bundle unsupported by OLM v1',
  about:
    'The bundle has a dependency or an APIService, lacks the AllNamespaces install mode, or has a webhook before OpenShift 4.21.',
  severity: 'error',
  advice: 'Keep it under OLM v0.',
  *run({ operator: { csv }, platform }) {
    const unsupported = csv ? [...unsupportedInCsv(csv.spec ?? {}), ...unsupportedDependencies(factsOfCsv(csv))] : [];
    for (const { words } of unsupported) yield `The bundle ${words}.`;
    const webhooks = webhookRefusal(platform, known(csv));
    yield* webhooks.known ? webhooks.value : [webhooks];
  },
});
