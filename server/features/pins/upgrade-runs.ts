import * as z from 'zod';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { refOf, RESOURCES } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import type { UpgradeProgress, UpgradeRequest, UpgradeRun } from '@/lib/features/pins/view';
import { ANNOTATIONS, jsonIn } from '@/lib/state/annotations';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import { operatorOf } from '@/lib/state/namespace-model';
import { progressTo } from '@/lib/state/pin-state';
import { rightToApprove } from '@/server/gate/review-pending';
import { requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { runUpgrade } from './upgrade-to';

/** How long the result of an upgrade that has ended stays on show. */
const KEPT_MS = 3_600_000;
/** Why a run is aborted when its server stops. */
const CLOSED = 'closed';

interface Run {
  by?: string;
  request: UpgradeRequest;
  progress?: UpgradeProgress;
  stop: AbortController;
  started: Promise<void>;
  ended: Promise<void>;
}

interface OperatorName {
  namespace: string;
  subscription: string;
}

/** On a shared server one person has a new session with each token, so their runs go by their name. */
const sharedRuns = new Map<string, Run>();
const ownRuns = memoize<Session, Map<string, Run>>(() => new Map());

async function runsOf(session: Session): Promise<{ runs: Map<string, Run>; by?: string }> {
  if (!session.info.shared) return { runs: ownRuns(session) };
  const by = await nameOf(session);
  return { runs: by === undefined ? ownRuns(session) : sharedRuns, by };
}

const names = new WeakMap<Session, string>();

async function nameOf(session: Session): Promise<string | undefined> {
  const name = names.get(session) ?? (await session.cluster.whoAmI());
  if (name !== undefined) names.set(session, name);
  return name;
}

const keyOf = (by: string | undefined, { namespace, subscription }: OperatorName): string =>
  JSON.stringify([by, namespace, subscription]);

/** Starts an upgrade that goes on in the server, or goes on with it on new terms. It answers after the first step. */
export async function startUpgrade(session: Session, request: UpgradeRequest): Promise<UpgradeProgress> {
  const { namespace, subscription } = request;
  requireObject(await session.state(), 'subscriptions', namespace, subscription);
  const permission = await session.permission(rightToApprove({ namespace }));
  if (!permission.allowed) throw new Failure('forbidden', permission.reason);
  const { runs, by } = await runsOf(session);
  const key = keyOf(by, request);
  let run = runs.get(key);
  const isGoing = run && (run.progress?.status ?? 'running') === 'running';
  if (!run || !isGoing || JSON.stringify(run.request) !== JSON.stringify(request)) {
    const begun = (run = begin(session, request, by, run));
    runs.set(key, begun);
    void begun.ended.then(() => setTimeout(() => runs.get(key) === begun && runs.delete(key), KEPT_MS).unref());
  }
  await run.started;
  return run.progress!;
}

function begin(session: Session, request: UpgradeRequest, by: string | undefined, earlier: Run | undefined): Run {
  const { namespace, subscription, version, ticket } = request;
  const stop = new AbortController();
  const release = session.keepOpen(() => stop.abort(CLOSED));
  let start!: () => void;
  const started = new Promise<void>((resolve) => (start = resolve));
  const show = (progress: UpgradeProgress): void => {
    const isNew = JSON.stringify(progress) !== JSON.stringify(run.progress);
    run.progress = progress;
    start();
    if (isNew) session.announce('objects', namespace);
  };
  let marked: string | undefined;
  const markActivePlan = async (): Promise<void> => {
    const state = await session.state();
    const own = findObject(state.subscriptions, namespace, subscription);
    const plan = own && operatorOf(state, own).activePlan;
    if (!plan || plan.metadata.uid === marked) return;
    marked = plan.metadata.uid;
    await writeMark(session, plan, { subscription, version, by, ticket });
  };
  const carryOut = async (): Promise<UpgradeProgress> => {
    earlier?.stop.abort();
    await earlier?.ended;
    await markActivePlan();
    const onProgress = (progress: UpgradeProgress): Promise<void> => markActivePlan().then(() => show(progress));
    const end = await runUpgrade(session, request, { signal: stop.signal, onProgress });
    // Without its marks, a server that starts later offers nothing to resume.
    if (end.status !== 'asking' && stop.signal.reason !== CLOSED) await removeMarks(session, request, by);
    return end;
  };
  const failed = (error: unknown): UpgradeProgress => ({
    ...{ pin: version, state: 'unknown', status: 'stopped', hops: [], concerns: [] },
    reason: messageOf(error),
  });
  const run: Run = { by, request, stop, started, ended: carryOut().catch(failed).then(show).finally(release) };
  return run;
}

/** Stops an upgrade that is going, and forgets one that has ended or that a stopped server left. */
export async function stopUpgrade(session: Session, operator: OperatorName): Promise<{ stopped: boolean }> {
  const { runs, by } = await runsOf(session);
  const run = runs.get(keyOf(by, operator));
  const stopped = run !== undefined && (run.progress?.status ?? 'running') === 'running';
  run?.stop.abort();
  await run?.ended;
  if (!stopped) runs.delete(keyOf(by, operator));
  if (!stopped) await removeMarks(session, operator, by);
  session.announce('objects', operator.namespace);
  return { stopped };
}

/** This person's upgrades, with those that were going when a server stopped. */
export async function listUpgrades(session: Session, { namespace }: { namespace?: string }): Promise<UpgradeRun[]> {
  session.replies.noteUnwatchedRead();
  const [{ runs, by }, state] = await Promise.all([runsOf(session), session.state()]);
  const going = [...runs.values()].flatMap(({ request, progress, by: starter }): UpgradeRun | [] => {
    const { namespace: home, subscription, version, ticket } = request;
    return starter === by && progress ? { ...progress, namespace: home, subscription, version, ticket, request } : [];
  });
  const left = marksIn(state.installPlans.items).flatMap((mark) =>
    mark.by === by && !runs.has(keyOf(by, mark)) ? interrupted(state, mark) : [],
  );
  return [...going, ...left].filter((run) => !namespace || run.namespace === namespace);
}

const marksIn = memoize((plans: InstallPlan[]) => {
  const marks = plans.flatMap((plan) => {
    const found = markOn(plan);
    return found ? { ...found, namespace: plan.metadata.namespace ?? '' } : [];
  });
  return [...groupBy(marks, (each) => keyOf(each.by, each)).values()].map((same) => same.at(-1)!);
});

function interrupted(
  state: ClusterState,
  { namespace, subscription, version, ticket }: UpgradeMark & OperatorName,
): UpgradeRun[] {
  const own = findObject(state.subscriptions, namespace, subscription);
  const progress = own && progressTo(state, own, version);
  if (!progress || progress.hops.length === 0) return [];
  const reason = 'The server stopped while it ran this upgrade, so no further hop is approved.';
  return [{ ...progress, namespace, subscription, version, ticket, status: 'interrupted', reason, concerns: [] }];
}

async function removeMarks(
  session: Session,
  { namespace, subscription }: OperatorName,
  by: string | undefined,
): Promise<void> {
  const { items } = await session.read(RESOURCES.installPlans, { namespace });
  const own = items.filter((plan) => markOn(plan)?.subscription === subscription && markOn(plan)?.by === by);
  await Promise.all(own.map((plan) => writeMark(session, plan)));
}

const mark = z.object({
  subscription: z.string(),
  version: z.string(),
  by: z.string().optional(),
  ticket: z.string().optional(),
});
type UpgradeMark = z.infer<typeof mark>;

/** What a server wrote on a plan while it ran an upgrade. It only offers to resume, and authorises nothing. */
function markOn({ metadata }: InstallPlan): UpgradeMark | undefined {
  return jsonIn(metadata.annotations?.[ANNOTATIONS.upgradingTo], mark);
}

/** With no mark, it removes the one that is there. An upgrade goes on without its mark, so a refusal is no error. */
async function writeMark(session: Session, plan: InstallPlan, value?: UpgradeMark): Promise<void> {
  const annotations = { [ANNOTATIONS.upgradingTo]: value ? JSON.stringify(value) : null };
  await session.cluster.patch(refOf(RESOURCES.installPlans, plan), { metadata: { annotations } }).catch((error) => {
    if (!isFailure(error)) throw error;
  });
}
