import { findingsOf } from '@/lib/base/check/check';
import { isError } from '@/lib/base/check/finding';
import { countOf, listOf } from '@/lib/base/text/words';
import type { PlanValidity } from '@/lib/state/plan-validity';
import { lossesIn, summarizeLosses } from './data-loss';
import {
  failuresIn,
  harmsIn,
  notCheckedIn,
  reasonsNotChecked,
  type BundleChanges,
  type Review,
  type UpgradeFinding,
} from './review';

/** A review in one line. */
export interface Headline {
  tone: 'error' | 'warning' | 'info' | 'calm';
  text: string;
  /** What the line cannot vouch for. */
  notChecked: string[];
}

/** A headline has words of its own for these. */
const TOLD_APART = ['manifests', 'permissions', 'affects-others'];

export function uncheckedRules(checks: Review['checks']): string[] {
  return notCheckedIn(checks).flatMap(({ rule }) => (TOLD_APART.includes(rule) ? [] : rule));
}

export function headlineOf(
  { bundles: operators, checks }: Pick<Review, 'bundles' | 'checks'>,
  standing?: PlanValidity,
): Headline {
  const crds = operators.flatMap((operator) => operator.crds);
  const uncompared = [
    ...(operators.length === 0 || operators.some(({ permissions }) => permissions.notChecked.length > 0)
      ? ['permissions']
      : []),
    ...(operators.length === 0 ||
    operators.some(({ workloads }) => !workloads.known) ||
    crds.some(({ change }) => change === 'not-checked')
      ? ['APIs']
      : []),
  ];
  const notChecked = [
    ...uncompared,
    ...uncheckedRules(checks),
    ...(reasonsNotChecked(checks, 'affects-others').length > 0 ? ['other namespaces'] : []),
  ];
  const headline = (tone: Headline['tone'], text: string): Headline => ({ tone, text, notChecked });

  const failures = [...new Set(failuresIn(checks).flatMap(({ brief }) => brief ?? []))];
  const losses = lossesIn(operators);
  const harmed = failures.length > 0 ? [] : harmsIn(checks);
  const errors = [
    ...(failures.length > 0 ? [`will fail: ${listOf(failures, 2)}`] : []),
    ...(losses.length > 0 ? [summarizeLosses(losses)] : []),
    ...(harmed.length > 0 ? [`harms ${nameHarmed(harmed)}`] : []),
  ];
  if (errors.length > 0) return headline('error', errors.join('; '));
  const other = findingsOf(checks).find((finding) => finding.brief && isError(finding));
  if (other) return headline('error', other.brief!);
  if (standing?.kind === 'superseded') return headline('warning', `superseded by ${standing.by}`);
  if (standing?.kind === 'stale') return headline('warning', 'stale: OLM would not write this plan today');

  const changes = changesOf(operators);
  const isRisky =
    operators.some(({ permissions }) => permissions.gained.some(({ dangers }) => dangers.length > 0)) ||
    crds.some(({ fields, change, affected }) =>
      change === 'removed' ? affected : fields.some((field) => field.change !== 'constrained' && field.affected),
    );
  if (changes.length > 0) return headline(isRisky ? 'warning' : 'info', changes.join(', '));
  if (uncompared.length > 0) return headline('info', `its effect on ${listOf(uncompared)} is unknown`);
  return headline(notChecked.length > 0 ? 'info' : 'calm', 'no change in permissions or APIs');
}

/** Such as "a, b and 3 more". */
function nameHarmed(harms: UpgradeFinding[]): string {
  const named = [...new Set(harms.flatMap(({ subject }) => subject.namespace ?? []))];
  const counted = Math.max(0, ...harms.map(({ subject, harms: count = 0 }) => (subject.namespace ? 0 : count)));
  return counted > 0 ? listOf([...named.slice(0, 2), `${named.length - 2 + counted} more`]) : listOf(named, 3);
}

function changesOf(operators: BundleChanges[]): string[] {
  const gained = operators.flatMap(({ permissions }) => permissions.gained);
  const lost = operators.flatMap(({ permissions }) => permissions.lost);
  const crds = operators.flatMap((operator) => operator.crds);
  const workloads = operators.flatMap((operator) => (operator.workloads.known ? operator.workloads.value : []));
  const isNew = (topic: string): unknown[] =>
    workloads.filter((each) => each.topic === topic && each.before === undefined);
  const counted: [unknown[], string, string?][] = [
    [gained.filter(({ scope }) => scope === 'cluster'), 'new cluster permission'],
    [gained.filter(({ scope }) => scope === 'namespace'), 'new namespace permission'],
    [lost, 'permission dropped', 'permissions dropped'],
    [crds.filter(({ change }) => change === 'added'), 'new CRD'],
    [crds.filter(({ change }) => change === 'changed'), 'CRD changed', 'CRDs changed'],
    [crds.filter(({ change }) => change === 'removed'), 'CRD dropped', 'CRDs dropped'],
    [workloads.filter(({ topic }) => topic === 'API service'), 'API service changed', 'API services changed'],
    [isNew('Webhook'), 'new webhook'],
    [isNew('Dependency'), 'new dependency', 'new dependencies'],
  ];
  return counted.flatMap(([items, one, many]) => (items.length > 0 ? [countOf(items.length, one, many)] : []));
}
