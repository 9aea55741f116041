import { known, unknown, type Fact } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { FoundManifests } from '@/lib/catalog/manifests';
import { findBundle, type CatalogPackage } from '@/lib/catalog/model';
import { judgeWithoutCluster } from '@/lib/preflight/bundle-upgrade';
import { storedVersionsOf } from '@/lib/preflight/crd-replacements';
import { headlineOf, type Headline } from '@/lib/preflight/headline';
import { SHARED_CAUSES } from '@/lib/preflight/predictions/causes';
import type { BundleContents } from '@/lib/preflight/rollout';
import { withV1Permissions } from '@/lib/preflight/v1/applied-objects';
import { checkCrdSafety, checkSupport } from '@/lib/preflight/v1/checks';
import { crdsAsApplied } from '@/lib/preflight/v1/crd-report';
import type { HopReview } from '@/lib/preflight/v1/extension-preflight';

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
  bundles: HopReview[];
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
  const endOf = async (csv: string): Promise<Parameters<typeof judgeWithoutCluster>[0][0]> => {
    const { version, requires } = findBundle(pkg, csv) ?? {};
    const { objects, ...rest } = await read(csv);
    const applied = generation === 'v1' && objects.known ? known(withV1Permissions(objects.value)) : objects;
    return { move: { csv, package: pkg.name, to: version }, contents: { ...rest, requires, objects: applied } };
  };
  const [start, end] = [await endOf(from), await endOf(to)];
  // What a partly read bundle lacks would otherwise count as new in the next.
  if (start.contents.gap) start.contents.objects = unknown(start.contents.gap);
  const { preflight } = judgeWithoutCluster([start, end]).hops[0]!;
  if (generation === 'v0') return { headline: headlineOf(preflight), bundles: preflight.bundles };

  const [review] = preflight.bundles as [HopReview];
  const checks = [
    ...supportChecks(pkg, { from, to }, start.contents.objects, end.contents.objects),
    checkCrdSafety(end.contents.objects, crdsLeftBy(start.contents.objects, end.contents.objects)),
    ...review.checks.filter(({ cause }) => SHARED_CAUSES.some((shared) => shared === cause)),
  ];
  return reviewedUnderV1({ ...review, checks });
}

export function reviewedUnderV1(review: HopReview): ReviewedHop {
  const headline = headlineOf({ bundles: [review], checks: review.checks, affects: [], affectsNotChecked: [] });
  const deletes = headline.tone !== 'error' && review.crds.some(({ change }) => change === 'removed');
  return {
    headline: deletes ? { ...headline, tone: 'error', text: 'deletes a CRD and its resources' } : headline,
    bundles: [review],
  };
}

type Objects = Fact<KubeObject[]>;

/** Whoever runs the first bundle has settings, such as a watched namespace, that meet what the two bundles share. */
function supportChecks(
  pkg: CatalogPackage,
  { from, to }: HopEnds,
  before: Objects,
  after: Objects,
): HopReview['checks'] {
  const [old, next] = [findBundle(pkg, from), findBundle(pkg, to)];
  if (!next) return [];
  const check = checkSupport(next, after);
  const shared = old && check.outcome === 'fails' ? checkSupport(old, before).messages : [];
  return [check.messages.every((message) => shared.includes(message)) ? { ...check, ...DEPENDS_ON_SETTINGS } : check];
}

const DEPENDS_ON_SETTINGS = { outcome: 'not-checked', brief: undefined } as const;

function crdsLeftBy(before: Objects, after: Objects): Parameters<typeof checkCrdSafety>[1] {
  const old = new Map((before.known ? crdsAsApplied(before.value) : []).map((crd) => [crd.metadata.name, crd]));
  return new Map(
    (after.known ? crdsAsApplied(after.value) : []).map(({ metadata: { name } }) => {
      const crd = old.get(name);
      return [
        name,
        before.known ? known(crd && { ...crd, status: { storedVersions: storedVersionsOf(crd) } }) : before,
      ];
    }),
  );
}
