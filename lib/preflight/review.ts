import {
  findingsOf,
  gapsIn,
  outcomeOfCheck,
  uncheckedOf,
  type CheckResult,
  type Unchecked,
} from '@/lib/base/check/check';
import type { Fact } from '@/lib/base/check/fact';
import type { Finding } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Generation } from '@/lib/state/operator';
import type { Move } from '@/lib/state/plan';
import type { CrdReview } from './crds';
import { dataLossIn, type DataLoss } from './data-loss';
import type { PermissionReview } from './permissions';
import type { ResolvedStep } from './rollout';
import type { WorkloadChange } from './workloads';

/** A move of one or more operators from one bundle to another. An install's move has no `from`. */
export interface Upgrade {
  generation: Generation;
  moves: Move[];
}

export interface UpgradeFinding extends Finding<never> {
  /** The few words that a verdict has room for. */
  brief?: string;
  /** OLM itself would fail. With any other finding it succeeds, and the damage is done. */
  stopsOlm?: true;
  /** How many other namespaces suffer. Where it is one, that is the subject's. */
  harms?: number;
  /** What lets it pass, where an acknowledgement does not. */
  override?: 'reason' | 'none';
  /** It ends by itself, so an approval with no person at hand waits. */
  isPassing?: true;
  /** It stands for what the summary only counts, so that more of the same asks again. */
  digest?: string;
}

export type UpgradeResult = CheckResult<UpgradeFinding>;

export interface StepSummary extends Pick<ResolvedStep, 'index' | 'group' | 'version' | 'kind' | 'name' | 'origin'> {
  /** Why its manifest cannot be read. */
  error?: string;
}

/** What applying one bundle changes. */
export interface BundleChanges {
  move: Move;
  permissions: PermissionReview;
  crds: CrdReview[];
  workloads: Fact<WorkloadChange[]>;
  steps: StepSummary[];
  /** Why its manifests could not be read, in whole or in part. */
  unread?: string;
}

export interface BundleReview extends BundleChanges {
  checks: UpgradeResult[];
  /** Absent where nothing is lost, and every resource could be read. */
  dataLoss?: DataLoss;
}

/** An upgrade, what it changes, and every check's result: of a plan, a route, an extension's next version or an install. */
export interface Review {
  upgrade: Upgrade;
  /** One for each move, in the order that they are applied. */
  bundles: BundleReview[];
  /** One for each rule, over all the bundles. */
  checks: UpgradeResult[];
  dataLoss?: DataLoss;
  /** Steps that belong to no bundle, such as a catalog's pull secrets. */
  otherSteps: StepSummary[];
}

export function reviewOf(generation: Generation, bundles: BundleReview[], otherSteps: StepSummary[] = []): Review {
  return {
    upgrade: { generation, moves: bundles.map(({ move }) => move) },
    bundles,
    checks: mergeResults(bundles.flatMap(({ checks }) => checks)),
    dataLoss: dataLossIn(bundles),
    otherSteps,
  };
}

/** One result for each rule, which says each thing once. */
export function mergeResults(results: UpgradeResult[]): UpgradeResult[] {
  const distinct = <T>(items: T[]): T[] => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
  return [...groupBy(results, ({ rule }) => rule)].map(([rule, same]) => {
    const findings = distinct(findingsOf(same));
    const unchecked = distinct(same.flatMap((each) => each.unchecked));
    const outcome = outcomeOfCheck(findings, unchecked);
    const notes = [...new Set(same.flatMap((each) => each.notes))];
    return { rule, title: same[0]!.title, outcome, findings, unchecked, notes };
  });
}

/** The review once a change's own steps have removed these causes from its first `count` bundles. */
export function withoutRules<R extends Review>(review: R, rules: readonly string[], count = Infinity): R {
  const bundles = review.bundles.map((bundle, at) =>
    at < count ? { ...bundle, checks: bundle.checks.filter(({ rule }) => !rules.includes(rule)) } : bundle,
  );
  return { ...review, ...reviewOf(review.upgrade.generation, bundles, review.otherSteps) };
}

/** The findings on which OLM fails. */
export function failuresIn(checks: UpgradeResult[]): UpgradeFinding[] {
  return findingsOf(checks).filter(({ stopsOlm }) => stopsOlm);
}

export function describeFailures(checks: UpgradeResult[]): string[] {
  return [...new Set(failuresIn(checks).map(({ summary }) => summary))];
}

export function rulesIn(items: { rule: string }[]): string[] {
  return [...new Set(items.map(({ rule }) => rule))];
}

/** The checks that found nothing, and could not look everywhere. */
export function notCheckedIn(checks: UpgradeResult[]): UpgradeResult[] {
  return checks.filter(({ outcome }) => outcome === 'not-checked');
}

/** Why some of these checks, or the one of this rule, could not look. */
export function reasonsNotChecked(checks: UpgradeResult[], rule?: string): string[] {
  const chosen = checks.filter((check) => rule === undefined || check.rule === rule);
  return [...new Set(chosen.flatMap(({ unchecked }) => unchecked.map(({ reason }) => reason)))];
}

/** What should have been looked at and was not: the first reason of each rule. */
export function gapsOf(checks: UpgradeResult[]): Unchecked[] {
  return [...groupBy(gapsIn(uncheckedOf(checks)), ({ rule }) => rule).values()].map(([first]) => first!);
}

/** The findings of harm to other namespaces. */
export function harmsIn(checks: UpgradeResult[]): UpgradeFinding[] {
  return findingsOf(checks).filter(({ harms }) => harms);
}

export function describeHarm({ subject: { namespace }, summary }: UpgradeFinding): string {
  return namespace ? `It harms namespace ${namespace}. ${summary}` : summary;
}

/** Why no person may let it through. */
export function refusalIn(checks: UpgradeResult[]): string | undefined {
  return findingsOf(checks).find(({ override }) => override === 'none')?.summary;
}

/** The sentences behind a result. */
export function messagesOf(result: UpgradeResult): string[] {
  const { outcome, findings, notes } = result;
  if (outcome === 'fails') return [...new Set(findings.map(({ summary }) => summary))];
  if (outcome === 'not-checked') return reasonsNotChecked([result]);
  return notes.length > 0 ? notes : ['Nothing in the bundle bears on it.'];
}

/** Why what a bundle changes is unknown: its manifests, or those of the bundle that it replaces, were not read. */
export function unreadIn({ unread, workloads }: BundleChanges): string | undefined {
  return unread ?? (workloads.known ? undefined : workloads.reason);
}

/** The CRDs among the manifests that were read. A bundle may ship one that its CSV does not list. */
export function shippedCrds(bundles: BundleChanges[]): string[] {
  return bundles.flatMap(({ steps }) => steps.flatMap(({ kind, name }) => (kind === RESOURCES.crds.kind ? name : [])));
}
