import { idOf, type KubeObject, type ObjectId } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';
import { reasonNotToDelete } from '@/lib/state/crd-ownership';
import type { OperatorId } from '@/lib/state/operator';
import { readCrdOwnership } from '@/server/session/crd-ownership';
import type { Session } from '@/server/session/session';

/** OLM v0 writes the kind of a CRD in lower case. */
const isAmong = (ids: ObjectId[], { kind, name }: { kind?: string; name: string }): boolean =>
  ids.some((id) => id.kind.toLowerCase() === kind?.toLowerCase() && id.name === name);

/** Those of a cluster-scoped kind that Kubernetes would delete with the change, and that it does not name yet. */
async function dependentsOf(
  session: Session,
  type: ResourceType,
  { steps, alsoDeletes = [] }: Change,
): Promise<KubeObject[]> {
  const targets = steps.flatMap(({ action, target: { type, namespace, name } }): ObjectId[] =>
    action === 'delete' ? [{ kind: type.kind, namespace, name }] : [],
  );
  const deleted = [...targets, ...alsoDeletes].filter(({ namespace }) => !namespace);
  // What an extension owns is the business of its uninstall, which may leave it.
  const owners = deleted.filter(({ kind }) => kind !== CLUSTER_EXTENSIONS.kind);
  if (owners.length === 0) return [];
  return (await session.read(type, { metadataOnly: true })).items.filter(
    (object) =>
      !isAmong(deleted, idOf(object)) && object.metadata.ownerReferences?.some((owner) => isAmong(owners, owner)),
  );
}

/** Names what goes with the cluster-scoped objects that a change deletes. `leaving` is the operator that goes too. */
export async function withDependents(session: Session, given: Change, leaving?: OperatorId): Promise<Change> {
  const change = await withOwnedCrds(session, given, leaving);
  // Such as the admin, edit and view roles that OLM v0 makes for a CRD.
  const roles = await dependentsOf(session, RESOURCES.clusterRoles, change);
  return roles.length > 0 ? { ...change, alsoDeletes: [...(change.alsoDeletes ?? []), ...roles.map(idOf)] } : change;
}

/** An operator may install CRDs for a cluster-scoped resource, and make that their owner. */
async function withOwnedCrds(session: Session, change: Change, leaving?: OperatorId): Promise<Change> {
  const crds = await dependentsOf(session, RESOURCES.crds, change);
  if (crds.length === 0) return change;
  const names = crds.map(({ metadata }) => metadata.name);
  const ownership = await readCrdOwnership(session, names, { fresh: true });
  const claimed = ownership.map((crd) => reasonNotToDelete({ ...crd, manager: undefined }, leaving)).find(Boolean);
  const loss = `What it deletes owns the CRD ${listOf(names, Infinity)}, which Kubernetes deletes too, with every resource in every namespace.`;
  return {
    ...change,
    refusal: change.refusal ?? (claimed && `${loss} ${claimed}`),
    consequences: [loss, ...(change.consequences ?? [])],
    alsoDeletes: [...(change.alsoDeletes ?? []), ...crds.map(idOf)],
    confirmByTyping: change.confirmByTyping ?? change.steps[0]!.target.name,
  };
}
