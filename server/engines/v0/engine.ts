import { Failure } from '@/lib/base/errors';
import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { findPackage } from '@/lib/catalog/model';
import { holdOperatorChange, releaseChange } from '@/lib/changes/hold';
import { previousMoveOf } from '@/lib/features/approvals/go-back';
import { isManual } from '@/lib/state/approval-mode';
import { catalogIdOf, contentsOf, visibleCatalogs } from '@/lib/state/catalogs';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import { requireOperator } from '@/lib/state/find-operator';
import { compareRows, listOperators } from '@/lib/state/installed';
import { csvsOf, describeOperator, subscriptionOfOperator, waitingPlanOf, type Operator } from '@/lib/state/operator';
import type { OperatorRow } from '@/lib/state/operator-row';
import { holdersOf, holdOnPlan, movesOf, waitingPlans } from '@/lib/state/plan';
import { restorable } from '@/lib/state/restorable';
import { notedReinstalls } from '@/lib/state/unfinished-reinstall';
import { writeApproval } from '@/server/changes/write-approval';
import { shownOf } from '@/server/preflight/shown';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import type { Engine } from '../engine';
import { buildReinstall } from './go-back';
import { installChangeFor } from './install';
import { readObjects } from './objects';
import { buildUninstall, readUninstallView } from './uninstall';

export const v0: Engine = {
  async rows(_, state, namespace) {
    const [listed, missing] = [listOperators(state, Date.now(), namespace), missingRows(state, namespace)];
    return missing.length > 0 ? [...missing, ...listed].sort(compareRows) : listed;
  },

  async objects(session, operator) {
    const state = await session.state();
    return readObjects(session, state, requireOperator(state, operator));
  },

  csvs: async (_, operator) => csvsOf(operator),

  pending: (state, namespace) =>
    waitingPlans(state, namespace).map((plan) => ({
      generation: 'v0',
      ...shownOf(plan),
      moves: movesOf(state, plan),
      hold: holdOnPlan(state, plan),
    })),

  approve: (session, reviewed, { reason, ...more }) => writeApproval(session, reviewed, reason, more),

  async hold(session, operator, note) {
    const { state, subscription, plan } = await readHeld(session, operator);
    const by = await session.cluster.whoAmI().catch(() => undefined);
    const change = holdOperatorChange(subscription, { ...note, by }, plan);
    if (plan || inNamespace(state.subscriptions, operator.namespace).some(isManual)) return change;
    const refusal = `OLM approves each upgrade of ${operator.name} by itself, so a hold would stop nothing. Make its approval Manual first.`;
    return { ...change, refusal };
  },

  async release(session, operator) {
    const { state, subscription, plan } = await readHeld(session, operator);
    const others = plan ? holdersOf(state, plan).filter(({ metadata }) => metadata.name !== operator.name) : [];
    const consequences = others.map(
      ({ metadata }) => `Its plan also upgrades ${metadata.name}, whose own hold still stops it.`,
    );
    return { ...releaseChange(operator.name, plan ? [plan, subscription] : [subscription]), consequences };
  },

  previous(state, operator) {
    const subscription = subscriptionOfOperator(operator);
    const move = subscription && previousMoveOf(state, subscription);
    return move && { csv: move.replaces, version: move.from ?? move.replaces };
  },

  goBack: buildReinstall,

  pinned(operator) {
    const subscription = requireSubscription(operator);
    const original = restorable(subscription);
    const startingCSV = subscription.status?.installedCSV ?? original.spec?.startingCSV;
    return { ...original, spec: { ...original.spec, startingCSV, installPlanApproval: 'Manual' } };
  },

  catalogs: (state, namespace) =>
    (namespace ? visibleCatalogs(state, namespace) : state.catalogSources.items).map(catalogIdOf),

  async install(session, catalog, { account, adopt, version, ...order }) {
    if (account || adopt) throw new Failure('invalid', 'Only OLM v1 has an installer account, or adopts objects.');
    const contents = contentsOf(await session.state(), catalog);
    const bundles = (contents && findPackage(contents, order.package)?.bundles) ?? [];
    const bundle = bundles.find((each) => each.version === version)?.name ?? version;
    return installChangeFor(session, { ...order, catalog: catalogKey(catalog), version: bundle });
  },

  uninstallView: readUninstallView,
  uninstall: buildUninstall,
};

function requireSubscription(operator: Operator): Subscription {
  const subscription = subscriptionOfOperator(operator);
  if (subscription) return subscription;
  throw new Failure('invalid', `${describeOperator(operator)} has no Subscription, so OLM never upgrades it.`);
}

/** Past the cache, so that a plan approved a moment ago is not reported as held. */
async function readHeld(
  session: Session,
  operator: Operator,
): Promise<{ state: ClusterState; subscription: Subscription; plan?: InstallPlan }> {
  const { namespace } = operator;
  const state = await session.state();
  requireKnown(state, ['installPlans'], namespace);
  const { name } = requireSubscription(operator).metadata;
  const waiting = waitingPlanOf(state, operator)?.metadata.name;
  const [subscription, plan] = await Promise.all([
    session.cluster.get({ type: RESOURCES.subscriptions, namespace, name }),
    waiting ? session.cluster.get({ type: RESOURCES.installPlans, namespace, name: waiting }) : undefined,
  ]);
  return { state, subscription, plan };
}

/** A reinstall that broke off can leave an operator with neither a Subscription nor a CSV to stand for it. */
function missingRows(state: ClusterState, only: string | undefined): OperatorRow[] {
  const detail = 'It was stopped for a reinstall, which has not created its Subscription again.';
  return notedReinstalls(state)
    .filter(
      ({ namespace, current, remaining }) => !current && remaining.length === 0 && (only ?? namespace) === namespace,
    )
    .map(({ namespace, subscription: { metadata, spec } }) => ({
      ...{ namespace, name: metadata.name, title: spec.name, package: spec.name },
      ...{ state: { kind: 'failed', detail }, hasSubscription: false, apis: [], crds: [] },
    }));
}
