import { idOf, type KubeObject, type ObjectId } from '@/lib/base/kube/objects';
import { memberKey, type Member, type Part, type MemberRelation } from './member';

export const here = (other: KubeObject, evidence: string): MemberRelation => ({
  other: idOf(other),
  evidence,
  on: 'this',
});
export const there = (other: KubeObject, evidence: string): MemberRelation => ({
  other: idOf(other),
  evidence,
  on: 'other',
});

/** Gathers an operator's objects, and their relations, out of the candidates. */
export class OperatorMembers {
  readonly found = new Map<string, Member>();
  private readonly candidates: Map<string, KubeObject>;

  constructor(readonly inventory: KubeObject[]) {
    this.candidates = new Map(inventory.map((object) => [memberKey(idOf(object)), object]));
  }

  lookUp(id: ObjectId): KubeObject | undefined {
    return this.candidates.get(memberKey(id));
  }

  /** An object keeps the part under which it was first found, and gathers relations. */
  add(object: KubeObject | undefined, part: Part, relation?: MemberRelation, goesWithCsv = false): void {
    if (!object) return;
    const key = memberKey(idOf(object));
    const member = this.found.get(key) ?? { object, part, relations: [], goesWithCsv };
    member.goesWithCsv ||= goesWithCsv;
    const isNew = !member.relations.some((known) => JSON.stringify(known) === JSON.stringify(relation));
    if (relation && isNew) member.relations.push(relation);
    this.found.set(key, member);
  }

  of(...parts: Part[]): KubeObject[] {
    return [...this.found.values()].filter(({ part }) => parts.includes(part)).map(({ object }) => object);
  }
}

export function hasOwnerLabels({ metadata: { labels } }: KubeObject, owner: KubeObject): boolean {
  return (
    labels?.['olm.owner'] === owner.metadata.name &&
    labels['olm.owner.namespace'] === owner.metadata.namespace &&
    labels['olm.owner.kind'] === owner.kind
  );
}

export function isOwnedBy({ metadata }: KubeObject, owner: KubeObject): boolean {
  if (owner.metadata.namespace && owner.metadata.namespace !== metadata.namespace) return false;
  return (metadata.ownerReferences ?? []).some(
    ({ kind, name, uid }) =>
      name === owner.metadata.name &&
      kind.toLowerCase() === owner.kind.toLowerCase() &&
      (!uid || !owner.metadata.uid || uid === owner.metadata.uid),
  );
}
