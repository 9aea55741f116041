import { listOf } from '@/lib/base/text/words';
import {
  describeFailures,
  describeHarm,
  harmsIn,
  notCheckedIn,
  reasonsNotChecked,
  type Review,
} from '@/lib/preflight/review';

/** OLM cannot downgrade, so going back means installing the old bundle anew, over the CRDs that the new one left. */
export interface WayBack {
  verdict: 'works' | 'blocked' | 'unknown';
  version: string;
  /** Why it is blocked or unknown. */
  reasons: string[];
  /** What going back would cost. */
  losses: string[];
}

/** An old bundle has run here before, so of the checks that could not run only those of its CRDs leave a doubt. */
const DECISIVE = ['crd-stored-version', 'crd-schema-conflict', 'crd-upgrade-unsafe'];

export function judgeWayBack(review: Review, unreadHops: string[], obstacle?: string): WayBack {
  const { checks, bundles } = review;
  const { move } = bundles[0]!;
  const blockers = [...(obstacle ? [obstacle] : []), ...describeFailures(checks), ...harmsIn(checks).map(describeHarm)];
  const doubts = [
    ...(unreadHops.length > 0 ? [`What ${listOf(unreadHops)} would do to the CRDs is unknown.`] : []),
    ...reasonsNotChecked(notCheckedIn(checks).filter(({ rule }) => DECISIVE.includes(rule))),
  ];
  const verdict = blockers.length > 0 ? 'blocked' : doubts.length > 0 ? 'unknown' : 'works';
  const reasons = [...new Set(blockers.length > 0 ? blockers : doubts)];
  return { verdict, version: move.to ?? move.csv, reasons, losses: lossesOf(review) };
}

function lossesOf({ bundles }: Review): string[] {
  return bundles[0]!.crds.flatMap(({ kind, name, fields }) => {
    const removed = fields.filter(({ change }) => change === 'removed');
    if (removed.length === 0) return [];
    const used = removed.filter(({ affected }) => affected).map(({ path }) => path);
    const now = used.length > 0 ? ` Resources use ${listOf([...new Set(used)])} now.` : '';
    return `Each ${kind ?? name} loses what it holds in ${listOf([...new Set(removed.map(({ path }) => path))])}.${now}`;
  });
}

export function describeWayBack({ verdict, version }: WayBack): string {
  return {
    works: `A reinstall of ${version} would work after the upgrade, while the resources still fit its schema.`,
    blocked: `There is no way back to ${version} after the upgrade.`,
    unknown: `Whether ${version} could be reinstalled after the upgrade is unknown.`,
  }[verdict];
}
