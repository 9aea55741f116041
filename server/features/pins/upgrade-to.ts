import { isFailure, isOutage, messageOf } from '@/lib/base/errors';
import { findBundle } from '@/lib/catalog/model';
import { FOLLOW_LIMIT_MINUTES, FOLLOW_LIMIT_MS } from '@/lib/changes/patience';
import type { UpgradeOffer, UpgradeProgress, UpgradeRequest } from '@/lib/features/pins/view';
import { BUNDLE_RULES } from '@/lib/preflight/judge';
import { holdOf, pinOf } from '@/lib/state/annotations';
import { isManual } from '@/lib/state/approval-mode';
import { subscribedPackage } from '@/lib/state/catalogs';
import { inNamespace } from '@/lib/state/collection';
import { operatorOf } from '@/lib/state/namespace-model';
import { isPast, routeToPin, toHop } from '@/lib/state/pin-route';
import { progressTo } from '@/lib/state/pin-state';
import { holdOnPlan, isWaiting } from '@/lib/state/plan';
import { rightToApprove } from '@/server/gate/review-pending';
import { readWindowOf } from '@/server/preflight/window';
import { nextChange } from '@/server/session/next-change';
import { requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';
import { decidePlan, freeStalled } from './decide-plans';

/** OLM writes a plan, a Subscription and a CSV one after another, so a problem must last this long to count. */
const SETTLE_MS = 3000;
const RECHECK_MS = 5000;
const RECHECK_WINDOW_MS = 30_000;

export async function readUpgradeOffer(
  session: Session,
  namespace: string,
  name: string,
  bundle: string,
): Promise<UpgradeOffer> {
  const state = await session.state();
  const subscription = requireObject(state, 'subscriptions', namespace, name);
  const pkg = subscribedPackage(state, subscription);
  const target = pkg && (findBundle(pkg, bundle) ?? pkg.bundles.find(({ version }) => version === bundle));
  const version = target?.version ?? '';
  const permission = await session.permission(rightToApprove({ namespace }));
  const none = (problem?: string): UpgradeOffer => ({ version, hops: [], problem, permission });
  if (!version) return none();
  const route = routeToPin(state, subscription, version);
  if (route.kind !== 'route') return none(route.kind === 'passed' ? undefined : route.reason);
  if (route.hops.length > 0 && !inNamespace(state.subscriptions, namespace).some(isManual)) {
    return none('Approval is Automatic, so OLM will not stop at a version of your choice.');
  }
  const pin = pinOf(subscription);
  const { activePlan } = operatorOf(state, subscription);
  return {
    version,
    hops: route.hops.map(toHop),
    passesPin: pin !== undefined && isPast(version, pin) ? pin : undefined,
    hold: (activePlan && isWaiting(activePlan) && holdOnPlan(state, activePlan)) || holdOf(subscription),
    window: route.hops.length > 0 ? await readWindowOf(session, namespace, [subscription]) : undefined,
    permission,
  };
}

/** One step: puts the operator's waiting plan to the gate, with the agreed route as the policy. */
export async function advanceUpgrade(session: Session, request: UpgradeRequest): Promise<UpgradeProgress> {
  const { namespace, subscription: name, version, ticket, windowOverride, acknowledged } = request;
  const state = await stateWithCatalogs(session, namespace);
  const subscription = requireObject(state, 'subscriptions', namespace, name);
  const { csvs, activePlan: plan } = operatorOf(state, subscription);
  const csv = csvs.at(-1);
  const terms = {
    ...{ route: request, ticket, windowOverride, acknowledged },
    allowUnchecked: request.allowUnchecked === true ? BUNDLE_RULES : request.allowUnchecked || [],
    reason: request.reason || `A hop of an upgrade to ${version}`,
  };
  // The plan that waits beyond the version is none of this upgrade's business.
  const isShort = !csv || isPast(version, csv.spec?.version ?? '');
  const decision = plan && isWaiting(plan) && isShort ? await decidePlan(session, state, plan, terms) : undefined;
  await freeStalled(session, state, namespace);
  const progress = progressTo(state, subscription, version, () => decision);
  const isRefused = decision?.action === 'refuse' && progress.state !== 'on-the-way';
  const canAsk =
    isRefused && decision.findings.length > 0 && decision.findings.every((each) => each.override !== 'none');
  const hasFailed = csv?.status?.phase === 'Failed';
  const isFine = progress.state === 'on-the-way' && !hasFailed;
  return {
    ...progress,
    ...(hasFailed && { state: 'blocked', reason: `${csv.metadata.name} has Failed. ${csv.status?.message ?? ''}` }),
    status: progress.state === 'reached' ? 'done' : isFine ? 'running' : canAsk ? 'asking' : 'stopped',
    plan: decision && !decision.approved ? decision.name : undefined,
    concerns: isRefused ? decision.findings : [],
    awaitsWindow: decision?.opensAt !== undefined,
  };
}

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?(progress: UpgradeProgress): void | Promise<void>;
}

/** Approves hop after hop, until the version runs, the gate asks or refuses, or nothing has changed for too long. */
export async function runUpgrade(
  session: Session,
  request: UpgradeRequest,
  { signal, onProgress }: RunOptions = {},
): Promise<UpgradeProgress> {
  let last: UpgradeProgress = {
    pin: request.version,
    state: 'on-the-way',
    status: 'running',
    reason: '',
    hops: [],
    concerns: [],
  };
  let [changedAt, troubledAt] = [Date.now(), Infinity];
  while (!signal?.aborted) {
    const change = nextChange(session, signal);
    try {
      const progress = await advanceUpgrade(session, request).catch((error: unknown): UpgradeProgress => {
        if (!isFailure(error)) throw error;
        const trouble = isOutage(error) ? {} : ({ status: 'stopped', state: 'blocked' } as const);
        return { ...last, status: 'running', reason: messageOf(error), ...trouble };
      });
      if (progress.reason !== last.reason || progress.awaitsWindow) changedAt = Date.now();
      troubledAt = progress.status === 'running' ? Infinity : Math.min(troubledAt, Date.now());
      last = progress;
      if (progress.status === 'done' || progress.status === 'asking' || Date.now() >= troubledAt + SETTLE_MS)
        return last;
      if (Date.now() > changedAt + FOLLOW_LIMIT_MS) {
        const reason = `Nothing has changed for ${FOLLOW_LIMIT_MINUTES} minutes. ${progress.reason}`;
        return { ...progress, status: 'stopped', state: 'blocked', reason };
      }
      await onProgress?.({ ...progress, status: 'running' });
      const pause = progress.awaitsWindow ? RECHECK_WINDOW_MS : RECHECK_MS;
      await change.within(Math.min(pause, troubledAt + SETTLE_MS - Date.now()));
    } finally {
      change.stop();
    }
  }
  return { ...last, status: 'stopped', reason: 'It was stopped. A hop that is under way runs to its end.' };
}
