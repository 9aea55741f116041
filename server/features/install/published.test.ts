import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { installChangeFor, installView } from '@/server/engines/v0/install';
import { scratch } from '@/server/testing/scratch';
import { editRecording, openTestSession } from '@/server/testing/sessions';
import { lacksShared, sharedPath } from '@/server/testing/shared';

test.skipIf(lacksShared())("RabbitMQ's topology operator may not bring a second cluster operator", async () => {
  const recording = await editRecording('walkthrough/4-uninstalled.json');
  const { annotations } = recording.find('OperatorGroup', 'operators').metadata;
  annotations['olm.providedAPIs'] = 'RabbitmqCluster.v1beta1.rabbitmq.com';
  const folder = scratch();
  const snapshot = path.join(folder, 'cluster.json');
  writeFileSync(snapshot, JSON.stringify({ apiVersion: 'v1', kind: 'List', items: recording.items }));
  const catalog = [`olm/community-operators=${sharedPath('catalogs/community-v4.20')}`];
  const session = await openTestSession({ snapshot, catalog });

  const request = { catalog: 'olm/community-operators', package: 'rabbitmq-messaging-topology-operator' };
  for (const mode of ['AllNamespaces', 'OwnNamespace']) {
    await expect(installChangeFor(session, { ...request, namespace: 'queues', mode })).rejects.toThrow(
      /Its dependency rabbitmq-cluster-operator\S+ provides RabbitmqCluster.*Install into operators/,
    );
  }
  // The recording holds no Subscription, so the dependencies in a namespace that exists are unknown.
  const { findings, unchecked } = await installView(session, { ...request, namespace: 'operators' });
  expect(unchecked.map(({ reason }) => reason)).toContainEqual(expect.stringMatching(/dependencies are not checked/));
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
});
