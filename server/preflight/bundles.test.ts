import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { Failure } from '@/lib/base/errors';
import { readBundle } from './bundles';

let cache;
beforeEach(() => {
  vi.stubEnv('OLMSCOPE_CACHE_DIR', (cache = mkdtempSync(path.join(tmpdir(), 'olmscope-'))));
  return () => (vi.unstubAllEnvs(), rmSync(cache, { recursive: true }));
});

const configMap = (resourceVersion, name) => ({
  metadata: { uid: '1', resourceVersion },
  data: { 'secret.yaml': `{kind: Secret, metadata: {name: ${name}}, stringData: {key: hush}}` },
});
const read = (get, info = {}) =>
  readBundle({ info: { kind: 'live', ...info }, cluster: { get } }, { namespace: 'olm', name: 'bundle' });
const nameIn = async (...args) => (await read(async () => configMap(...args))).value.objects[0].metadata.name;
const onDisk = () =>
  readdirSync(cache, { recursive: true })
    .filter((file) => file.endsWith('pack'))
    .map((file) => readFileSync(path.join(cache, file), 'utf8'))
    .join();

test('a bundle is unpacked once for each version of its ConfigMap, and kept without its secrets', async () => {
  expect([await nameIn('1', 'first'), await nameIn('1', 'unread'), await nameIn('2', 'second')]).toEqual([
    'first',
    'first',
    'second',
  ]);
  expect(onDisk()).toContain('first');
  expect(onDisk()).not.toContain('hush');
});

test('a kept bundle is not given to someone who may not read its ConfigMap', async () => {
  await nameIn('1', 'first');
  const { reason } = await read(() => Promise.reject(new Failure('forbidden', 'no')));
  expect(reason).toContain('You lack the right');
});

test('a shared server keeps no bundle on disk', async () => {
  expect((await read(async () => configMap('1', 'first'), { shared: true })).known).toBe(true);
  expect(onDisk()).toBe('');
});
