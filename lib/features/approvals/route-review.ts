import { groupBy } from '@/lib/base/group-by';
import { listOf } from '@/lib/base/text/words';
import { dataLossIn } from '@/lib/preflight/data-loss';
import { gainKeys } from '@/lib/preflight/gains';
import { headlineOf, type Headline } from '@/lib/preflight/headline';
import type { JudgedHop } from '@/lib/preflight/judge';
import type { PermissionChange } from '@/lib/preflight/permissions';
import { mergeResults, type BundleReview, type UpgradeResult } from '@/lib/preflight/review';
import { netChange, passingGrants } from './net-change';
import { judgeWayBack, type WayBack } from './way-back';

/** One InstallPlan on the route. */
export interface RouteHop {
  /** The operator's version once the plan has run. */
  version: string;
  bundle: string;
  headline: Headline;
  /** Why the operator's manifests could not be read. */
  unread?: string;
  /** The operator first, and then all else that the plan moves. */
  bundles: BundleReview[];
}

/** An operator that the route installs or upgrades besides. */
export interface Companion {
  package: string;
  from?: string;
  to?: string;
  hop: string;
  /** A dependency that is not installed yet, as opposed to a neighbour that shares a plan. */
  isNew: boolean;
}

export interface RouteHeading {
  package: string;
  /** The kubeconfig context, the namespace and the Subscription are absent for a review of a catalog alone. */
  cluster?: string;
  namespace?: string;
  subscription?: string;
  /** The ClusterExtension's name, in place of a Subscription's. */
  extension?: string;
  /** Absent before the first install. */
  from?: string;
  /** The versions to which a review can go. */
  targets: string[];
  notes: string[];
}

export interface RouteReview extends RouteHeading {
  to?: string;
  headline: Headline;
  hops: RouteHop[];
  /** From today to the target, new dependencies included. Each part names its hop. Absent where there is no hop. */
  net?: BundleReview;
  /** Permissions that one hop gains and a later one gives up. */
  passing: PermissionChange[];
  companions: Companion[];
  /** Absent where there is nothing to go back from, or to. */
  wayBack?: WayBack;
  /** The `gainKeys` of every hop. */
  gains: string[];
}

/** `back` is today's bundle, judged against what the last hop leaves. `obstacle` says why OLM could not install it. */
export function reviewRoute(
  heading: RouteHeading,
  judged: JudgedHop[],
  back?: JudgedHop,
  obstacle?: string,
): RouteReview {
  const isOwn = ({ move }: BundleReview): boolean => move.package === heading.package;
  const versionOf = ({ move }: BundleReview): string => move.to ?? move.csv;
  // A plan that moves only neighbours must run first, so it counts towards the operator's next hop.
  const labels = judged.map((_, index) =>
    versionOf(judged.slice(index).flatMap(({ review }) => review.bundles.filter(isOwn))[0]!),
  );
  const plans = judged.map((hop, index) => ({ ...hop, label: labels[index]! }));
  const hops = [...groupBy(plans, ({ label }) => label)].map(([version, own]): RouteHop => {
    const bundles = own.flatMap(({ review }) => review.bundles).sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
    const headline = headlineOf({ bundles, checks: mergeResults(bundles.flatMap(({ checks }) => checks)) });
    return { version, bundle: bundles[0]!.move.csv, headline, unread: bundles[0]!.unread, bundles };
  });
  const companions = companionsOf(hops);
  const packages = [heading.package, ...companions.filter(({ isNew }) => isNew).map((each) => each.package)];
  const dataLoss = dataLossIn(judged.map(({ review }) => review));
  const net = hops.length > 0 ? { ...netChange(plans, packages), checks: mergeChecks(hops), dataLoss } : undefined;
  const unread = hops.filter((hop) => hop.unread).map(({ version }) => version);
  const headline = net && headlineOf({ bundles: [net], checks: net.checks });
  return {
    ...heading,
    to: hops.at(-1)?.version,
    headline: headline
      ? { ...headline, notChecked: [...unread.map((version) => `hop ${version}`), ...headline.notChecked] }
      : { tone: 'calm', text: 'no hop lies ahead', sentence: 'No hop lies ahead.', isClear: true, notChecked: [] },
    hops,
    net,
    passing: passingGrants(hops, net),
    companions,
    wayBack: back && net && judgeWayBack(back.review, unread, obstacle),
    gains: [...new Set(judged.flatMap(({ review }) => gainKeys(review)))],
  };
}

function companionsOf(hops: RouteHop[]): Companion[] {
  const moves = hops.flatMap(({ version, bundles }) => bundles.slice(1).map(({ move }) => ({ move, hop: version })));
  return [...groupBy(moves, ({ move }) => move.package ?? move.csv)].map(([name, own]) => {
    const { move, hop } = own[0]!;
    return { package: name, from: move.from, to: own.at(-1)!.move.to, hop, isNew: move.replaces === undefined };
  });
}

/** One result for each rule, over all hops. What is not true of every hop names those that it is about. */
function mergeChecks(hops: RouteHop[]): UpgradeResult[] {
  const all = hops.flatMap(({ version, bundles }) =>
    bundles.flatMap(({ checks }) => checks.map((check) => ({ ...check, version }))),
  );
  return [...groupBy(all, ({ rule }) => rule).values()].map((same) => {
    const findings = same.flatMap(({ findings: own, version }) =>
      own.map((finding) => ({
        ...finding,
        summary: `At ${version}: ${finding.summary}`,
        brief:
          finding.brief && (finding.stopsOlm ? `at ${version}, ${finding.brief}` : `${finding.brief} at ${version}`),
      })),
    );
    const gaps = same.flatMap(({ unchecked, version }) => unchecked.map((gap) => ({ gap, version })));
    const unchecked = [...groupBy(gaps, ({ gap }) => JSON.stringify(gap)).values()].map((sayers) => {
      const { gap } = sayers[0]!;
      const versions = [...new Set(sayers.map(({ version }) => version))];
      return versions.length === hops.length ? gap : { ...gap, reason: `At ${listOf(versions)}: ${gap.reason}` };
    });
    return { ...mergeResults(same)[0]!, findings, unchecked };
  });
}
