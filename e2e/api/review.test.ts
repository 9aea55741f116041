import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { runCli, runJson } from '../support/app';
import { catalogText, writeScratch } from '../support/files';

describe('olmscope review', () => {
  it('exits 1 for a hop that will fail, and writes a backup but never over a file', async () => {
    const file = `${writeScratch('backup', '')}.yaml`;
    const args = ['review', '--sandbox', '--package', 'purser-operator', '--backup', file];
    expect(await runJson(args)).toMatchObject({
      code: 1,
      hops: [{ version: '2.0.0' }],
      willFail: ['crd-stored-version'],
    });
    expect(readFileSync(file, 'utf8')).toContain('kind: Ledger');
    expect(await runCli(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('already exists') });
  });

  describe.skipIf(lacksShared())('of Argo CD, with no cluster', () => {
    const bundles = sharedPath('catalogs/bundle-dirs/argocd-operator');
    const route = ['review', '--package', 'argocd-operator', '--from', '0.15.0'];
    const edges = { '0.15.0': {}, '0.16.0': { replaces: '0.15.0' }, '0.17.0': { replaces: '0.16.0' } };
    const bare = () => writeScratch('catalog.json', catalogText(edges, { name: 'argocd-operator' }));
    const imageUpdaters = 'imageupdaters.argocd-image-updater.argoproj.io';

    it('shows the CRD and the wildcard of a later hop', async () => {
      const { code, hops, gained, crds } = await runJson([...route, '--catalog', bundles, '--to', '0.18.0']);
      expect(code).toBe(0);
      expect(hops.map(({ version }) => version)).toEqual(['0.16.0', '0.17.0', '0.18.0']);
      expect(crds.added).toEqual([imageUpdaters, 'namespacemanagements.argoproj.io']);
      expect(hops[1].crds.added).toEqual([imageUpdaters]);
      expect(gained).toContainEqual(
        expect.objectContaining({ resource: 'imageupdaters', verb: '*', hop: '0.17.0', dangers: ['wildcard'] }),
      );
    });

    it('says which hops a catalog has no manifests for, and takes them from --with', async () => {
      const { code, gained, notChecked, wayBack } = await runJson([...route, '--catalog', bare()]);
      expect({ code, gained }).toEqual({ code: 2, gained: null });
      expect((await runCli([...route, '--catalog', bare(), '--allow-unchecked', 'manifests'])).code).toBe(0);
      expect(notChecked).toEqual(expect.arrayContaining(['hop 0.16.0', 'hop 0.17.0', 'permissions']));
      expect(wayBack.verdict).toBe('unknown');
      const { stdout } = await runCli([...route, '--catalog', bare(), '--with', bundles, '--format', 'markdown']);
      expect(stdout).toContain(`- \`${imageUpdaters}\` is added at \`0.17.0\``);
      expect(stdout).not.toContain('could not be read');
    });
  });
});
