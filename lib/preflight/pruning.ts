import type { CrdVersion, CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { isRecord, type KubeObject } from '@/lib/base/kube/objects';
import {
  asSchema,
  ENTRIES,
  formatPath,
  ITEMS,
  propertiesOf,
  schemaOf,
  type PathStep,
  type Schema,
} from '@/lib/base/kube/schema';
import { memoize } from '@/lib/base/memoize';

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata'];
const PRESERVES = 'x-kubernetes-preserve-unknown-fields';
const EMBEDDED = 'x-kubernetes-embedded-resource';

const ANYTHING: Schema = { [PRESERVES]: true };
const NO_FIELDS: Schema = { type: 'object' };

/** The schema by which the API server prunes. A CRD written as `v1beta1` keeps unknown fields unless it says otherwise. */
export function pruningSchemaOf({ apiVersion, spec }: Crd, version: CrdVersion): Schema {
  const { preserveUnknownFields = apiVersion.endsWith('/v1beta1') } = (spec ?? {}) as Record<string, unknown>;
  return preserveUnknownFields ? ANYTHING : schemaOf(version);
}

const fieldsOf = memoize((node: Schema) => propertiesOf(node));

function keepsUnknown(node: Schema): boolean {
  return Boolean(node[PRESERVES]) || (!node.type && !node['x-kubernetes-int-or-string']);
}

/** Absent where a field that the schema does not name is dropped. `additionalProperties: true` keeps nothing below one. */
function otherFieldsOf(node: Schema): Schema | undefined {
  if (node.additionalProperties !== undefined) return asSchema(node.additionalProperties) ?? NO_FIELDS;
  return keepsUnknown(node) ? ANYTHING : undefined;
}

/** A list that keeps unknown fields passes that on to its items. */
const itemsOf = memoize((node: Schema): Schema => {
  const items = asSchema(node.items);
  if (!keepsUnknown(node)) return items ?? NO_FIELDS;
  return items ? { ...items, ...ANYTHING } : ANYTHING;
});

/** A resource as the API server serves it under a schema: unknown fields are dropped, and defaults are filled in. */
export function servedUnder(schema: Schema, resource: KubeObject): { resource: KubeObject; dropped: string[] } {
  const dropped = new Set<string>();
  const visit = (node: Schema, value: unknown, path: PathStep[]): unknown => {
    if (node === ANYTHING) return value;
    if (Array.isArray(value)) return value.map((item) => visit(itemsOf(node), item, [...path, ITEMS]));
    if (!isRecord(value)) return value;
    const fields = fieldsOf(node);
    const others = otherFieldsOf(node);
    const isObject = path.length === 0 || node[EMBEDDED];
    const kept = Object.entries(value).flatMap(([key, child]): [string, unknown][] => {
      if (isObject && OBJECT_FIELDS.includes(key)) return [[key, child]];
      const field = fields.get(key);
      if (field) return [[key, visit(field, child, [...path, key])]];
      if (others) return [[key, visit(others, child, [...path, ENTRIES])]];
      dropped.add(formatPath([...path, key]));
      return [];
    });
    const defaults = [...fields]
      .filter(([key, field]) => field.default !== undefined && !Object.hasOwn(value, key))
      .map(([key, field]) => [key, visit(field, field.default, [...path, key])]);
    return Object.fromEntries([...kept, ...defaults]);
  };
  return { resource: visit(schema, resource, []) as KubeObject, dropped: [...dropped] };
}

const answers = memoize((before: Schema) => memoize((after: Schema) => keepsLess(before, after, true)));

/** Whether any resource that one schema keeps whole could lose a field to the other. If not, none need be read. */
export function canPrune(before: Schema, after: Schema): boolean {
  return answers(before)(after);
}

function keepsLess(before: Schema, after: Schema, isRoot = false): boolean {
  if (after === ANYTHING || after === before) return false;
  if (before[EMBEDDED] && !after[EMBEDDED]) return true;
  const mayBe = (type: string): boolean => (before.type ? before.type === type : keepsUnknown(before));
  return (
    (mayBe('object') && dropsField(before, after, isRoot)) ||
    (!isRoot && mayBe('array') && keepsLess(itemsOf(before), itemsOf(after)))
  );
}

function dropsField(before: Schema, after: Schema, isRoot: boolean): boolean {
  const [oldFields, newFields] = [propertiesOf(before), propertiesOf(after)];
  const [oldOthers, newOthers] = [otherFieldsOf(before), otherFieldsOf(after)];
  const drops = (old: Schema | undefined, now: Schema | undefined): boolean =>
    old !== undefined && (now === undefined || keepsLess(old, now));
  const dropsAt = (key: string): boolean =>
    !((isRoot || after[EMBEDDED]) && OBJECT_FIELDS.includes(key)) &&
    drops(oldFields.get(key) ?? oldOthers, newFields.get(key) ?? newOthers);
  for (const key of oldFields.keys()) if (dropsAt(key)) return true;
  for (const key of newFields.keys()) if (!oldFields.has(key) && dropsAt(key)) return true;
  return drops(oldOthers, newOthers);
}
