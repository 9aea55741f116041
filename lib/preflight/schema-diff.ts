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

const IS_CONSTRAINT = new Set(CONSTRAINTS);

const diffs = memoize((before: Schema) => memoize((after: Schema) => changesBetween(before, after)));

/** The outermost differences only: a new object is one change, however many fields it has. */
export function diffSchemas(before: Schema, after: Schema): SchemaChange[] {
  return before === after ? [] : diffs(before)(after);
}

/** A schema can have 100,000 nodes, of which a few differ. So one that does not costs next to nothing. */
function changesBetween(oldRoot: Schema, newRoot: Schema): SchemaChange[] {
  const changes: SchemaChange[] = [];
  const path: PathStep[] = [];
  const note = (change: SchemaChange['change'], steps: PathStep[], rest?: Partial<SchemaChange>): void =>
    void changes.push({ change, path: [...path, ...steps], ...rest });
  const visitAt = (step: PathStep, before: Schema, after: Schema): void => {
    path.push(step);
    visit(before, after);
    path.pop();
  };
  const visitChild = (keyword: string, step: PathStep, before: Schema, after: Schema): void => {
    const [old, now] = [asSchema(before[keyword]), asSchema(after[keyword])];
    if (old && now) visitAt(step, old, now);
    else if (old ?? now) note(now ? 'added' : 'removed', [step]);
  };
  function visit(before: Schema, after: Schema): void {
    if (typeOf(before) !== typeOf(after)) {
      note('retyped', [], { detail: `${typeOf(before)} → ${typeOf(after)}` });
      if (path.length > 0) return;
    }
    if (altersConstraint(before, after) || altersConstraint(after, before)) {
      const altered = CONSTRAINTS.filter((key) => differs(before[key], after[key]));
      const detail = altered.map((key) => (key === 'x-kubernetes-validations' ? 'CEL rules' : key)).join(', ');
      const format = altered.includes('format') && typeof after.format === 'string' ? after.format : undefined;
      note('constrained', [], { detail, format });
    }
    if (after.required) {
      const wasRequired = requiredOf(before);
      for (const key of requiredOf(after))
        if (typeof key === 'string' && !wasRequired.has(key)) note('required', [key]);
    }
    const [oldFields, newFields] = [propertiesOf(before), propertiesOf(after)];
    for (const key of oldFields.keys()) if (!newFields.has(key)) note('removed', [key]);
    newFields.forEach((field, key) => {
      const old = oldFields.get(key);
      if (old) visitAt(key, old, field);
      else note('added', [key], { detail: typeOf(field) });
    });
    visitChild('items', ITEMS, before, after);
    visitChild('additionalProperties', ENTRIES, before, after);
  }
  visit(oldRoot, newRoot);
  return changes;
}

function altersConstraint(schema: Schema, other: Schema): boolean {
  for (const key in schema) if (IS_CONSTRAINT.has(key) && differs(schema[key], other[key])) return true;
  return false;
}

function differs(before: unknown, after: unknown): boolean {
  return before !== after && canonical(before) !== canonical(after);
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
