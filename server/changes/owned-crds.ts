import { idOf, type KubeObject, type ObjectId } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';
import { reasonNotToDelete } from '@/lib/state/crd-ownership';
import type { OperatorId } from '@/lib/state/operator';
import { readCrdOwnership } from '@/server/session/crd-ownership';
import type { Session } from '@/server/session/session';

/**
 * An operator may install CRDs for a cluster-scoped resource, and make that their owner. Kubernetes then deletes them
 * with it, so the change names them, and asks who else has a claim. `leaving` is the operator that goes too.
 */
export async function withOwnedCrds(session: Session, change: Change, leaving?: OperatorId): Promise<Change> {
  const targets = change.steps.flatMap(({ action, target: { type, namespace, name } }): ObjectId[] =>
    action === 'delete' ? [{ kind: type.kind, namespace, name }] : [],
  );
  const deleted = [...targets, ...(change.alsoDeletes ?? [])].filter(({ namespace }) => !namespace);
  // An extension's own CRDs are the business of its uninstall, which may leave them.
  const owners = deleted.filter(({ kind }) => kind !== CLUSTER_EXTENSIONS.kind);
  if (owners.length === 0) return change;
  const isAmong = (ids: ObjectId[], { kind, name }: { kind?: string; name: string }): boolean =>
    ids.some((id) => id.kind === kind && id.name === name);
  const follows = (crd: KubeObject): boolean =>
    !isAmong(deleted, idOf(crd)) && Boolean(crd.metadata.ownerReferences?.some((owner) => isAmong(owners, owner)));
  const crds = (await session.read(RESOURCES.crds, { metadataOnly: true })).items.filter(follows);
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
    confirmByTyping: change.confirmByTyping ?? targets[0]!.name,
  };
}
