import { known, unknown } from '@/lib/base/check/fact';
import { Failure } from '@/lib/base/errors';
import type { FoundManifests } from '@/lib/catalog/manifests';
import { findBundle, type CatalogPackage } from '@/lib/catalog/model';
import { judgeWithoutCluster, type CatalogBundle } from '@/lib/preflight/bundle-upgrade';
import { refusalsOf } from '@/lib/preflight/checks/unsupported-bundle';
import { headlineOf, type Headline } from '@/lib/preflight/headline';
import type { BundleReview } from '@/lib/preflight/review';
import { asManifests, type BundleContents } from '@/lib/preflight/rollout';
import { withV1Permissions } from '@/lib/preflight/v1/applied-objects';
import { crdsAsApplied } from '@/lib/preflight/v1/crd-report';

/** The most that one request reviews. */
export const MAX_HOPS_ASKED = 12;

/** The names of two bundles. */
export interface HopEnds {
  from: string;
  to: string;
}

/** One hop, whichever OLM takes it, and whether a cluster or a catalog alone was read. */
export interface ReviewedHop {
  headline: Headline;
  /** The operator first, and then all else that the same plan moves. */
  bundles: BundleReview[];
}

export function contentsFrom(found: FoundManifests): BundleContents {
  return found.known
    ? { objects: known(found.value.objects), gap: found.value.problems.slice(0, 3).join(' ') || undefined }
    : { objects: found };
}

/** Judges a hop from its two bundles, with no cluster. */
export async function reviewInCatalog(
  pkg: CatalogPackage,
  { from, to }: HopEnds,
  generation: 'v0' | 'v1',
  read: (bundle: string) => Promise<BundleContents>,
): Promise<ReviewedHop> {
  const endOf = async (csv: string): Promise<CatalogBundle> => {
    const { version, requires } = findBundle(pkg, csv) ?? {};
    const { objects, ...rest } = await read(csv);
    const applied = generation === 'v1' && objects.known ? known(withV1Permissions(objects.value)) : objects;
    return { move: { csv, package: pkg.name, to: version }, contents: { ...rest, requires, objects: applied } };
  };
  const [start, end] = [await endOf(from), await endOf(to)];
  // What a partly read bundle lacks would otherwise count as new in the next.
  if (start.contents.gap) start.contents.objects = unknown(start.contents.gap);
  const arriving = generation === 'v1' ? underV1(pkg, start, end) : end;
  const { review } = judgeWithoutCluster([start, arriving]).hops[0]!;
  return { headline: headlineOf(review), bundles: review.bundles };
}

function underV1(pkg: CatalogPackage, start: CatalogBundle, end: CatalogBundle): CatalogBundle {
  const [old, listed] = [findBundle(pkg, start.move.csv), findBundle(pkg, end.move.csv)];
  if (!listed) throw new Failure('not-found', `Package ${pkg.name} has no bundle ${end.move.csv}.`);
  const before = asManifests(start.contents.objects);
  const tolerated = old && refusalsOf(old, before);
  return {
    ...end,
    installedCrds: before.known ? known(crdsAsApplied(before.value).map(({ metadata }) => metadata.name)) : before,
    extension: {
      ...{ name: pkg.name, listed, objects: asManifests(end.contents.objects) },
      platform: { openShift: known(undefined) },
      metBySettings: tolerated?.known ? tolerated.value : [],
    },
  };
}
