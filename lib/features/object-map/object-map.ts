import { idOf, type ObjectId } from '@/lib/base/kube/objects';
import type { Generation } from '@/lib/state/operator';
import { healthOf, type Health } from '@/lib/state/operator-objects/health';
import { memberKey, type Member, type Part, type MemberRelation } from '@/lib/state/operator-objects/member';
import { EXTENSION_PARTS, OPERATOR_PARTS, PARTS } from '@/lib/state/operator-objects/parts';

export interface MapObject extends ObjectId {
  apiVersion: string;
  health?: Health;
  relations: MemberRelation[];
}

export interface MapNode {
  part: Part;
  objects: MapObject[];
  /** Why objects may be missing from it. */
  unread?: string;
}

export interface MapEdge {
  from: Part;
  to: Part;
  /** Absent where no object at either end gives any, so that the edge only shows what is to come. */
  evidence?: string;
}

/** Folds the members into one node for each part. `unread` gives the reason for each kind that could not be read. */
export function drawMap(
  members: Member[],
  unread: Map<string, string>,
  generation: Generation = 'v0',
): { nodes: MapNode[]; edges: MapEdge[] } {
  const parts = Object.keys(generation === 'v1' ? EXTENSION_PARTS : OPERATOR_PARTS) as Part[];
  const all = parts.map((part) => ({
    part,
    objects: members
      .filter((member) => member.part === part)
      .map(({ object, relations }) => ({
        ...idOf(object),
        apiVersion: object.apiVersion,
        // A copy only repeats its original's phase.
        health: part === 'copies' || part === 'unpacking' ? undefined : healthOf(object),
        relations,
      })),
    unread: PARTS[part].kinds.map((kind) => unread.get(kind)).find(Boolean),
  }));

  const shown = new Set<Part>();
  for (const { part, objects, unread } of all) {
    if (objects.length === 0 && !unread && !PARTS[part].expected) continue;
    for (let next: Part | undefined = part; next; next = PARTS[next].parent) shown.add(next);
  }
  const nodes = all.filter(({ part }) => shown.has(part));
  const edges = nodes.flatMap((node) => {
    const parent = nodes.find(({ part }) => part === PARTS[node.part].parent);
    return parent ? { from: parent.part, to: node.part, evidence: evidenceBetween(node, parent) } : [];
  });
  return { nodes, edges };
}

function evidenceBetween(a: MapNode, b: MapNode): string | undefined {
  const towards = (from: MapNode, to: MapNode): MemberRelation | undefined => {
    const targets = new Set(to.objects.map(memberKey));
    return from.objects.flatMap(({ relations }) => relations).find(({ other }) => targets.has(memberKey(other)));
  };
  return (towards(a, b) ?? towards(b, a))?.evidence;
}
