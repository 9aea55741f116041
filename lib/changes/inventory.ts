import { idOf, isRecord, type KubeObject, type ObjectId } from '@/lib/base/kube/objects';
import { formatPath, ITEMS, type PathStep } from '@/lib/base/kube/schema';
import type { Loss } from '@/lib/preflight/data-loss';
import type { Stake } from './backup';

/** The fields that a value has, and nothing of what they hold. All items of a list share one shape. */
interface Shape {
  fields?: Record<string, Shape>;
  items?: Shape;
}

/** The resources of one stake, as they were found. */
export interface ResourcesAtStake {
  /** With the `type` at which they were read, so that reading it again gives the same version where it can. */
  stake: Stake;
  /** Its versions are converted by a webhook, so their fields cannot be compared. */
  isConverted: boolean;
  resources: (ObjectId & { shape: Shape })[];
  /** Why there may be more. */
  gap?: string;
}

export type Inventory = ResourcesAtStake[];

export function entryOf(resource: KubeObject): ResourcesAtStake['resources'][0] {
  const { apiVersion, kind, metadata, ...body } = resource;
  return { ...idOf(resource), shape: shapeOf([body]) };
}

function shapeOf(values: unknown[]): Shape {
  const children = new Map<string, unknown[]>();
  for (const [key, child] of values.flatMap((value) => (isRecord(value) ? Object.entries(value) : []))) {
    if (children.has(key)) children.get(key)!.push(child);
    else children.set(key, [child]);
  }
  const items = values.flatMap((value): unknown[] => (Array.isArray(value) ? value : []));
  return {
    ...(children.size > 0 && { fields: Object.fromEntries([...children].map(([key, own]) => [key, shapeOf(own)])) }),
    ...(items.length > 0 && { items: shapeOf(items) }),
  };
}

/** The outermost fields only. */
function missingFields({ fields = {}, items }: Shape, now: Shape, path: PathStep[]): string[] {
  const below = Object.entries(fields).flatMap(([key, shape]) =>
    now.fields && Object.hasOwn(now.fields, key)
      ? missingFields(shape, now.fields[key]!, [...path, key])
      : formatPath([...path, key]),
  );
  return [...below, ...(items ? missingFields(items, now.items ?? {}, [...path, ITEMS]) : [])];
}

/** What the cluster has really lost between two readings, whatever was predicted. */
export function lostSince(before: Inventory, after: Inventory): { losses: Loss[]; gaps: string[] } {
  const compared = before.map(({ stake: { crd, type }, resources, isConverted }) => {
    const now = after.find(({ stake }) => stake.crd === crd);
    if (!now) return { losses: [], gap: `The resources of ${crd} were not read again.` };
    const version = now.stake.type?.version;
    const isComparable = !version || version === type?.version || !(isConverted || now.isConverted);
    const keyOf = ({ namespace, name }: ObjectId): string => `${namespace}/${name}`;
    const shapes = new Map(now.resources.map((each) => [keyOf(each), each.shape]));
    const losses = resources.flatMap(({ shape, ...id }): Loss[] => {
      const left = shapes.get(keyOf(id));
      if (!left) return now.gap ? [] : [{ ...id, crd, deleted: true, fields: [] }];
      const fields = isComparable ? missingFields(shape, left, []).sort() : [];
      return fields.length > 0 ? [{ ...id, crd, deleted: false, fields }] : [];
    });
    const converted = `A webhook has converted the resources of ${crd} to ${version}, so their fields cannot be compared.`;
    return { losses, gap: now.gap ?? (isComparable ? undefined : converted) };
  });
  const gaps = [...before, ...compared].flatMap(({ gap }) => gap ?? []);
  return { losses: compared.flatMap(({ losses }) => losses), gaps: [...new Set(gaps)] };
}
