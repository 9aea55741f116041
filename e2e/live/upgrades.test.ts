import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  addNamespace,
  create,
  eventually,
  find,
  installByHand,
  list,
  olmscope,
  openApp,
  running,
  serveCatalog,
  unique,
  upgradeSlowly,
  waitingPlan,
} from './lab';

const CATALOG = unique('upgrades');
const VERSIONS = { '1.0.0': {}, '1.1.0': {}, '1.2.0': {}, '1.3.0': {} };
const [CLICKED, ROUTED, PINNED, HELD, TEAM] = ['clicked', 'routed', 'pinned', 'held', 'team'].map(unique);
const csvOf = (name, version) => `${name}-operator.v${version}`;

let app;
beforeAll(async () => {
  await serveCatalog(
    CATALOG,
    [CLICKED, ROUTED, PINNED, HELD, TEAM].map((name) => ({ name, versions: VERSIONS })),
  );
  app = await openApp();
});
afterAll(() => app?.stop());

/** Each operator has a namespace of its own name, where 1.0.0 runs and 1.1.0 waits. */
async function waitingAtFirstHop(name) {
  await addNamespace(name);
  await installByHand(name, CATALOG, `${name}-operator`, csvOf(name, '1.0.0'));
  return waitingPlan(name, csvOf(name, '1.1.0'));
}

const shown = (on, { metadata: { namespace, name } }) =>
  eventually('the plan to show', async () => {
    const summary = await on.get(`plans/summary?namespace=${namespace}&name=${name}`);
    return summary.fingerprint && { namespace, name, uid: summary.uid, fingerprint: summary.fingerprint };
  });

/** Approves, acknowledging whatever the review asks about, and gives the outcome. */
async function approveAnyway(on, plan) {
  const first = await on.post('plans/approve', plan);
  const acknowledged = first.concerns?.map(({ id }) => id);
  return (acknowledged ? await on.post('plans/approve', { ...plan, acknowledged }) : first).outcome;
}

describe.concurrent('approving on real OLM', () => {
  test('an approval is followed by the next plan, which OLM writes only once it is nudged', async () => {
    const plan = await shown(app, await waitingAtFirstHop(CLICKED));
    await upgradeSlowly(CLICKED, csvOf(CLICKED, '1.0.0'), async () => {
      expect(await approveAnyway(app, plan)).toBe('approved');
    });
    await waitingPlan(CLICKED, csvOf(CLICKED, '1.2.0'), { nudge: false });
    const { metadata } = await find('installplan', plan.name, CLICKED);
    expect(metadata.annotations['olmscope/nudged-at']).toMatch(/^nudge 1 /);
  });

  test('"Upgrade to here" takes the hops that its review showed, and no more', async () => {
    await waitingAtFirstHop(ROUTED);
    const [namespace, subscription] = [ROUTED, `${ROUTED}-operator`];
    const review = await eventually('the route', async () => {
      const reply = await app.get(`plans/route-review?namespace=${namespace}&name=${subscription}&to=1.2.0`);
      return reply.hops && reply;
    });
    const bundles = review.hops.map(({ bundle }) => bundle);
    expect(bundles).toEqual([csvOf(ROUTED, '1.1.0'), csvOf(ROUTED, '1.2.0')]);
    await app.post('pins/upgrade', { namespace, subscription, version: '1.2.0', bundles, gains: review.gains });
    const ended = await eventually('the upgrade to end', async () =>
      (await app.get(`pins/upgrades?namespace=${namespace}`)).find(({ status }) => status !== 'running'),
    );
    expect(ended).toMatchObject({ state: 'reached' });
    const last = await waitingPlan(ROUTED, csvOf(ROUTED, '1.3.0'), { nudge: false });
    expect(last.spec.approved).toBe(false);
  });

  test('`pins approve` walks three hops to a pin that the settings wrote', async () => {
    await waitingAtFirstHop(PINNED);
    await app.apply('subscription-settings', {
      namespace: PINNED,
      name: `${PINNED}-operator`,
      approval: 'Manual',
      pin: '1.3.0',
    });
    const { code, pins } = await olmscope(['pins', 'approve', '--namespace', PINNED]);
    expect({ code, pins }).toMatchObject({ code: 0, pins: [{ state: 'reached' }] });
    expect((await find('csv', csvOf(PINNED, '1.3.0'), PINNED)).status.phase).toBe('Succeeded');
  });

  test('a held plan is not approved until it is released', async () => {
    const plan = await shown(app, await waitingAtFirstHop(HELD));
    const { fingerprint, ...id } = plan;
    await app.apply('hold', { ...id, reason: 'Freeze', at: new Date().toISOString() });
    expect(await app.post('plans/approve', plan)).toMatchObject({ outcome: 'held' });
    expect((await find('installplan', plan.name, HELD)).spec.approved).toBe(false);
    await app.apply('release', id);
    expect(await app.post('plans/approve', plan)).toMatchObject({ outcome: 'approved' });
    await running(HELD, csvOf(HELD, '1.1.0'));
  });

  test('a namespace admin may approve only once a role allows it, and then gets the next plan', async () => {
    const plan = await waitingAtFirstHop(TEAM);
    const rbac = { apiVersion: 'rbac.authorization.k8s.io/v1' };
    const bind = (kind, name) => ({
      ...{ ...rbac, kind: 'RoleBinding', metadata: { name, namespace: TEAM } },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name },
      subjects: [{ kind: 'User', name: 'trainee' }],
    });
    await create(bind('ClusterRole', 'admin'));
    const approveAsTrainee = async (whileOpen = async () => undefined) => {
      const theirs = await openApp(['--namespace', TEAM], 'trainee');
      try {
        const outcome = await approveAnyway(theirs, await shown(theirs, plan));
        await whileOpen();
        return outcome;
      } finally {
        await theirs.stop();
      }
    };
    expect(await approveAsTrainee()).toBe('refused');
    expect((await list('installplans', TEAM)).filter(({ spec }) => spec.approved)).toHaveLength(1);

    const rules = [{ apiGroups: ['operators.coreos.com'], resources: ['installplans'], verbs: ['patch'] }];
    await create(
      { ...rbac, kind: 'Role', metadata: { name: 'approver', namespace: TEAM }, rules },
      bind('Role', 'approver'),
    );
    expect(await approveAsTrainee(() => waitingPlan(TEAM, csvOf(TEAM, '1.2.0'), { nudge: false }))).toBe('approved');
  });
});
