import { Failure } from '@/lib/base/errors';
import { isRecord } from '@/lib/base/kube/objects';

export type Path = string[];

/** A path may come from a CSV, so an inherited property such as `constructor` is never read. */
export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => {
    const holds = typeof value === 'object' && value !== null && Object.hasOwn(value, key);
    return holds ? (value as Record<string, unknown>)[key] : undefined;
  }, root);
}

/** A copy with the value set, or removed where it is undefined. */
export function withValueAt(root: unknown, path: Path, value: unknown): unknown {
  if (valueAt(root, path) === value) return root;
  const [key, ...rest] = path;
  if (key === undefined) return value;
  const child = withValueAt(valueAt(root, [key]), rest, value);
  if (Array.isArray(root) && Number(key) in root) return root.with(Number(key), child);
  if (root != null && !isRecord(root))
    throw new Failure('invalid', `What should hold ${key} is not a map in the YAML.`);
  const entries = Object.entries({ ...root, [key]: child });
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}

/** The items of the list at a path. Any other value is one item, and an absent one is none. */
export function listAt(root: unknown, ...path: string[]): unknown[] {
  return [valueAt(root, path) ?? []].flat();
}
