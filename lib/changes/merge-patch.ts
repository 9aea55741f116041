import { valueAt, type Path } from '@/lib/base/documents/paths';
import { isRecord } from '@/lib/base/kube/objects';

/** A field that a patch sets or removes, and what it held when the change was shown. */
export interface Overwritten {
  path: Path;
  value?: unknown;
  /** What a change to it means, where the field's name would not say. */
  conflict?: string;
}

/** Equal as JSON: the order of keys does not count, and null is the same as absent. */
function isSameJson(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isSameJson(item, b[index]));
  }
  if (!isRecord(a) || !isRecord(b)) return (a ?? null) === (b ?? null);
  return Object.keys({ ...a, ...b }).every((key) => isSameJson(valueAt(a, [key]), valueAt(b, [key])));
}

/** The JSON merge patch that turns one map into the other. */
export function patchBetween(before: object, after: object): Record<string, unknown> {
  const entries = Object.keys({ ...before, ...after }).flatMap((key) => {
    const [old, next] = [valueAt(before, [key]), valueAt(after, [key])];
    if (isSameJson(old, next)) return [];
    return [[key, isRecord(old) && isRecord(next) ? patchBetween(old, next) : (next ?? null)]];
  });
  return Object.fromEntries(entries);
}

export function overwrittenBy(patch: unknown, object: unknown, path: Path = []): Overwritten[] {
  if (!isRecord(patch)) return [{ path, value: valueAt(object, path) }];
  return Object.entries(patch).flatMap(([key, inner]) => overwrittenBy(inner, object, [...path, key]));
}

/** The fields that someone else has changed since, such as `spec.channel`. */
export function changedSince(overwritten: Overwritten[], current: unknown): string[] {
  return overwritten
    .filter(({ path, value }) => !isSameJson(valueAt(current, path), value))
    .map(({ path }) => path.join('.'));
}
