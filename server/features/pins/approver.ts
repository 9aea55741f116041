import pLimit from 'p-limit';
import { pinOf } from '@/lib/state/annotations';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, isKnown } from '@/lib/state/collection';
import { namespaceModel, type NamespaceModel } from '@/lib/state/namespace-model';
import { pinStateOf, type PinState } from '@/lib/state/pin-state';
import { describeMove, movesOf, waitingPlans } from '@/lib/state/plan';
import { nextChange } from '@/server/session/next-change';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';
import { decidePlan, freeStalled, type PlanDecision, type ApprovalTerms } from './decide-plans';

/** OLM writes a plan, a Subscription and a CSV one after another, so a pin must stay blocked this long to count. */
const SETTLE_MS = 3000;
/** Some of what a prediction reads is not watched. */
const RECHECK_MS = 5000;
/** A review reads the whole cluster anew, so one that has stopped a plan is repeated this seldom, unless its namespace changes. */
const REVIEW_AGAIN_MS = 15_000;
const NAMESPACES_AT_ONCE = 4;

const KINDS = ['subscriptions', 'installPlans', 'csvs'] as const;

export type PinTerms = Pick<ApprovalTerms, 'allowUnchecked' | 'dryRun' | 'ticket' | 'reason'>;
export type PinStatus = PinState & { namespace: string; subscription: string };

/** One look at every plan that waits. */
export interface Pass {
  decisions: PlanDecision[];
  pins: PinStatus[];
}

export interface ApproverOptions extends PinTerms {
  namespace?: string;
  /** Never stops by itself. */
  watch?: boolean;
  timeoutMs: number;
  signal?: AbortSignal;
  onPass: (pass: Pass) => void;
}

export interface ApproverResult extends Pass {
  outcome: 'reached' | 'on-the-way' | 'blocked' | 'timeout' | 'stopped';
}

const isStuck = ({ state }: PinStatus): boolean => state !== 'reached' && state !== 'on-the-way';

/** Approves hop after hop, until every pin is either reached or stuck. One that is stuck holds up no other namespace. */
export async function runApprover(session: Session, options: ApproverOptions): Promise<ApproverResult> {
  const { namespace, dryRun, watch, signal } = options;
  requireKnown(await session.state(), KINDS, namespace);
  const deadline = Date.now() + options.timeoutMs;
  let stuckSince: number | undefined;
  const recent: Recent = new WeakMap();
  for (;;) {
    const change = nextChange(session, signal);
    try {
      const state = await session.state();
      const pass = await decideAll(session, state, options, recent);
      options.onPass(pass);
      const isCurrent = KINDS.every((kind) => state[kind].status === 'ready' && isKnown(state[kind], namespace));
      const isOver = isCurrent && pass.pins.every(({ state }) => state !== 'on-the-way');
      const isBlocked = pass.pins.some(isStuck);
      stuckSince = isOver && isBlocked ? (stuckSince ?? Date.now()) : undefined;

      if (dryRun) return { ...pass, outcome: isBlocked ? 'blocked' : isOver ? 'reached' : 'on-the-way' };
      if (!watch && isOver && !isBlocked) return { ...pass, outcome: 'reached' };
      if (!watch && stuckSince && Date.now() >= stuckSince + SETTLE_MS) return { ...pass, outcome: 'blocked' };
      if (!watch && Date.now() >= deadline) return { ...pass, outcome: stuckSince ? 'blocked' : 'timeout' };
      const wakeAt = watch ? Infinity : Math.min(deadline, (stuckSince ?? Infinity) + SETTLE_MS);
      await change.within(Math.min(RECHECK_MS, wakeAt - Date.now()));
      if (signal?.aborted) return { ...pass, outcome: 'stopped' };
    } finally {
      change.stop();
    }
  }
}

/** The decisions on a namespace's plans that approved nothing, by the plan's name. */
type Recent = WeakMap<NamespaceModel, Map<string, { decision: PlanDecision; until: number }>>;

async function decideAll(
  session: Session,
  state: ClusterState,
  options: ApproverOptions,
  recent: Recent,
): Promise<Pass> {
  const pinned = state.subscriptions.items.flatMap((each) =>
    pinOf(each) === undefined ? [] : (each.metadata.namespace ?? ''),
  );
  const namespaces = [...new Set(pinned)].filter((each) => each === (options.namespace ?? each)).sort();
  const limit = pLimit(NAMESPACES_AT_ONCE);
  const passes = await Promise.all(namespaces.map((each) => limit(() => followPins(session, each, options, recent))));
  return { decisions: passes.flatMap(({ decisions }) => decisions), pins: passes.flatMap(({ pins }) => pins) };
}

/** Decides every plan that waits in a namespace, and approves the one that leads to its pins. */
export async function followPins(
  session: Session,
  namespace: string,
  { allowUnchecked, dryRun, ticket, reason }: PinTerms,
  recent: Recent = new WeakMap(),
): Promise<Pass> {
  const state = await stateWithCatalogs(session, namespace);
  const model = namespaceModel(state, namespace);
  if (!recent.has(model)) recent.set(model, new Map());
  const decisions = new Map<string, PlanDecision>();
  for (const plan of waitingPlans(state, namespace)) {
    const { name } = plan.metadata;
    const earlier = recent.get(model)!.get(name);
    if (earlier && Date.now() < earlier.until) {
      decisions.set(name, earlier.decision);
      continue;
    }
    const why = reason || `olmscope pins approve: ${movesOf(state, plan).map(describeMove).join(', ')}`;
    const terms = { followsPins: true, allowUnchecked, dryRun, ticket, reason: why };
    const decision = await decidePlan(session, state, plan, terms);
    decisions.set(name, decision);
    const isLasting = decision.action === 'refuse' || decision.opensAt !== undefined;
    if (isLasting) recent.get(model)!.set(name, { decision, until: Date.now() + REVIEW_AGAIN_MS });
  }
  const pins = inNamespace(state.subscriptions, namespace).flatMap((subscription) => {
    const pin = pinStateOf(state, subscription, ({ metadata }) => decisions.get(metadata.name));
    return pin ? [{ namespace, subscription: subscription.metadata.name, ...pin }] : [];
  });
  if (!dryRun) await freeStalled(session, state, namespace);
  return { decisions: [...decisions.values()], pins };
}
