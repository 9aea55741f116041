import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lacksShared } from '@/server/testing/shared';
import { readRecorded, recorded } from './testing/recorded';

const OLM_KINDS = [
  'Subscription',
  'InstallPlan',
  'ClusterServiceVersion',
  'CatalogSource',
  'OperatorGroup',
  'OperatorCondition',
  'PackageManifest',
];
const KINDS = [...OLM_KINDS, 'Pod', 'Job', 'Deployment', 'APIService'];

/** Every field below `spec`, `status` and the optional parts of `metadata`, as a parent and a key. */
function* fieldsOf(parent, keys) {
  for (const key of keys.filter((each) => parent[each] !== undefined)) {
    if (!Array.isArray(parent) && key !== 'name') yield [parent, key];
    if (typeof parent[key] === 'object' && parent[key]) yield* fieldsOf(parent[key], Object.keys(parent[key]));
  }
}

describe.skipIf(lacksShared())('the doctor with less to go on', () => {
  it('survives the absence of any optional fields, in every troubled namespace', async () => {
    for (const namespace of Object.keys(readRecorded('troubled/cluster.expected.json'))) {
      const cluster = await recorded([namespace]);
      const whole = cluster.items.filter(
        ({ kind, metadata }) => KINDS.includes(kind) && (metadata.namespace === namespace || kind === 'CatalogSource'),
      );
      const property = fc.asyncProperty(
        fc.array(fc.nat(), { minLength: 1, maxLength: 60, size: 'max' }),
        async (picks) => {
          cluster.items = structuredClone(whole);
          const fields = cluster.items.flatMap((item) => [
            ...fieldsOf(item, ['spec', 'status']),
            ...fieldsOf(item.metadata, ['labels', 'annotations', 'creationTimestamp', 'ownerReferences']),
          ]);
          for (const [parent, key] of picks.map((pick) => fields[pick % fields.length])) delete parent[key];
          const texts = (await cluster.findings()).flatMap(({ summary, advice, evidence }) => [
            summary,
            advice,
            ...evidence.map(({ note }) => note),
          ]);
          expect(texts.filter((text) => /undefined|NaN|\[object/.test(text))).toEqual([]);
        },
      );
      await fc.assert(property, { numRuns: 15, endOnFailure: true });
    }
  });

  it.each(['spec', 'status'])('survives objects with no %s at all', async (field) => {
    for (const kind of KINDS) {
      const cluster = await recorded();
      for (const item of cluster.items.filter((each) => each.kind === kind)) delete item[field];
      expect(
        (await cluster.findings()).filter(({ summary }) => summary.includes('undefined')),
        kind,
      ).toEqual([]);
    }
  });

  it.each(KINDS)('invents no cause when %s is forbidden, and says what it could not check', async (kind) => {
    const expected = readRecorded('troubled/cluster.expected.json');
    const cluster = await recorded();
    cluster.forbidden = [kind];
    const { findings, unchecked } = await cluster.diagnose();
    const problems = findings.filter(({ severity }) => severity !== 'info');
    expect(
      problems.filter(({ subject, rule }) => rule !== expected[subject.namespace]?.cause).map(({ id }) => id),
    ).toEqual([]);
    expect(problems.length).toBeGreaterThan(12);
    // The package server only stands in for catalogs that cannot be read.
    if (kind !== 'PackageManifest')
      expect(JSON.stringify(unchecked)).toMatch(kind === 'APIService' ? /Parts of OLM/ : /You may not list/);
  });

  it('reads Pods and Jobs only where something is wrong, and never across the cluster', async () => {
    const cluster = await recorded();
    await cluster.diagnose();
    const reads = cluster.reads.filter(
      ({ kind, namespace, labels }) =>
        ['Job', 'ReplicaSet', 'Event'].includes(kind) || (kind === 'Pod' && (namespace || !labels)),
    );
    expect([...new Set(reads.map(({ namespace }) => namespace))].sort()).toEqual(['olm', 'team-14', 'team-25']);
  });
});
