import { memoize } from '@/lib/base/memoize';
import type { CrdVersion, CustomResourceDefinition } from './builtin';
import { isRecord } from './objects';

/** A node of a CRD's OpenAPI schema. It comes from a bundle, so any keyword may hold anything. */
export type Schema = Record<string, unknown>;

const ANY: Schema = {};
const NO_PROPERTIES: ReadonlyMap<string, Schema> = new Map();

export function asSchema(value: unknown): Schema | undefined {
  return isRecord(value) ? value : undefined;
}

export function propertiesOf(schema: Schema | undefined): ReadonlyMap<string, Schema> {
  const properties = asSchema(schema?.properties);
  if (!properties) return NO_PROPERTIES;
  const fields = new Map<string, Schema>();
  for (const key of Object.keys(properties)) fields.set(key, asSchema(properties[key]) ?? ANY);
  return fields;
}

export function requiredOf(schema: Schema | undefined): Set<unknown> {
  return new Set(Array.isArray(schema?.required) ? schema.required : []);
}

/** Also reads `apiextensions.k8s.io/v1beta1`, where one version and one schema may stand for all. */
export const versionsOf = memoize(({ spec = {} }: CustomResourceDefinition): CrdVersion[] => {
  const { version, validation } = spec as { version?: string; validation?: CrdVersion['schema'] };
  const versions = spec.versions ?? (version ? [{ name: version, served: true, storage: true }] : []);
  return versions.map((each) => ({ ...each, schema: each.schema ?? validation }));
});

export function servedVersionsOf(crd: CustomResourceDefinition): CrdVersion[] {
  return versionsOf(crd).filter(({ served }) => served);
}

export function schemaOf({ schema }: CrdVersion): Schema {
  return asSchema(schema?.openAPIV3Schema) ?? ANY;
}

/** The versions served both before and after, which are the ones that OLM validates. */
export function sharedVersions(
  before: CustomResourceDefinition,
  after: CustomResourceDefinition,
): { name: string; before: Schema; after: Schema }[] {
  return servedVersionsOf(after).flatMap((version) => {
    const old = servedVersionsOf(before).find(({ name }) => name === version.name);
    return old ? [{ name: version.name, before: schemaOf(old), after: schemaOf(version) }] : [];
  });
}

/** The values one step below these: under a key, in a list (`[]`) or in a map (`{}`). */
export function valuesAt(values: unknown[], step: PathStep): unknown[] {
  return values.flatMap((value) => {
    if (step === ITEMS) return Array.isArray(value) ? value : [];
    if (!isRecord(value)) return [];
    if (step === ENTRIES) return Object.values(value);
    return Object.hasOwn(value, step) ? [value[step]] : [];
  });
}

export const ITEMS = Symbol('[]');
export const ENTRIES = Symbol('{}');
export type PathStep = string | typeof ITEMS | typeof ENTRIES;

export function formatPath(path: PathStep[]): string {
  return path
    .map((step) => (typeof step === 'string' ? `.${step}` : step.description))
    .join('')
    .replace(/^\./, '');
}
