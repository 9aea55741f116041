import type { Permission, Right } from '@/lib/base/kube/access';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ResourceType } from '@/lib/base/kube/resources';
import type { ChangesSince, Revision, Topic } from '@/lib/state/changes-since';
import type { CatalogContents, CatalogId, ClusterState } from '@/lib/state/cluster-state';
import type { Collection } from '@/lib/state/collection';
import type { SourceInfo } from '@/lib/state/source-info';
import type { BundleFinder } from '@/server/catalogs/bundle-finder';
import type { Cluster, Icon, Query } from '@/server/sources/cluster';
import type { ReplyCache } from './reply-cache';

/** One person's view of one source. Routes and commands work through this alone. */
export interface Session {
  readonly info: SourceInfo;
  /** Refuses writes where `info.readOnlyReason` is set. */
  readonly cluster: Cluster;
  readonly bundles: BundleFinder;
  readonly revision: Revision;
  readonly replies: ReplyCache;

  /**
   * OLM's objects from the watch cache; the same value until something changes. It starts reading the catalogs that
   * Subscriptions can see, and waits for them only with `withCatalogs`.
   */
  state(options?: { withCatalogs?: boolean }): Promise<ClusterState>;
  /** A catalog's contents, edges included. Without `wait` it may still be loading. */
  catalog(id: CatalogId, options?: { wait?: boolean }): Promise<CatalogContents>;
  /** A package's icon, from the catalog's contents where they hold it and else from the package server. */
  icon(id: CatalogId, packageName: string): Promise<Icon | undefined>;
  /** What a catalog's files hold that could not be shown. */
  catalogProblems(id: CatalogId): string[];
  /** Reads PackageManifests and catalogs again. */
  refreshCatalogs(): void;
  /** Adds a namespace to try for the kinds that may not be listed across the cluster. */
  addNamespace(namespace: string): void;

  /** Lists and then watches, until nobody has asked for a while. Its changes reach the page. It never rejects. */
  watched<T extends KubeObject>(type: ResourceType<T>, query?: Query): Promise<Collection<T>>;
  /** Lists once. It never rejects: the collection says why it is not ready. */
  read<T extends KubeObject>(type: ResourceType<T>, query?: Query): Promise<Collection<T>>;

  /** Has every watch of a kind list again, as when it lags behind a write. */
  relist(type: ResourceType): void;

  /** Whether to offer an action: weighs read-only mode, stale data and an access review. */
  permission(right: Right): Promise<Permission>;

  /** Calls back, coalesced, after anything above has changed. Returns the function that stops it. */
  onChange(listener: (topics: Topic[]) => void): () => void;
  changesSince(revision: Revision): ChangesSince;
  /** Has the pages load again, as when work in the background has ended. With `namespace`, only those that show it. */
  announce(topic: Topic, namespace?: string): void;
  /** For work that goes on after its request: the session is not retired until the returned function is called. */
  keepOpen(onClose: () => void): () => void;
  close(): void;
}
