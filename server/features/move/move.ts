import { findingOf } from '@/lib/base/check/check';
import { known, outOfReach, unknown, type Fact } from '@/lib/base/check/fact';
import { Failure, isFailure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { CatalogFilter } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { mapInTurns } from '@/lib/base/turns';
import type { Change } from '@/lib/changes/change';
import { warnWhereManaged } from '@/lib/changes/managed';
import { annotationsOfRestart, restartOfOperator } from '@/lib/changes/restarts';
import { extensionManifest, extensionNameFor } from '@/lib/changes/v1/extension';
import { installerAccountName } from '@/lib/changes/v1/installer';
import { notInstalled } from '@/lib/features/move/checks/not-installed';
import { concludeMove, judgeMove, type MoveJudgement } from '@/lib/features/move/judge';
import {
  differencesUnderV1,
  moveBrief,
  moveChange,
  plansLeftWaiting,
  type MovePlan,
  type MoveView,
} from '@/lib/features/move/move';
import {
  csvsOfPackage,
  destinationOf,
  namesakeOf,
  nextUpgradeOf,
  sortConflicts,
  type MoveFacts,
  type MovingOperator,
} from '@/lib/features/move/move-check';
import type { ExtensionReview } from '@/lib/preflight/v1/extension-review';
import { INSTALLER_LABEL } from '@/lib/preflight/v1/installer';
import { isSameVersion, resolveExtension } from '@/lib/resolver/v1/resolve';
import { subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, isKnown } from '@/lib/state/collection';
import { availableCatalogs } from '@/lib/state/extensions';
import type { OperatorName } from '@/lib/state/find-operator';
import { namespaceModel, operatorOf } from '@/lib/state/namespace-model';
import { crdNamesOf } from '@/lib/state/operator';
import { unfinishedMoveOf } from '@/lib/state/unfinished-move';
import { resourcesOf } from '@/server/engines/v1/uninstall';
import { readCrd } from '@/server/preflight/crds';
import { freshSession, readObject } from '@/server/preflight/reads';
import { wantsInstaller } from '@/server/preflight/v1/installer';
import { readPlatform } from '@/server/preflight/v1/platform';
import { reviewExtension, type ExtensionRequest } from '@/server/preflight/v1/review-extension';
import { readCrdOwnership } from '@/server/session/crd-ownership';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';

const CHECKED_AT_ONCE = 8;

export async function moveView(session: Session, operator: OperatorName): Promise<MoveView> {
  return (await assess(session, operator)).view;
}

/** Every Subscription, and every move that broke off after its Subscription was deleted. */
export async function moveViews(session: Session, only?: string): Promise<MoveView[]> {
  const { subscriptions } = await session.state();
  const { items: namespaces } = await session.read(RESOURCES.namespaces, { metadataOnly: true });
  const operators = [
    ...subscriptions.items.map(({ metadata }) => ({ namespace: metadata.namespace ?? '', name: metadata.name })),
    ...namespaces.flatMap((home) => {
      const name = unfinishedMoveOf(home)?.operator;
      return name && !findObject(subscriptions, home.metadata.name, name)
        ? [{ namespace: home.metadata.name, name }]
        : [];
    }),
  ].filter(({ namespace }) => !only || namespace === only);
  const views = await mapInTurns(operators, CHECKED_AT_ONCE, (operator) =>
    // It may be uninstalled while the others are checked.
    moveView(session, operator).catch((error) => (isFailure(error, 'not-found') ? [] : Promise.reject(error))),
  );
  return views.flat();
}

export async function buildMove(session: Session, operator: OperatorName): Promise<Change> {
  const fresh = freshSession(session);
  const { view, plan } = await assess(fresh, operator);
  const { findings, unchecked } = view;
  if (plan && view.verdict === 'ready' && view.unchecked.length === 0)
    return warnWhereManaged(await fresh.state(), { ...moveChange(plan, view), findings });
  const refusal =
    view.verdict === 'blocked'
      ? ['It cannot move.', ...view.reasons]
      : [
          'The move cannot be checked in full, so it is not started.',
          ...new Set(view.unchecked.map(({ reason }) => reason)),
        ];
  return { title: `Move ${view.package} to OLM v1`, steps: [], refusal: refusal.join(' '), findings, unchecked };
}

async function assess(
  session: Session,
  { namespace, name }: OperatorName,
): Promise<{ view: MoveView; plan?: MovePlan }> {
  const state = await stateWithClusterCatalogs(session);
  const found = await readObject(session, { type: RESOURCES.namespaces, name: namespace });
  const home = found.known ? found.value : undefined;
  const noted = unfinishedMoveOf(home);
  const resumed = noted && (noted.operator === name || noted.bundle === name) ? noted : undefined;
  const subscription = findObject(state.subscriptions, namespace, resumed?.operator ?? name);
  const packageName = subscription?.spec?.name ?? resumed?.package ?? name;
  const extension = extensionNameFor(packageName);
  const viewOf = (judgement: MoveJudgement): MoveView => ({
    ...{ namespace, name, package: packageName, ...judgement },
    ...{ nextUpgrade: null, differences: [], extension, isUnfinished: resumed !== undefined },
  });

  const operator = findMovingOperator(state, namespace, name, resumed);
  if (typeof operator === 'string') {
    const finding = findingOf(notInstalled, { subject: { namespace, package: packageName }, summary: operator });
    const gap = { rule: notInstalled.rule, reason: operator };
    return { view: viewOf(isKnown(state.csvs, namespace) ? concludeMove([finding], []) : concludeMove([], [gap])) };
  }
  const namesake = namesakeOf(state, packageName);
  const isCreated =
    resumed && !subscription && !operator.csv && namesake?.name === extension && namesake.namespace === namespace;
  if (isCreated && home) {
    const plan = { operator, home, isNoted: true, extension: namesake.extension, isCreated, adopted: [], plans: [] };
    return { view: viewOf(concludeMove([], [])), plan };
  }

  const account = (await wantsInstaller(session)) ? installerAccountName(extension) : undefined;
  const otherMove = found.known ? known(resumed ? undefined : noted?.package) : found;
  const facts = await readFacts(session, { state, operator, otherMove }, extension, account);
  const { destination, review } = facts;
  const filter = 'filter' in destination ? destination.filter : undefined;
  const soFar = judgeMove(facts);
  const canMove = soFar.verdict !== 'blocked';
  const next = filter && canMove ? await reviewNextUpgrade(session, facts, extension, filter) : undefined;
  const { notable, usual } = differencesUnderV1(operator, !filter || Boolean(filter.channels));
  const ahead = next && nextUpgradeOf(next);
  const view: MoveView = {
    ...viewOf(next ? judgeMove({ ...facts, next }) : soFar),
    nextUpgrade: ahead ? { version: ahead.version, outcome: ahead.outcome } : null,
    brief: canMove ? moveBrief(operator) : undefined,
    differences: [...notable, ...usual],
  };
  if (!home || !filter || !review) return { view };
  const manifest = extensionManifest(extension, namespace, filter, account);
  if (operator.record.annotations) manifest.metadata.annotations = operator.record.annotations;
  const plan = {
    ...{ operator, home, extension: manifest, isCreated: false, installer: review.installer },
    // Before the Subscription is gone, OLM v0 may still upgrade the operator, and the note must follow.
    isNoted: JSON.stringify(resumed) === JSON.stringify(operator.record),
    adopted: sortConflicts(operator, review.conflicts).adopted,
    plans: plansLeftWaiting(state, operator),
  };
  return { view, plan };
}

function requestOf({ namespace, subscription }: MovingOperator, name: string): Omit<ExtensionRequest, 'hops'> {
  return { name, namespace, installedFrom: subscription && subscribedCatalog(subscription) };
}

async function readFacts(
  session: Session,
  given: Pick<MoveFacts, 'state' | 'operator' | 'otherMove'>,
  extension: string,
  account: string | undefined,
): Promise<MoveFacts> {
  const { state, operator } = given;
  const { namespace, record, csv } = operator;
  const names = crdNamesOf(csv?.spec);
  const [crds, platform] = await Promise.all([readCrdOwnership(session, names), readPlatform(session)]);
  const destination = destinationOf(state, record);
  const unread = session.info.kind === 'snapshot' ? outOfReach : unknown;
  const facts = { ...given, crds, platform, destination, stored: [], unread };
  // Beside other copies of the package, a review would only find their objects in the way, once for each copy.
  if (!('choice' in destination) || csvsOfPackage(state, record.package).some((other) => other !== csv)) return facts;
  const [existing, review, stored] = await Promise.all([
    account ? readObject(session, { type: RESOURCES.serviceAccounts, namespace, name: account }) : undefined,
    reviewExtension(session, { ...requestOf(operator, extension), account, hops: [destination.choice] }),
    Promise.all(names.map((name) => readStored(session, name))),
  ]);
  const isTaken = existing?.known && existing.value && existing.value.metadata.labels?.[INSTALLER_LABEL] !== extension;
  return { ...facts, review, stored: stored.flat(), takenAccount: isTaken ? account : undefined };
}

async function readStored(session: Session, name: string): Promise<Fact<KubeObject[]>[]> {
  const crd = await readCrd(session, name);
  if (!crd.known) return [crd];
  return crd.value ? [known([crd.value]), await resourcesOf(session, crd.value, 'read')] : [];
}

async function reviewNextUpgrade(
  session: Session,
  { state, operator }: MoveFacts,
  extension: string,
  filter: CatalogFilter,
): Promise<ExtensionReview | undefined> {
  const installed = { name: operator.record.bundle, version: operator.record.version };
  const next = resolveExtension({ ...filter, version: undefined }, availableCatalogs(state), installed);
  const hop = next.outcome === 'unknown' ? undefined : next.choice;
  if (!hop || isSameVersion(hop.bundle, installed)) return undefined;
  return reviewExtension(session, { ...requestOf(operator, extension), installed, hops: [hop] });
}

/** The operator, or why there is nothing to move yet. */
function findMovingOperator(
  state: ClusterState,
  namespace: string,
  name: string,
  noted: MovingOperator['record'] | undefined,
): MovingOperator | string {
  const subscription = findObject(state.subscriptions, namespace, noted?.operator ?? name);
  if (!subscription && noted) return { namespace, record: noted, csv: findObject(state.csvs, namespace, noted.bundle) };
  if (!subscription) {
    if (findObject(state.csvs, namespace, name))
      return 'It has no Subscription here, so its package and catalog are unknown.';
    throw new Failure(
      'not-found',
      state.subscriptions.reason ?? `There is no operator ${name} in namespace ${namespace}.`,
    );
  }
  const csv = findObject(state.csvs, namespace, subscription.status?.installedCSV);
  const { name: packageName, channel } = subscription.spec ?? {};
  if (!csv?.spec?.version || !packageName)
    return state.csvs.reason ?? 'It is not installed, so there is nothing to move.';
  const record = {
    operator: subscription.metadata.name,
    package: packageName,
    bundle: csv.metadata.name,
    version: csv.spec.version,
  };
  const annotations = annotationsOfRestart(
    restartOfOperator(namespaceModel(state, namespace), operatorOf(state, subscription)),
  );
  const carried = Object.keys(annotations).length > 0 && { annotations };
  return { namespace, record: { ...record, ...(channel && { channel }), ...carried }, subscription, csv };
}
