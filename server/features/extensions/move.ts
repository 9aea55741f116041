import { known } from '@/lib/base/check/fact';
import { Failure, isFailure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';
import { warnWhereManaged } from '@/lib/changes/managed';
import { annotationsOfRestart, restartOfOperator } from '@/lib/changes/restarts';
import { extensionManifest } from '@/lib/changes/v1/extension';
import { installerAccountName } from '@/lib/changes/v1/installer';
import {
  differencesUnderV1,
  extensionNameFor,
  moveChange,
  nextUpgradeUnderV1,
  warningsOnOpenShift,
  type Move,
} from '@/lib/features/extensions/move';
import {
  destinationOf,
  goesWithOperator,
  obstaclesInV0,
  obstaclesOverCrds,
  plansLeftWaiting,
  sortConflicts,
  type MovingOperator,
} from '@/lib/features/extensions/move-obstacles';
import type { MoveView } from '@/lib/features/extensions/views';
import { describeLoss, lossesIn } from '@/lib/preflight/data-loss';
import { describeFailures, notCheckedIn, reasonsNotChecked, withoutRules } from '@/lib/preflight/review';
import { INSTALLER_RULES } from '@/lib/preflight/v1/extension-review';
import { INSTALLER_LABEL } from '@/lib/preflight/v1/installer';
import { webhookRefusal } from '@/lib/preflight/v1/platform';
import { isSameVersion, resolveExtension } from '@/lib/resolver/v1/resolve';
import { subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, isKnown } from '@/lib/state/collection';
import { availableCatalogs, extensionModels, extensionsIn } from '@/lib/state/extensions';
import { namespaceModel, operatorOf } from '@/lib/state/namespace-model';
import { crdNamesOf } from '@/lib/state/operator';
import { unfinishedMoveOf } from '@/lib/state/unfinished-move';
import { resourcesOf } from '@/server/engines/v1/uninstall';
import { readCrd } from '@/server/preflight/crds';
import { freshSession, readObject } from '@/server/preflight/reads';
import { wantsInstaller } from '@/server/preflight/v1/installer';
import { readPlatform } from '@/server/preflight/v1/platform';
import { reviewExtension } from '@/server/preflight/v1/review-extension';
import { readCrdOwnership } from '@/server/session/crd-ownership';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';

interface OperatorName {
  namespace: string;
  name: string;
}

interface Assessment {
  view: MoveView;
  move?: Move;
  /** What the verdict can do without, but the move itself cannot. */
  unverified: string[];
}

export async function moveView(session: Session, operator: OperatorName): Promise<MoveView> {
  return (await assess(session, operator, false)).view;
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
  const views: MoveView[] = [];
  for (const operator of operators) {
    try {
      views.push(await moveView(session, operator));
    } catch (error) {
      // It was uninstalled while the others were checked.
      if (!isFailure(error, 'not-found')) throw error;
    }
  }
  return views;
}

export async function buildMove(session: Session, operator: OperatorName): Promise<Change> {
  const { view, move, unverified } = await assess(session, operator, true);
  const reasons = [...view.reasons, ...(view.verdict === 'ready' ? unverified : [])];
  if (move && reasons.length === 0) return warnWhereManaged(await session.state(), moveChange(move, view));
  const lead =
    view.verdict === 'blocked' ? 'It cannot move.' : 'The move cannot be checked in full, so it is not started.';
  return { title: `Move ${view.package} to OLM v1`, steps: [], refusal: [lead, ...reasons].join(' ') };
}

async function assess(session: Session, { namespace, name }: OperatorName, fresh: boolean): Promise<Assessment> {
  const state = await stateWithClusterCatalogs(session);
  const home = await readObject(session, { type: RESOURCES.namespaces, name: namespace });
  const noted = home.known ? unfinishedMoveOf(home.value) : undefined;
  const isResumed = noted !== undefined && (noted.operator === name || noted.bundle === name);
  const subscription = findObject(state.subscriptions, namespace, isResumed ? noted.operator : name);
  const packageName = subscription?.spec?.name ?? (isResumed ? noted.package : name);
  const extension = extensionNameFor(packageName);
  const obstacles: string[] = [];
  const gaps: string[] = [];
  const unverified = home.known ? [] : [home.reason];
  const outlook: Pick<MoveView, 'nextUpgrade' | 'warnings'> = { warnings: [], nextUpgrade: null };
  const conclude = (differences: string[] = [], move?: Move): Assessment => {
    const verdict = obstacles.length > 0 ? 'blocked' : gaps.length > 0 ? 'unknown' : 'ready';
    const reasons = [...new Set(verdict === 'blocked' ? obstacles : gaps)];
    const view = {
      namespace,
      name,
      package: packageName,
      verdict,
      reasons,
      ...outlook,
      differences,
      extension,
      isUnfinished: isResumed,
    } as const;
    return { view, move, unverified };
  };

  const operator = findOperator(state, namespace, name, isResumed ? noted : undefined);
  if (typeof operator === 'string') {
    (isKnown(state.csvs, namespace) ? obstacles : gaps).push(operator);
    return conclude();
  }
  const rival = extensionModels(state).find(
    (model) => model.name === extension || model.filter.packageName === packageName,
  );
  const isCreated =
    isResumed && !subscription && !operator.csv && rival?.name === extension && rival.namespace === namespace;
  if (isCreated && home.known && home.value) {
    return conclude([], {
      operator,
      home: home.value,
      isNoted: true,
      extension: rival.extension,
      isCreated,
      adopted: [],
      plans: [],
    });
  }
  if (rival) obstacles.push(`ClusterExtension ${rival.name} has this package, or its name, already.`);
  if (noted && !isResumed)
    obstacles.push(`The move of ${noted.package} in this namespace is unfinished. Finish that first.`);
  obstacles.push(...obstaclesInV0(state, operator));
  for (const kind of [state.csvs, extensionsIn(state)]) {
    if (!isKnown(kind)) unverified.push(kind.reason ?? 'Operators in other namespaces cannot be listed.');
  }
  const [crds, platform] = await Promise.all([
    readCrdOwnership(session, crdNamesOf(operator.csv?.spec), { fresh }),
    readPlatform(session),
  ]);
  obstacles.push(...obstaclesOverCrds(operator, crds));
  unverified.push(...new Set(crds.flatMap(({ v0, v1 }) => v0.gap ?? v1.gap ?? [])));
  // The CSV that runs tells, also where the bundle cannot be read.
  const webhooks = webhookRefusal(platform, known(operator.csv));
  if (webhooks.known) obstacles.push(...webhooks.value);
  else gaps.push(webhooks.reason);
  if (platform.objectSets && crds.length > 0)
    obstacles.push("This cluster's OLM v1 has the Boxcutter runtime, which does not adopt CRDs that exist.");

  const destination = destinationOf(state, operator.record);
  if ('obstacle' in destination) obstacles.push(destination.obstacle);
  if ('gap' in destination) gaps.push(destination.gap);
  const differences = differencesUnderV1(operator, !('filter' in destination) || Boolean(destination.filter.channels));
  if (!('choice' in destination)) return conclude(differences);

  const account = (await wantsInstaller(session)) ? installerAccountName(extension) : undefined;
  const namesake = account
    ? await readObject(session, { type: RESOURCES.serviceAccounts, namespace, name: account })
    : undefined;
  if (namesake?.known && namesake.value && namesake.value.metadata.labels?.[INSTALLER_LABEL] !== extension)
    obstacles.push(
      `Service account ${account} exists in ${namespace}, and whoever uses it would get the installer's rights.`,
    );
  const request = { name: extension, namespace, installedFrom: subscription && subscribedCatalog(subscription) };
  const preflight = await reviewExtension(fresh ? freshSession(session) : session, {
    ...request,
    account,
    hops: [destination.choice],
  });
  const checked = withoutRules(preflight, [...INSTALLER_RULES, 'ownership-conflict']);
  const { adopted, obstacles: owned } = sortConflicts(operator, preflight.conflicts);
  const resources = await resourcesAtRisk(session, operator);
  obstacles.push(...describeFailures(checked.checks), ...owned, ...resources.obstacles);
  obstacles.push(...lossesIn([checked]).map(describeLoss));
  const decisive = notCheckedIn(checked.checks).filter(
    ({ rule }) => rule === 'missing-api' || rule === 'unsupported-bundle',
  );
  const { installer } = preflight;
  const [conflictsNotChecked] = reasonsNotChecked(preflight.checks, 'ownership-conflict');
  const unread = [installer?.exists, installer?.needs, installer?.missing].flatMap((fact) =>
    fact?.known === false ? [fact.reason] : [],
  );
  unverified.push(...resources.gaps);
  // The plan that held the manifests goes with the Subscription, and by then every step that needs them is done.
  if (subscription) {
    gaps.push(
      ...(conflictsNotChecked && checked.bundles[0]!.unread ? [conflictsNotChecked] : reasonsNotChecked(decisive)),
    );
    unverified.push(...unread, ...(conflictsNotChecked ? [conflictsNotChecked] : []));
  }
  if (obstacles.length === 0) {
    const installed = { name: operator.record.bundle, version: operator.record.version };
    const next = resolveExtension({ ...destination.filter, version: undefined }, availableCatalogs(state), installed);
    const hop = next.outcome === 'unknown' ? undefined : next.choice;
    if (hop && !isSameVersion(hop.bundle, installed)) {
      const ahead = await reviewExtension(session, { ...request, installed, hops: [hop] });
      Object.assign(outlook, nextUpgradeUnderV1(hop.bundle.version, ahead));
    }
    outlook.warnings.push(...warningsOnOpenShift(platform, operator));
  }
  if (!home.known || !home.value) return conclude(differences);
  const manifest = extensionManifest(extension, namespace, destination.filter, account);
  if (operator.record.annotations) manifest.metadata.annotations = operator.record.annotations;
  // Before the Subscription is gone, OLM v0 may still upgrade the operator, and the note must follow.
  const isNoted = isResumed && JSON.stringify(noted) === JSON.stringify(operator.record);
  return conclude(differences, {
    operator,
    home: home.value,
    isNoted,
    extension: manifest,
    isCreated: false,
    installer,
    adopted,
    plans: plansLeftWaiting(state, operator),
  });
}

/** The operator, or why there is nothing to move yet. */
function findOperator(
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

/** An operator sometimes makes its own Deployment or CSV the owner of a resource, which then goes with it. */
async function resourcesAtRisk(
  session: Session,
  operator: MovingOperator,
): Promise<{ obstacles: string[]; gaps: string[] }> {
  const atRisk: KubeObject[] = [];
  const gaps: string[] = [];
  for (const name of crdNamesOf(operator.csv?.spec)) {
    const crd = await readCrd(session, name);
    const resources = crd.known ? crd.value && (await resourcesOf(session, crd.value, 'read')) : crd;
    if (resources?.known === false) gaps.push(resources.reason);
    const objects = [...(crd.known && crd.value ? [crd.value] : []), ...(resources?.known ? resources.value : [])];
    atRisk.push(...objects.filter((object) => goesWithOperator(operator, object)));
  }
  const names = listOf(atRisk.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
  const obstacle = `The operator's CSV or Deployment owns ${names}, which Kubernetes would delete with it. Remove that owner reference first.`;
  return { obstacles: atRisk.length > 0 ? [obstacle] : [], gaps };
}
