import { findingsOf } from '@/lib/base/check/check';
import { bySeverity, isError } from '@/lib/base/check/finding';
import { countOf, listOf } from '@/lib/base/text/words';
import { lossesIn, summarizeLosses } from './data-loss';
import {
  failuresIn,
  harmsIn,
  mergeResults,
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
  /** The verdict alone, as a sentence. */
  sentence: string;
  /** Every check ran, and none found anything. */
  isClear: boolean;
  /** What the line cannot vouch for. */
  notChecked: string[];
}

/** A headline has words of its own for these. */
const TOLD_APART = ['manifests', 'permissions', 'affects-others'];

export function uncheckedRules(checks: Review['checks']): string[] {
  return notCheckedIn(checks).flatMap(({ rule }) => (TOLD_APART.includes(rule) ? [] : rule));
}

export function headlineOf({ bundles: operators, checks }: Pick<Review, 'bundles' | 'checks'>): Headline {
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
    ...uncheckedRules(mergeResults(operators.flatMap((bundle) => bundle.checks))),
    ...(reasonsNotChecked(checks, 'affects-others').length > 0 ? ['other namespaces'] : []),
  ];
  const doubts = findingsOf(checks).filter(({ severity }) => severity !== 'info');
  const isBlind = notChecked.length > 0 || notCheckedIn(checks).length > 0;
  const expectation = isBlind
    ? 'No check found a failure, but not everything could be checked'
    : 'It is expected to work';
  const headline = (tone: Headline['tone'], text: string, sentence = expectation): Headline => ({
    ...{ tone, text, sentence: `${sentence}.`, notChecked },
    isClear: !isBlind && sentence === expectation,
  });

  const failures = [...new Set(failuresIn(checks).flatMap(({ brief }) => brief ?? []))];
  const losses = lossesIn(operators);
  const harmed = failures.length > 0 ? [] : harmsIn(checks);
  const errors = [
    ...(failures.length > 0 ? [`will fail: ${listOf(failures, 2)}`] : []),
    ...(losses.length > 0 ? [summarizeLosses(losses)] : []),
    ...(harmed.length > 0 ? [`harms ${nameHarmed(harmed)}`] : []),
  ];
  if (errors.length > 0) return headline('error', errors.join('; '), `It ${errors.join(', and it ')}`);
  const other = doubts.filter(({ brief }) => brief).sort(bySeverity)[0];
  if (other)
    return headline(
      isError(other) ? 'error' : 'warning',
      other.brief!,
      `It ${isError(other) ? '' : 'is '}${other.brief}`,
    );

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
