import { Failure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Change } from '@/lib/changes/change';
import { checkPreflight } from '@/lib/features/install/bundle-checks';
import { installChange, namespaceManifest, type JudgedInstall } from '@/lib/features/install/change';
import { checkInstall, inputFaults, type Surroundings } from '@/lib/features/install/checks';
import { draftInstall, type Draft } from '@/lib/features/install/draft';
import { forecastInstall } from '@/lib/features/install/forecast';
import { blocker, inOrder, messagesAt, warning, type InstallCheck } from '@/lib/features/install/install-check';
import { namespaceFault, type InstallRequest } from '@/lib/features/install/request';
import { catalogOfRequest } from '@/lib/features/install/selection';
import { installViewOf, type InstallView } from '@/lib/features/install/view';
import { dataLossIn } from '@/lib/preflight/data-loss';
import { harmsIn } from '@/lib/preflight/review';
import { catalogIdOf, visibleCatalogs } from '@/lib/state/catalogs';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { findObject, isKnown, type Collection } from '@/lib/state/collection';
import { findLive } from '@/server/changes/find-live';
import { readRecently } from '@/server/session/recent-reads';
import type { Session } from '@/server/session/session';
import { FILES_NAMESPACE } from '@/server/session/supplied-catalogs';
import { checkOwners } from './owners';
import { predictInstall } from './predict';

async function judge(session: Session, request: InstallRequest, isFinal: boolean): Promise<JudgedInstall> {
  const catalog = catalogOfRequest(request);
  if (catalog.namespace === FILES_NAMESPACE) {
    throw new Failure(
      'invalid',
      'This catalog was read from files, and no cluster serves it. Add it as a CatalogSource first.',
    );
  }
  await session.catalog(catalog, { wait: isFinal });
  const { namespace, targets, mode } = draftInstall(await session.state(), request);
  const isNamed = !namespaceFault(namespace);
  const cached = await withVisibleCatalogs(session, namespace, isFinal);
  const watched = mode === 'SingleNamespace' || mode === 'MultiNamespace' ? targets : [];
  const others = watched.filter((target) => target !== namespace && !namespaceFault(target));
  const lookUps = await Promise.all(others.map((target) => lookUpNamespace(session, target, isFinal)));
  const around: Surroundings = {
    ...(isNamed ? await lookUpNamespace(session, namespace, isFinal) : { namespace: 'absent' }),
    missingTargets: others.filter((_, index) => lookUps[index]!.namespace === 'absent'),
    kubernetesVersion: await versionOf(session),
  };
  const state =
    around.namespace === 'absent'
      ? withEmptyNamespace(cached, namespace)
      : await withNamespaceRead(session, cached, namespace, isFinal);
  const draft = draftInstall(state, { ...request, namespace });
  const faults = inputFaults(draft, request, around).map((fault) => blocker(fault));
  if (faults.length > 0) return { state, draft, around, checks: faults, harmsOthers: false };

  const ahead = forecastInstall(state, draft);
  const checks = checkInstall(state, draft, around, ahead);
  // The predictions would wait for a catalog that is still loading, and the form must not.
  const isLoading = state.catalogs[catalogKey(catalog)]?.status === 'loading';
  const newNamespace = around.namespace === 'absent' ? namespaceManifest(draft, request) : undefined;
  const predicted =
    isLoading || messagesAt('blocker', checks).length > 0
      ? []
      : await predictInstall(session, draft, ahead, newNamespace, isFinal);
  const owners = await checkOwners(session, state, draft, ahead, predicted, isFinal);
  return {
    ...{ state, draft, around, ahead },
    checks: inOrder([
      ...owners,
      ...checks,
      ...checkPreflight(predicted, draft),
      ...(await checkApprover(session, draft)),
    ]),
    harmsOthers: predicted.some((review) => harmsIn(review.checks).length > 0),
    dataLoss: dataLossIn(predicted),
  };
}

/** A dependency can come from any catalog that the namespace sees. */
async function withVisibleCatalogs(session: Session, namespace: string, wait: boolean): Promise<ClusterState> {
  const visible = visibleCatalogs(await session.state(), namespace);
  await Promise.all(visible.map((source) => session.catalog(catalogIdOf(source), { wait })));
  return session.state();
}

async function checkApprover(session: Session, { namespace, waitsForApproval }: Draft): Promise<InstallCheck[]> {
  if (!waitsForApproval || session.info.readOnlyReason) return [];
  const { allowed } = await session.permission({ verb: 'patch', type: RESOURCES.installPlans, namespace });
  return allowed ? [] : [warning(`You may not approve plans in ${namespace}, so someone else must approve this one.`)];
}

function versionOf(session: Session): Promise<string | undefined> {
  return readRecently(session, 'version', 60_000, () => session.cluster.kubernetesVersion()).catch(() => undefined);
}

type FoundNamespace = Pick<Surroundings, 'namespace' | 'namespaceObject'>;

async function lookUpNamespace(session: Session, name: string, isFinal: boolean): Promise<FoundNamespace> {
  const statusOf = (found: KubeObject | undefined): FoundNamespace => ({
    namespace: !found ? 'absent' : found.metadata.deletionTimestamp ? 'terminating' : 'present',
    namespaceObject: found,
  });
  const all = await session.watched(RESOURCES.namespaces, { metadataOnly: true });
  if (isKnown(all) && !isFinal) return statusOf(findObject(all, undefined, name));
  // Someone who may not read a namespace may not create one either, and works in one that exists.
  return findLive(session.cluster, { type: RESOURCES.namespaces, name }).then(statusOf, () => ({
    namespace: 'present',
  }));
}

function withItemsOf<T extends KubeObject>(cached: Collection<T>, namespace: string, items: T[]): Collection<T> {
  const elsewhere = cached.items.filter(({ metadata }) => metadata.namespace !== namespace);
  const namespaces = isKnown(cached) ? undefined : [...(cached.namespaces ?? []), namespace];
  return { status: 'ready', namespaces, items: [...elsewhere, ...items] };
}

/** A namespace that does not exist holds nothing, even where its kinds cannot be listed. */
function withEmptyNamespace(state: ClusterState, namespace: string): ClusterState {
  const emptied = <T extends KubeObject>(cached: Collection<T>): Collection<T> =>
    isKnown(cached, namespace) ? cached : withItemsOf(cached, namespace, []);
  return {
    ...state,
    subscriptions: emptied(state.subscriptions),
    csvs: emptied(state.csvs),
    operatorGroups: emptied(state.operatorGroups),
    catalogSources: emptied(state.catalogSources),
  };
}

/** A cache that lags, or that leaves this namespace out, must not lead to a second OperatorGroup or Subscription. */
async function withNamespaceRead(
  session: Session,
  state: ClusterState,
  namespace: string,
  isFinal: boolean,
): Promise<ClusterState> {
  const renew = async <T extends KubeObject>(
    cached: Collection<T>,
    read: () => Promise<Collection<T>>,
  ): Promise<Collection<T>> => {
    if (!isFinal && isKnown(cached, namespace)) return cached;
    const fresh = await read();
    return fresh.status === 'ready' ? withItemsOf(cached, namespace, fresh.items) : fresh;
  };
  const [subscriptions, operatorGroups] = await Promise.all([
    renew(state.subscriptions, () => session.read(RESOURCES.subscriptions, { namespace })),
    renew(state.operatorGroups, () => session.read(RESOURCES.operatorGroups, { namespace })),
  ]);
  return { ...state, subscriptions, operatorGroups };
}

export async function installView(session: Session, request: InstallRequest): Promise<InstallView> {
  const judged = await judge(session, request, false);
  const namespace = namespaceFault(judged.draft.namespace) ? undefined : judged.draft.namespace;
  return installViewOf(judged, await session.permission({ verb: 'create', type: RESOURCES.subscriptions, namespace }));
}

export async function installChangeFor(session: Session, request: InstallRequest): Promise<Change> {
  const judged = await judge(session, request, true);
  const blockers = messagesAt('blocker', judged.checks);
  if (blockers.length > 0) throw new Failure('invalid', blockers.join('\n'));
  return installChange(judged, request);
}
