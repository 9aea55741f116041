import { groupBy } from '@/lib/base/group-by';
import type { Permission } from '@/lib/base/kube/access';
import { idOf, type ObjectId } from '@/lib/base/kube/objects';
import { countOf } from '@/lib/base/text/words';
import type { Brief } from '@/lib/changes/change';
import type { Freshness } from '@/lib/state/collection';
import type { OperatorId } from '@/lib/state/operator';
import type { Member, Part } from '@/lib/state/operator-objects/member';
import { PARTS } from '@/lib/state/operator-objects/parts';
import type { LeftoverCrd } from './leftovers';

/** What an uninstall deletes besides the operator. */
export interface Removal {
  operands: boolean;
  crds: boolean;
}

/** The objects of one part of the map. */
export interface ObjectGroup {
  part: Part;
  title: string;
  objects: ObjectId[];
}

/** How many resources of a CRD a view names. */
export const MAX_EXAMPLES = 20;

export interface UninstallView {
  /** The choices that these lists are for. One that is not on offer counts as not made. */
  removal: Removal;
  brief: Brief;
  goes: ObjectGroup[];
  stays: ObjectGroup[];
  /** Kinds that could not be read, and so are in neither list. */
  unread: string[];
  /** A count is absent where it cannot be read. */
  apis: { crd: string; kind: string; managed?: number; total?: number; examples: ObjectId[] }[];
  dependents: ObjectId[];
  /** Why the operator still runs afterwards, or runs again. */
  survival: string[];
  warnings: string[];
  /** What OLM v0 does in the namespace afterwards. */
  forecast?: string;
  /** The author's note on uninstalling. */
  message?: string;
  obstacles: { operands?: string; crds?: string };
  permission: Permission;
}

export interface LeftoversView {
  /** Absent where `blocked` says why they cannot be told. */
  crds?: (LeftoverCrd & { resources?: number })[];
  blocked?: { what: string; freshness: Freshness };
}

export function splitMembers(
  members: Member[],
  goes: (member: Member) => boolean,
): Pick<UninstallView, 'goes' | 'stays'> {
  const grouped = (some: Member[]): ObjectGroup[] =>
    [...groupBy(some, ({ part }) => part)].map(([part, own]) => ({
      part,
      title: PARTS[part].title,
      objects: own.map(({ object }) => idOf(object)),
    }));
  return { goes: grouped(members.filter(goes)), stays: grouped(members.filter((member) => !goes(member))) };
}

interface Extent {
  /** Absent where they cannot be listed. */
  crds?: number;
  /** Those that are deleted. */
  resources: number;
  goesOnRunning?: boolean;
}

export function uninstallBrief(
  operator: OperatorId,
  removal: Removal,
  { crds, resources, goesOnRunning }: Extent,
): Brief {
  const { generation, namespace, name } = operator;
  const happens = goesOnRunning
    ? `${name} is removed from namespace ${namespace}, but a copy of the operator runs there afterwards.`
    : `${name} stops, and is removed from namespace ${namespace}.`;
  const again = `Install it again${generation === 'v1' && !removal.crds && crds !== 0 ? ', and adopt its CRDs' : ''}`;
  if (crds === 0) return { happens, lost: 'Only the operator itself. It has no CRDs.', undo: `${again}.` };
  if (!removal.operands && !removal.crds)
    return { happens, lost: 'Only the operator itself. Its CRDs and custom resources stay.', undo: `${again}.` };
  const all = countOf(resources, 'custom resource');
  const owned = resources > 0 ? ', with whatever those own' : '';
  return {
    happens,
    lost: removal.crds
      ? `The operator, ${crds === undefined ? 'its CRDs' : countOf(crds, 'CRD')} and ${all} across all namespaces${owned}.`
      : `The operator and ${all}${owned}. The CRDs stay.`,
    undo:
      resources > 0
        ? `${again}, and apply a backup of the resources. That does not bring back their Secrets or their data.`
        : `${again}.`,
  };
}
