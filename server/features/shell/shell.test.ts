import { expect, it } from 'vitest';
import { setRuntime } from '@/server/session/runtime';
import { scratch } from '@/server/testing/scratch';
import { openTestSession } from '@/server/testing/sessions';
import { shellView } from './shell';

it('suggests the namespaces of a snapshot that holds no Subscriptions', async () => {
  const ofOlm = (kind, namespace) => ({
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind,
    metadata: { name: 'kettle', namespace },
  });
  const items = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'hall' } },
    ofOlm('ClusterServiceVersion', 'kitchen'),
    ofOlm('InstallPlan', 'attic'),
    ofOlm('InstallPlan', undefined),
  ];
  const folder = scratch({ 'all.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });
  setRuntime({ contexts: [] });
  const view = await shellView(await openTestSession({ snapshot: folder }));
  expect(view.namespaces).toEqual(['attic', 'hall', 'kitchen']);
});
