import type { InstallPlan } from '@/lib/base/kube/olm';
import { sayOnce } from '@/lib/base/text/words';
import { gate, type Concern } from '@/lib/preflight/gate';
import { judgeApproval } from '@/lib/preflight/judge';
import { describeHarm } from '@/lib/preflight/review';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, isKnown } from '@/lib/state/collection';
import type { PlanFate } from '@/lib/state/pin-state';
import { describeMove, movesOf } from '@/lib/state/plan';
import { nudgePlan, stalledAfter } from '@/server/changes/next-plan';
import { approve, type ApprovalRequest } from '@/server/gate/approve';
import { shownOf } from '@/server/preflight/shown';
import type { Session } from '@/server/session/session';

export type ApprovalTerms = Omit<ApprovalRequest, keyof ReturnType<typeof shownOf>>;

export interface PlanDecision extends PlanFate {
  namespace: string;
  name: string;
  approved: boolean;
  /** Of the maintenance window that it waits for. */
  opensAt?: string;
  /** What stands in its way. */
  findings: Concern[];
}

/** The `cause` of a decision, the most telling first. The window is last, so that a refusal is known before it opens. */
const CAUSES = [
  ...['stale-data', 'superseded', 'unpinned', 'past-pin', 'held', 'unknown-route', 'predecessor-not-ready', 'stale'],
  ...['off-route', 'will-fail', 'affects-others', 'data-loss', 'not-checked', 'not-shown', 'invalid-window', 'window'],
];

function causeOf({ rule, isUnchecked, stopsOlm }: Concern): string {
  return isUnchecked ? 'not-checked' : stopsOlm ? 'will-fail' : rule.replace(/-plan$/, '');
}

/** Asks the gate about a plan with no person at hand, so that whatever it would ask is a refusal, or a wait. */
export async function decidePlan(
  session: Session,
  state: ClusterState,
  plan: InstallPlan,
  terms: ApprovalTerms,
): Promise<PlanDecision> {
  const shown = shownOf(plan);
  const decided = (fate: PlanFate, findings: Concern[] = []): PlanDecision => ({
    ...{ namespace: shown.namespace, name: shown.name, approved: false, findings },
    ...fate,
  });
  // Most plans wait beyond a pin for good. The watches show that, and spare the reads of a whole review.
  const window = { state: 'none', summary: '' } as const;
  const checks = judgeApproval({ state, plan, window, policy: terms, bundles: [] });
  const evident = gate({ checks }, terms, terms.acknowledged ?? []).open;
  if (evident.some(({ rule }) => rule !== 'stale-plan')) return decided(fateOf(evident), evident);

  const { outcome, message, concerns = [], metOutage, ...found } = await approve(session, { ...terms, ...shown });
  if (outcome === 'approved' || outcome === 'previewed') {
    const reason = movesOf(state, plan).map(describeMove).join(', ');
    return { ...decided({ action: 'approve', reason }), approved: outcome === 'approved' };
  }
  const open = concerns.filter(({ id, override }) => override || !terms.acknowledged?.includes(id));
  if (open.length === 0)
    return decided(outcome === 'refused' ? { action: 'refuse', cause: 'denied', reason: message } : waits(message));
  const fate = fateOf(open);
  if (metOutage && fate.cause === 'not-checked') return decided(waits(fate.reason), open);
  return { ...decided(fate, open), opensAt: fate.action === 'wait' ? found.window?.opensAt : undefined };
}

const waits = (reason: string): PlanFate => ({ action: 'wait', reason });

function fateOf(open: Concern[]): PlanFate {
  const rank = (concern: Concern): number => CAUSES.indexOf(causeOf(concern));
  const [first, ...rest] = open.toSorted((a, b) => rank(a) - rank(b)) as [Concern, ...Concern[]];
  if (first.isPassing) return waits(first.summary);
  const told = [first, ...rest.filter((each) => !each.isPassing && each.isUnchecked === first.isUnchecked)];
  const sentences = told.map((each) =>
    each.isUnchecked
      ? `${each.rule} could not be checked. ${each.summary}`
      : each.harms
        ? describeHarm(each)
        : each.summary,
  );
  return { action: 'refuse', cause: causeOf(first), reason: sayOnce(sentences).join(' ') };
}

/** Frees a namespace in which OLM keeps an old error, and so writes no next plan. */
export async function freeStalled(
  session: Session,
  state: ClusterState,
  namespace: string,
): Promise<string | undefined> {
  const stalled = stalledAfter(inNamespace(state.subscriptions, namespace), inNamespace(state.csvs, namespace));
  const isNudged = stalled && isKnown(state.csvs, namespace) && (await nudgePlan(session.cluster, namespace, stalled));
  return isNudged ? stalled : undefined;
}
