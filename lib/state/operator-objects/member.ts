import type { KubeObject, ObjectId } from '@/lib/base/kube/objects';

/** What an object is to an operator. The map has one node for each. */
export type Part =
  | 'catalog'
  | 'unpacking'
  | 'subscription'
  | 'operator'
  | 'plan'
  | 'dependencies'
  | 'csv'
  | 'copies'
  | 'group'
  | 'deployment'
  | 'replica-sets'
  | 'pods'
  | 'service-account'
  | 'bindings'
  | 'roles'
  | 'cluster-bindings'
  | 'cluster-roles'
  | 'bundled'
  | 'condition'
  | 'condition-rbac'
  | 'apis'
  | 'api-roles'
  | 'group-roles'
  | ExtensionPart;

export type ExtensionPart =
  | 'extension'
  | `v1-${'catalog' | 'installer' | 'deployment' | 'pods' | 'service-account' | 'bindings' | 'roles' | 'bundled' | 'apis'}`;

export interface MemberRelation {
  other: ObjectId;
  /** The field, label or annotation behind it, as short as an edge's label must be. */
  evidence: string;
  /** Which of the two objects carries that evidence. */
  on: 'this' | 'other';
}

export interface Member {
  object: KubeObject;
  part: Part;
  relations: MemberRelation[];
  /** Whether deleting the CSV removes it: by garbage collection, by OLM's finalizer, or as a copy. */
  goesWithCsv: boolean;
}

export const OWNER_REFERENCE = 'ownerReferences';

/** OLM writes one owner's kind in lower case, so the key ignores it. */
export function memberKey({ kind, namespace = '', name }: ObjectId): string {
  return `${kind.toLowerCase()}/${namespace}/${name}`;
}
