import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import { readRecorded } from '@/lib/features/doctor/testing/recorded';
import { doctorReport } from '@/server/features/doctor/report';
import { writeSnapshot } from '@/server/features/snapshot/write-snapshot';
import { openTestSession } from '@/server/testing/sessions';
import { sharedPath } from '@/server/testing/shared';
import { lacksRecordedCluster, startCluster } from '../cluster';
import { recordedObjects } from '../cluster/recordings';

const CATALOGS = ['olm/knot-operators', 'knot-25/moving-catalog', 'knot-30/small-catalog', 'knot-31/polled-catalog'];
const NOT_LOADED = /^(PackageManifest|APIService|Operator|Node|(Cluster)?Role(Binding)?)$/;
const DELETED = 'knot-27';
// Only a request shows that its conversion webhook does not answer, and a snapshot takes none.
const LIVE_ONLY = 'knot-19';

/** The recorded knots, with the namespace of one of them deleted again: a deletion cannot be created. */
async function loadKnots(cluster) {
  const all = recordedObjects('knots/cluster');
  const isLoaded = ({ kind, metadata, reason }) =>
    kind === 'Event' ? reason === 'FailedCreate' : !NOT_LOADED.test(kind) || metadata.name.startsWith('aggregate-olm-');
  // Each object is created anew, and the doctor ignores an Event that is older than its object.
  const lastTimestamp = new Date(Date.now() + 3_600_000).toISOString();
  await cluster.load(all.filter(isLoaded).map((item) => (item.kind === 'Event' ? { ...item, lastTimestamp } : item)));
  // This one was recorded in the moment that it reconnected.
  await cluster.admin.patch(
    { type: RESOURCES.catalogSources, namespace: 'knot-31', name: 'polled-catalog' },
    { status: { connectionState: { lastObservedState: 'READY' } } },
    { subresource: 'status' },
  );

  const stuck = all.find(({ kind, metadata }) => kind === 'HoopoeSet' && metadata.namespace === DELETED);
  const crd = all.find(({ spec }) => spec?.names?.kind === stuck.kind);
  const ref = { type: typeOfCrd(crd), namespace: DELETED, name: stuck.metadata.name };
  await cluster.admin.patch(ref, { metadata: { finalizers: stuck.metadata.finalizers } });
  await cluster.admin.delete(ref);
  await cluster.admin.delete({ type: RESOURCES.namespaces, name: DELETED });
}

/** A snapshot holds no logs, so the evidence about them differs, in a cause and in its symptoms. */
const withoutLogs = (finding) =>
  JSON.parse(JSON.stringify(finding), (key, value) =>
    key === 'evidence' ? value.filter(({ note }) => !/\blog\b/.test(note)) : value,
  );

describe.skipIf(lacksRecordedCluster())('the doctor on a real API server, and on its snapshot', () => {
  it('gives the same causes, evidence and refusals for the knots', async () => {
    const cluster = await startCluster();
    const folder = mkdtempSync(path.join(tmpdir(), 'olmscope-doctor-'));
    onTestFinished(() => cluster.stop().then(() => rmSync(folder, { recursive: true })));
    await loadKnots(cluster);
    const problemsOf = async (session) =>
      (await doctorReport(session, {}, true)).findings
        .filter(({ severity }) => severity !== 'info')
        // Only a live cluster can dry-run, so a repair's consequences differ in what they could not check.
        .map(({ repairs, ...finding }) => finding)
        .map(withoutLogs);

    const catalog = CATALOGS.map((key) => `${key}=${sharedPath('recordings/knots/catalogs', key)}`);
    const live = await openTestSession({ kubeconfig: cluster.kubeconfig(), catalog });
    const all = await problemsOf(live);
    expect(all.filter(({ namespace }) => namespace === LIVE_ONLY)).toMatchObject([
      { cause: 'conversion-webhook-down' },
    ]);
    const problems = all.filter(({ namespace }) => namespace !== LIVE_ONLY);
    const expected = Object.entries(readRecorded('knots/cluster.expected.json')).filter(([, { cause }]) => cause);
    expect(problems.map(({ namespace, cause }) => `${namespace} ${cause}`).sort()).toEqual(
      expected.map(([namespace, { cause }]) => `${namespace} ${cause}`),
    );
    expect(problems.find(({ namespace }) => namespace === 'knot-18').fixes).toMatchObject([
      { kind: 'reinstall', refusal: expect.stringMatching(/stored.*go forward instead/s) },
    ]);

    for (const [namespace, { mentions = '' }] of expected) {
      expect(problems.find((finding) => finding.namespace === namespace).summary).toContain(mentions);
    }

    await writeSnapshot(live, folder);
    expect(await problemsOf(await openTestSession({ snapshot: folder }))).toEqual(problems);
  });
});
