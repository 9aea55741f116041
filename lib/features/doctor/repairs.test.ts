import { describe, expect, it } from 'vitest';
import { warnWhereManaged } from '@/lib/changes/managed';
import { lacksShared } from '@/server/testing/shared';
import { stepsOf } from './testing/invented';
import { recorded } from './testing/recorded';

const SUB = 'Subscription';
const CSV = 'ClusterServiceVersion';
const firstFinding = async (cluster) => (await cluster.findings())[0];

describe.skipIf(lacksShared())('repairs', () => {
  it.each([
    ['team-05', ['create OperatorGroup/team-05']],
    ['team-06', ['delete OperatorGroup/extra']],
    ['team-07', ['patch OperatorGroup/default']],
    ['team-12', [`patch ${SUB}/pine-operator`, `delete ${CSV}/pine-operator.v1.0.0`]],
    [
      'team-16',
      [
        `delete ${SUB}/teak-operator`,
        `delete ${CSV}/teak-operator.v1.1.0`,
        `delete ${CSV}/teak-operator.v1.0.0`,
        `create ${SUB}/teak-operator`,
      ],
    ],
    ['team-20', ['delete Deployment/yew-operator']],
    [
      'team-22',
      [
        `delete ${SUB}/acacia-operator`,
        'delete ClusterServiceVersion/acacia-operator.v1.0.0',
        `create ${SUB}/acacia-operator`,
      ],
    ],
    ['team-26', ['patch OperatorCondition/fig-operator.v1.0.0']],
    ['team-31', ['delete InstallPlan/install-kddh2']],
    ['team-33', [`delete ${SUB}/neem-operator`, `create ${SUB}/neem-operator`]],
  ])('offers first, in %s, what worked on real OLM', async (namespace, steps) => {
    expect(stepsOf((await firstFinding(await recorded([namespace]))).repairs[0])).toEqual(steps);
  });

  it.each([
    ['team-08', { name: 'larch-operator' }],
    ['team-09', { channel: 'stable' }],
    ['team-10', { startingCSV: 'nutmeg-operator.v1.1.0' }],
    ['team-11', { source: 'example-operators', sourceNamespace: 'olm' }],
  ])('offers in %s the correction %o', async (namespace, spec) => {
    expect((await firstFinding(await recorded([namespace]))).repairs[0].change.steps).toMatchObject([
      { patch: { spec } },
    ]);
  });

  it('reinstalls the version that ran, turns Manual, keeps the rest, and attaches the old Subscription', async () => {
    const cluster = await recorded(['team-18']);
    const subscription = cluster.find(SUB);
    Object.assign(subscription.spec, {
      installPlanApproval: 'Automatic',
      startingCSV: undefined,
      config: { env: [{ name: 'A' }] },
    });
    subscription.metadata.annotations = { 'olm.generated-by': 'install-h9kzt', 'meta.helm.sh/release-name': 'vine' };
    const { change } = (await firstFinding(cluster)).repairs[0];
    const { metadata, spec, status } = change.steps.at(-1).object;
    expect(spec).toEqual({ ...subscription.spec, startingCSV: 'vine-operator.v1.0.0', installPlanApproval: 'Manual' });
    expect([metadata, status]).toEqual([
      {
        name: 'vine-operator',
        namespace: 'team-18',
        annotations: { 'meta.helm.sh/release-name': 'vine', 'olmscope/reinstalls': 'vine-operator.v1.0.0' },
      },
      undefined,
    ]);
    expect(change.consequences[0]).toMatch(/operator stops.*keeps that version/);
    expect(change.attachments[0].object.spec).toEqual(subscription.spec);
  });

  it.each([
    ['team-16', 'teak-operator'],
    ['team-12', 'pine-operator'],
  ])('stops no operator in %s whose version the catalog has dropped', async (namespace, name) => {
    const cluster = await recorded([namespace]);
    const pkg = cluster.pkg(name);
    pkg.bundles.push({ name: 'other', version: '9.0.0', provides: [], requires: [] });
    pkg.channels[0].entries = [{ name: 'other' }];
    expect((await firstFinding(cluster)).repairs.filter(({ change }) => !change.refusal)).toEqual([]);
  });

  it('never offers to delete a stale plan that installs exactly the pinned version', async () => {
    const cluster = await recorded(['team-03']);
    const pkg = cluster.pkg('elm-operator');
    pkg.bundles.push({ name: 'elm-operator.v9.0.0', version: '9.0.0', provides: [], requires: [] });
    const { entries } = pkg.channels.find(({ name }) => name === 'stable');
    entries.push({ name: 'elm-operator.v9.0.0', replaces: 'elm-operator.v1.2.0', skipRange: '<9.0.0' });
    expect(await firstFinding(cluster)).toMatchObject({ rule: 'stale-plan', repairs: [{ id: 'delete-plan' }] });
    cluster.find(SUB).metadata.annotations = { 'olmscope/pin': '1.1.0' };
    expect(await firstFinding(cluster)).toMatchObject({
      rule: 'stale-plan',
      repairs: [],
      advice: expect.stringMatching(/^Keep this plan/),
    });
  });

  it('never offers to delete a plan that a generated Subscription still needs', async () => {
    const cluster = await recorded(['team-31', 'team-35']);
    const generated = cluster.addNeighbour().subscription;
    generated.metadata.annotations = { 'olm.generated-by': 'install-kddh2' };
    delete generated.status.installPlanRef;
    expect(await firstFinding(cluster)).toMatchObject({ rule: 'stale-plan', repairs: [] });
  });

  it('does not retarget a group in a way that breaks a neighbour', async () => {
    const cluster = await recorded(['team-07', 'team-35']);
    cluster.addNeighbour().csv.spec.installModes = [{ type: 'OwnNamespace', supported: true }];
    expect(await firstFinding(cluster)).toMatchObject({ rule: 'unsupported-install-mode', repairs: [] });
  });

  it('offers a channel that has an edge from a dead end', async () => {
    const cluster = await recorded(['team-27']);
    expect((await firstFinding(cluster)).repairs).toEqual([]);
    cluster
      .pkg('gorse-operator')
      .channels.push({ name: 'bridge', entries: [{ name: 'gorse-operator.v2.0.0', skipRange: '<2.0.0' }] });
    expect((await firstFinding(cluster)).repairs).toMatchObject([
      { change: { steps: [{ patch: { spec: { channel: 'bridge' } } }] } },
    ]);
  });

  it('warns that Argo CD will revert an edit, and gives the YAML to commit', async () => {
    const cluster = await recorded(['team-09']);
    cluster.find(SUB).metadata.labels['argocd.argoproj.io/instance'] = 'platform';
    const { consequences, attachments } = warnWhereManaged(
      cluster.state(),
      (await firstFinding(cluster)).repairs[0].change,
    );
    expect(consequences[0]).toMatch(/^Argo CD manages/);
    expect(attachments[0].object.spec).toMatchObject({ name: 'maple-operator', channel: 'stable' });
  });
});
