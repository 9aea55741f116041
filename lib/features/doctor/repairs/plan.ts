import { trueCondition } from '@/lib/base/kube/objects';
import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import type { Step } from '@/lib/changes/change';
import { deleteStep } from '@/lib/changes/steps';
import { isHeld } from '@/lib/state/annotations';
import { isKnown } from '@/lib/state/collection';
import { findCsv } from '@/lib/state/csv';
import { installsExactlyThePins } from '@/lib/state/exact-plan';
import { isWaiting, movesOf } from '@/lib/state/plan';
import { validityOf, type PlanValidity } from '@/lib/state/plan-validity';
import { GENERATED_BY } from '@/lib/state/restorable';
import type { OlmNamespaceFacts } from '../facts';
import type { Repair } from '../finding';

const RECORDING_MINUTES = 2;

/** Why this plan must stay, if it must. */
export function reasonToKeep(facts: OlmNamespaceFacts, plan: InstallPlan): string | undefined {
  const { state, namespace } = facts;
  if (!isKnown(state.subscriptions, namespace)) {
    return 'Keep this plan until the Subscriptions here can be read: one may depend on it.';
  }
  const isInstalled = movesOf(state, plan).every(({ csv }) => findCsv(state, namespace, csv));
  if (isWaiting(plan) && !isInstalled && installsExactlyThePins(state, plan)) {
    return 'Keep this plan, and approve it: it installs exactly the pinned versions, and may be the only way left to them.';
  }
  if (isWaiting(plan) && (isUnrecorded(facts, plan) || facts.subscriptions.some((each) => hasNotNoticed(each, plan)))) {
    return 'Keep this plan until its Subscription shows InstallPlanPending. If it went sooner, OLM would never write another.';
  }
  const generated = facts.subscriptions.find(
    ({ metadata, status }) => metadata.annotations?.[GENERATED_BY] === plan.metadata.name && !status?.installPlanRef,
  );
  return (
    generated &&
    `Keep this plan: it generated Subscription ${generated.metadata.name}, which would block the namespace in silence without it.`
  );
}

/** `InstallPlanNotFound` lets go of a deleted plan only where that also changes the Subscription's conditions. */
function hasNotNoticed({ status }: Subscription, plan: InstallPlan): boolean {
  const isItsPlan = status?.state === 'UpgradePending' && status.installPlanRef?.name === plan.metadata.name;
  return isItsPlan && status.conditions !== undefined && !trueCondition(status.conditions, 'InstallPlanPending');
}

/** OLM names a new plan in its Subscriptions only afterwards, which takes seconds where it is busy. */
function isUnrecorded({ subscriptions, clock }: OlmNamespaceFacts, { metadata, spec }: InstallPlan): boolean {
  const isRecorded = subscriptions.some(
    ({ status }) => (status?.installPlanGeneration ?? 0) >= (spec?.generation ?? 0),
  );
  return subscriptions.length > 0 && !isRecorded && clock.isWithin(RECORDING_MINUTES, metadata.creationTimestamp);
}

/** It must be unchanged, since someone may approve it meanwhile. */
export function deletePlanStep(plan: InstallPlan): Step {
  return deleteStep(RESOURCES.installPlans, plan, `Delete InstallPlan ${plan.metadata.name}.`, { unchanged: true });
}

export function deletePlan(
  facts: OlmNamespaceFacts,
  plan: InstallPlan,
  advice: string,
  consequence: string,
): { advice: string; repairs: Repair[] } {
  const keep = reasonToKeep(facts, plan);
  if (keep) return { advice: keep, repairs: [] };
  const consequences = [consequence, ...(isHeld(plan) ? ['Its hold goes with it: a new plan is not held.'] : [])];
  return {
    advice,
    repairs: [
      {
        id: 'delete-plan',
        kind: 'delete-plan',
        change: { title: 'Delete the plan', steps: [deletePlanStep(plan)], consequences },
      },
    ],
  };
}

export const plansAwaitingApproval = memoize(
  ({
    state,
    plans,
    subscriptions,
  }: OlmNamespaceFacts): { plan: InstallPlan; validity: PlanValidity; operators: Subscription[] }[] =>
    plans.filter(isWaiting).map((plan) => {
      const moved = movesOf(state, plan).map(({ subscription }) => subscription);
      const operators = subscriptions.filter(({ metadata }) => moved.includes(metadata.name));
      return { plan, validity: validityOf(state, plan), operators };
    }),
);
