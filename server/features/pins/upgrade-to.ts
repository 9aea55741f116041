import type { InstallPlan } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { findBundle } from '@/lib/catalog/model';
import { CHECK_NAMES } from '@/lib/features/pins/check-name';
import type { UpgradeOffer, UpgradeProgress, UpgradeRequest } from '@/lib/features/pins/view';
import { withAnnotation, withSubscription } from '@/lib/features/pins/with-pin';
import { gainKeys } from '@/lib/preflight/gains';
import type { Review } from '@/lib/preflight/review';
import { ANNOTATIONS, pinOf } from '@/lib/state/annotations';
import { subscribedPackage } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, inNamespace } from '@/lib/state/collection';
import { operatorOf } from '@/lib/state/namespace-model';
import { refusal, type Decision } from '@/lib/state/pin-decision';
import { isPast, routeToPin, toHop } from '@/lib/state/pin-route';
import { describeMove, movesOf, type Move } from '@/lib/state/plan';
import { isManual } from '@/lib/state/approval-mode';
import { rightToApprove } from '@/server/preflight/shown';
import { readWindowOf } from '@/server/preflight/window';
import { requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { passOver } from './pass';

export async function readUpgradeOffer(
  session: Session,
  namespace: string,
  name: string,
  bundle: string,
): Promise<UpgradeOffer> {
  const state = await session.state();
  const subscription = requireObject(state, 'subscriptions', namespace, name);
  const pkg = subscribedPackage(state, subscription);
  const version = (pkg && findBundle(pkg, bundle)?.version) ?? '';
  const permission = await session.permission(rightToApprove({ namespace }));
  const none = (problem?: string): UpgradeOffer => ({ version, hops: [], problem, permission });
  if (!version) return none();
  const route = routeToPin(state, subscription, version);
  if (route.kind !== 'route') return none(route.kind === 'passed' ? undefined : route.reason);
  if (route.hops.length > 0 && !inNamespace(state.subscriptions, namespace).some(isManual)) {
    return none('Approval is Automatic, so OLM will not stop at a version of your choice.');
  }
  const pin = pinOf(subscription);
  return {
    version,
    hops: route.hops.map(toHop),
    passesPin: pin !== undefined && isPast(version, pin) ? pin : undefined,
    window: route.hops.length > 0 ? await readWindowOf(session, namespace, [subscription]) : undefined,
    permission,
  };
}

/** One step of "upgrade to here": the approver's own pass, with the chosen version standing in for the pin. */
export async function advanceUpgrade(session: Session, request: UpgradeRequest): Promise<UpgradeProgress> {
  const { namespace, subscription: name, version } = request;
  requireObject(await session.state(), 'subscriptions', namespace, name);
  const realPins = new WeakMap<ClusterState, string | undefined>();
  const adjust = (state: ClusterState): ClusterState => {
    const subscription = findObject(state.subscriptions, namespace, name);
    const adjusted = subscription
      ? withSubscription(state, withAnnotation(subscription, ANNOTATIONS.pin, version))
      : state;
    realPins.set(adjusted, subscription && pinOf(subscription));
    return adjusted;
  };
  let notShown: string[] = [];
  const askAbout = (preflight: Review): Decision | undefined => {
    const shown = new Set(request.gains);
    notShown = request.gains ? gainKeys(preflight).filter((gain) => !shown.has(gain)) : [];
    return notShown.length > 0
      ? refusal('not-shown', `It gains what the review did not show: ${listOf(notShown)}.`)
      : undefined;
  };
  const { pins, decisions } = await passOver(session, namespace, {
    adjust,
    veto: (state, plan) => veto(state, plan, request, realPins.get(state)),
    askAbout,
    isAccepted: (move) => isCompanion(move, request),
    allowUnchecked: request.allowUnchecked ? CHECK_NAMES.filter((check) => check !== 'window') : [],
    ticket: request.ticket,
    windowOverride: request.windowOverride,
    reasonFor: () => `A hop of an upgrade to ${version}`,
  });

  const state = await session.state();
  const { csvs, activePlan } = operatorOf(state, requireObject(state, 'subscriptions', namespace, name));
  const csv = csvs.at(-1);
  const decision = decisions.find((each) => each.name === activePlan?.metadata.name && !each.approved);
  const progress = {
    ...pins.find(({ subscription }) => subscription === name)!,
    plan: decision?.name,
    notShown: decision?.cause === 'not-shown' ? notShown : undefined,
    awaitsWindow: decision?.opensAt !== undefined,
  };
  if (csv?.status?.phase !== 'Failed') return progress;
  return { ...progress, state: 'blocked', reason: `${csv.metadata.name} has Failed. ${csv.status.message ?? ''}` };
}

/** A dependency that the review did not show counts too, since it is a gain and the upgrade stops to ask about it. */
function isCompanion({ csv, subscription }: Move, { companions = [], gains }: UpgradeRequest): boolean {
  return companions.includes(csv) || (subscription === undefined && gains !== undefined);
}

function veto(
  state: ClusterState,
  plan: InstallPlan,
  request: UpgradeRequest,
  pin: string | undefined,
): Decision | undefined {
  const moves = movesOf(state, plan).filter(
    (move) => move.subscription === request.subscription || !isCompanion(move, request),
  );
  const other = moves.find(({ subscription }) => subscription !== request.subscription);
  if (other) return refusal('off-route', `It also moves ${describeMove(other)}, so review and approve it yourself.`);
  const unseen = moves.find(({ csv }) => !request.bundles.includes(csv));
  if (unseen) return refusal('off-route', `It installs ${unseen.csv}, which was not among the hops shown.`);
  const passes = pin !== undefined && pin !== request.passesPin && moves.some(({ to }) => isPast(to, pin));
  return passes ? refusal('past-pin', `It passes the pin, ${pin}.`) : undefined;
}
