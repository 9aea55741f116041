import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { claimsOn, managerOf, ownersOf, ownershipOf } from '@/lib/state/crd-ownership';
import { OWNER_NAME_LABEL } from '@/lib/state/extension-objects';
import { csvsOf, describeOperator, operatorsUnder, type Operator } from '@/lib/state/operator';

/** An object of a bundle that exists already, and that the extension did not make. */
export interface OwnershipConflict {
  type: ResourceType;
  object: KubeObject;
  /** Whose it is, in words. Absent for a leftover, which the extension may adopt. */
  owner?: string;
  /** The operators of OLM v0 that own it. */
  csvs: ClusterServiceVersion[];
}

export function conflictOver(state: ClusterState, type: ResourceType, object: KubeObject): OwnershipConflict {
  const isCrd = type.kind === RESOURCES.crds.kind;
  const owners = isCrd ? ownersOf(ownershipOf(state, { name: object.metadata.name, object })) : makersOf(state, object);
  const isV0Unread = isCrd
    ? claimsOn(state, { name: object.metadata.name, object }, 'v0').gap
    : object.metadata.labels?.['olm.owner'] && !isKnown(state.csvs);
  const unread = isV0Unread ? 'an operator that cannot be read' : undefined;
  const owner = owners[0] ? describeOperator(owners[0]) : (managerOf(object) ?? unread);
  return { type, object, owner, csvs: owners.flatMap(csvsOf) };
}

/** The operator that an object other than a CRD was made for. */
function makersOf(state: ClusterState, { metadata }: KubeObject): Operator[] {
  const { namespace, labels = {}, ownerReferences = [] } = metadata;
  const isItsCsv = ({ kind, metadata: csv }: KubeObject): boolean =>
    kind === RESOURCES.csvs.kind &&
    ((labels['olm.owner'] === csv.name && labels['olm.owner.namespace'] === csv.namespace) ||
      (namespace === csv.namespace && ownerReferences.some((owner) => owner.kind === kind && owner.name === csv.name)));
  return [
    ...operatorsUnder(state, 'v0').filter(({ objects }) => objects.some(isItsCsv)),
    ...operatorsUnder(state, 'v1').filter(({ name }) => name === labels[OWNER_NAME_LABEL]),
  ];
}

export function describeConflict({ object, owner }: OwnershipConflict): string {
  const { kind, metadata } = object;
  return `${kind} ${metadata.name} ${owner ? `belongs to ${owner}` : 'exists already, and nothing owns it'}.`;
}
