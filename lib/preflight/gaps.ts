import { groupBy } from '@/lib/base/group-by';
import type { BundleReview } from './judge';
import { CAUSES, EXTENSION_CAUSES, type Cause, type ExtensionCause } from './predictions/causes';

/** The names by which a caller can accept a gap in a review. */
export const GAP_RULES = ['manifests', 'permissions', 'affects-others', ...CAUSES, ...EXTENSION_CAUSES] as const;

/** Something that a review should have looked at, and could not. */
export interface Gap {
  rule: (typeof GAP_RULES)[number];
  reason: string;
}

type AnyReview = BundleReview<Cause | ExtensionCause>;

/** Why what a bundle changes is unknown: its manifests, or those of the bundle that it replaces, were not read. */
export function unreadIn({ unread, workloads }: AnyReview): string | undefined {
  return unread ?? (workloads.known ? undefined : workloads.reason);
}

/**
 * One gap for each rule. Unread manifests are a gap on any source, and stand for all that they leave unchecked. The rest
 * count only on a live cluster, since a snapshot or a catalog cannot be expected to show them.
 */
export function gapsOf(bundles: AnyReview[], affectsNotChecked: string[], isLive: boolean): Gap[] {
  const unread = bundles.flatMap((bundle) => unreadIn(bundle) ?? []);
  const isOwnGap = (reason: string): boolean => isLive && !unread.some((why) => reason.includes(why));
  const others: Gap[] = [
    ...bundles.flatMap(({ checks }) =>
      checks
        .filter(({ outcome, isOff }) => outcome === 'not-checked' && !isOff)
        .map(({ cause, messages }) => ({ rule: cause, reason: messages[0]! })),
    ),
    ...bundles.flatMap((bundle) =>
      unreadIn(bundle) ? [] : bundle.permissions.notChecked.map((reason): Gap => ({ rule: 'permissions', reason })),
    ),
    ...affectsNotChecked.map((reason): Gap => ({ rule: 'affects-others', reason })),
  ];
  const all = [
    ...unread.map((reason): Gap => ({ rule: 'manifests', reason })),
    ...others.filter(({ reason }) => isOwnGap(reason)),
  ];
  return [...groupBy(all, ({ rule }) => rule).values()].map(([first]) => first!);
}
