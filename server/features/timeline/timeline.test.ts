import { describe, expect, test } from 'vitest';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { memberKey } from '@/lib/state/operator-objects/member';
import { stage } from '@/server/changes/testing/stage';
import { mapView } from '@/server/features/object-map/map';
import { addExtension } from '@/server/sources/sandbox/extension-scenes';
import { openRecording } from '@/server/testing/sessions';
import { lacksShared } from '@/server/testing/shared';
import { timelineView } from './timeline';

const told = (moments) => moments.filter(({ kind }) => kind !== 'detail').map(({ by, what }) => `${by}: ${what}`);

async function open(session, address) {
  await session.state({ withCatalogs: true });
  const [{ moments }, { nodes }] = await Promise.all([timelineView(session, address), mapView(session, address)]);
  const onMap = nodes.flatMap(({ part, objects }) => objects.map((object) => `${part} ${memberKey(object)}`));
  const links = moments.flatMap(({ part, object }) => (object ? `${part} ${memberKey(object)}` : []));
  expect(
    links.filter((link) => !onMap.includes(link)),
    'every link leads to the map',
  ).toEqual([]);
  return moments;
}

describe.skipIf(lacksShared())('on real OLM’s recording of an install and an upgrade', () => {
  const grafana = async () => {
    const session = await openRecording('walkthrough/3-upgraded.json');
    const [{ metadata }] = (await session.state()).subscriptions.items;
    return open(session, { namespace: metadata.namespace, name: metadata.name });
  };

  test('the story is told in order, with the version that has gone', async () => {
    expect(told(await grafana())).toEqual([
      'a person or a tool: Created the Subscription',
      'OLM: Wrote a plan to install 5.22.2',
      'undefined: Approved the install of grafana-operator 5.22.2 outside olmscope',
      'OLM: 5.22.2 runs',
      'OLM: Wrote a plan to upgrade to 5.24.0',
      'undefined: Approved grafana-operator 5.22.2 → 5.24.0 outside olmscope',
      'OLM: 5.24.0 runs',
    ]);
  });

  test('causes come before their effects, and each phase is told once', async () => {
    const whats = (await grafana()).map(({ what }) => what);
    const at = (pattern) => whats.findIndex((what) => pattern.test(what));
    const chain = [
      /^Created the CSV of 5\.22\.2/,
      /^Found all/,
      /^Created Deployment/,
      /^5\.22\.2 runs/,
      /^Removed .* 5\.22\.2/,
    ].map(at);
    expect(chain).toEqual(chain.toSorted((a, b) => a - b));
    expect(chain[0]).toBeGreaterThan(0);
    expect(whats.filter((what) => what === 'Started 5.24.0')).toHaveLength(1);
  });
});

test('a dependency is OLM’s doing, and a failure keeps its raw words out of the sentence', async () => {
  const anchor = await open(await (await stage('messaging')).open(), {
    namespace: 'messaging',
    name: 'anchor-operator.v1.1.0',
  });
  expect(anchor.find(({ what }) => what === 'Created the Subscription')).toMatchObject({
    by: 'OLM',
    why: 'Another operator requires this one.',
  });
  const wake = await open(await (await stage('tracing')).open(), { namespace: 'tracing', name: 'wake-operator' });
  expect(wake.filter(({ kind }) => kind === 'trouble')).toMatchObject([
    { what: expect.stringMatching(/^Approved .* 1\.1\.0.*, which did not finish$/) },
    { what: '1.1.0 has failed', raw: expect.stringContaining('immutable') },
  ]);
});

test('an extension has a timeline too, which ends in its failure', async () => {
  const scene = await stage('training', { withV1: true });
  await scene.play((cluster) => addExtension(cluster, 'rudder', 'traffic', '3.0.0'));
  const tooFar = { spec: { source: { catalog: { version: '3.2.0' } } } };
  await scene.play((cluster) => cluster.patch({ type: CLUSTER_EXTENSIONS, name: 'rudder' }, tooFar));
  const moments = await open(await scene.open(), { namespace: '-', name: 'rudder' });
  expect(told(moments)).toEqual([
    'a person or a tool: Created the ClusterExtension',
    'OLM: Finished the install',
    expect.stringMatching(/^OLM: Cannot do/),
  ]);
  expect(moments.map(({ what }) => what)).toContain('Created Deployment rudder-operator');
});
