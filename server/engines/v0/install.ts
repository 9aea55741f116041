import { isError } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { findBundle, findPackage } from '@/lib/catalog/model';
import type { Change } from '@/lib/changes/change';
import { Refused } from '@/lib/changes/judge';
import { installChange, namespaceManifest } from '@/lib/features/install/change';
import { draftInstall, type InstallDraft } from '@/lib/features/install/draft';
import { forecastInstall, type InstallForecast } from '@/lib/features/install/forecast';
import type { InstallFacts, Surroundings } from '@/lib/features/install/install-check';
import { faultyChoices, isBlocked, judgeInstall, type JudgedInstall } from '@/lib/features/install/judge';
import { namespaceFault, type InstallRequest } from '@/lib/features/install/request';
import { apisOfSelection, catalogOfRequest } from '@/lib/features/install/selection';
import { installViewOf, type InstallView } from '@/lib/features/install/view';
import { dataLossIn } from '@/lib/preflight/data-loss';
import { shippedCrds, type Review } from '@/lib/preflight/review';
import { catalogIdOf, contentsOf, visibleCatalogs } from '@/lib/state/catalogs';
import { catalogIdOfKey, catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { findObject, isKnown, type Collection } from '@/lib/state/collection';
import { findLive } from '@/server/changes/find-live';
import { preflightHops, type BundleRequest } from '@/server/preflight/preflight';
import { freshSession } from '@/server/preflight/reads';
import { checkNewcomer, type NewBundle } from '@/server/session/crd-ownership';
import { readRecently } from '@/server/session/recent-reads';
import type { Session } from '@/server/session/session';
import { FILES_NAMESPACE } from '@/server/session/supplied-catalogs';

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
  const setting = { state, request, draft, around };
  const faults = faultyChoices(setting);
  if (faults.length > 0) return { ...setting, findings: faults, unchecked: [], harmsOthers: false };

  const ahead = forecastInstall(state, draft);
  const facts = isBlocked(setting) ? setting : { ...setting, ahead };
  // The review would wait for a catalog that is still loading, and the form must not.
  const isLoading = state.catalogs[catalogKey(catalog)]?.status === 'loading';
  const newNamespace = around.namespace === 'absent' ? namespaceManifest(draft, request) : undefined;
  const plans = isLoading || isBlocked(facts) ? [] : await reviewPlans(session, draft, ahead, newNamespace, isFinal);
  const owners = await readOwners(session, state, draft, ahead, plans, isFinal);
  const mayApprove =
    draft.waitsForApproval && !session.info.readOnlyReason
      ? (await session.permission({ verb: 'patch', type: RESOURCES.installPlans, namespace })).allowed
      : undefined;
  return { ...setting, ahead, ...judgeInstall({ ...facts, owners, mayApprove }, plans), dataLoss: dataLossIn(plans) };
}

/** The first plan, and a few of those that follow it by themselves. */
const MAX_PLANS_JUDGED = 4;
const FORM_TTL_MS = 5000;

/** The catalog alone answers these two, for a bundle whose manifests are out of reach too. */
const ANSWERED_BY_CATALOG = ['api-conflict', 'unsupported-install-mode'];
/** Where the dependencies are unknown, one of them may well bring the API that the operator lacks. */
const NEEDING_DEPENDENCIES = ['requirements-not-met', 'missing-api'];

/** An open form loads again at every event, and its dry runs need not. The change itself is always judged afresh. */
function reviewPlans(
  session: Session,
  draft: InstallDraft,
  { plans }: InstallForecast,
  newNamespace: KubeObject | undefined,
  isFinal: boolean,
): Promise<Review[]> {
  const { selection, namespace, targets, waitsForApproval } = draft;
  const alone = { csv: selection.version.name, package: selection.packageName, catalog: selection.catalog };
  const forecast = plans
    .slice(0, waitsForApproval ? 1 : MAX_PLANS_JUDGED)
    .map(({ caused }) =>
      caused.map((planned): BundleRequest => ({
        csv: planned.bundle,
        package: planned.package,
        catalog: catalogIdOfKey(planned.catalog),
        replaces: planned.replaces?.name,
      })),
    )
    .filter((bundles) => bundles.length > 0);
  const hops = forecast.length > 0 ? forecast : [[alone]];
  const skips = [...ANSWERED_BY_CATALOG, ...(forecast.length > 0 ? [] : NEEDING_DEPENDENCIES)];
  const setting = { namespace, newNamespace, targets, skips };
  if (isFinal) return preflightHops(freshSession(session), setting, hops);
  return readRecently(session, `install ${JSON.stringify([setting, hops])}`, FORM_TTL_MS, () =>
    preflightHops(session, setting, hops),
  );
}

/** Of the CRDs of the operator, its dependencies and the upgrades that follow by themselves. */
function readOwners(
  session: Session,
  state: ClusterState,
  { selection, namespace, subscriptionName, waitsForApproval }: InstallDraft,
  { plans, possible }: InstallForecast,
  predicted: Review[],
  fresh: boolean,
): Promise<InstallFacts['owners']> {
  const planned = [...plans.slice(0, waitsForApproval ? 1 : undefined).flatMap(({ caused }) => caused), ...possible];
  const companions = planned.map(({ catalog, package: name, bundle }): NewBundle => {
    const contents = contentsOf(state, catalogIdOfKey(catalog));
    const pkg = contents && findPackage(contents, name);
    const { csv, provides = [] } = (pkg && findBundle(pkg, bundle)) ?? {};
    return { package: name, csv, provides };
  });
  const csv = selection.isDescribedByHead ? undefined : selection.description;
  const bundles = [{ package: selection.packageName, csv, provides: apisOfSelection(selection) }, ...companions];
  const shipped = shippedCrds(predicted.flatMap((plan) => plan.bundles));
  const newcomer = { generation: 'v0', namespace, name: subscriptionName } as const;
  return checkNewcomer(session, newcomer, { bundles, shipped }, { fresh });
}

/** A dependency can come from any catalog that the namespace sees. */
async function withVisibleCatalogs(session: Session, namespace: string, wait: boolean): Promise<ClusterState> {
  const visible = visibleCatalogs(await session.state(), namespace);
  await Promise.all(visible.map((source) => session.catalog(catalogIdOf(source), { wait })));
  return session.state();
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
  const errors = judged.findings.filter(isError);
  // A Manual install waits for its plan, and the gate then judges that.
  const unchecked = judged.draft.approval === 'Manual' ? [] : judged.unchecked;
  if (errors.length === 0) return { ...installChange(judged), findings: judged.findings, unchecked };
  throw new Refused(errors);
}
