import { countOf, listOf } from '@/lib/base/text/words';
import type { PlanValidity } from '@/lib/state/plan-validity';
import { lossesIn, summarizeLosses } from './data-loss';
import type { BundleReview, Preflight } from './judge';
import type { Cause, ExtensionCause } from './predictions/causes';
import { stopsOlm, type Check } from './predictions/predict';

/** A plan in one line. */
export interface Headline {
  tone: 'error' | 'warning' | 'info' | 'calm';
  text: string;
  /** What the line cannot vouch for. */
  notChecked: string[];
}

type AnyCause = Cause | ExtensionCause;

interface Judged extends Pick<Preflight, 'affects' | 'affectsNotChecked'> {
  bundles: BundleReview<AnyCause>[];
  checks: Check<AnyCause>[];
}

export function headlineOf(
  { bundles: operators, checks, affects, affectsNotChecked }: Judged,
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
    ...new Set(checks.flatMap(({ outcome, cause }) => (outcome === 'not-checked' ? cause : []))),
    ...(affectsNotChecked.length > 0 ? ['other namespaces'] : []),
  ];
  const headline = (tone: Headline['tone'], text: string): Headline => ({ tone, text, notChecked });

  const failures = [...new Set(checks.filter(stopsOlm).flatMap(({ brief }) => brief ?? []))];
  const losses = lossesIn(checks);
  const harmed = failures.length > 0 ? [] : affects.map(({ namespace }) => namespace);
  const errors = [
    ...(failures.length > 0 ? [`will fail: ${listOf(failures, 2)}`] : []),
    ...(losses.length > 0 ? [summarizeLosses(losses)] : []),
    ...(harmed.length > 0 ? [`harms ${listOf(harmed, 3)}`] : []),
  ];
  if (errors.length > 0) return headline('error', errors.join('; '));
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

function changesOf(operators: BundleReview<AnyCause>[]): string[] {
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
