import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ownersOf, ownershipOf, reasonNotToDelete } from './crd-ownership';

const NAME = 'kettles.example.com';
const ready = (...items) => ({ status: 'ready', items });
const FORBIDDEN = { status: 'forbidden', reason: 'No.', items: [] };
const apis = (side) => ({ customresourcedefinitions: { [side]: [{ name: NAME }] } });
const csv = (side) => ({
  kind: 'ClusterServiceVersion',
  metadata: { name: 'kettle.v1', namespace: 'tea' },
  spec: side ? apis(side) : {},
});
const extension = {
  kind: 'ClusterExtension',
  metadata: { name: 'brewer' },
  spec: { namespace: 'kitchen', source: { catalog: { packageName: 'kettle' } } },
  status: { install: { bundle: { name: 'kettle.v1', version: '1.0.0' } } },
};
const bundle = { name: 'kettle.v1', version: '1.0.0', provides: [], requires: [], csv: apis('owned') };
const served = {
  clusterCatalogs: FORBIDDEN,
  catalogs: {
    'olmscope-v1/main': {
      status: 'ready',
      catalog: { packages: [{ name: 'kettle', channels: [], bundles: [bundle] }] },
    },
  },
};
const V0_LABEL = { labels: { 'operators.coreos.com/kettle.tea': '' } };
const V1_LABEL = { labels: { 'olm.operatorframework.io/owner-name': 'brewer' } };
const RELEASE = { annotations: { 'meta.helm.sh/release-name': 'brewer' } };

function ask(cluster, marks = {}) {
  const kinds = ['subscriptions', 'csvs', 'operatorGroups', 'clusterExtensions', 'clusterCatalogs'];
  const state = { ...Object.fromEntries(kinds.map((kind) => [kind, ready()])), catalogs: {}, ...cluster };
  return ownershipOf(state, { name: NAME, object: marks ? { metadata: { name: NAME, ...marks } } : undefined });
}

describe('who owns a CRD', () => {
  const subscription = { kind: 'Subscription', metadata: { name: 'kettle', namespace: 'tea', ...V0_LABEL }, spec: {} };
  const alongside = { annotations: { 'operatorframework.io/installed-alongside-1': 'tea/kettle.v1' } };
  const clusterExtensions = ready(extension);

  it.each([
    ['a CSV that lists it', { csvs: ready(csv('owned')) }, {}, 'belongs to kettle.v1 in tea (OLM v0)'],
    ['a CSV that only shipped it', { csvs: ready(csv()) }, alongside, 'belongs to kettle.v1 in tea (OLM v0)'],
    ['a Subscription between two CSVs', { subscriptions: ready(subscription) }, V0_LABEL, 'belongs to kettle in tea'],
    ['a CSV that requires it', { csvs: ready(csv('required')) }, {}, 'is still needed by kettle.v1 in tea'],
    ['an extension by its label', { clusterExtensions }, V1_LABEL, 'belongs to ClusterExtension brewer'],
    ['an extension that is about to adopt it', { clusterExtensions }, RELEASE, 'belongs to ClusterExtension brewer'],
    [
      'an extension whose marks v0 wiped',
      { clusterExtensions, ...served },
      V0_LABEL,
      'belongs to ClusterExtension brewer',
    ],
    [
      'the same, with no catalog',
      { clusterExtensions },
      V0_LABEL,
      'No catalog says which CRDs ClusterExtension brewer',
    ],
    ['a Helm release, or a move that broke off', {}, { ...V0_LABEL, ...RELEASE }, 'is managed by Helm release brewer'],
    ['CSVs that cannot be read', { csvs: FORBIDDEN }, {}, 'The CSVs of other namespaces cannot be read'],
    [
      'extensions that are stale',
      { clusterExtensions: { status: 'stale', items: [] } },
      {},
      'The ClusterExtensions cannot',
    ],
    [
      'a mark of v1 in a snapshot without extensions',
      { clusterExtensions: undefined },
      V1_LABEL,
      'The ClusterExtensions cannot',
    ],
  ])('is kept for %s', (_, cluster, marks, reason) => expect(reasonNotToDelete(ask(cluster, marks))).toContain(reason));

  it.each([
    ['an extension that has gone', {}, { ...V1_LABEL, ...RELEASE }],
    ['an OLM v1 that is not served', { clusterExtensions: { status: 'not-served', items: [] } }, V0_LABEL],
    ['an extension of another package', { clusterExtensions }, { labels: { 'operators.coreos.com/urn.tea': '' } }],
    ['a CRD that does not exist', { csvs: FORBIDDEN, clusterExtensions: FORBIDDEN }, null],
  ])('is not kept for %s', (_, cluster, marks) => expect(reasonNotToDelete(ask(cluster, marks))).toBeUndefined());

  it("stops an extension's upgrade that deletes what v0 needs", () => {
    const brewer = { generation: 'v1', namespace: 'kitchen', name: 'brewer' } as const;
    const refusalWith = (csvs) => reasonNotToDelete(ask({ csvs, clusterExtensions }, V1_LABEL), brewer);
    expect(refusalWith(ready())).toBeUndefined();
    expect(refusalWith(ready(csv('required')))).toContain('is still needed by kettle.v1');
    expect(refusalWith(FORBIDDEN)).toContain('cannot be read');
  });

  it('never frees a CRD by hiding a kind', () => {
    const whole = fc.record({
      csvs: fc.constantFrom(ready(), ready(csv('owned')), ready(csv('required')), ready(csv())),
      subscriptions: fc.constantFrom(ready(), ready(subscription)),
      clusterExtensions: fc.constantFrom(ready(), clusterExtensions),
    });
    const hidden = fc.subarray(['csvs', 'subscriptions', 'clusterExtensions']);
    fc.assert(
      fc.property(
        whole,
        hidden,
        fc.constantFrom({}, V0_LABEL, V1_LABEL, RELEASE, alongside),
        (cluster, kinds, marks) => {
          const seen = ask({ ...cluster, ...Object.fromEntries(kinds.map((kind) => [kind, FORBIDDEN])) }, marks);
          const all = ask(cluster, marks);
          expect(ownersOf(seen).length).toBeLessThanOrEqual(ownersOf(all).length);
          if (reasonNotToDelete(all)) expect(reasonNotToDelete(seen)).toBeDefined();
        },
      ),
    );
  });
});
