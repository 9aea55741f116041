import { setTimeout as delay } from 'node:timers/promises';
import pLimit from 'p-limit';
import { messageOf } from '@/lib/base/errors';
import { describeRight, type Permission, type Right } from '@/lib/base/kube/access';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { PackageManifest } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { lacksLabel } from '@/lib/base/kube/selectors';
import { LastResult } from '@/lib/base/memoize';
import { countOf } from '@/lib/base/text/words';
import type { ChangesSince, Revision, Topic } from '@/lib/state/changes-since';
import type { CatalogContents, CatalogId, ClusterState } from '@/lib/state/cluster-state';
import type { Collection } from '@/lib/state/collection';
import { COPIED_FROM } from '@/lib/state/csv';
import { findGlobalNamespace } from '@/lib/state/global-namespace';
import type { SourceInfo } from '@/lib/state/source-info';
import { BundleFinder } from '@/server/catalogs/bundle-finder';
import { readOnly, type Cluster, type Icon, type Query } from '@/server/sources/cluster';
import { mergeNamespaces, freshnessAfter } from './cache/collections';
import type { ObjectChange } from './cache/informer';
import { shareRecord } from './cache/pool';
import { WatchCache } from './cache/watch-cache';
import { reachOf, ChangeFeed } from './change-feed';
import { readRecently } from './recent-reads';
import { ReplyCache } from './reply-cache';
import type { Session } from './session';
import { revisionOf, SessionCatalogs, subscribedCatalogs } from './session-catalogs';
import type { Source } from './source';

/** For someone who may not list across the cluster: this many typed namespaces, and as many OpenShift Projects. */
const MAX_NAMESPACES = 20;
const READS_AT_ONCE = 12;
/** The package server answers this many lists of one name in about the time of its whole list. */
const MAX_NAMED_PACKAGES = 25;
const BRIEF_MS = 2000;
const ACCESS_REVIEW_MS = 10_000;
const CATALOG_OPERATOR = { labels: { matchLabels: { app: 'catalog-operator' } } };
const CATALOG_KINDS: ResourceType[] = [RESOURCES.catalogSources, RESOURCES.packageManifests, CLUSTER_CATALOGS];

const PACKAGES_NOT_READ: Collection<PackageManifest> = {
  status: 'unknown',
  reason: 'They were not needed.',
  items: [],
};
const PACKAGES_LOADING: Collection<PackageManifest> = { status: 'loading', items: [] };

export interface SessionUse {
  /** For a page: after this long, one slow kind is shown as loading rather than holding up the rest. */
  impatienceMs?: number;
  /** For a command that may be over in a second. It shares nothing with other sessions, and is slow to open a watch. */
  isBrief?: boolean;
  /** Which PackageManifests to list, since theirs is by far the longest list. All stand in once a catalog cannot be read. */
  packages?: 'all' | 'subscribed' | 'none';
}

export class CachedSession implements Session {
  readonly info: SourceInfo;
  readonly bundles: BundleFinder;
  private readonly feed = new ChangeFeed();
  readonly replies = new ReplyCache(this.feed);
  private readonly guardedCluster: Cluster;
  private readonly cache: WatchCache;
  private readonly catalogs: SessionCatalogs;
  private readonly latest = new LastResult<ClusterState>();
  private readonly synced = new LastResult<Promise<void>>();
  private readonly inTurn = pLimit(READS_AT_ONCE);
  private readonly keepers = new Set<() => void>();
  private isRetired = false;
  private namespaces: string[];
  private catalogEvents = 0;
  private catalogRevisions?: string;
  private startDeadline?: Promise<void>;
  private readonly impatienceMs?: number;
  private packages: Required<SessionUse>['packages'];
  private readonly namedManifests = new LastResult<Collection<PackageManifest>>();
  private hasBegun = false;

  constructor(
    private readonly source: Source,
    { impatienceMs, isBrief = false, packages = 'all' }: SessionUse = {},
  ) {
    this.impatienceMs = impatienceMs;
    this.packages = packages;
    const { info, cluster } = source;
    this.info = info;
    this.bundles = source.bundles ?? new BundleFinder();
    this.guardedCluster = info.readOnlyReason ? readOnly(cluster, info.readOnlyReason) : cluster;
    this.namespaces = info.defaultNamespace ? [info.defaultNamespace] : [];
    this.cache = new WatchCache(cluster, {
      isPooled: info.kind !== 'snapshot' && !isBrief,
      watchAfterMs: isBrief && info.kind === 'live' ? BRIEF_MS : 0,
      isListenedTo: () => this.feed.hasListeners,
      onChange: (type, query, changes) => this.announceChanges(type, query, changes),
    });
    this.catalogs = new SessionCatalogs(source, !isBrief, () => this.announce('catalogs'));
  }

  get cluster(): Cluster {
    this.replies.noteUnwatchedRead();
    return this.guardedCluster;
  }

  get revision(): Revision {
    return this.feed.revision;
  }

  /** What it is waiting for, in words. */
  get activity(): string {
    for (const [key, contents] of Object.entries(this.catalogs.contents)) {
      if (contents.status === 'loading')
        return `Reading catalog ${key}: ${countOf(contents.entriesRead, 'entry', 'entries')}`;
    }
    return this.latest.value ? 'Checking' : 'Reading the cluster';
  }

  async state({ withCatalogs = false } = {}): Promise<ClusterState> {
    const state = await this.collect(withCatalogs ? undefined : this.deadline());
    const synced = this.synced.of([state, this.catalogEvents], () => this.catalogs.sync(state));
    if (!withCatalogs) return state.catalogs === this.catalogs.contents ? state : this.collect(Promise.resolve());
    await synced;
    const after = await this.collect(undefined);
    const contents = Object.values(after.catalogs);
    const isWhole = (each: CatalogContents): boolean => each.status === 'ready' && !each.catalog.unreadPackages;
    const lacksPackages = this.packages !== 'all' && !(after.globalNamespace && contents.every(isWhole));
    if (lacksPackages) this.packages = 'all';
    // A catalog that changed while it was read is being read again.
    return lacksPackages || contents.some(({ status }) => status === 'loading') ? this.state({ withCatalogs }) : after;
  }

  async catalog(id: CatalogId, { wait = false } = {}): Promise<CatalogContents> {
    const contents = await this.catalogs.read(await this.collect(wait ? undefined : this.deadline()), id, wait);
    return wait && contents.status === 'loading' ? this.catalog(id, { wait }) : contents;
  }

  async icon(id: CatalogId, packageName: string): Promise<Icon | undefined> {
    return this.catalogs.icon(await this.state(), id, packageName);
  }

  catalogProblems(id: CatalogId): string[] {
    return this.catalogs.suppliedAs(id)?.problems ?? [];
  }

  refreshCatalogs(): void {
    this.cache.refresh(RESOURCES.packageManifests);
    this.catalogs.forget();
    this.announce('catalogs');
  }

  addNamespace(namespace: string): void {
    if (this.namespaces.includes(namespace)) return;
    this.namespaces = [...this.namespaces, namespace].toSpliced(1, Number(this.namespaces.length >= MAX_NAMESPACES));
    this.replies.clear();
  }

  watched<T extends KubeObject>(type: ResourceType<T>, query: Query = {}): Promise<Collection<T>> {
    return this.cache.collection(type, { query, fallback: () => this.inEachNamespace(query) });
  }

  async read<T extends KubeObject>(type: ResourceType<T>, query: Query = {}): Promise<Collection<T>> {
    const { cluster } = this;
    const list = (scope: Query): Promise<Collection<T>> =>
      this.inTurn(() => cluster.list(type, scope)).then(
        ({ items, partial }) => ({ status: 'ready', ...partial, items }),
        (error) => ({ ...freshnessAfter(error, type, scope), items: [] }),
      );
    const wide = await list(query);
    if (wide.status !== 'forbidden' || !type.namespaced || query.namespace) return wide;
    const queries = await this.inEachNamespace(query);
    return mergeNamespaces(wide, queries, await Promise.all(queries.map(list)));
  }

  async permission(right: Right): Promise<Permission> {
    const permission = await this.weigh(right);
    // Someone who was just given a right reloads the page to use it.
    if (!permission.allowed && !this.info.readOnlyReason) this.replies.noteUnwatchedRead();
    return permission;
  }

  onChange(listener: (topics: Topic[]) => void): () => void {
    this.cache.watchNow();
    return this.feed.subscribe(listener);
  }

  changesSince(revision: Revision): ChangesSince {
    return this.feed.since(revision);
  }

  announce(topic: Topic, namespace?: string): void {
    if (topic === 'catalogs') this.catalogEvents++;
    this.feed.announce(topic, namespace ? [namespace] : undefined);
  }

  relist(type: ResourceType): void {
    this.cache.refresh(type);
  }

  keepOpen(onClose: () => void): () => void {
    this.keepers.add(onClose);
    return () => {
      if (this.keepers.delete(onClose) && this.isRetired) this.retire();
    };
  }

  /** Closes it once no work goes on in it. */
  retire(): void {
    this.isRetired = true;
    if (this.keepers.size === 0) this.close();
  }

  close(): void {
    this.isRetired = false;
    for (const onClose of this.keepers) onClose();
    this.cache.close();
    this.catalogs.forget();
    this.replies.clear();
    this.source.close?.();
  }

  /** It only decides what to offer. The API server still has the last word on every write. */
  private async weigh(right: Right): Promise<Permission> {
    const { installPlans, subscriptions, csvs, operatorGroups } = await this.state();
    const stale = [installPlans, subscriptions, csvs, operatorGroups].find(({ status }) => status === 'stale');
    const obstacle =
      this.info.readOnlyReason ?? (stale && `What is shown is stale, so changes must wait. ${stale.reason}`);
    if (obstacle && !['get', 'list', 'watch'].includes(right.verb)) return { allowed: false, reason: obstacle };
    const can = (asked: Right): Promise<boolean> =>
      readRecently(this, `can ${describeRight(asked)} ${asked.name ?? ''}`, ACCESS_REVIEW_MS, () =>
        this.source.cluster.can(asked),
      );
    try {
      // Someone who has a right across the cluster needs one review, and not one for each row of a page.
      const allowed = (await can({ ...right, namespace: undefined, name: undefined })) || (await can(right));
      return allowed ? { allowed } : { allowed, reason: `You lack the right to ${describeRight(right)}.` };
    } catch (error) {
      return { allowed: false, reason: `Your rights could not be checked. ${messageOf(error)}` };
    }
  }

  private announceChanges(type: ResourceType, query: Query, changes: ObjectChange[] | undefined): void {
    if (CATALOG_KINDS.some(({ group, kind }) => group === type.group && kind === type.kind)) this.announce('catalogs');
    else
      this.feed.announce('objects', changes && this.latest.value && reachOf(this.latest.value, type, query, changes));
  }

  private deadline(): Promise<void> | undefined {
    if (this.impatienceMs === undefined) return undefined;
    // One deadline for the session's start: a kind that hangs must not slow every later request.
    return (this.startDeadline ??= delay(this.impatienceMs, undefined, { ref: false }));
  }

  private async inEachNamespace(query: Query, extra: string[] = [], deadline?: Promise<void>): Promise<Query[]> {
    const { items } = await this.cache.collection(RESOURCES.projects, { deadline, isCore: true });
    const projects = items.slice(0, MAX_NAMESPACES).map(({ metadata }) => metadata.name);
    const namespaces = new Set([...this.namespaces, ...projects, ...(this.source.cluster.namespaces ?? []), ...extra]);
    return [...namespaces].map((namespace) => ({ ...query, namespace }));
  }

  private async collect(deadline: Promise<void> | undefined): Promise<ClusterState> {
    const watch = <T extends KubeObject>(
      type: ResourceType<T>,
      query?: Query,
      moreNamespaces?: () => Promise<string[]>,
    ): Promise<Collection<T>> => {
      const fallback = async (): Promise<Query[]> => this.inEachNamespace({}, await moreNamespaces?.(), deadline);
      return this.cache.collection(type, { query, fallback, deadline, isCore: true });
    };
    const subscribed = watch(RESOURCES.subscriptions);
    const catalogNamespaces = async (): Promise<string[]> =>
      subscribedCatalogs((await subscribed).items).map(({ namespace }) => namespace);
    const listPackages = async (): Promise<Collection<PackageManifest>> =>
      (this.packages === 'subscribed' && (await this.manifestsFor(await subscribed))) ||
      watch(RESOURCES.packageManifests);
    const listing = this.packages === 'none' ? PACKAGES_NOT_READ : listPackages();
    const inputs = await Promise.all([
      subscribed,
      watch(RESOURCES.installPlans),
      // A namespace on its own is listed with its copies, which may be all that its user can see of an operator.
      watch(RESOURCES.csvs, { labels: lacksLabel(COPIED_FROM) }),
      watch(RESOURCES.operatorGroups),
      watch(RESOURCES.operatorConditions),
      watch(CLUSTER_EXTENSIONS),
      watch(CLUSTER_CATALOGS),
      watch(RESOURCES.catalogSources, {}, catalogNamespaces),
      this.cache.collection(RESOURCES.deployments, { query: CATALOG_OPERATOR, deadline }),
    ]);
    const [subscriptions, installPlans, csvs, operatorGroups, operatorConditions, ...others] = inputs;
    const [clusterExtensions, clusterCatalogs, catalogSources, deployments] = others;
    const stateWith = (packageManifests: Collection<PackageManifest>): ClusterState => ({
      ...{ subscriptions, installPlans, csvs, operatorGroups, operatorConditions, clusterExtensions, clusterCatalogs },
      ...this.catalogs.withStandIns(catalogSources, packageManifests),
      catalogs: this.catalogs.contents,
      globalNamespace: findGlobalNamespace(deployments.items, {
        csvs,
        subscriptions,
        catalogSources,
        packageManifests,
      }),
    });
    // The catalogs need not wait for the slowest list.
    if (!this.hasBegun && this.info.kind === 'live') void this.catalogs.sync(stateWith(PACKAGES_LOADING));
    this.hasBegun = true;
    const packageManifests = await listing;
    return this.latest.of([...inputs, packageManifests, this.catalogs.contents], () => {
      this.refreshManifestsAfter(catalogSources);
      return shareRecord(stateWith(packageManifests));
    });
  }

  /** Nothing where the whole list is the quicker way, or the only one. */
  private async manifestsFor({
    items,
  }: ClusterState['subscriptions']): Promise<Collection<PackageManifest> | undefined> {
    const names = new Set(items.flatMap(({ spec }) => spec?.name || []));
    if (this.info.kind !== 'live' || names.size === 0 || names.size > MAX_NAMED_PACKAGES) return undefined;
    const lists = await Promise.all(
      [...names].map((name) =>
        this.cache.collection(RESOURCES.packageManifests, { query: { fields: { 'metadata.name': name } } }),
      ),
    );
    if (lists.some(({ status }) => status !== 'ready')) return undefined;
    return this.namedManifests.of(lists, () => ({ status: 'ready', items: lists.flatMap((list) => list.items) }));
  }

  private refreshManifestsAfter({ status, items }: ClusterState['catalogSources']): void {
    if (status === 'loading') return;
    const revisions = items.map(revisionOf).join(';');
    if ((this.catalogRevisions ?? revisions) !== revisions) this.cache.refresh(RESOURCES.packageManifests);
    this.catalogRevisions = revisions;
  }
}
