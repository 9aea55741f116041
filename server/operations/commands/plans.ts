import * as z from 'zod';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { countOf } from '@/lib/base/text/words';
import { affectsOf } from '@/lib/features/approvals/report';
import type { PlanReview } from '@/lib/features/approvals/view';
import { lossesIn, type Loss } from '@/lib/preflight/data-loss';
import { UPGRADE_RULES } from '@/lib/preflight/judge';
import { failuresIn, gapsOf, messagesOf, rulesIn, unreadIn } from '@/lib/preflight/review';
import type { Note } from '@/lib/state/annotations';
import { holdOnPlan, waitingPlans } from '@/lib/state/plan';
import { reviewPlan } from '@/server/features/approvals/review';
import { requireKnown } from '@/server/session/require-known';
import { command } from '../command';
import { rightReply, toggle } from '../fields';
import { formatReview, tally } from './format-review';

const nullableText = z.string().nullable();
const planReply = z.object({
  namespace: z.string(),
  name: z.string(),
  changes: z.array(z.object({ package: nullableText, from: nullableText, to: nullableText })),
  gained: z.array(rightReply).nullable(),
  willFail: z.array(z.string()),
  notChecked: z.array(z.string()),
  affects: z.array(z.object({ namespace: z.string() })),
});

export default command({
  about: 'review the InstallPlans that wait for approval; exits 1 if one is predicted to fail',
  input: z.object({ readOnly: toggle('send no dry run, and predict by rules alone', { isLocal: true }) }),
  reply: z.object({ plans: z.array(planReply) }),
  uncheckedRules: UPGRADE_RULES,
  async run(caller, { namespace }) {
    const session = await caller.session();
    const state = await session.state({ withCatalogs: true });
    requireKnown(state, ['installPlans'], namespace);
    const reviewed = await Promise.all(
      waitingPlans(state, namespace).map(async (plan) => {
        const review = await reviewPlan(session, state, plan);
        const gaps = gapsOf(review.checks);
        return { plan, hold: holdOnPlan(state, plan), review, gaps };
      }),
    );
    const plans = reviewed.map(({ plan, review, hold }) => toJson(plan, review, hold));
    const { words, fails } = tally(plans);
    return {
      reply: { plans },
      text: () => reviewed.flatMap(({ plan, review, hold }) => [...formatReview(plan, review, hold), '']),
      notes: [`${countOf(plans.length, 'plan')} waiting, ${words}.`],
      fails,
      unchecked: reviewed.flatMap(({ gaps }) => gaps),
    };
  },
});

function toJson(
  plan: InstallPlan,
  { operators, verdict, standing, checks }: PlanReview,
  hold: Note | undefined,
): z.input<typeof planReply> & { losses: Loss[] } & Record<string, unknown> {
  const isRead = !operators.some(unreadIn);
  return {
    namespace: plan.metadata.namespace ?? '',
    name: plan.metadata.name,
    verdict: verdict.text,
    changes: operators.map(({ move }) => ({
      package: move.package ?? null,
      from: move.from ?? move.replaces ?? null,
      to: move.to ?? null,
    })),
    gained: isRead ? operators.flatMap(({ permissions }) => permissions.gained) : null,
    lost: isRead ? operators.flatMap(({ permissions }) => permissions.lost) : null,
    willFail: rulesIn(failuresIn(checks)),
    losses: lossesIn(operators),
    notChecked: verdict.notChecked,
    ...affectsOf(checks),
    standing: standing.kind,
    hold: hold ?? null,
    stopped: operators.flatMap(({ move }) => (move.isStopped && move.package) || []),
    operators: operators.map(({ move, checks, permissions, crds, workloads, journey, steps }) => ({
      csv: move.csv,
      checks: checks.map((check) => ({ cause: check.rule, outcome: check.outcome, messages: messagesOf(check) })),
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
