import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { writeFolder } from '@/e2e/support/folders';
import { bundleFolder } from '@/lib/catalog/testing/bundle-folders';
import { sharedPath } from '@/server/testing/shared';

/** Bundle folders from 1.0.0 on, with the published CRDs of Argo CD. Each CRD changes a little once in `steadyFor` hops. */
export function longChain(hops: number, { steadyFor = 1, maxCrdBytes = Infinity } = {}): string {
  const published = sharedPath('catalogs/bundle-dirs/argocd-operator/0.15.0/manifests');
  const crds = readdirSync(published).filter(
    (name) => name.startsWith('argoproj.io_') && statSync(path.join(published, name)).size < maxCrdBytes,
  );
  const files = Array.from({ length: hops + 1 }, (_, minor) => {
    const version = `1.${minor}.0`;
    const spec = minor > 0 ? { replaces: `kettle.v1.${minor - 1}.0` } : {};
    const textOf = (name: string, at: number): string =>
      readFileSync(path.join(published, name), 'utf8').replace(
        /description: (?=[A-Z])/,
        `description: Edition ${Math.floor((minor + at) / steadyFor)} `,
      );
    return {
      ...bundleFolder(version, version, { spec }),
      ...Object.fromEntries(crds.map((name, at) => [`${version}/manifests/${name}`, textOf(name, at)])),
    };
  });
  return writeFolder(Object.assign({}, ...files));
}
