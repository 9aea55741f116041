import type { Unknown } from '@/lib/base/check/fact';
import { evidenceOn } from '@/lib/base/check/finding';
import { gathered } from '@/lib/base/incremental';
import { idOf } from '@/lib/base/kube/objects';
import { RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import type { NamespaceModel } from '@/lib/state/namespace-model';
import { crdNamesOf } from '@/lib/state/operator';
import { isWaiting } from '@/lib/state/plan';
import { doctorCheck, type DoctorFault } from '../check';
import { gapIn, inEach, unread, type WholeClusterFacts } from '../facts';
import { aboutFailure, failuresOf } from '../plan-failure';
import { runAgain } from '../repairs/reinstall';

const FAILED = /conversion webhook for .{0,300}(failed|returned)/s;

/** OLM lists a CRD's resources at each version before it updates the CRD, and that needs the webhook. */
export default doctorCheck({
  rule: 'conversion-webhook-down',
  title: 'Conversion webhook down',
  about:
    "A CRD's resources cannot be listed at every version, because its conversion webhook does not answer. That fails any upgrade.",
  severity: 'error',
  advice: 'Bring the webhook back.',
  order: 130,
  planMessage: FAILED,
  extensionMessage: FAILED,
  inNamespace: (facts) =>
    failuresOf(facts, 'conversion-webhook-down').map((failure) => ({
      ...aboutFailure(failure),
      summary: `The install stopped because the conversion webhook of ${kindIn(failure.message)} does not answer, so OLM cannot list the existing resources.`,
      advice: `Bring the webhook back, then run the install again.${serviceIn(failure.message)} If the operator that served it is gone, set the CRD's spec.conversion.strategy to None for the time of the install, and write no resource meanwhile: nothing is converted.`,
      repairs: runAgain(facts, failure),
    })),
  inFailedExtension: ({ model, message }) => [
    {
      summary: `OLM v1 cannot update ${model.name}, because the conversion webhook of ${kindIn(message)} does not answer.`,
      advice: `Bring the webhook back.${serviceIn(message)}`,
    },
  ],
  // Only a request shows whether a webhook answers.
  inCluster: (facts) =>
    facts.isSnapshot ? [] : inEach(distinct(suspectsIn(facts.models)), (name) => probe(facts, name)),
});

const kindIn = (message: string): string => /conversion webhook for \S+, Kind=(\w+)/.exec(message)?.[1] ?? 'a CRD';

function serviceIn(message: string): string {
  const [, service, namespace] = /https:\/\/([\w-]+)\.([\w-]+)\.svc/.exec(message) ?? [];
  return service ? ` It is served by Service ${service} in namespace ${namespace}.` : '';
}

/** The CRDs for which a running operator declares a webhook, and all of one that is about to be upgraded. */
function suspectsOf({ csvs, activePlan }: NamespaceModel['operators'][number]): string[] {
  const [csv] = csvs;
  if (csvs.length > 1 || csv?.status?.phase !== 'Succeeded') return [];
  if (activePlan && isWaiting(activePlan)) return crdNamesOf(csv.spec);
  return (csv.spec?.webhookdefinitions ?? []).flatMap(({ conversionCRDs = [] }) => conversionCRDs);
}

const suspectsIn = gathered((model: NamespaceModel) => model.operators.flatMap(suspectsOf));
const distinct = memoize((names: string[]) => [...new Set(names)]);

async function probe(facts: WholeClusterFacts, name: string): Promise<(DoctorFault | Unknown)[]> {
  const what = `The conversion webhook of ${name}`;
  const crds = await facts.probe(RESOURCES.crds, { fields: { 'metadata.name': name } });
  const [crd] = crds.items;
  if (!crd) return gapIn(crds) ? [unread('Conversion webhooks', gapIn(crds)!)] : [];
  const served =
    crd.spec?.conversion?.strategy === 'Webhook' ? (crd.spec.versions ?? []).filter((each) => each.served) : [];
  const lists = await Promise.all(
    served.map(async ({ name: version }) => ({
      version,
      ...(await facts.probe(typeOfCrd(crd, version)!, { metadataOnly: true })),
    })),
  );
  // The API server's cache of a version that it cannot convert never fills, and the list then fails without naming the webhook.
  const isOnlyThisOne = lists.some(({ status }) => status === 'ready');
  const failed = lists.filter(
    ({ status, reason = '' }) => status === 'failed' && (isOnlyThisOne || FAILED.test(reason)),
  );
  if (!failed[0]) return lists.flatMap((list) => (gapIn(list) ? [unread(what, gapIn(list)!)] : []));

  const { reason = '' } = failed[0];
  return facts.models.flatMap(({ operators }) =>
    operators
      .filter((operator) => suspectsOf(operator).includes(name))
      .map(({ csvs, subscription }) => ({
        subject: { ...idOf(crd), namespace: csvs[0]!.metadata.namespace },
        operators: subscription && [subscription],
        summary: `The conversion webhook of ${name} does not answer, so its resources cannot be read at ${listOf(failed.map(({ version }) => version))}, and an upgrade of ${csvs[0]!.metadata.name} would fail.`,
        evidence: [evidenceOn(crd, `Listing its resources at ${failed[0]!.version} fails`, reason)],
        advice: `Bring the webhook back before any upgrade.${serviceIn(reason)} Check that the Service has a ready Pod, and that the CRD's caBundle fits its certificate.`,
      })),
  );
}
