import { expect, test } from 'vitest';
import { writeFolder } from '@/e2e/support/folders';
import { toYaml } from '@/lib/base/documents/yaml';
import { readRepository } from './read-repository';
import { remoteBases } from './remote-bases';

const URL = 'https://git.example/team/base.yaml';
const folderOf = (files) =>
  writeFolder(Object.fromEntries(Object.entries(files).map(([file, value]) => [file, toYaml(value)])), 'overlay');

test.each([
  [{ resources: [URL] }, URL],
  [{ Resources: ['git@git.example:team/base'] }, 'git@git.example:team/base'],
  [{ bases: ['github.com/team/base?ref=v1'] }, 'github.com/team/base?ref=v1'],
  [{ components: ['ssh://git.example/team'] }, 'ssh://git.example/team'],
  [{ patches: [{ path: URL }] }, URL],
  [{ configMapGenerator: [{ name: 'a', files: [`key=${URL}`] }] }, URL],
  [{ transformers: [toYaml({ kind: 'PatchTransformer', path: URL })] }, URL],
  [{ transformers: ['plugin.yaml'] }, URL],
  [{ resources: ['base'] }, URL],
])('kustomize would fetch for %j', async (kustomization, address) => {
  const folder = folderOf({
    'kustomization.yaml': kustomization,
    'plugin.yaml': { kind: 'PatchTransformer', path: URL },
    'base/kustomization.yaml': { resources: ['..', URL] },
  });
  expect(await remoteBases(folder)).toEqual([address]);
});

test('an address that is only data is no remote base', async () => {
  const folder = folderOf({
    'kustomization.yaml': { resources: ['app.yaml', 'absent'], commonAnnotations: { docs: URL } },
    'app.yaml': { kind: 'Application', spec: { path: URL } },
  });
  expect(await remoteBases(folder)).toEqual([]);
});

test('a kustomization with a remote base is not rendered, and the flag is named', async () => {
  const { sets, failed } = await readRepository([folderOf({ 'kustomization.yaml': { resources: [URL] } })]);
  expect([sets.flat(), failed]).toMatchObject([
    [],
    [{ reason: expect.stringMatching(/git\.example.*--allow-remote/) }],
  ]);
});
