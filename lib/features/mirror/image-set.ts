import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { parseDocuments } from '@/lib/base/documents/parse';
import { toYaml } from '@/lib/base/documents/yaml';
import { Failure } from '@/lib/base/errors';
import { isRecord } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';

export const V1ALPHA2 = 'mirror.openshift.io/v1alpha2';
export const V2ALPHA1 = 'mirror.openshift.io/v2alpha1';
const IMAGE_SET_KIND = 'ImageSetConfiguration';

/** As Go decodes a struct: a field's case does not matter, and null is the same as absent. */
function struct<Shape extends z.ZodRawShape>(shape: Shape) {
  const names = new Map(Object.keys(shape).map((name) => [name.toLowerCase(), name]));
  const respell = (fields: Record<string, unknown>): object =>
    Object.fromEntries(
      Object.entries(fields).flatMap(([key, value]) =>
        value === null && names.has(key.toLowerCase()) ? [] : [[names.get(key.toLowerCase()) ?? key, value]],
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
const CATALOG = {
  catalog: z.string(),
  targetCatalog: z.string().optional(),
  targetTag: z.string().optional(),
  full: z.boolean().optional(),
  skipDependencies: z.boolean().optional(),
  packages: z.array(PACKAGE).default([]),
};

const TEXT = z.string().optional();
const FLAG = z.boolean().optional();
const TEXTS = z.array(z.string()).optional();
const several = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(struct(shape)).optional();
const PLATFORMS = { platforms: several({ os: TEXT, architecture: TEXT }) };

/** Both versions of oc-mirror refuse an unknown field at any level. Each argument holds the fields that only one has. */
function imageSet<Catalog extends z.ZodRawShape>(
  own: { catalog: Catalog } & Partial<Record<'top' | 'platform' | 'image' | 'chart', z.ZodRawShape>>,
) {
  const chart = { name: TEXT, version: TEXT, path: TEXT, imagePaths: TEXTS, ...own.chart };
  const channel = { name: TEXT, type: TEXT, minVersion: TEXT, maxVersion: TEXT, shortestPath: FLAG, full: FLAG };
  const mirror = struct({
    operators: z.array(struct({ ...CATALOG, ...own.catalog })).min(1),
    blockedImages: several({ name: z.string() }),
    platform: struct({ graph: FLAG, channels: several(channel), architectures: TEXTS, ...own.platform }).optional(),
    additionalImages: several({ name: TEXT, ...own.image }),
    helm: struct({
      repositories: several({ url: TEXT, name: TEXT, charts: several(chart) }),
      local: several(chart),
    }).optional(),
    samples: several({ name: TEXT }),
  });
  return struct({ apiVersion: TEXT, kind: TEXT, archiveSize: z.int().optional(), ...own.top, mirror });
}

const VERSIONS = {
  [V1ALPHA2]: imageSet({ top: { storageConfig: UNREAD }, catalog: { targetName: TEXT, originalRef: TEXT } }),
  [V2ALPHA1]: imageSet({
    catalog: { targetCatalogSourceTemplate: TEXT, ...PLATFORMS },
    platform: { release: TEXT, kubeVirtContainer: FLAG, ...PLATFORMS },
    image: { targetRepo: TEXT, targetTag: TEXT, ...PLATFORMS },
    chart: PLATFORMS,
  }),
};

/** The parts that bear on operators. */
export interface ImageSet {
  apiVersion: keyof typeof VERSIONS;
  mirror: { operators: ImageSetCatalog[]; blockedImages?: { name: string }[] };
}
export type ImageSetCatalog = z.infer<z.ZodObject<typeof CATALOG>> & { targetName?: string };
export type PackageFilter = z.infer<typeof PACKAGE>;
export type Bounds = Pick<PackageFilter, keyof typeof BOUNDS>;

const MAX_CAUSES = 5;

/** Reads the operators of an ImageSetConfiguration. `name` is what errors call the text. */
export function parseImageSet(text: string, name: string): ImageSet {
  const sets = parseDocuments(text, name, { uniqueKeys: true }).filter(
    (document) => isRecord(document) && document.kind === IMAGE_SET_KIND,
  );
  if (sets.length !== 1) {
    throw new Failure('invalid', `${name} must hold one document of kind ${IMAGE_SET_KIND}, and holds ${sets.length}.`);
  }
  const apiVersion = ([V1ALPHA2, V2ALPHA1] as const).find((each) => each === (sets[0] as ImageSet).apiVersion);
  if (!apiVersion) throw new Failure('invalid', `${name}: apiVersion must be ${V1ALPHA2} or ${V2ALPHA1}.`);
  const { data, error } = VERSIONS[apiVersion].safeParse(sets[0], { reportInput: true });
  if (data) return { apiVersion, mirror: data.mirror };
  // A slip in a field's name is the cause of that field being missing.
  const issues = error.issues.filter(({ code }) => code === 'unrecognized_keys');
  const causes = (issues.length > 0 ? issues : error.issues).slice(0, MAX_CAUSES).map(describeIssue);
  throw new Failure('invalid', `${name}: ${causes.join(' ')}`);
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const field = toDotPath(issue.path);
  if (issue.code === 'unrecognized_keys')
    return `${field || 'it'} has the field ${listOf(issue.keys)}, which oc-mirror refuses under this apiVersion.`;
  if (issue.code !== 'invalid_type' || issue.input == null) {
    return issue.path.length <= 2
      ? 'it has no mirror.operators, so there is nothing to check.'
      : `${field} is missing.`;
  }
  if (issue.expected === 'string' && typeof issue.input !== 'object') {
    return `${field} reads as a ${typeof issue.input}, and oc-mirror wants text. Put it in quotes.`;
  }
  const expected = {
    array: 'a list',
    object: 'a mapping',
    boolean: 'true or false',
    number: 'a number',
    int: 'a whole number',
  }[issue.expected as string];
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
