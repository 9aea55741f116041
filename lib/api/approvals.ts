import * as z from 'zod';
import type { Backup } from '@/lib/changes/backup';
import type { GoBackOffer } from '@/lib/features/approvals/go-back';
import type { HistoryView } from '@/lib/features/approvals/history';
import type { RouteReview } from '@/lib/features/approvals/route-review';
import type { ApprovalResult, Inbox, PlanReview, PlanSummary } from '@/lib/features/approvals/view';
import type { StepDetail } from '@/lib/preflight/step-diff';
import { change, post, read } from './endpoint';
import { namespacedName, objectName, reasonText } from './inputs';

export const getWaitingPlans = read<Inbox>()(
  'plans',
  'The plans that wait for approval or, with `limit`, the first of those that are not held',
  z.object({ namespace: z.string().optional(), limit: z.coerce.number<number>().int().min(1).optional() }),
);

export const getWaitingCount = read<{ count: number | null }>()(
  'plans/count',
  'How many plans wait and are not held',
  z.object({ namespace: z.string().optional() }),
);

export const getPlanSummary = read<PlanSummary>()('plans/summary', 'One plan, with its verdict', namespacedName);

export const getPlanReview = read<{ plan: PlanSummary; review?: PlanReview }>()(
  'plans/review',
  "One plan's full review",
  namespacedName,
);

export const getPlanStep = read<StepDetail>()(
  'plans/step',
  'What one step of a plan changes',
  namespacedName.extend({
    index: z.coerce.number().int().min(0),
    // It only gives each version of the plan an address of its own.
    fingerprint: z.string().optional(),
  }),
);

export const getPlanHistory = read<HistoryView>()(
  'plans/history',
  "Who approved or changed an operator, and when. With the namespace `-`, the name is an extension's",
  namespacedName,
);

export const approveShownPlan = post<ApprovalResult>()(
  'plans/approve',
  'Approves a plan, exactly as it was shown',
  namespacedName.extend({
    uid: z.string(),
    fingerprint: z.string(),
    reason: reasonText.optional(),
    ticket: reasonText.optional(),
    windowOverride: reasonText.optional(),
    acknowledged: z.array(z.string()).max(1000).optional(),
  }),
);

export const getRouteReview = read<RouteReview>()(
  'plans/route-review',
  "The review of every hop on a Subscription's route",
  namespacedName.extend({ to: objectName.optional(), channel: objectName.optional() }),
);

export const getBackup = read<Backup>()(
  'plans/backup',
  "An operator's Subscription and custom resources, as YAML",
  namespacedName,
);

export const getGoBackOffer = read<GoBackOffer>()(
  'plans/way-back',
  'Whether an operator can go back to its previous version',
  namespacedName,
);

export const goBack = change(
  'go-back',
  'Reinstalls the version from which an operator was last upgraded',
  namespacedName.extend({ csv: objectName }),
);

export const holdPlan = change(
  'hold',
  'Puts a waiting plan on hold',
  namespacedName.extend({ uid: z.string(), reason: reasonText.min(1), at: z.iso.datetime() }),
);

export const releasePlan = change('release', 'Ends a hold', namespacedName.extend({ uid: z.string() }));
