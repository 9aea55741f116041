import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { extensionModels } from '@/lib/state/extensions';
import { diagnosisOf } from '@/server/features/doctor/diagnosis';
import { moveViews } from '@/server/features/move/move';
import { reviewExtension, requestFor } from '@/server/preflight/v1/review-extension';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import { openTestSession } from '@/server/testing/sessions';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { extensionReports } from './extension';

const recorded = (...parts) => sharedPath('recordings/extensions', ...parts);
const open = (file = 'cluster.json', without = {}) =>
  openTestSession({
    snapshot: recorded(file),
    catalog: [`olm/extensions=${recorded('catalogs/olm/extensions')}`],
    clusterCatalog: ['extensions', 'mirror'].map((name) => `${name}=${recorded('catalogd', `${name}.jsonl`)}`),
    with: [recorded('bundles')],
    ...without,
  });
const cases = () => Object.entries(JSON.parse(readFileSync(recorded('cluster.expected.json'), 'utf8')));
const diagnose = async (session) => diagnosisOf(session, {}, true);

describe.skipIf(lacksShared())("what OLM v1's controllers did", () => {
  test('the doctor names the one cause of each case', async () => {
    const { findings } = await diagnose(await open());
    const said = cases().map(([name]) => [
      name,
      findings.filter(({ subject }) => subject.namespace === name).map(({ rule }) => rule),
    ]);
    expect(said).toEqual(cases().map(([name, { cause }]) => [name, cause ? [cause] : []]));
  });

  test('the doctor offers the repairs that worked', async () => {
    const { findings } = await diagnose(await open());
    const titles = (name) =>
      findings.find(({ subject }) => subject.namespace === name).repairs.map(({ change }) => change.title);
    expect(['ext-07', 'ext-08', 'ext-09', 'ext-12', 'ext-13', 'ext-14', 'ext-19', 'ext-21'].map(titles)).toEqual([
      ['Widen the version to >=1.0.0 <=1.2.0', 'Go back to 1.0.0', 'Force the move with SelfCertified'],
      ['Go back to 1.2.0', 'Force the move with SelfCertified'],
      ['Use only catalog extensions', 'Use only catalog mirror'],
      ['Create the installer account'],
      ['Grant what the bundle needs'],
      ['Go back to 1.0.0', 'Turn the CRD safety check off'],
      ['Delete the extension'],
      ['Delete the Deployment', 'Go back to 1.0.0'],
    ]);
  });

  test('without the catalogs, the messages alone give the same causes, and the gap is named', async () => {
    const { findings, unchecked } = await diagnose(await open('cluster.json', { clusterCatalog: [] }));
    const said = cases().map(([name]) => findings.find(({ subject }) => subject.namespace === name)?.rule ?? null);
    expect(said).toEqual(cases().map(([, { cause }]) => cause));
    expect(unchecked.map(({ reason }) => reason).join()).toContain('--cluster-catalog extensions=');
  });

  test('one catalog that is down is one finding, and no extension resolves', async () => {
    const session = await open('catalog-down.json');
    const { findings } = await diagnose(session);
    expect(findings.map(({ rule, subject }) => `${rule} ${subject.name}`).sort()).toEqual([
      'catalog-unreachable retired',
      'installer-missing ext-12',
      'operator-not-ready ext-18',
    ]);
    expect(findings.find(({ subject }) => subject.name === 'retired').bystanders).toHaveLength(22);
    expect((await extensionReports(session)).filter(({ resolved }) => resolved)).toEqual([]);
  });

  test('each extension has its versions, what the next one gains, and why that will fail', async () => {
    const reports = await extensionReports(await open());
    const raised = { 'ext-14': 'crd-upgrade-unsafe', 'ext-21': 'immutable-selector' };
    for (const [
      name,
      { installed = null, available = null, gained = [], willFail = raised[name], migration },
    ] of cases()) {
      if (migration) continue;
      const report = reports.find((each) => each.name === name);
      const said = { ...report, gained: report.gained.map(({ group, resource, verb }) => [group, resource, verb]) };
      expect(said).toMatchObject({ name, installed, available, gained, willFail: willFail ? [willFail] : [] });
      // The recording has no quotas, and no resources of the CRDs that lose a field.
      const unchecked = report.notChecked.filter((cause) => cause !== 'pod-rejected');
      expect(unchecked, name).toEqual(['ext-14', 'ext-15'].includes(name) ? ['data-loss'] : []);
    }
  });

  test('without the manifests, the review is not checked', async () => {
    const reports = await extensionReports(await open('cluster.json', { with: [] }));
    expect(reports.find(({ name }) => name === 'ext-15')).toMatchObject({
      gained: null,
      gaps: [{ rule: 'manifests' }],
      willFail: [],
      notChecked: expect.arrayContaining(['permissions', 'crd-upgrade-unsafe']),
    });
  });

  test('the preflight predicts each install that failed, and names the roles as OLM v1 did', async () => {
    const session = await open();
    const roles = (await session.read(RESOURCES.clusterRoles)).items.map(({ metadata }) => metadata.name);
    const predictable = [
      'unsupported-bundle',
      'installer-missing',
      'install-forbidden',
      'ownership-conflict',
      'missing-api',
    ];
    const causes = new Map(cases().map(([name, { cause }]) => [name, cause]));
    for (const model of extensionModels(await stateWithClusterCatalogs(session)).filter(
      ({ resolution }) => resolution.choice,
    )) {
      const { checks, installer } = await reviewExtension(session, requestFor(model, [model.resolution.choice]));
      const failing = checks.filter(({ outcome }) => outcome === 'fails').map(({ rule }) => rule);
      if (predictable.includes(causes.get(model.name)))
        expect([model.name, failing]).toEqual([model.name, [causes.get(model.name)]]);
      if (causes.get(model.name)) continue;
      const rules = installer.needs.value.manage.flatMap((each) => each.rules);
      const named = rules.find(
        ({ resources, resourceNames }) => resourceNames && resources[0] === 'clusterroles',
      ).resourceNames;
      expect([failing, roles]).toEqual([[], expect.arrayContaining(named)]);
    }
  });

  test.each([[{}], [{ with: [] }]])('one v0 operator can move, and one cannot, with %j', async (without) => {
    const operators = await moveViews(await open('cluster.json', without));
    for (const [name, { migration }] of cases().filter(([, each]) => each.migration)) {
      expect(operators.find(({ namespace }) => namespace === name)).toMatchObject({ verdict: migration });
    }
    expect(operators.find(({ namespace }) => namespace === 'ext-24').reasons.join()).toContain('AllNamespaces');
  });
});
