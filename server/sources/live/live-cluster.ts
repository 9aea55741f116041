import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { Failure, isFailure } from '@/lib/base/errors';
import type { Right } from '@/lib/base/kube/access';
import { apiVersionOf, type KubeObject } from '@/lib/base/kube/objects';
import { refOf, RESOURCES, type ObjectRef, type ResourceType } from '@/lib/base/kube/resources';
import { sanitize } from '@/lib/base/kube/sanitize';
import { Credentials } from '@/server/sources/kubeconfig/credentials';
import type { KubeContext } from '@/server/sources/kubeconfig/target';
import {
  patienceSeconds,
  type Cluster,
  type DeleteOptions,
  type Discovery,
  type Icon,
  type LogRequest,
  type ObjectList,
  type ProxiedReply,
  type Query,
  type WatchHandlers,
  type WriteOptions,
} from '../cluster';
import { discover } from './discovery';
import { collectionPath, objectApiPath, proxyPath, selectorParams } from './paths';
import { connectionFailure, failureOfStatus, openRequest, requestJson, type ApiRequest } from './transport';

const LOG_TAIL_LINES = '500';
/**
 * Each request beyond those under way opens a connection, which costs far more than it does. A burst of them also
 * overflows the queue of a small proxy or tunnel, which costs a whole second. So their number grows only while replies are slow.
 */
const REQUESTS_AT_ONCE = { atFirst: 5, atMost: 24 };

const SLOW_MS = 100;

const metadataAs = (kind: string): string => `application/json;as=${kind};g=meta.k8s.io;v=v1,application/json`;
const dryRunParam = ({ dryRun }: WriteOptions): ApiRequest['params'] => ({ dryRun: dryRun ? 'All' : undefined });

/** The items of a list carry no `apiVersion` or `kind` of their own. */
function received<T extends KubeObject>(type: ResourceType<T>, object: T): T {
  const { apiVersion, kind, ...rest } = object;
  // OpenShift answers a review with no metadata.
  return sanitize({ apiVersion: apiVersionOf(type), kind: type.kind, ...rest, metadata: rest.metadata ?? {} } as T);
}

export class LiveCluster implements Cluster {
  private readonly credentials: Credentials;
  private readonly inTurn = pLimit(REQUESTS_AT_ONCE.atFirst);

  constructor(target: KubeContext) {
    this.credentials = new Credentials(target);
  }

  async list<T extends KubeObject>(
    type: ResourceType<T>,
    query: Query & { cached?: boolean } = {},
  ): Promise<ObjectList<T>> {
    const list = await this.json<{ items?: T[]; metadata?: { resourceVersion?: string } }>({
      path: collectionPath(type, query.namespace),
      params: { ...selectorParams(query), resourceVersion: query.cached ? '0' : undefined },
      accept: query.metadataOnly ? metadataAs('PartialObjectMetadataList') : undefined,
    });
    const items = (list.items ?? []).map((item) => received(type, item));
    return { items, resourceVersion: list.metadata?.resourceVersion ?? '' };
  }

  async get<T extends KubeObject>(ref: ObjectRef<T>): Promise<T> {
    return this.object(ref.type, { path: objectApiPath(ref) });
  }

  async watch<T extends KubeObject>(type: ResourceType<T>, query: Query, options: WatchHandlers<T>): Promise<void> {
    const { resourceVersion, signal, onOpen, onEvent } = options;
    const seconds = patienceSeconds();
    const params = { watch: '1', allowWatchBookmarks: 'true', resourceVersion, timeoutSeconds: String(seconds) };
    const request: ApiRequest = {
      path: collectionPath(type, query.namespace),
      params: { ...selectorParams(query), ...params },
      accept: query.metadataOnly ? metadataAs('PartialObjectMetadata') : undefined,
      // The server ends the watch on time, so any longer silence means that the connection is dead.
      silenceMs: seconds * 1250,
      signal,
    };
    for await (const line of this.lines(request, onOpen)) {
      const event = JSON.parse(line);
      if (event.type === 'ERROR') throw failureOfStatus(event.object.code, event.object.message);
      onEvent({ type: event.type, object: received(type, event.object) });
    }
  }

  async create<T extends KubeObject>(type: ResourceType<T>, object: T, options: WriteOptions = {}): Promise<T> {
    return this.write(type, 'POST', collectionPath(type, object.metadata.namespace), object, options);
  }

  async replace<T extends KubeObject>(type: ResourceType<T>, object: T, options: WriteOptions = {}): Promise<T> {
    return this.write(type, 'PUT', objectApiPath(refOf(type, object)), object, options);
  }

  async patch<T extends KubeObject>(
    ref: ObjectRef<T>,
    patch: object,
    options: WriteOptions & { subresource?: 'status' } = {},
  ): Promise<T> {
    return this.write(ref.type, 'PATCH', objectApiPath(ref, options.subresource), patch, options);
  }

  async delete(ref: ObjectRef, options: DeleteOptions = {}): Promise<void> {
    // With a body, the server reads `dryRun` from there alone. Jobs would orphan their Pods by default.
    const dryRun = options.dryRun ? ['All'] : undefined;
    const body = {
      propagationPolicy: options.orphan ? 'Orphan' : 'Background',
      preconditions: options.preconditions,
      dryRun,
    };
    await this.json({ method: 'DELETE', path: objectApiPath(ref), body });
  }

  discover(): Promise<Discovery> {
    return discover(this.credentials);
  }

  async kubernetesVersion(): Promise<string> {
    return (await this.json<{ gitVersion: string }>({ path: '/version' })).gitVersion;
  }

  /** The review is stable from Kubernetes 1.28, and a beta in 1.27. OpenShift has always had a way of its own. */
  async whoAmI(): Promise<string> {
    const review = async (version: string): Promise<string> => {
      const path = `/apis/authentication.k8s.io/${version}/selfsubjectreviews`;
      const reply = await this.json<{ status: { userInfo: { username: string } } }>({
        method: 'POST',
        path,
        body: {},
        isQuestion: true,
      });
      return reply.status.userInfo.username;
    };
    const openShiftUser = async (): Promise<string> =>
      (await this.json<KubeObject>({ path: '/apis/user.openshift.io/v1/users/~' })).metadata.name;
    for (const ask of [() => review('v1'), () => review('v1beta1'), openShiftUser]) {
      try {
        return await ask();
      } catch (error) {
        // Where the API does not exist, no role grants it either.
        if (!isFailure(error, 'not-found', 'forbidden')) throw error;
      }
    }
    throw new Failure('unknown', 'The cluster does not say who you are. Kubernetes does so from 1.27 on.');
  }

  async can({ verb, type, subresource, namespace, name }: Right): Promise<boolean> {
    const path = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
    const resourceAttributes = { verb, group: type.group, resource: type.plural, subresource, namespace, name };
    const body = { spec: { resourceAttributes } };
    return (await this.json<{ status: { allowed: boolean } }>({ method: 'POST', path, body, isQuestion: true })).status
      .allowed;
  }

  async icon(namespace: string, name: string): Promise<Icon> {
    const path = objectApiPath({ type: RESOURCES.packageManifests, namespace, name }, 'icon');
    const response = await openRequest(this.credentials, { path, accept: '*/*' });
    return { mediaType: response.headers['content-type'] ?? '', bytes: await buffer(response) };
  }

  async *log({ follow, container, ...pod }: LogRequest, signal: AbortSignal): AsyncIterable<string> {
    const path = objectApiPath({ type: RESOURCES.pods, ...pod }, 'log');
    const params = { follow: follow ? 'true' : undefined, tailLines: LOG_TAIL_LINES, container };
    yield* this.lines({ path, params, accept: '*/*', signal, silenceMs: 0 });
  }

  async portForward(namespace: string, pod: string, port: number): Promise<Duplex> {
    return (await import('./port-forward')).forwardPort(this.credentials, namespace, pod, port);
  }

  async proxyGet(
    { namespace, name, port }: { namespace: string; name: string; port: number },
    path: string,
    { ifModifiedSince, signal }: { ifModifiedSince?: string; signal?: AbortSignal } = {},
  ): Promise<ProxiedReply> {
    const response = await openRequest(this.credentials, {
      path: proxyPath({ type: RESOURCES.services, namespace, name: `https:${name}:${port}` }, path),
      accept: '*/*',
      headers: ifModifiedSince ? { 'If-Modified-Since': ifModifiedSince } : undefined,
      signal,
    });
    if (response.statusCode === 304) return (response.resume(), { notModified: true });
    return { notModified: false, lastModified: response.headers['last-modified'], body: this.chunksOf(response) };
  }

  close(): void {
    this.credentials.close();
  }

  private json<T>(request: ApiRequest): Promise<T> {
    const { inTurn } = this;
    return inTurn(async () => {
      const widen = (): void => {
        if (inTurn.pendingCount > 0 && inTurn.concurrency < REQUESTS_AT_ONCE.atMost) inTurn.concurrency++;
      };
      const whileSlow = setInterval(widen, SLOW_MS);
      return requestJson<T>(this.credentials, request).finally(() => clearInterval(whileSlow));
    });
  }

  private async object<T extends KubeObject>(type: ResourceType<T>, request: ApiRequest): Promise<T> {
    return received(type, await this.json<T>(request));
  }

  /** Strict, as kubectl is: a misspelt field is refused rather than dropped. */
  private write<T extends KubeObject>(
    type: ResourceType<T>,
    method: ApiRequest['method'],
    path: string,
    body: object,
    options: WriteOptions,
  ): Promise<T> {
    return this.object(type, {
      method,
      path,
      body,
      params: { ...dryRunParam(options), fieldValidation: options.lenient ? 'Ignore' : 'Strict' },
    });
  }

  private async *chunksOf(response: IncomingMessage): AsyncIterable<Uint8Array> {
    try {
      yield* response;
    } catch (error) {
      throw connectionFailure(this.credentials, error);
    }
  }

  private async *lines(request: ApiRequest, onOpen?: () => void): AsyncIterable<string> {
    let response: IncomingMessage | undefined;
    try {
      response = await openRequest(this.credentials, request);
      onOpen?.();
      yield* createInterface({ input: response, crlfDelay: Infinity });
    } catch (error) {
      if (!request.signal?.aborted) throw connectionFailure(this.credentials, error);
    } finally {
      response?.on('error', () => undefined).destroy();
    }
  }
}
