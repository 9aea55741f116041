import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { known } from '@/lib/base/check/fact';
import { entryOf, lostSince } from '@/lib/changes/inventory';
import { soleRollout } from './bundle-upgrade';
import { exceeds } from './data-loss';
import { noCluster } from './cluster-facts';
import { findDataLoss } from './checks/data-loss';
import { canPrune, servedUnder } from './pruning';

const TEXT = { type: 'string' };
const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const list = (items, more = {}) => ({ type: 'array', items, ...more });
const map = (additionalProperties) => ({ type: 'object', additionalProperties });
const [AB, A] = [object({ a: TEXT, b: TEXT }), object({ a: TEXT })];
const BOTH = { a: '1', b: '2' };

const NAME = 'pots.example.com';
const pot = (spec) => ({ apiVersion: 'example.com/v1', kind: 'Pot', metadata: { name: 'one' }, spec });

/** The first version is the stored one. */
const crd = (schemas, more = {}) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: NAME },
  spec: {
    ...{ group: 'example.com', scope: 'Cluster', names: { kind: 'Pot', plural: 'pots' }, ...more },
    versions: Object.entries(schemas).map(([name, spec], index) => ({
      ...{ name, served: true, storage: index === 0 },
      schema: { openAPIV3Schema: object({ spec }) },
    })),
  },
});

function fieldsLost(existing, planned, spec, csvSpec = {}) {
  const csv = { apiVersion: 'operators.coreos.com/v1alpha1', kind: 'ClusterServiceVersion', metadata: { name: 'pot' } };
  const lists = existing.spec.versions.map(({ name }) => [name, known([pot(spec)])]);
  const { losses, gaps } = findDataLoss(soleRollout([{ ...csv, spec: csvSpec }, planned], known([])).bundles[0], {
    ...noCluster(''),
    crds: new Map([[NAME, known(existing)]]),
    resources: new Map([[NAME, new Map(lists)]]),
  }).dataLoss;
  expect(gaps).toEqual([]);
  return losses.flatMap(({ fields }) => fields);
}

describe('a cluster-scoped resource', () => {
  test.each([
    ['a nested field', object({ in: AB }), object({ in: A }), { in: BOTH }, ['spec.in.b']],
    [
      "a field of a list's items",
      object({ in: list(AB) }),
      object({ in: list(A) }),
      { in: [{}, BOTH] },
      ['spec.in[].b'],
    ],
    ["a field of a map's values", map(AB), map(A), { key: BOTH }, ['spec{}.b']],
    ['what an open object held', OPEN, A, BOTH, ['spec.b']],
    ['the entries of a map that becomes an object', map(TEXT), A, BOTH, ['spec.b']],
    [
      'what lies below a field that an open object now names',
      OPEN,
      object({ in: A }, OPEN),
      { in: BOTH },
      ['spec.in.b'],
    ],
    ['nothing that it does not use', AB, A, { a: '1' }, []],
    ['nothing to an object that becomes open', AB, OPEN, BOTH, []],
    ['nothing to an object that becomes a map', AB, map(TEXT), BOTH, []],
  ])('loses %s', (_, before, after, spec, lost) => {
    expect(fieldsLost(crd({ v1: before }), crd({ v1: after }), spec)).toEqual(lost);
  });

  const writes = (version) => ({ customresourcedefinitions: { owned: [{ name: NAME, kind: 'Pot', version }] } });
  test.each([
    ['a new storage version', { v1: AB }, crd({ v2: A, v1: AB }), {}, ['spec.b']],
    ['a served version', { v1: AB, v2: AB }, crd({ v1: AB, v2: A }), {}, ['spec.b']],
    ['a new version that the operator writes', { v1: AB }, crd({ v1: AB, v2: A }), writes('v2'), ['spec.b']],
    ['a new version that is only served', { v1: AB }, crd({ v1: AB, v2: A }), writes('v1'), []],
    [
      'a version that a webhook fills',
      { v1: AB },
      crd({ v2: A, v1: AB }, { conversion: { strategy: 'Webhook' } }),
      {},
      [],
    ],
    ['a CRD that prunes nothing', { v1: AB }, crd({ v1: A }, { preserveUnknownFields: true }), {}, []],
  ])('is judged under %s', (_, before, planned, csv, lost) => {
    expect(fieldsLost(crd(before), planned, BOTH, csv)).toEqual(lost);
  });
});

describe('any two schemas', () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const { schema, value } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(TEXT, OPEN),
      fc
        .tuple(fc.dictionary(key, tie('schema')), fc.constantFrom({}, {}, OPEN))
        .map(([fields, more]) => object(fields, more)),
      tie('schema').map((items) => list(items)),
      tie('schema').map(map),
    ),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constant('x'),
      fc.dictionary(key, tie('value')),
      fc.array(tie('value'), { maxLength: 2 }),
    ),
  }));
  /** The API server stores no value of another type than its schema's. */
  const fit = (node, held) => {
    if (!node) return held;
    if (node.type === 'string') return 'x';
    if (node.type === 'array') return [held].flat().map((item) => fit(node.items, item));
    const entries = Object.entries(typeof held === 'object' && !Array.isArray(held) ? held : { a: held });
    return Object.fromEntries(
      entries.map(([name, child]) => [name, fit(node.properties?.[name] ?? node.additionalProperties, child)]),
    );
  };
  const holding = (resource) => [{ stake: { crd: NAME }, isConverted: false, resources: [entryOf(resource)] }];

  test('lose a field only where they can, and the comparison afterwards sees just that', () => {
    fc.assert(
      fc.property(schema, schema, value, (old, next, held) => {
        const [before, after] = [old, next].map((spec) => object({ spec }));
        const stored = servedUnder(before, pot(fit(old, held))).resource;
        const { resource, dropped } = servedUnder(after, stored);
        expect(canPrune(before, before)).toBe(false);
        if (dropped.length > 0) expect(canPrune(before, after)).toBe(true);
        expect(lostSince(holding(stored), holding(resource)).losses).toHaveLength(Math.min(dropped.length, 1));
      }),
      { numRuns: 300 },
    );
  });
});

test('a loss exceeds what was shown by a further field, resource or deletion', () => {
  const shown = { crd: NAME, kind: 'Pot', name: 'one', deleted: false, fields: ['a', 'b'] };
  const edits = [{}, { fields: ['a'] }, { fields: ['c'] }, { name: 'two' }, { deleted: true, fields: [] }];
  expect(edits.map((edit) => exceeds([{ ...shown, ...edit }], [shown]))).toEqual([false, false, true, true, true]);
});
