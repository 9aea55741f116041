import { countOf, listOf } from '@/lib/base/text/words';
import {
  describeFailures,
  describeHarm,
  failuresIn,
  harmsIn,
  notCheckedIn,
  reasonsNotChecked,
  type Review,
} from '@/lib/preflight/review';
import type { NamespaceModel } from '@/lib/state/namespace-model';
import type { Repair } from '../finding';

/** The first plan that OLM writes after a repair. */
export interface FollowingPlan {
  needsApproval: boolean;
  bundles: string[];
  /** Absent where it has no bundles. */
  preflight?: Review;
}

interface Judgement {
  refusal?: string;
  consequences: string[];
  confirmByTyping?: string;
}

/** The checks that tell whether an old bundle can return to today's CRDs. */
const OF_CRDS = ['crd-stored-version', 'crd-schema-conflict'];

/**
 * A repair is refused where the plan that follows would fail or harm another namespace, and nobody could stop that: it
 * runs unasked, or the operator is already gone by then. A plan that only waits has a review of its own.
 */
export function judgeRepair(
  repair: Repair,
  before: NamespaceModel,
  after: NamespaceModel,
  plan: FollowingPlan,
): Judgement {
  const { preflight, needsApproval, bundles } = plan;
  const { forecast } = after;
  const csv = repair.reinstalls?.csv;
  if (csv && !bundles.includes(csv)) {
    return refuse(`OLM would not install ${csv} afterwards. ${forecast.explanation} Resolve that first.`);
  }
  if (!preflight) {
    const isStillStuck =
      forecast.outcome === 'conflict' && forecast.steps.length === 0 && after.subscriptions.length > 0;
    return {
      consequences: isStillStuck ? [`OLM still cannot resolve this namespace afterwards. ${forecast.explanation}`] : [],
    };
  }

  const harms = describeHarms(preflight);
  const what = listOf(bundles);
  if (harms && csv)
    return refuse(`${csv} could not be installed again safely. ${harms} ${insteadOfReinstall(before, preflight)}`);
  if (harms && (!needsApproval || repair.kind === 'retry-install')) {
    return refuse(
      `OLM would then install ${what}, and that would go wrong. ${harms} Remove that cause first${needsApproval || repair.kind === 'retry-install' ? '' : ', or make the Subscription Manual, so that the plan waits for your review'}.`,
    );
  }
  const unchecked = notCheckedIn(preflight.checks);
  const uncheckedCrds = unchecked.filter(({ rule }) => OF_CRDS.includes(rule));
  const isBlindReinstall =
    csv !== undefined && uncheckedCrds.length > 0 && before.csvs.some(({ metadata }) => metadata.name === csv);
  if (isBlindReinstall && hasNewerCrds(before, csv)) {
    return refuse(
      `A later plan has already changed this operator's CRDs, and whether ${csv} can return to them could not be checked. ${reasonsNotChecked(uncheckedCrds)[0]}`,
    );
  }

  const later = forecast.steps
    .slice(1)
    .flat()
    .map(({ bundle }) => bundle);
  const reasons = reasonsNotChecked(unchecked);
  const sentences = new Set(reasons.slice(0, 3).flatMap((reason) => reason.split(/(?<=\.) /)));
  const isUnnamed = !csv && bundles.some((name) => !repair.change.consequences?.some((line) => line.includes(name)));
  return {
    confirmByTyping: isBlindReinstall ? csv : undefined,
    consequences: [
      ...(isUnnamed ? [`The plan that follows installs ${listOf(bundles, Infinity)}.`] : []),
      ...(harms ? [`That plan would go wrong, so do not approve it yet. ${harms}`] : []),
      ...(later.length > 0 && !needsApproval
        ? [
            `After that, ${countOf(forecast.steps.length - 1, 'more plan')} will run without approval, for ${listOf(later)}. Only the first plan was checked.`,
          ]
        : []),
      ...(reasons.length > 0 && (csv || !needsApproval)
        ? [`Not everything about ${what} could be checked. ${[...sentences].join(' ')}`]
        : []),
    ],
  };
}

/** Empty where the bundles would neither fail nor harm another namespace. */
export function describeHarms({ checks }: Review): string {
  return [...describeFailures(checks), ...harmsIn(checks).map(describeHarm)].join(' ');
}

const refuse = (refusal: string): Judgement => ({ refusal, consequences: [] });

/** Whether a plan for another version got as far as one of the CRDs that this CSV owns. */
function hasNewerCrds({ plans, csvs }: NamespaceModel, csv: string): boolean {
  const owned = csvs.find(({ metadata }) => metadata.name === csv)?.spec?.customresourcedefinitions?.owned ?? [];
  const own = plans.findIndex(({ spec }) => spec?.clusterServiceVersionNames?.includes(csv));
  return plans
    .slice(0, own < 0 ? undefined : own)
    .flatMap(({ status }) => status?.plan ?? [])
    .some(
      ({ status, resource }) =>
        ['Created', 'Present'].includes(status ?? '') && owned.some(({ name }) => name === resource?.name),
    );
}

function insteadOfReinstall({ csvs }: NamespaceModel, { checks }: Review): string {
  const isMidUpgrade = csvs.some(({ status }) => status?.phase === 'Replacing');
  return isMidUpgrade && failuresIn(checks).some(({ rule }) => OF_CRDS.includes(rule))
    ? 'Leave the running operator alone, and go forward instead: remove what the upgrade failed on, then delete the Subscription and its CSVs, and subscribe again at the new version.'
    : 'Leave the operator as it is, and remove that cause first.';
}
