import { known, type Fact } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { hasDerivedName, RBAC_KINDS } from '@/lib/preflight/derived-objects';
import { objectKey, type ClusterFacts } from '@/lib/preflight/cluster-facts';
import { mayMeetImmutableField } from '@/lib/preflight/immutable-fields';
import { roleKeyOf, shippedRbacSteps } from '@/lib/preflight/permissions';
import type { PlannedBundle } from '@/lib/preflight/rollout';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import { comparePlans } from '@/lib/state/plan';
import type { Session } from '@/server/session/session';
import { readSteps } from './bundles';
import { itemsOf, KEEP, mapOf, readObject, remembered } from './reads';

const RBAC_TYPES: ResourceType[] = [
  RESOURCES.roles,
  RESOURCES.roleBindings,
  RESOURCES.clusterRoles,
  RESOURCES.clusterRoleBindings,
];
const TYPES: ResourceType[] = [...RBAC_TYPES, RESOURCES.services, RESOURCES.configMaps, RESOURCES.priorityClasses];

/** The objects that bundles would overwrite, as far as a check reads them, and the roles that bindings refer to. */
export async function readOverwritten(
  session: Session,
  state: ClusterState,
  bundles: PlannedBundle[],
): Promise<ClusterFacts['objects']> {
  const maps = await Promise.all(bundles.map((bundle) => readForBundle(session, state, bundle)));
  // Of several hops, the first is the one that can fall back on what the installed bundle shipped.
  return new Map(maps.toReversed().flatMap((map) => [...map]));
}

async function readForBundle(
  session: Session,
  state: ClusterState,
  { namespace, move, steps, shippedBefore }: PlannedBundle,
): Promise<ClusterFacts['objects']> {
  const installing = installingPlan(state, namespace, move.replaces);
  const read = async (key: string): Promise<Fact<KubeObject | undefined>> => {
    const type = TYPES.find(({ kind }) => key.startsWith(`${kind} `));
    if (!type) return known(undefined);
    const ref = { type, namespace: type.namespaced ? namespace : undefined, name: key.slice(type.kind.length + 1) };
    const live = await remembered(session, `object ${ref.namespace} ${key}`, KEEP.aMinute, () =>
      readObject(session, ref),
    );
    if (live.known || !installing) return live;
    // Few people may read ClusterRoles. The installed bundle says what OLM wrote.
    const old = await readSteps(session, installing);
    return old.find(({ csv, kind, name }) => csv === move.replaces && objectKey(kind, name) === key)?.manifest ?? live;
  };
  const shipped = shippedRbacSteps(steps, move.csv);
  const guarded = steps.filter(
    ({ kind, origin, manifest }) =>
      origin !== 'csv' && kind !== RESOURCES.crds.kind && manifest.known && mayMeetImmutableField(manifest.value),
  );
  const overwritten = [...(move.replaces ? shipped : []), ...guarded].map(({ kind, name }) => objectKey(kind, name));
  const own = await mapOf([...shippedBefore, ...overwritten], read);
  const bindings = [...own.values(), ...shipped.map(({ manifest }) => manifest)];
  const referred = await mapOf(
    bindings.flatMap((fact) => (fact.known && fact.value ? roleKeyOf(fact.value) : [])),
    read,
  );
  return new Map([...own, ...referred]);
}

function installingPlan(state: ClusterState, namespace: string, csv: string | undefined): InstallPlan | undefined {
  if (!csv) return undefined;
  return inNamespace(state.installPlans, namespace)
    .filter(({ spec, status }) => spec?.approved && status?.plan?.some(({ resolving }) => resolving === csv))
    .sort(comparePlans)[0];
}

/** The roles and bindings of an installed bundle: from its plan or, once OLM has deleted that, from what the CSV owns. */
export async function readShippedRbac(
  session: Session,
  state: ClusterState,
  namespace: string,
  csv: string | undefined,
): Promise<string[]> {
  if (!csv) return [];
  const installing = installingPlan(state, namespace, csv);
  const objects = installing
    ? installing.status!.plan!.filter(({ resolving }) => resolving === csv).map(({ resource }) => resource ?? {})
    : (await Promise.all(RBAC_TYPES.map((type) => ownedBy(session, type, namespace, csv)))).flat();
  return objects
    .filter(({ kind = '', name = '' }) => RBAC_KINDS.includes(kind) && !hasDerivedName(name, csv))
    .map(({ kind, name }) => objectKey(kind, name));
}

async function ownedBy(
  session: Session,
  type: ResourceType,
  namespace: string,
  csv: string,
): Promise<{ kind?: string; name?: string }[]> {
  const labels = { matchLabels: { 'olm.owner': csv, 'olm.owner.namespace': namespace } };
  const query = { metadataOnly: true, ...(type.namespaced ? { namespace } : { labels }) };
  const listed = await remembered(session, `owned ${type.kind} ${namespace} ${csv}`, KEEP.aMinute, async () =>
    itemsOf(await session.read(type, query), namespace),
  );
  return (listed.known ? listed.value : [])
    .filter(({ metadata }) => !metadata.labels?.['olm.permissions.hash'])
    .filter(
      ({ metadata }) =>
        !type.namespaced ||
        metadata.ownerReferences?.some((owner) => owner.kind === 'ClusterServiceVersion' && owner.name === csv),
    )
    .map(({ metadata }) => ({ kind: type.kind, name: metadata.name }));
}
