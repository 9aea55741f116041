import { keyOf } from '@/lib/base/kube/objects';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { countOf } from '@/lib/base/text/words';
import { describeAhead, describeSkipped } from '@/lib/features/approvals/journey';
import type { RouteReview } from '@/lib/features/approvals/route-review';
import type { OperatorReview, PlanReview } from '@/lib/features/approvals/view';
import { describeWayBack } from '@/lib/features/approvals/way-back';
import type { CrdReview } from '@/lib/preflight/crds';
import type { Loss } from '@/lib/preflight/data-loss';
import { rowsOf, type GrantRow } from '@/lib/preflight/grant-rows';
import type { Headline } from '@/lib/preflight/headline';
import { OPERATOR } from '@/lib/preflight/held-rules';
import { messagesOf, type BundleReview } from '@/lib/preflight/review';
import * as words from '@/lib/preflight/words';
import type { Note } from '@/lib/state/annotations';
import { describeMove } from '@/lib/state/plan';

type Line = string | false | undefined;

const indent = (lines: Line[]): string[] => lines.flatMap((line) => (line ? `  ${line}` : []));
const section = (title: string, lines: Line[]): string[] => (lines.some(Boolean) ? [title, ...indent(lines)] : []);

export function formatReview(plan: InstallPlan, { verdict, standing, operators }: PlanReview, hold?: Note): string[] {
  return section(`${keyOf(plan)}: ${formatHeadline(verdict)}`, [
    operators.some(({ move }) => move.isStopped) &&
      'Error: a reinstall has stopped the operator, and it is down until this plan runs.',
    hold && `Held${hold.by ? ` by ${hold.by}` : ''}: ${hold.reason}`,
    (standing.kind === 'stale' || standing.kind === 'superseded') && standing.reason,
    ...operators.flatMap(formatOperator),
  ]);
}

function formatOperator(operator: OperatorReview): string[] {
  const { move, predecessorPhase, journey, steps } = operator;
  return section(`${describeMove(move)}${move.replaces ? '' : ' (first install)'}`, [
    predecessorPhase && words.describePredecessor(move.replaces, predecessorPhase),
    ...formatChanges(operator),
    ...section('Route', [describeSkipped(journey), describeAhead(journey), ...journey.deprecations]),
    countOf(steps.length, 'step'),
    ...indent([...new Set(steps.map(({ error }) => error))]),
  ]);
}

export function formatRouteReview(review: RouteReview): string[] {
  const { namespace, from, to, headline, net, wayBack } = review;
  const title = `${namespace ? `${namespace}/` : ''}${review.package} ${[from, to].filter(Boolean).join(' → ')}`;
  return [
    `${title}: ${formatHeadline(headline)}`,
    ...indent([
      ...review.notes,
      ...section(
        'Hops',
        review.hops.map((hop) => `${hop.version}: ${hop.unread ? `NOT READ. ${hop.unread}` : hop.headline.text}`),
      ),
      ...(net ? formatChanges(net) : []),
      ...section('Held only on the way', rowsOf(review.passing).map(formatGain)),
      ...section(
        'Other operators',
        review.companions.map(
          (each) =>
            `${each.package} ${each.isNew ? 'is installed at' : `moves from ${each.from} to`} ${each.to}${atHop(each)}`,
        ),
      ),
      ...section('The way back', wayBack ? [describeWayBack(wayBack), ...wayBack.reasons, ...wayBack.losses] : []),
    ]),
  ];
}

function formatHeadline({ text, notChecked }: Headline): string {
  return notChecked.length > 0 ? `${text} (not checked: ${notChecked.join(', ')})` : text;
}

function atHop({ hop }: { hop?: string }): string {
  return hop ? ` [${hop}]` : '';
}

function formatChanges({ checks, permissions, crds, workloads }: BundleReview): string[] {
  const passed = checks.filter(({ outcome }) => outcome === 'passes');
  const unchanged = crds.filter(({ change }) => change === 'unchanged').length;
  return [
    ...section('Predictions', [
      ...checks
        .filter(({ outcome }) => outcome !== 'passes')
        .map(
          (check) =>
            `${check.outcome === 'fails' ? words.labelOf(check).toUpperCase() : 'not checked'} ${check.rule}: ${messagesOf(check).join(' ')}`,
        ),
      passed.length > 0 && `passed: ${passed.map(({ rule }) => rule).join(', ')}`,
    ]),
    ...section('Permissions', [
      ...rowsOf(permissions.gained).map(formatGain),
      ...rowsOf(permissions.lost).map((row) => `- ${formatGrant(row)}${atHop(row)}`),
      ...permissions.notChecked.map((reason) => `not checked: ${reason}`),
    ]),
    ...section('CRDs', [...crds.flatMap(formatCrd), unchanged > 0 && `${unchanged} unchanged`]),
    ...section(
      'Workloads',
      workloads.known
        ? workloads.value.map(
            ({ topic, name, before, after, hop }) =>
              `${`${topic} ${name}`.trim()}: ${before ?? 'none'} → ${after ?? 'none'}${atHop({ hop })}`,
          )
        : [`not checked: ${workloads.reason}`],
    ),
  ];
}

function formatGain(row: GrantRow): string {
  return `+ ${formatGrant(row)}${row.dangers.length > 0 ? ` [danger: ${row.dangers.join(', ')}]` : ''}${atHop(row)}`;
}

function formatGrant({ verbs, resources, group, resourceNames, where, holder }: GrantRow): string {
  const named = resourceNames ? ` named ${resourceNames.join(', ')}` : '';
  return `${verbs.join(', ')} on ${resources.join(', ')}${group ? ` (${group})` : ''}${named}, ${where}${holder === OPERATOR ? '' : `, for ${holder}`}`;
}

function formatCrd(crd: CrdReview): string[] {
  if (crd.change === 'unchanged') return [];
  const versions = words.describeVersions(crd);
  const title = `${crd.change} ${crd.name}${versions ? `: ${versions}` : ''}${atHop(crd)}`;
  const { fields, rest } = words.abridgeFields(crd);
  const lines = fields.map(
    (field) => `${field.version} ${field.path}: ${words.describeFieldChange(field)}${atHop(field)}`,
  );
  return [title, ...indent([words.describeImpact(crd), ...lines, rest])];
}

/** How many of the plans or hops fail their review, and whether any does. */
export function tally(reviewed: { willFail: string[]; losses: Loss[] }[]): { words: string; fails: boolean } {
  const failing = reviewed.filter(({ willFail }) => willFail.length > 0).length;
  const losing = reviewed.filter(({ losses }) => losses.length > 0).length;
  return {
    words: `${failing} predicted to fail${losing > 0 ? `, ${losing} to lose data` : ''}`,
    fails: failing + losing > 0,
  };
}
