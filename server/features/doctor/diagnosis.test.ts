import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { readRecorded } from '@/lib/features/doctor/testing/recorded';
import { PROBLEMS_PER_PAGE } from '@/lib/features/doctor/views';
import { writeSnapshot } from '@/server/features/snapshot/write-snapshot';
import { INDEX_FILE } from '@/server/sources/snapshot/format';
import { scratch } from '@/server/testing/scratch';
import { openRecording, openTestSession } from '@/server/testing/sessions';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { diagnosisOf, olmReport, problemCount, problemsView } from './diagnosis';
import { doctorInput } from './input';
import { repairChange } from './repairs';
import { doctorReport } from './report';

const problemsOf = async (file, options?) =>
  (await diagnosisOf(await openRecording(file, options), {}, true)).findings.filter(
    ({ severity }) => severity !== 'info',
  );

function expectedFor(recording) {
  const before = readRecorded('troubled/cluster.expected.json');
  return recording === 'cluster' ? before : { ...before, ...readRecorded('troubled/after-repairs.expected.json') };
}

describe.skipIf(lacksShared())('the doctor on what real OLM left', () => {
  it.each(['cluster', 'after-repairs'])(
    'names the one cause, and its culprit, in each namespace of %s',
    async (recording) => {
      const problems = await problemsOf(`troubled/${recording}.json`);
      const expected = expectedFor(recording);
      expect(problems.filter(({ subject }) => !expected[subject.namespace])).toEqual([]);
      for (const [namespace, { cause, culprit }] of Object.entries(expected)) {
        const found = problems.filter((finding) => finding.subject.namespace === namespace);
        expect(
          found.map((finding) => finding.rule),
          namespace,
        ).toEqual(cause ? [cause] : []);
        if (culprit) expect(`${found[0].subject.kind}/${found[0].subject.name}`).toBe(culprit);
      }
    },
  );

  it.each(['1-install-waiting', '2-upgrade-waiting', '3-upgraded', '4-uninstalled'])(
    'finds nothing wrong in %s',
    async (name) => {
      expect(await problemsOf(`walkthrough/${name}.json`)).toEqual([]);
    },
  );

  it('finds all but the dead ends without catalog contents, and names those as unchecked', async () => {
    const { findings, unchecked } = await diagnosisOf(
      await openRecording('troubled/cluster.json', { withCatalogs: false }),
      {},
      true,
    );
    const found = findings
      .filter(({ severity }) => severity !== 'info')
      .map(({ subject, rule }) => `${subject.namespace} ${rule}`);
    const expected = Object.entries(expectedFor('cluster')).filter(([, { cause }]) => cause && cause !== 'dead-end');
    expect(found.sort()).toEqual(expected.map(([namespace, { cause }]) => `${namespace} ${cause}`));
    expect(unchecked.find(({ what }) => what.includes('stay behind'))?.namespaces).toEqual(['team-27', 'team-28']);
  });

  it('gives every finding evidence and advice, and no repair that deletes a CRD or a custom resource', async () => {
    const problems = await problemsOf('troubled/cluster.json');
    expect(problems.filter(({ evidence, advice }) => evidence.length === 0 || !advice)).toEqual([]);
    const deleted = problems
      .flatMap(({ repairs }) => repairs.flatMap(({ change }) => change.steps))
      .filter(({ action }) => action === 'delete');
    expect([...new Set(deleted.map(({ target }) => target.type.kind))].sort()).toEqual([
      'CatalogSource',
      'ClusterServiceVersion',
      'Deployment',
      'InstallPlan',
      'Job',
      'OperatorGroup',
      'Pod',
      'Subscription',
    ]);
    expect(deleted.filter(({ preconditions }) => !preconditions?.uid)).toEqual([]);
  });

  it('shows a bystander the finding that blocks it', async () => {
    const session = await openRecording('troubled/cluster.json');
    const { findings } = await diagnosisOf(session, { namespace: 'team-08', operator: 'kapok-operator' }, true);
    expect(findings).toMatchObject([{ rule: 'unknown-package', bystanders: [{ name: 'kapok-operator' }] }]);
  });

  it("calls OLM's CRDs unknown, not missing, where a snapshot leaves them out", async () => {
    const report = await olmReport(await openRecording('troubled/cluster.json'));
    expect(report).toMatchObject({
      verdict: 'healthy',
      version: '0.46.0',
      globalNamespace: 'olm',
      distribution: 'upstream',
    });
    expect(
      report.parts.filter(({ status }) => status !== 'present').map(({ group, status }) => `${group} ${status}`),
    ).toEqual(Array(8).fill('CRDs unknown'));
  });
});

describe.skipIf(lacksShared())('the doctor on the knots', () => {
  const CATALOGS = ['olm/knot-operators', 'knot-25/moving-catalog', 'knot-30/small-catalog', 'knot-31/polled-catalog'];
  const openKnots = (catalogs = CATALOGS) =>
    openTestSession({
      snapshot: sharedPath('recordings/knots/cluster.json'),
      catalog: catalogs.map((key) => `${key}=${sharedPath('recordings/knots/catalogs', key)}`),
    });

  it.each([
    ['with', CATALOGS, []],
    ['without', [], ['knot-01', 'knot-02']],
  ])('names the one cause of each namespace, %s the catalogs', async (_, catalogs, silent) => {
    const { findings } = await doctorReport(await openKnots(catalogs), {}, true);
    const problems = findings.filter(({ severity }) => severity !== 'info');
    const expected = readRecorded('knots/cluster.expected.json');
    expect(problems.filter(({ namespace }) => !expected[namespace])).toEqual([]);
    for (const [namespace, { cause, culprit, mentions }] of Object.entries(expected)) {
      const found = problems.filter((finding) => finding.namespace === namespace);
      expect(
        found.map((finding) => finding.cause),
        namespace,
      ).toEqual(cause && !silent.includes(namespace) ? [cause] : []);
      if (culprit && found[0]) expect(found[0].object).toBe(culprit);
      if (mentions) expect(found[0].summary).toContain(mentions);
    }
  });

  it('refuses the reinstall that could not bring the old bundle back, prints no command for it, and allows one that can', async () => {
    const session = await openKnots();
    const [harmful] = (await doctorReport(session, { namespace: 'knot-18' }, true)).findings;
    expect(harmful).toMatchObject({
      repairs: [],
      fixes: [{ kind: 'reinstall', refusal: expect.stringMatching(/stored.*go forward instead/s) }],
    });
    const [safe] = (await doctorReport(session, { namespace: 'knot-15' }, true)).findings;
    expect(safe.fixes).toEqual([{ kind: 'reinstall', summary: 'Reinstall rail-operator.v1.0.0', refusal: null }]);
  });

  it('allows each repair that worked on real OLM', async () => {
    const { findings } = await doctorReport(await openRecording('troubled/cluster.json'), {}, true);
    const refused = findings.filter(({ fixes }) => fixes[0]?.refusal).map(({ namespace }) => namespace);
    // Its retry worked only after the missing CRD had been added.
    expect(refused).toEqual(['team-22']);
  });

  it('names what OLM installs unasked once a catalog that is down is removed', async () => {
    const session = await openRecording('troubled/cluster.json');
    const [{ repairs }] = (await doctorReport(session, { namespace: 'team-14' }, true)).findings;
    expect(repairs.at(-1).consequences.at(-1)).toMatch(/^Approval is Automatic, so OLM then installs \S+ in team-14 /);
  });

  it('expects the operator to run after a retry of its unpacking, and not only the problem to go', async () => {
    const session = await openRecording('troubled/cluster.json');
    const [finding] = (await diagnosisOf(session, { namespace: 'team-15' }, true)).findings;
    const { expected } = await repairChange(session, { finding: finding.id, repair: 'retry' });
    expect(expected).toMatchObject([
      { kind: 'operator-runs', csv: 'spruce-operator.v1.0.0' },
      { kind: 'problem-gone' },
    ]);
  });

  it('tells a mistyped namespace from a healthy one, and pages without losing count', async () => {
    const session = await openKnots();
    await session.state({ withCatalogs: true });
    expect((await problemsView(session, { namespace: 'knot-222' })).blindSpot?.kind).toBe('no-such-namespace');
    expect((await problemsView(session, { namespace: 'knot-22' })).blindSpot).toBeUndefined();
    await expect(doctorReport(session, { namespace: 'knot-222' }, true)).rejects.toThrow('no namespace named knot-222');
    const [whole, first, last] = await Promise.all(
      [{}, { page: 1 }, { page: 99 }].map((query) => problemsView(session, query)),
    );
    expect(first.findings).toEqual(whole.findings.slice(0, PROBLEMS_PER_PAGE));
    expect(last.findings.at(-1)).toEqual(whole.findings.at(-1));
    expect(first).toMatchObject(await problemCount(session, {}));
  });
});

describe('the doctor on the sandbox, and on its snapshot', () => {
  it('finds OLM healthy, and a trainee meets the newer causes', async () => {
    const { findings, olm } = await doctorReport(await openTestSession({ sandbox: true }), {}, true);
    expect(olm).toMatchObject({ verdict: 'healthy', distribution: 'upstream' });
    expect(findings.map(({ cause }) => cause)).toEqual(
      expect.arrayContaining([
        'duplicate-subscription',
        'no-target-namespaces',
        'held-back',
        'unsupported-kind',
        'stuck-finalizer',
      ]),
    );
  });

  it('judges a snapshot at the time when it was taken, and not at that of its newest object', async () => {
    const session = await openTestSession({ sandbox: true });
    const folder = scratch();
    await writeSnapshot(session, folder);
    const { takenAt } = JSON.parse(readFileSync(path.join(folder, INDEX_FILE), 'utf8'));
    const snapshot = await openTestSession({ snapshot: folder });
    expect((await doctorInput(snapshot)).clock.now).toBe(Date.parse(takenAt));
    const idsOf = async (source) => (await diagnosisOf(source, {}, true)).findings.map(({ id }) => id);
    expect(await idsOf(snapshot)).toEqual(await idsOf(session));
  });
});
