import { bySeverity } from '@/lib/base/check/finding';
import { countOf, listOf, sayOnce } from '@/lib/base/text/words';
import { describeAhead, describeSkipped } from '@/lib/features/approvals/journey';
import type { RouteReview } from '@/lib/features/approvals/route-review';
import type { PlanReview } from '@/lib/features/approvals/view';
import { describeWayBack } from '@/lib/features/approvals/way-back';
import type { CrdReview } from '@/lib/preflight/crds';
import type { Loss } from '@/lib/preflight/data-loss';
import { rowsOf, type GrantRow } from '@/lib/preflight/grant-rows';
import { OPERATOR } from '@/lib/preflight/held-rules';
import {
  messagesOf,
  notCheckedIn,
  reasonsNotChecked,
  type BundleChanges,
  type UpgradeResult,
} from '@/lib/preflight/review';
import * as words from '@/lib/preflight/words';
import { describeMove } from '@/lib/state/plan';

const MAX_REASONS = 4;

type Line = string | false | undefined;

const indent = (lines: Line[]): string[] => lines.flatMap((line) => (line ? `  ${line}` : []));
const section = (title: string, lines: Line[]): string[] => (lines.some(Boolean) ? [title, ...indent(lines)] : []);

export function formatReview(heading: string, review: PlanReview, verbose?: boolean): string[] {
  const { verdict, bundles, checks, journeys } = review;
  const details = bundles.flatMap((bundle, at) => {
    const { move, steps } = bundle;
    const journey = journeys[at];
    return section(`${describeMove(move)}${move.replaces ? '' : ' (first install)'}`, [
      ...formatChanges(bundle),
      ...section('Route', journey ? [describeSkipped(journey), describeAhead(journey)] : []),
      countOf(steps.length, 'step'),
      ...indent([...new Set(steps.map(({ error }) => error))]),
    ]);
  });
  return section(heading, [
    verdict.sentence,
    bundles.some(({ move }) => move.isStopped) &&
      'A reinstall has stopped the operator, and it is down until this plan runs.',
    ...words.describeChanges(bundles),
    ...journeys.flatMap(({ deprecations }) => deprecations),
    ...formatChecks(checks, verbose),
    ...(verbose ? details : []),
  ]);
}

export function formatRouteReview(review: RouteReview, verbose?: boolean): string[] {
  const { namespace, from, to, headline, net, wayBack } = review;
  const title = `${namespace ? `${namespace}/` : ''}${review.package} ${[from, to].filter(Boolean).join(' → ')}`;
  return section(title, [
    headline.sentence,
    ...review.notes,
    ...(net ? [...words.describeChanges([net]), ...formatChecks(net.checks, verbose)] : []),
    ...section(
      'Hops',
      review.hops.map((hop) => `${hop.version}: ${hop.unread ? 'its manifests were not read' : hop.headline.text}`),
    ),
    ...(net && verbose ? formatChanges(net) : []),
    ...section('Held only on the way', rowsOf(review.passing).map(formatGain)),
    ...section(
      'Other operators',
      review.companions.map(
        (each) =>
          `${each.package} ${each.isNew ? 'is installed at' : `moves from ${each.from} to`} ${each.to}${atHop(each)}`,
      ),
    ),
    ...section('The way back', wayBack ? [describeWayBack(wayBack), ...wayBack.reasons, ...wayBack.losses] : []),
  ]);
}

/** What was found, then each cause of a gap once, and a count of the rest. */
function formatChecks(checks: UpgradeResult[], verbose?: boolean): string[] {
  const failed = checks.flatMap(({ title, rule, findings }) => {
    const own = findings.filter(({ causedBy }) => verbose || !causedBy).sort(bySeverity);
    return own[0] ? { title, rule, severity: own[0].severity, own } : [];
  });
  const [blind, passed] = [notCheckedIn(checks), checks.filter(({ outcome }) => outcome === 'passes')];
  const reasons = sayOnce(reasonsNotChecked(checks));
  const shown = verbose ? reasons : reasons.slice(0, MAX_REASONS);
  return [
    ...failed
      .sort(bySeverity)
      .flatMap(({ title, rule, severity, own }) =>
        section(`${severity}: ${title} (${rule})`, [
          ...own.flatMap(({ subject, summary, harms, evidence }) => [
            harms && subject.namespace ? `${subject.namespace}: ${summary}` : summary,
            ...indent(verbose ? evidence.map(({ raw }) => raw) : []),
          ]),
          own[0]!.advice,
        ]),
      ),
    ...section(
      `Not checked: ${
        listOf(
          blind.map(({ rule }) => rule),
          verbose ? Infinity : 4,
        ) || 'part of the above'
      }`,
      [
        ...shown.map(verbose ? String : words.shortenDigests),
        reasons.length > shown.length && `--verbose gives ${countOf(reasons.length - shown.length, 'more reason')}.`,
      ],
    ),
    `${countOf(passed.length, 'check')} passed.`,
    ...indent(verbose ? passed.map((check) => `${check.rule}: ${messagesOf(check).join(' ')}`) : []),
  ];
}

function atHop({ hop }: { hop?: string }): string {
  return hop ? ` [${hop}]` : '';
}

function formatChanges({ permissions, crds, workloads }: BundleChanges): string[] {
  const unchanged = crds.filter(({ change }) => change === 'unchanged').length;
  return [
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
export function tallyPredictions(reviewed: { willFail: string[]; losses: Loss[] }[]): {
  words: string;
  fails: boolean;
} {
  const failing = reviewed.filter(({ willFail }) => willFail.length > 0).length;
  const losing = reviewed.filter(({ losses }) => losses.length > 0).length;
  return {
    words: `${failing} predicted to fail${losing > 0 ? `, ${losing} to lose data` : ''}`,
    fails: failing + losing > 0,
  };
}
