import type { InstallPlan } from '@/lib/base/kube/olm';
import { countOf } from '@/lib/base/text/words';
import type { PlanReview } from '@/lib/features/approvals/view';
import { lossesIn, type Loss } from '@/lib/preflight/data-loss';
import { gapsOf, unreadIn } from '@/lib/preflight/gaps';
import { causesWith } from '@/lib/preflight/predictions/predict';
import type { Note } from '@/lib/state/annotations';
import { holdOnPlan, waitingPlans } from '@/lib/state/plan';
import { printJson, printLines, printMessage } from '@/server/cli/output';
import { setExitStatus, type AllowUnchecked } from '@/server/cli/exit-status';
import { withSession } from '@/server/cli/with-session';
import { reviewPlan } from '@/server/features/approvals/review';
import type { SourceOptions } from '@/server/session/open-source';
import { requireKnown } from '@/server/session/require-known';
import { formatReview, tally } from './format-review';

export async function runPlans(options: SourceOptions & AllowUnchecked & { json?: boolean }): Promise<void> {
  const reviewed = await withSession(options, async (session) => {
    const state = await session.state({ withCatalogs: true });
    requireKnown(state, ['installPlans'], options.namespace);
    const plans = waitingPlans(state, options.namespace);
    return Promise.all(
      plans.map(async (plan) => {
        const review = await reviewPlan(session, state, plan);
        const gaps = gapsOf(review.operators, review.affectsNotChecked, session.info.kind === 'live');
        return { plan, hold: holdOnPlan(state, plan), review, gaps };
      }),
    );
  });
  const plans = reviewed.map(({ plan, review, hold }) => toJson(plan, review, hold));
  const { words, fails } = tally(plans);
  if (options.json) printJson({ plans });
  else reviewed.forEach(({ plan, review, hold }) => printLines([...formatReview(plan, review, hold), '']));
  printMessage(`${countOf(plans.length, 'plan')} waiting, ${words}.`);
  setExitStatus(
    fails,
    reviewed.flatMap(({ gaps }) => gaps),
    options,
  );
}

function toJson(
  plan: InstallPlan,
  { operators, verdict, standing, affects, affectsNotChecked }: PlanReview,
  hold: Note | undefined,
): { willFail: string[]; losses: Loss[] } & Record<string, unknown> {
  const checks = operators.flatMap((operator) => operator.checks);
  const isRead = !operators.some(unreadIn);
  return {
    namespace: plan.metadata.namespace,
    name: plan.metadata.name,
    verdict: verdict.text,
    changes: operators.map(({ move }) => ({
      package: move.package ?? null,
      from: move.from ?? move.replaces ?? null,
      to: move.to ?? null,
    })),
    gained: isRead ? operators.flatMap(({ permissions }) => permissions.gained) : null,
    lost: isRead ? operators.flatMap(({ permissions }) => permissions.lost) : null,
    willFail: causesWith('fails', checks),
    losses: lossesIn(checks),
    notChecked: verdict.notChecked,
    affects,
    affectsNotChecked,
    standing: standing.kind,
    hold: hold ?? null,
    stopped: operators.flatMap(({ move }) => (move.isStopped && move.package) || []),
    operators: operators.map(({ move, checks, permissions, crds, workloads, journey, steps }) => ({
      csv: move.csv,
      checks: checks.map(({ cause, outcome, messages }) => ({ cause, outcome, messages })),
      permissionsNotChecked: permissions.notChecked,
      crds,
      workloads: workloads.known ? workloads.value : null,
      ahead: journey.ahead.known ? journey.ahead.value.hops.map(({ version }) => version) : null,
      skipped: journey.skipped,
      deprecations: journey.deprecations,
      steps: steps.map(({ kind, name, error }) => ({ kind, name, error })),
    })),
  };
}
