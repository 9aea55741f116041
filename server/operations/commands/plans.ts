import * as z from 'zod';
import { countOf } from '@/lib/base/text/words';
import { mapInTurns } from '@/lib/base/turns';
import {
  affectsOf,
  checksToJson,
  findingsToJson,
  lossesToJson,
  MAX_LOSSES_LISTED,
} from '@/lib/features/approvals/report';
import type { PlanReview } from '@/lib/features/approvals/view';
import type { Loss } from '@/lib/preflight/data-loss';
import { BUNDLE_RULES } from '@/lib/preflight/judge';
import { failuresIn, gapsOf, rulesIn, unreadIn } from '@/lib/preflight/review';
import { waitingPlans } from '@/lib/state/plan';
import { reviewProposal, titleOf } from '@/server/features/approvals/review';
import { proposalOfPlan, type Proposal } from '@/server/gate/review-pending';
import { requireKnown } from '@/server/session/require-known';
import { command } from '../command';
import { findingReply, rightReply, toggle } from '../fields';
import { formatReview, tallyPredictions } from './format-review';

const REVIEWS_AT_ONCE = 16;

const nullableText = z.string().nullable();
const planReply = z.object({
  namespace: z.string(),
  name: z.string(),
  changes: z.array(z.object({ package: nullableText, from: nullableText, to: nullableText })),
  gained: z.array(rightReply).nullable(),
  findings: z.array(findingReply),
  willFail: z.array(z.string()),
  notChecked: z.array(z.string()),
  affects: z.array(z.object({ namespace: z.string() })),
});

export default command({
  input: z.object({
    verbose: toggle('also print every passed check, permission, field and image', { isLocal: true }),
    readOnly: toggle('send no dry run, and predict by rules alone', { isLocal: true }),
  }),
  reply: z.object({ plans: z.array(planReply) }),
  uncheckedRules: BUNDLE_RULES,
  async run(caller, { namespace, verbose }) {
    const session = await caller.session();
    const state = await session.state({ withCatalogs: true });
    requireKnown(state, ['installPlans'], namespace);
    const reviewed = await mapInTurns(waitingPlans(state, namespace), REVIEWS_AT_ONCE, async (plan) => {
      const proposal = proposalOfPlan(state, plan);
      const review = await reviewProposal(session, state, proposal);
      return { proposal, review, json: toJson(proposal, review) };
    });
    const plans = reviewed.map(({ json }) => json);
    const { words, fails } = tallyPredictions(plans);
    const headingOf = (plan: Proposal): string => `${titleOf(state, plan)} (${plan.namespace}/${plan.name})`;
    return {
      reply: { plans },
      text: () =>
        reviewed.flatMap(({ proposal, review }) => [...formatReview(headingOf(proposal), review, verbose), '']),
      notes: [`${countOf(plans.length, 'plan')} waiting, ${words}.`],
      fails,
      // It says what the plans will do. Whether one may be approved just now is for the approval to find out.
      unchecked: reviewed.flatMap(({ review }) => review.bundles.flatMap(({ checks }) => gapsOf(checks))),
    };
  },
});

function toJson(
  { namespace, name, hold }: Proposal,
  { bundles, verdict, validity, checks, journeys }: PlanReview,
): z.input<typeof planReply> & { losses: Loss[] } & Record<string, unknown> {
  const isRead = !bundles.some(unreadIn);
  return {
    namespace,
    name,
    verdict: verdict.text,
    changes: bundles.map(({ move }) => ({
      package: move.package ?? null,
      from: move.from ?? move.replaces ?? null,
      to: move.to ?? null,
    })),
    gained: isRead ? bundles.flatMap(({ permissions }) => permissions.gained) : null,
    lost: isRead ? bundles.flatMap(({ permissions }) => permissions.lost) : null,
    findings: findingsToJson(checks),
    willFail: rulesIn(failuresIn(checks)),
    ...lossesToJson(bundles, MAX_LOSSES_LISTED),
    notChecked: verdict.notChecked,
    ...affectsOf(checks),
    standing: validity?.kind,
    hold: hold ?? null,
    stopped: bundles.flatMap(({ move }) => (move.isStopped && move.package) || []),
    operators: bundles.map(({ move, checks: own, permissions, crds, workloads, steps }, at) => {
      const { ahead, skipped, deprecations } = journeys[at]!;
      return {
        csv: move.csv,
        checks: checksToJson(own),
        permissionsNotChecked: permissions.notChecked,
        crds,
        workloads: workloads.known ? workloads.value : null,
        ahead: ahead.known ? ahead.value.hops.map(({ version }) => version) : null,
        skipped,
        deprecations,
        steps: steps.map(({ kind, name: object, error }) => ({ kind, name: object, error })),
      };
    }),
  };
}
