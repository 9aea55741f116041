import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { objectName } from '@/lib/base/inputs';
import { atRelease } from '@/lib/catalog/at-release';
import { requirePackage } from '@/lib/catalog/routes/endpoints';
import { contentsFrom, MAX_HOPS_ASKED, reviewInCatalog, type ReviewedHop } from '@/lib/features/hops/review';
import type { BundleContents } from '@/lib/preflight/rollout';
import { catalogIdOfKey } from '@/lib/state/cluster-state';
import { findBundleContents } from '@/server/preflight/bundle-contents';
import type { Session } from '@/server/session/session';

const names = z
  .string()
  .transform((text) => text.split('\n'))
  .pipe(z.array(objectName).max(MAX_HOPS_ASKED));

export const hopsQuery = z
  .object({
    catalog: z.string().max(400),
    package: z.string().min(1),
    release: z.string().optional(),
    generation: z.enum(['v0', 'v1']).default('v0'),
    /** Bundle names, one a line. The two lists pair up. */
    from: names,
    to: names,
    /** Also looks in the cluster and, under `--pull`, in the registry. */
    thorough: z.stringbool().default(false),
  })
  .refine(({ from, to }) => from.length === to.length, '`from` and `to` must name as many bundles.')
  .refine(({ from, thorough }) => !thorough || from.length === 1, '`thorough` takes one hop.');

type HopsQuery = z.output<typeof hopsQuery>;

/** Drawing a graph pulls no image and reads no ConfigMap, since a package may have hundreds. Opening one hop does. */
export async function reviewHops(session: Session, query: HopsQuery): Promise<ReviewedHop[]> {
  const id = catalogIdOfKey(query.catalog);
  const contents = await session.catalog(id, { wait: true });
  if (contents.status !== 'ready') throw new Failure('unknown', `The contents of ${query.catalog} are not known.`);
  const catalog = await atRelease(contents.catalog, query.release);
  const pkg = requirePackage(catalog, query.package);

  const read = async (name: string): Promise<BundleContents> => {
    const atHand = await session.bundles.manifests({ packageName: pkg.name, name }, catalog, { pull: false });
    return atHand.known || !query.thorough
      ? contentsFrom(atHand)
      : findBundleContents(session, { csv: name, package: pkg.name, catalog: id });
  };
  const reviews: ReviewedHop[] = [];
  for (const [at, from] of query.from.entries()) {
    reviews.push(await reviewInCatalog(pkg, { from, to: query.to[at]! }, query.generation, read));
  }
  return reviews;
}
