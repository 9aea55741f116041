import { known, unknown, type Fact } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { appliedApi } from '@/lib/preflight/applied-api';
import { plannedCrds } from '@/lib/preflight/crd-replacements';
import { gvkKey, type ClusterFacts } from '@/lib/preflight/cluster-facts';
import { apisRequiredBy } from '@/lib/preflight/checks/missing-api';
import { crdsNeededBy } from '@/lib/preflight/checks/requirements-not-met';
import { summaryOf, type PlannedBundle } from '@/lib/preflight/rollout';
import { otherProvidersOf, type OtherProvider } from '@/lib/state/api-providers';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, isKnown } from '@/lib/state/collection';
import { apisOf, isCopy } from '@/lib/state/csv';
import { crdNamesOf } from '@/lib/state/operator';
import type { Session } from '@/server/session/session';
import { readCrd, readResources } from './crds';
import { readOverwritten } from './overwritten';
import { itemsOf, KEEP, mapOf, readNamespace, remembered } from './reads';
import { isServed } from './served-apis';
import { siblingCrds } from './sibling-crds';

/** Reads all that bears on these bundles. What cannot be read is recorded as such, and never throws. */
export async function readClusterFacts(
  session: Session,
  state: ClusterState,
  namespace: string,
  bundles: PlannedBundle[],
): Promise<ClusterFacts> {
  const summaries = bundles.map(summaryOf).flatMap((summary) => (summary.known ? [summary.value] : []));
  const planned = bundles.flatMap((bundle) => [...plannedCrds(bundle)]);
  const touched = [
    ...planned.map(([name]) => name),
    ...bundles.flatMap(({ current }) => (current.known ? crdNamesOf(current.value?.spec) : [])),
    ...bundles.flatMap(({ installedCrds }) => (installedCrds?.known ? installedCrds.value : [])),
  ];
  const needed = summaries.flatMap(crdsNeededBy).flatMap(({ name }) => name ?? []);
  const shipped = bundles.flatMap(({ steps }) => steps).flatMap((step) => [step, appliedApi(step)]);
  const siblings = await siblingCrds(
    session,
    planned.map(([name]) => name),
  );
  const apis = new Map([...shipped, ...summaries.flatMap(apisRequiredBy)].map((api) => [gvkKey(api), api]));
  const listed = <T extends KubeObject>(type: ResourceType<T>): Promise<Fact<T[]>> =>
    remembered(session, `${type.plural} ${namespace}`, KEEP.briefly, async () =>
      itemsOf(await session.read(type, { namespace }), namespace),
    );

  const [crds, resources, objects, served, deployments, kubernetesVersion, home, quotas, limitRanges] =
    await Promise.all([
      mapOf([...touched, ...needed, ...siblings], (name) => readCrd(session, name)),
      mapOf(touched, async (name) => {
        const existing = await readCrd(session, name);
        const successors = planned.flatMap(([each, crd]) => (each === name && crd.known ? [crd.value] : []));
        return existing.known && existing.value ? readResources(session, existing.value, successors) : new Map();
      }),
      readOverwritten(session, state, bundles),
      mapOf(apis.keys(), (key) => isServed(session, apis.get(key)!)),
      session.watched(RESOURCES.deployments, { namespace }),
      remembered(session, 'version', KEEP.aMinute, async () => known(await session.cluster.kubernetesVersion())),
      readNamespace(session, namespace),
      listed(RESOURCES.resourceQuotas),
      listed(RESOURCES.limitRanges),
    ]);
  const isNew = home.known && !home.value && session.info.kind !== 'snapshot';
  const conditions = itemsOf(state.operatorConditions, namespace);
  const csvs = itemsOf(state.csvs);
  return {
    ...{ crds, resources, objects, served, kubernetesVersion },
    olmVersion: olmVersionIn(state.csvs.items),
    isRecording: session.info.kind === 'snapshot' || session.info.kind === 'catalogs',
    namespace: home,
    deployments: isNew ? known([]) : itemsOf(deployments, namespace),
    quotas: isNew ? known([]) : quotas,
    limitRanges,
    operatorConditions: conditions.known ? known(inNamespace(state.operatorConditions, namespace)) : conditions,
    csvs: { items: state.csvs.items, gap: csvs.known ? undefined : `Other operators may use its CRDs. ${csvs.reason}` },
    otherProviders: new Map(bundles.map((bundle) => [bundle.move.csv, readOtherProviders(state, bundle)])),
    dryRuns: new Map(),
  };
}

/** On OpenShift the label is a constant, and says nothing of the release. */
const olmVersionIn = memoize((csvs: ClusterServiceVersion[]): string | undefined => {
  const server = csvs.find((csv) => csv.metadata.name === 'packageserver' && !isCopy(csv))?.metadata;
  return server?.namespace?.startsWith('openshift-') ? undefined : server?.labels?.['olm.version']?.replace(/^v/, '');
});

function readOtherProviders(state: ClusterState, bundle: PlannedBundle): Fact<OtherProvider[]> {
  const summary = summaryOf(bundle);
  if (!summary.known) return summary;
  if (!bundle.targets.known) return bundle.targets;
  const otherProviders = otherProvidersOf(
    state,
    bundle.namespace,
    bundle.targets.value,
    apisOf(summary.value, 'owned'),
  );
  if (otherProviders.length > 0 || isKnown(state.operatorGroups)) return known(otherProviders);
  return unknown(`The OperatorGroups of other namespaces cannot be read. ${state.operatorGroups.reason ?? ''}`.trim());
}
