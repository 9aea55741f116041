import type { KubeObject } from '@/lib/base/kube/objects';
import {
  asSchema,
  ENTRIES,
  ITEMS,
  propertiesOf,
  requiredOf,
  valuesAt,
  type PathStep,
  type Schema,
} from '@/lib/base/kube/schema';
import { memoize } from '@/lib/base/memoize';

export interface SchemaChange {
  /** `constrained` is any other change to what is valid, such as an enum or a pattern; it may loosen too. */
  change: 'added' | 'removed' | 'retyped' | 'required' | 'constrained';
  path: PathStep[];
  detail?: string;
  /** The field's format, if that is new. */
  format?: string;
}

const CONSTRAINTS = [
  ...['enum', 'pattern', 'format', 'nullable', 'multipleOf', 'allOf', 'anyOf', 'oneOf', 'not'],
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'minLength', 'maxLength'],
  ...['minItems', 'maxItems', 'minProperties', 'maxProperties', 'x-kubernetes-validations'],
];

const diffs = memoize((before: Schema) => memoize((after: Schema) => [...changesBetween(before, after, [])]));

/** The outermost differences only: a new object is one change, however many fields it has. */
export function diffSchemas(before: Schema, after: Schema): SchemaChange[] {
  return before === after ? [] : diffs(before)(after);
}

function* changesBetween(before: Schema, after: Schema, path: PathStep[]): Generator<SchemaChange> {
  if (typeOf(before) !== typeOf(after)) {
    yield { change: 'retyped', path, detail: `${typeOf(before)} → ${typeOf(after)}` };
    if (path.length > 0) return;
  }
  const altered = CONSTRAINTS.filter(
    (key) => before[key] !== after[key] && canonical(before[key]) !== canonical(after[key]),
  );
  if (altered.length > 0) {
    const detail = altered.map((key) => (key === 'x-kubernetes-validations' ? 'CEL rules' : key)).join(', ');
    const format = altered.includes('format') && typeof after.format === 'string' ? after.format : undefined;
    yield { change: 'constrained', path, detail, format };
  }

  const [oldFields, newFields] = [propertiesOf(before), propertiesOf(after)];
  const wasRequired = requiredOf(before);
  for (const key of requiredOf(after)) {
    if (typeof key === 'string' && !wasRequired.has(key)) yield { change: 'required', path: [...path, key] };
  }
  for (const key of oldFields.keys()) if (!newFields.has(key)) yield { change: 'removed', path: [...path, key] };
  for (const [key, field] of newFields) {
    const old = oldFields.get(key);
    if (old) yield* changesBetween(old, field, [...path, key]);
    else yield { change: 'added', path: [...path, key], detail: typeOf(field) };
  }
  for (const [keyword, step] of [
    ['items', ITEMS],
    ['additionalProperties', ENTRIES],
  ] as const) {
    const [old, now] = [asSchema(before[keyword]), asSchema(after[keyword])];
    if (old && now) yield* changesBetween(old, now, [...path, step]);
    else if (old ?? now) yield { change: now ? 'added' : 'removed', path: [...path, step] };
  }
}

function typeOf(schema: Schema): string {
  if (schema['x-kubernetes-int-or-string']) return 'integer or string';
  return typeof schema.type === 'string' ? schema.type : 'any';
}

/** The API server reorders keys and drops false flags, and neither is a change. */
function canonical(value: unknown): string | undefined {
  if (value === false) return undefined;
  return JSON.stringify(value, (_key, child) =>
    asSchema(child) ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1))) : child,
  );
}

/** Whether a resource uses the field or, for one that is newly required, lacks it. */
export function isAffected(resource: KubeObject, { change, path }: SchemaChange): boolean {
  if (change !== 'required') return path.reduce(valuesAt, [resource]).length > 0;
  const parents = path.slice(0, -1).reduce<unknown[]>(valuesAt, [resource]);
  return parents.some((parent) => asSchema(parent) && valuesAt([parent], path.at(-1)!).length === 0);
}
