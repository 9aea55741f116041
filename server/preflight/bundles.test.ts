import { expect, test } from 'vitest';
import { toYaml } from '@/lib/base/documents/yaml';
import { RESOURCES } from '@/lib/base/kube/resources';
import { manifest } from '@/server/sources/olm-model/ownership';
import { practiceIn } from '@/server/sources/sandbox/testing/practice';
import { openTestSession } from '@/server/testing/sessions';
import { readBundle } from './bundles';

test('a look ahead at a bundle that is not unpacked yet does not blind the review of its plan', async () => {
  const practice = await practiceIn('training');
  const session = await openTestSession({ sandbox: true, sandboxAs: { context: 'test', start: async () => practice } });
  const pointer = { namespace: 'olm', name: 'next-bundle' };
  expect(await readBundle(session, pointer, { ahead: true })).toMatchObject({ known: false });
  const service = manifest(RESOURCES.services, { name: 'metrics' });
  const unpacked = manifest(RESOURCES.configMaps, pointer, { data: { 'service.yaml': toYaml(service) } });
  await practice.cluster.create(RESOURCES.configMaps, unpacked);
  expect(await readBundle(session, pointer)).toMatchObject({ value: { objects: [service] } });
});
