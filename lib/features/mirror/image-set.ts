import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { parseDocuments } from '@/lib/base/documents/parse';
import { toYaml } from '@/lib/base/documents/yaml';
import { Failure } from '@/lib/base/errors';
import { isRecord } from '@/lib/base/kube/objects';

export const V1ALPHA2 = 'mirror.openshift.io/v1alpha2';
export const V2ALPHA1 = 'mirror.openshift.io/v2alpha1';
export const IMAGE_SET_KIND = 'ImageSetConfiguration';

/** As Go decodes a struct: a field's case does not matter, and null is the same as absent. */
function struct<Shape extends z.ZodRawShape>(shape: Shape) {
  const names = new Map(Object.keys(shape).map((name) => [name.toLowerCase(), name]));
  const respell = (fields: Record<string, unknown>): object =>
    Object.fromEntries(
      Object.entries(fields).flatMap(([key, value]) =>
        value === null ? [] : [[names.get(key.toLowerCase()) ?? key, value]],
      ),
    );
  return z.preprocess((value) => (isRecord(value) ? respell(value) : value), z.strictObject(shape));
}

const BOUNDS = {
  minVersion: z.string().optional(),
  maxVersion: z.string().optional(),
  minBundle: z.string().optional(),
};
const CHANNEL = struct({ name: z.string(), ...BOUNDS });
const PACKAGE = struct({
  name: z.string(),
  defaultChannel: z.string().optional(),
  channels: z.array(CHANNEL).default([]),
  ...BOUNDS,
});
const UNREAD = z.unknown().optional();
const CATALOG = struct({
  catalog: z.string(),
  targetCatalog: z.string().optional(),
  full: z.boolean().optional(),
  skipDependencies: z.boolean().optional(),
  packages: z.array(PACKAGE).default([]),
  targetName: UNREAD,
  targetTag: UNREAD,
  targetCatalogSourceTemplate: UNREAD,
  originalRef: UNREAD,
  platforms: UNREAD,
});
const IMAGE_SET = z.object({
  apiVersion: z.enum([V1ALPHA2, V2ALPHA1]),
  mirror: z.object({ operators: z.array(CATALOG).min(1) }),
});

export type ImageSet = z.infer<typeof IMAGE_SET>;
export type CatalogFilter = z.infer<typeof CATALOG>;
export type PackageFilter = z.infer<typeof PACKAGE>;
export type Bounds = Pick<PackageFilter, keyof typeof BOUNDS>;

/** Reads the operators of an ImageSetConfiguration. `name` is what errors call the text. */
export function parseImageSet(text: string, name: string): ImageSet {
  const sets = parseDocuments(text, name, { uniqueKeys: true }).filter(
    (document) => isRecord(document) && document.kind === IMAGE_SET_KIND,
  );
  if (sets.length !== 1) {
    throw new Failure('invalid', `${name} must hold one document of kind ${IMAGE_SET_KIND}, and holds ${sets.length}.`);
  }
  const { data, error } = IMAGE_SET.safeParse(sets[0], { reportInput: true });
  if (data) return data;
  throw new Failure('invalid', `${name}: ${describeIssue(error.issues[0]!)}`);
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const field = toDotPath(issue.path);
  if (issue.code === 'unrecognized_keys') return `${field} has the field ${issue.keys[0]}, which oc-mirror refuses.`;
  if (issue.code === 'invalid_value') return `${field} must be ${issue.values.join(' or ')}.`;
  if (issue.code !== 'invalid_type' || issue.input == null) {
    return issue.path.length <= 2
      ? 'it has no mirror.operators, so there is nothing to check.'
      : `${field} is missing.`;
  }
  if (issue.expected === 'string' && typeof issue.input !== 'object') {
    return `${field} reads as a ${typeof issue.input}, and oc-mirror wants text. Put it in quotes.`;
  }
  const expected = { array: 'a list', object: 'a mapping', boolean: 'true or false' }[issue.expected as string];
  return `${field} must be ${expected ?? 'text'}.`;
}

export function rangeOf({ minVersion, maxVersion }: Bounds): string | undefined {
  return [minVersion && `>=${minVersion}`, maxVersion && `<=${maxVersion}`].filter(Boolean).join(' ') || undefined;
}

export function isBounded({ minVersion, maxVersion, minBundle }: Bounds): boolean {
  return Boolean(minVersion || maxVersion || minBundle);
}

export function formatImageSet({ apiVersion, mirror }: ImageSet): string {
  return toYaml({ apiVersion, kind: IMAGE_SET_KIND, mirror });
}
