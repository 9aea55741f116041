import { typedText } from '@/lib/base/documents/parse';
import { isRecord } from '@/lib/base/kube/objects';

/** A value that Go's `json.Unmarshal` would refuse. */
export interface Mismatch {
  /** From the document down to the value. */
  path: (string | number)[];
  expected: string;
  /** The scalar as it was typed, where it is one. */
  typed?: string;
}

type Parent = Record<string | number, unknown>;

/**
 * Checks `parent[key]` as Go's decoder would, and returns it in the expected type so that reading can go on:
 * a number becomes the text that was typed, and what cannot be saved becomes empty.
 */
export type Shape<T> = (parent: Parent, key: string | number, mismatches: Mismatch[]) => T;

function refuse(parent: Parent, key: string | number, mismatches: Mismatch[], expected: string): void {
  if (parent[key] != null) mismatches.push({ path: [], expected, typed: typedText(parent, key) });
}

/** Leaves the conforming value in place. */
export function conform<T>(shape: Shape<T>, parent: object, key: string | number, mismatches: Mismatch[]): T {
  const known = mismatches.length;
  const value = shape(parent as Parent, key, mismatches);
  if (value !== (parent as Parent)[key]) (parent as Parent)[key] = value;
  for (let index = known; index < mismatches.length; index++) mismatches[index]!.path.unshift(key);
  return value;
}

export const anything: Shape<unknown> = (parent, key) => parent[key];

export const text: Shape<string> = (parent, key, mismatches) => {
  const value = parent[key];
  if (typeof value === 'string') return value;
  refuse(parent, key, mismatches, 'text');
  return typedText(parent, key) ?? '';
};

export const bool: Shape<boolean> = (parent, key, mismatches) => {
  if (typeof parent[key] !== 'boolean') refuse(parent, key, mismatches, 'true or false');
  return parent[key] === true || parent[key] === 'true';
};

export const integer: Shape<number> = (parent, key, mismatches) => {
  if (Number.isInteger(parent[key])) return parent[key] as number;
  refuse(parent, key, mismatches, 'a whole number');
  return 0;
};

/** Padded, and broken by nothing but line ends. */
export const base64: Shape<string> = (parent, key, mismatches) => {
  const value = text(parent, key, mismatches).replaceAll('\n', '').replaceAll('\r', '');
  try {
    // `atob` is far quicker than a pattern. It overlooks spaces and missing padding, which the length gives away.
    if (atob(value).length === (value.length / 4) * 3 - (value.endsWith('==') ? 2 : Number(value.endsWith('='))))
      return value;
  } catch {
    // Refused below.
  }
  mismatches.push({ path: [], expected: 'base64' });
  return '';
};

export function list<T>(item: Shape<T>): Shape<T[]> {
  return (parent, key, mismatches) => {
    const items = parent[key];
    if (!Array.isArray(items)) {
      refuse(parent, key, mismatches, 'a list');
      return [];
    }
    for (let index = 0; index < items.length; index++) conform(item, items, index, mismatches);
    return items;
  };
}

function mapping<T>(visit: (record: Parent, key: string, mismatches: Mismatch[]) => void): Shape<T> {
  return (parent, key, mismatches) => {
    const record = parent[key];
    if (!isRecord(record)) {
      refuse(parent, key, mismatches, 'a mapping');
      return {} as T;
    }
    for (const field in record) visit(record, field, mismatches);
    return record as T;
  };
}

export const textMap = mapping<Record<string, string>>((record, key, found) => conform(text, record, key, found));

/** Field names match in any case, and unknown ones are let be. */
export function struct<Fields extends Record<string, Shape<unknown>>>(
  fields: Fields,
): Shape<{ [Name in keyof Fields]?: ReturnType<Fields[Name]> }> {
  const shapes = new Map(Object.entries(fields));
  const names = new Map(Object.keys(fields).map((name) => [name.toLowerCase(), name]));
  return mapping((record, key, mismatches) => {
    const exact = shapes.get(key);
    if (exact) return void conform(exact, record, key, mismatches);
    const name = names.get(key.toLowerCase());
    if (name && !Object.hasOwn(record, name)) record[name] = conform(shapes.get(name)!, record, key, mismatches);
  });
}
