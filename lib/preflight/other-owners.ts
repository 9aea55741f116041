import { RESOURCES } from '@/lib/base/kube/resources';
import { groupBy } from '@/lib/base/group-by';
import { listOf } from '@/lib/base/text/words';
import { reasonNotToDelete, rivalsFor, type CrdOwnership } from '@/lib/state/crd-ownership';
import { describeOperator, type OperatorId } from '@/lib/state/operator';
import type { Affected } from './affects';
import type { BundleReview } from './judge';

/** The CRDs among the manifests that were read. A bundle may ship one that its CSV does not list. */
export function shippedCrds(reviews: Pick<BundleReview, 'steps'>[]): string[] {
  return reviews.flatMap(({ steps }) => steps.flatMap(({ kind, name }) => (kind === RESOURCES.crds.kind ? name : [])));
}

/** What bundles would do to the CRDs of operators that the other OLM runs. */
export interface OtherOwners {
  affects: Affected[];
  affectsNotChecked: string[];
  /** Why no person may let it through: it deletes a CRD that is not the operator's alone. */
  refusal?: string;
}

/** Neither OLM minds the other's CRDs, so each would go on writing its own version over the other's. */
export function reviewOtherOwners(
  writer: OperatorId,
  written: CrdOwnership[],
  deleted: CrdOwnership[] = [],
): OtherOwners {
  const claims = written.map((ownership) => ({ crd: ownership.name, ...rivalsFor(ownership, writer) }));
  const taken = claims.flatMap(({ crd, rivals }) => rivals.map((rival) => ({ crd, rival })));
  const kept = deleted.map((crd) => reasonNotToDelete(crd, writer)).find(Boolean);
  return {
    affects: [...groupBy(taken, ({ rival }) => rival)].map(([rival, own]) => ({
      namespace: rival.namespace,
      reason: `It overwrites ${listOf(
        own.map(({ crd }) => crd),
        3,
      )}, which ${own.length > 1 ? 'belong' : 'belongs'} to ${describeOperator(rival)}.`,
    })),
    affectsNotChecked: [
      ...new Set(claims.flatMap(({ gap }) => (gap ? `Another operator may own its CRDs. ${gap}` : []))),
    ],
    refusal: kept && `${kept} So this upgrade, which deletes it, is refused.`,
  };
}
