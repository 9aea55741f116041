import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { atRelease } from '@/lib/catalog/at-release';
import { requirePackage } from '@/lib/catalog/routes/endpoints';
import { lintManifests } from '@/lib/features/lint/manifests/lint-manifests';
import { catalogIdOfKey } from '@/lib/state/cluster-state';
import { read } from '@/server/session/operation';

export default [
  read({
    name: 'lint/bundles',
    about: "What lint finds in a package's manifests, where they are at hand",
    input: z.object({ catalog: z.string().max(400), package: z.string().min(1), release: z.string().optional() }),
    // Opening a page pulls no image, since a package may have hundreds.
    async run(session, { catalog: key, package: name, release }) {
      const contents = await session.catalog(catalogIdOfKey(key));
      if (contents.status !== 'ready') throw new Failure('unavailable', `The catalog ${key} has not been read.`);
      const catalog = await atRelease(contents.catalog, release);
      return lintManifests(requirePackage(catalog, name), { catalog, others: session.bundles.others });
    },
  }),
];
