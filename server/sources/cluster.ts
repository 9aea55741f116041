import type { Duplex } from 'node:stream';
import { valueAt } from '@/lib/base/documents/paths';
import { Failure, isFailure } from '@/lib/base/errors';
import { describeRight, type Right } from '@/lib/base/kube/access';
import type { KubeObject, LabelSelector } from '@/lib/base/kube/objects';
import type { ObjectRef, ResourceType } from '@/lib/base/kube/resources';
import { matchesSelector } from '@/lib/base/kube/selectors';
import type { Preconditions } from '@/lib/changes/change';

export interface Query {
  /** Every namespace when absent. */
  namespace?: string;
  labels?: LabelSelector;
  /** Exact matches on fields that the API server can select by, such as `metadata.name` or `involvedObject.name`. */
  fields?: Record<string, string>;
  /** Only `apiVersion`, `kind` and `metadata` are needed. */
  metadataOnly?: boolean;
}

export interface ObjectList<T extends KubeObject> {
  items: T[];
  resourceVersion: string;
  /** Set by a recording that holds only a part of the list: it is complete in these namespaces alone. */
  partial?: { namespaces: string[]; reason: string };
}

export interface ObjectEvent<T extends KubeObject> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

export interface WatchHandlers<T extends KubeObject> {
  resourceVersion: string;
  signal: AbortSignal;
  /** The server has accepted the watch. */
  onOpen?: () => void;
  onEvent: (event: ObjectEvent<T>) => void;
}

export interface WriteOptions {
  dryRun?: boolean;
  /** Drops unknown fields, as the API server does for OLM's own writes. Otherwise they are refused. */
  lenient?: boolean;
}

export interface DeleteOptions extends WriteOptions {
  preconditions?: Preconditions;
  /** Leaves the objects that it owns in place. */
  orphan?: boolean;
}

export type ProxiedReply =
  { notModified: true } | { notModified: false; lastModified?: string; body: AsyncIterable<Uint8Array> };

export interface Discovery {
  /** Every served version of every kind, a group's preferred version first. */
  types: ResourceType[];
  /** API groups that did not answer, so their kinds are unknown. */
  failedGroups: string[];
}

export interface LogRequest {
  namespace: string;
  name: string;
  container?: string;
  follow?: boolean;
}

export interface Icon {
  mediaType: string;
  bytes: Uint8Array;
}

/**
 * A live cluster, a snapshot or the sandbox. Every object comes back through `sanitize`, with its `apiVersion` and
 * `kind`. Every method rejects with a `Failure`: `not-found` for a missing object or a kind that is not served, and
 * `unknown` where the source cannot say.
 */
export interface Cluster {
  /** Where to look for what may not be listed across the cluster, if the source knows. */
  readonly namespaces?: string[];
  /** `cached` lets the API server answer from its cache, which may lag: right before a watch, wrong before a write. */
  list<T extends KubeObject>(type: ResourceType<T>, query?: Query & { cached?: boolean }): Promise<ObjectList<T>>;
  get<T extends KubeObject>(ref: ObjectRef<T>): Promise<T>;
  /** Resolves when the server ends the watch or the signal aborts it. */
  watch<T extends KubeObject>(type: ResourceType<T>, query: Query, options: WatchHandlers<T>): Promise<void>;

  create<T extends KubeObject>(type: ResourceType<T>, object: T, options?: WriteOptions): Promise<T>;
  replace<T extends KubeObject>(type: ResourceType<T>, object: T, options?: WriteOptions): Promise<T>;
  /** A JSON merge patch. A `metadata.uid` or `metadata.resourceVersion` in it is a precondition. */
  patch<T extends KubeObject>(
    ref: ObjectRef<T>,
    patch: object,
    options?: WriteOptions & { subresource?: 'status' },
  ): Promise<T>;
  delete(ref: ObjectRef, options?: DeleteOptions): Promise<void>;

  discover(): Promise<Discovery>;
  /** Such as `v1.34.3`. */
  kubernetesVersion(): Promise<string>;
  /** The user's name, from SelfSubjectReview. */
  whoAmI(): Promise<string>;
  can(right: Right): Promise<boolean>;

  /** The PackageManifest's `icon` subresource. */
  icon(namespace: string, packageName: string): Promise<Icon>;
  /** The last lines of a container's log and then, with `follow`, new ones as they are written. */
  log(request: LogRequest, signal: AbortSignal): AsyncIterable<string>;
  /** One connection to a Pod's port. */
  portForward(namespace: string, pod: string, port: number): Promise<Duplex>;
  /** A GET to a Service's HTTPS port, through the API server's proxy. Only a live cluster has one. */
  proxyGet?(
    service: { namespace: string; name: string; port: number },
    path: string,
    options?: { ifModifiedSince?: string; signal?: AbortSignal },
  ): Promise<ProxiedReply>;
}

/** How long a watch lasts and a server may stay silent. Kubernetes checks access only when a watch opens. */
export const patienceSeconds = (): number => Number(process.env.OLMSCOPE_PATIENCE_SECONDS) || 30;

/** The same cluster, refusing every write. All writes pass through a `Cluster`, so no route can forget the check. */
export function readOnly(cluster: Cluster, reason: string): Cluster {
  const refuse = (): Promise<never> => Promise.reject(new Failure('read-only', reason));
  return Object.assign(Object.create(cluster), { create: refuse, replace: refuse, patch: refuse, delete: refuse });
}

/** Turns a refusal into a message that names the right. */
export function naming<T>(right: Right, request: Promise<T>): Promise<T> {
  return request.catch((error) => {
    throw isFailure(error, 'forbidden')
      ? new Failure('forbidden', `You lack the right to ${describeRight(right)}.`)
      : error;
  });
}

export function getNamed<T extends KubeObject>(cluster: Cluster, ref: ObjectRef<T>): Promise<T> {
  return naming({ verb: 'get', type: ref.type, namespace: ref.namespace }, cluster.get(ref));
}

/** What the API server does with a query, for the sources that have none. */
export function matchesQuery(object: KubeObject, { namespace, labels, fields }: Query): boolean {
  return (
    (!namespace || !object.metadata.namespace || object.metadata.namespace === namespace) &&
    (!labels || matchesSelector(labels, object.metadata.labels)) &&
    (!fields || Object.entries(fields).every(([path, value]) => (valueAt(object, path.split('.')) ?? '') === value))
  );
}
