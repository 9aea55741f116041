import Ajv, { type ErrorObject } from 'ajv';
import addFormats from 'ajv-formats';
import { RE2JS } from 're2js';
import { known, unknown, type Fact } from '@/lib/base/check/fact';
import { messageOf } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import { asSchema, ENTRIES, ITEMS, propertiesOf, valuesAt, type Schema } from '@/lib/base/kube/schema';
import { memoize } from '@/lib/base/memoize';

export interface Violation {
  resource: KubeObject;
  message: string;
}

const SAME_IN_JSON_SCHEMA = [
  ...['required', 'enum', 'pattern', 'multipleOf', 'minLength', 'maxLength'],
  ...['minItems', 'maxItems', 'minProperties', 'maxProperties'],
];

/** The formats on which Ajv and Kubernetes agree. */
export const CHECKED_FORMATS = ['date', 'date-time', 'ipv4', 'ipv6', 'byte', 'int32'] as const;

/** A pattern is in Go's dialect, and comes from a catalog: RE2 reads it as Kubernetes does, and in linear time. */
const goRegExp = Object.assign(
  (pattern: string) => {
    const compiled = RE2JS.compile(pattern);
    // Ajv tells patterns apart by their text.
    return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
  },
  { code: 'goRegExp' },
);

const results = memoize((schema: Schema) => memoize((resources: KubeObject[]) => validate(schema, resources)));

/**
 * The resources that a CRD's schema rejects. Mirrors OLM's `validateExistingCRs`, which applies neither the schema's
 * defaults nor its CEL rules, and lets unknown fields pass.
 */
export function validateResources(schema: Schema, resources: KubeObject[]): Fact<Violation[]> {
  return results(schema)(resources);
}

function validate(schema: Schema, resources: KubeObject[]): Fact<Violation[]> {
  if (resources.length === 0) return known([]);
  try {
    const ajv = new Ajv({
      strict: false,
      meta: false,
      validateSchema: false,
      ownProperties: true,
      logger: false,
      multipleOfPrecision: 9,
      code: { regExp: goRegExp },
    });
    const isValid = addFormats(ajv, [...CHECKED_FORMATS]).compile(toJsonSchema(schema, resources));
    return known(
      resources.flatMap((resource) => (isValid(resource) ? [] : [{ resource, message: explain(isValid.errors![0]!) }])),
    );
  } catch (error) {
    return unknown(`The schema cannot be used: ${messageOf(error)}`);
  }
}

function explain({ instancePath, keyword, params, message }: ErrorObject): string {
  const path = instancePath.split('/').slice(1);
  if (keyword === 'required') return `${[...path, params.missingProperty].join('.')} is required`;
  const allowed = keyword === 'enum' ? ` (${params.allowedValues.slice(0, 8).join(', ')})` : '';
  return `${path.join('.') || 'the resource'} ${message}${allowed}`;
}

/** Keeps only the parts that `values` reach. A real CRD embeds whole Pod schemas, which take seconds to compile. */
function toJsonSchema(schema: Schema, values: unknown[]): Schema {
  const converted: Schema = Object.fromEntries(
    SAME_IN_JSON_SCHEMA.filter((key) => schema[key] !== undefined).map((key) => [key, schema[key]]),
  );
  const types = schema['x-kubernetes-int-or-string'] ? ['integer', 'string'] : schema.type ? [schema.type] : [];
  if (types.length > 0) converted.type = schema.nullable ? [...types, 'null'] : types;
  if (CHECKED_FORMATS.some((format) => format === schema.format)) converted.format = schema.format;
  // OpenAPI 3.0 marks a bound as exclusive with a flag beside it.
  for (const [bound, exclusive] of [
    ['minimum', 'exclusiveMinimum'],
    ['maximum', 'exclusiveMaximum'],
  ] as const) {
    if (schema[bound] !== undefined) converted[schema[exclusive] ? exclusive : bound] = schema[bound];
  }

  const below = (child: unknown, reached: unknown[]): Schema | undefined =>
    asSchema(child) && reached.length > 0 ? toJsonSchema(child as Schema, reached) : undefined;
  const properties = [...propertiesOf(schema)].flatMap(([key, child]) => {
    const kept = below(child, valuesAt(values, key));
    return kept ? [[key, kept]] : [];
  });
  const branches = ['allOf', 'anyOf', 'oneOf'].flatMap((key) => {
    const choices = schema[key];
    return Array.isArray(choices) ? [[key, choices.map((choice) => below(choice, values) ?? {})]] : [];
  });
  const children = {
    properties: Object.fromEntries(properties),
    items: below(schema.items, valuesAt(values, ITEMS)),
    additionalProperties: schema.additionalProperties && below(schema.additionalProperties, valuesAt(values, ENTRIES)),
    not: below(schema.not, values),
    ...Object.fromEntries(branches),
  };
  return { ...converted, ...children };
}
