import { Failure } from '@/lib/base/errors';
import { gvkOf, type KubeObject } from '@/lib/base/kube/objects';
import type { ResourceType } from '@/lib/base/kube/resources';
import { inspectionOf } from '@/lib/changes/inspection';
import { kubectl } from '@/lib/changes/kubectl';
import { describedStatus, withMaskedStatus, type StatusFact } from '@/lib/features/operands/described-status';
import { groupKindOf, editableOf } from '@/lib/features/operands/instances';
import { ownedTree } from '@/lib/features/operands/tree';
import type { OperandObjectView, TreeView } from '@/lib/features/operands/views';
import { isKnown } from '@/lib/state/collection';
import { kubectlContextOf } from '@/lib/state/source-info';
import type { Session } from '@/server/session/session';
import { getNamed } from '@/server/sources/cluster';
import { descriptionOf, providedApis, requireType, type OperandScope, type ProvidedApis } from './apis';

export interface InstanceName extends OperandScope {
  api: string;
  instance: string;
  instanceNamespace?: string;
  /** Searches every served kind once, in place of watching the likely ones. */
  everyKind?: boolean;
}

/** Their health or their host is shown, so their metadata is not enough. */
const READ_WHOLE = ['Deployment', 'Pod', 'Ingress', 'Route'];
const LIKELY_KINDS = new Set([
  ...READ_WHOLE,
  ...['StatefulSet', 'DaemonSet', 'ReplicaSet', 'CronJob', 'Job', 'Service', 'ConfigMap', 'Secret'],
  ...['PersistentVolumeClaim', 'ServiceAccount', 'Role', 'RoleBinding', 'NetworkPolicy', 'PodDisruptionBudget'],
]);

export async function treeOf(
  session: Session,
  { apis, served }: ProvidedApis,
  instance: KubeObject,
  everyKind = false,
): Promise<TreeView> {
  const { namespace } = instance.metadata;
  const declared = new Set(apis.flatMap(({ kind, resources = [] }) => [kind, ...resources.map((each) => each.kind)]));
  const isWanted = ({ kind, namespaced, unlistable }: ResourceType): boolean =>
    (namespaced || !namespace) &&
    !unlistable &&
    !['Event', 'PackageManifest'].includes(kind) &&
    (everyKind || LIKELY_KINDS.has(kind) || declared.has(kind));
  // A kind's preferred version comes first, and a Map keeps the last.
  const preferred = new Set(new Map(served.toReversed().map((type) => [groupKindOf(type), type])).values());
  const types = served.filter((type) => preferred.has(type) && isWanted(type));
  const lists = await Promise.all(
    types.map((type) => {
      const query = { namespace, metadataOnly: !namespace || !READ_WHOLE.includes(type.kind) };
      return everyKind ? session.read(type, query) : session.watched(type, query);
    }),
  );
  const unread = types.filter((_, index) => !isKnown(lists[index]!, namespace)).map(({ kind }) => kind);
  const candidates = lists.flatMap(({ items }) => items);
  return { owned: ownedTree(instance, candidates), kindsSearched: types.length - unread.length, unread };
}

/** The instance as it is now or, given a uid, the object under it. Nothing else can be reached this way. */
export async function findOperandObject(
  session: Session,
  request: InstanceName & { owned?: string },
): Promise<{ provided: ProvidedApis; type: ResourceType; object: KubeObject }> {
  const provided = await providedApis(session, request);
  const type = requireType(provided, request.api);
  const namespace = type.namespaced ? request.instanceNamespace || provided.into : undefined;
  const instance = await getNamed(session.cluster, { type, namespace, name: request.instance });
  if (!request.owned) return { provided, type, object: instance };

  const { owned } = await treeOf(session, provided, instance, request.everyKind);
  const found = owned.find(({ uid }) => uid === request.owned);
  const ownedType = found && provided.served.find((candidate) => groupKindOf(candidate) === groupKindOf(gvkOf(found)));
  const object =
    ownedType && (await getNamed(session.cluster, { type: ownedType, namespace: found.namespace, name: found.name }));
  if (!ownedType || object?.metadata.uid !== request.owned) {
    throw new Failure('not-found', `That object is gone, or ${type.kind} ${request.instance} no longer owns it.`);
  }
  return { provided, type: ownedType, object };
}

export async function treeView(session: Session, request: InstanceName): Promise<TreeView> {
  const { provided, object } = await findOperandObject(session, request);
  return treeOf(session, provided, object, request.everyKind);
}

/** An object that the status names opens where the instance owns it. Any other gets the command that shows it. */
async function linkObjects(
  session: Session,
  provided: ProvidedApis,
  instance: KubeObject,
  facts: StatusFact[],
): Promise<StatusFact[]> {
  if (!facts.some(({ value }) => value.as === 'object')) return facts;
  const { owned } = await treeOf(session, provided, instance);
  return facts.map((fact) => {
    const { value } = fact;
    if (value.as !== 'object') return fact;
    const uid = owned.find(({ kind, name }) => kind === value.kind && name === value.text)?.uid;
    const type = uid ? undefined : provided.served.find(({ kind }) => kind === value.kind);
    const ref = type && {
      type,
      namespace: type.namespaced ? instance.metadata.namespace : undefined,
      name: value.text,
    };
    const command = ref && kubectl('get', ref, [], kubectlContextOf(session.info));
    return { ...fact, value: { ...value, uid, command } };
  });
}

export async function operandObjectView(
  session: Session,
  request: InstanceName & { owned?: string },
): Promise<OperandObjectView> {
  const { provided, type, object } = await findOperandObject(session, request);
  const { namespace, name } = object.metadata;
  const descriptors = request.owned ? [] : descriptionOf(provided, type)?.statusDescriptors;
  return {
    ...inspectionOf(type, withMaskedStatus(object, descriptors), kubectlContextOf(session.info)),
    reported: await linkObjects(session, provided, object, describedStatus(object, descriptors)),
    editable: request.owned ? undefined : editableOf(object),
    mayEdit: await session.permission({ verb: 'patch', type, namespace, name }),
    mayDelete: await session.permission({ verb: 'delete', type, namespace, name }),
  };
}
