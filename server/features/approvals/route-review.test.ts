import yaml from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { known, unknown } from '@/lib/base/check/fact';
import { RESOURCES } from '@/lib/base/kube/resources';
import { reviewRoute } from '@/lib/features/approvals/route-review';
import { ticketOf } from '@/lib/features/approvals/ticket';
import { judgeWithoutCluster } from '@/lib/preflight/bundle-upgrade';
import { applyChange } from '@/server/changes/apply-change';
import { readRecords } from '@/server/changes/read-history';
import { bundleManifests } from '@/server/sources/sandbox/bundle-manifests';
import { CURATED } from '@/server/sources/sandbox/recipes';
import { approveWaiting } from '@/server/sources/sandbox/scenes';
import { practiceIn, SUCCEEDED } from '@/server/sources/sandbox/testing/practice';
import { openTestSession } from '@/server/testing/sessions';
import { readBackup } from './backup';
import { buildGoBack, readGoBackOffer } from './go-back';
import { readRouteReview } from './route-review';

const mayGet = (...resources) => ({ clusterRules: [{ apiGroups: [''], resources, verbs: ['get'] }] });
const hopsOf = (grants) => grants.map(({ resource, hop }) => `${resource} at ${hop}`);

/** The review of a route through versions 1.0.0, 1.1.0 and so on. One with no traits cannot be read. */
function routeThrough(...versions) {
  const bundles = versions.map((traits, minor) => {
    const to = `1.${minor}.0`;
    const objects = traits ? known(bundleManifests(CURATED[0], to, traits)) : unknown('Its image is gone.');
    return { move: { csv: `lantern-operator.v${to}`, package: 'lantern-operator', to }, contents: { objects } };
  });
  const { hops, back } = judgeWithoutCluster(bundles);
  return reviewRoute({ package: 'lantern-operator', from: '1.0.0', targets: [], notes: [] }, hops, back);
}

describe('the review of a route', () => {
  test('gives the net change with the hop that brings it, and what is held only on the way', () => {
    const { net, passing, gains } = routeThrough({}, mayGet('secrets'), mayGet('nodes'), mayGet('nodes', 'pods'));
    expect(hopsOf(net.permissions.gained)).toEqual(['nodes at 1.2.0', 'pods at 1.3.0']);
    expect(hopsOf(passing)).toEqual(['secrets at 1.1.0']);
    expect(gains).toContain('permission: get secrets, cluster-wide');
  });

  test('judges each hop against what the one before leaves', () => {
    const storing = (...apiVersions) => ({ apiVersions });
    const { hops, headline } = routeThrough(storing('v1'), storing('v1', 'v2'), storing('v1'));
    expect(hops.map((hop) => hop.headline.tone === 'error')).toEqual([false, true]);
    expect(headline.text).toBe('will fail: at 1.2.0, the CRD drops a stored version');
  });

  test('names a hop that cannot be read, and does not pin its changes on the next', () => {
    const { headline, net, wayBack, hops } = routeThrough({}, undefined, mayGet('nodes'));
    expect(hops.map(({ unread }) => unread)).toEqual(['Its image is gone.', undefined]);
    expect(headline.notChecked).toContain('hop 1.1.0');
    expect(hopsOf(net.permissions.gained)).toEqual(['nodes at 1.2.0 or earlier']);
    expect(wayBack.verdict).toBe('unknown');
  });

  test('finds no way back past a new stored version', () => {
    expect(routeThrough({}, { apiVersions: ['v1', 'v2'] }).wayBack).toMatchObject({
      verdict: 'blocked',
      reasons: [expect.stringContaining('drops v2')],
    });
  });

  test('keeps a bundle’s text as text in the ticket', () => {
    const ticket = ticketOf(routeThrough({}, mayGet('a` | b\n# [c](http://c.example)')));
    expect(ticket.match(/^# .*/gm)).toEqual(['# Upgrade lantern-operator from 1.0.0 to 1.1.0']);
    const row = ticket.split('\n').find((line) => line.startsWith('| Gained'));
    expect(row.split(/(?<!\\)\|/)).toHaveLength(9);
  });
});

describe('the way back, in the sandbox', () => {
  const [namespace, name] = ['databases', 'tidepool-operator'];

  async function practice() {
    const sandbox = await practiceIn(namespace);
    const shared = { ...sandbox, stop: () => undefined };
    /** A new session has seen all that has happened. */
    const open = () => openTestSession({ sandbox: true, sandboxAs: { context: 'sandbox', start: async () => shared } });
    return { ...sandbox, open };
  }

  test('is promised before the upgrade, with a backup, and taken after it', async () => {
    const { open, play, phases, cluster } = await practice();
    const before = await open();
    const { hops, wayBack } = await readRouteReview(before, { namespace, name });
    expect(hops.map(({ version }) => version)).toEqual(['2.2.0', '2.2.1', '2.3.0']);
    expect(wayBack).toMatchObject({ verdict: 'works', losses: [expect.stringContaining('spec.backupSchedule')] });
    expect(yaml.loadAll((await readBackup(before, namespace, name)).yaml)).toMatchObject([
      { kind: 'Subscription', spec: { startingCSV: `${name}.v2.1.0`, installPlanApproval: 'Manual' } },
      { kind: 'Tidepool', metadata: { name: 'customers' } },
    ]);
    expect(await readGoBackOffer(before, namespace, name)).toEqual({});

    await play(approveWaiting);
    const after = await open();
    const { to, refusal } = await readGoBackOffer(after, namespace, name);
    expect({ version: to.version, refusal }).toEqual({ version: '2.1.0', refusal: undefined });
    expect((await applyChange(cluster, await buildGoBack(after, { namespace, name, csv: to.csv }))).ok).toBe(true);
    await play();
    await play(approveWaiting);
    expect(await phases()).toEqual({ [to.csv]: SUCCEEDED });
    const { records } = await readRecords(await open(), { namespace });
    expect([records.at(-1).from, records.at(-1).to]).toEqual([undefined, '2.1.0']);
  });

  test('is refused once the CRD has stored a version that the old bundle lacks', async () => {
    const { open, play, cluster } = await practice();
    await play(approveWaiting);
    const crd = { type: RESOURCES.crds, name: 'tidepools.tidepool.example.com' };
    await cluster.patch(crd, { status: { storedVersions: ['v1', 'v2'] } }, { subresource: 'status' });
    const { refusal } = await buildGoBack(await open(), { namespace, name, csv: `${name}.v2.1.0` });
    expect(refusal).toMatch(/could not return.*drops v2.*Nothing is removed/);
  });
});
