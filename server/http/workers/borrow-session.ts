import type { MessagePort } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import { Failure } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import { manifestReaderOf } from '@/lib/catalog/files/reread-manifests';
import type { ManifestReader } from '@/lib/catalog/manifests';
import type { Catalog, CatalogPackage } from '@/lib/catalog/model';
import type { CatalogContents, ClusterState } from '@/lib/state/cluster-state';
import { joinNamespaces, type Collection } from '@/lib/state/collection';
import type { SourceInfo } from '@/lib/state/source-info';
import { BundleFinder } from '@/server/catalogs/bundle-finder';
import { readyContents } from '@/server/session/catalog-store';
import type { Session } from '@/server/session/session';
import {
  CLUSTER_METHODS,
  type Handle,
  type LentContents,
  type Question,
  type Questions,
  type Reply,
} from './lend-session';

/** The main thread copies this many packages or namespaces in one go, and answers others in between. */
const VALUES_AT_ONCE = 16;

/** The same copy each time, so that all that is memoized on it lasts from job to job. */
const copies = new LRUCache<Handle, object>({ max: 200_000, ttl: 120_000, updateAgeOnGet: true });

interface Line {
  port: MessagePort;
  waiting: Map<number, (reply: Reply) => void>;
  opening: Map<Handle, Promise<object>>;
}

/** A worker has one job at a time. A copy outlives its job, so it asks through whichever is the current one. */
let current: Line;
let asked = 0;

async function ask<Name extends keyof Questions>(
  line: Line,
  name: Name,
  ...args: Parameters<Questions[Name]>
): Promise<Awaited<ReturnType<Questions[Name]>>> {
  const id = ++asked;
  const reply = await new Promise<Reply>((resolve) => {
    line.waiting.set(id, resolve);
    line.port.postMessage({ id, name, args } satisfies Question);
  });
  if ('failure' in reply) throw new Failure(reply.failure.kind, reply.failure.message);
  return reply.value as Awaited<ReturnType<Questions[Name]>>;
}

/** The part of a session that a read needs, answered by the main thread. */
export async function borrowSession(port: MessagePort, info: SourceInfo): Promise<Session> {
  // What a failed job left running must not ask as the next person, so a session keeps to its own line.
  const line: Line = (current = { port, waiting: new Map(), opening: new Map() });
  const { waiting } = line;
  port.on('message', (reply: Reply) => (waiting.get(reply.id)?.(reply), waiting.delete(reply.id)));
  copies.purgeStale();
  const places = await ask(line, 'bundlePlaces');
  const [others, supplied] = [
    await Promise.all(places.others.map(catalogAt)),
    await Promise.all(places.supplied.map(catalogAt)),
  ];
  const bundles = new BundleFinder({
    others,
    supplied: () => supplied,
    objectsOf: info.kind === 'sandbox' ? (image) => ask(line, 'inventedObjects', image) : undefined,
    pull: places.mayPull ? async (image, digest) => catalogAt(await ask(line, 'pull', image, digest)) : undefined,
  });
  const methods = CLUSTER_METHODS.map((method) => [method, (...args: unknown[]) => ask(line, 'cluster', method, args)]);
  const session: Partial<Session> = {
    info,
    bundles,
    cluster: Object.fromEntries(methods),
    state: async (options) => stateAt(await ask(line, 'state', options)),
    catalog: async (id, options) => contentsAt(await ask(line, 'catalog', id, options)),
    watched: async (type, query) => collectionAt(await ask(line, 'watched', type, query)) as never,
    read: (type, query) => ask(line, 'read', type, query) as never,
    addNamespace: (namespace) => void ask(line, 'addNamespace', namespace),
    permission: (right) => ask(line, 'permission', right),
  };
  return session as Session;
}

async function copyOf<Value extends object>(handle: Handle, open: () => Promise<Value>): Promise<Value> {
  const known = copies.get(handle);
  if (known) return known as Value;
  if (!current.opening.has(handle)) current.opening.set(handle, open());
  const copy = await current.opening.get(handle)!;
  copies.set(handle, copy);
  return copy as Value;
}

async function valuesAt<Value>(handles: Handle[]): Promise<Value[]> {
  const values = new Map(handles.map((handle) => [handle, copies.get(handle)]));
  const lacking = handles.filter((handle) => !values.get(handle));
  for (let start = 0; start < lacking.length; start += VALUES_AT_ONCE) {
    const some = lacking.slice(start, start + VALUES_AT_ONCE);
    for (const [index, value] of (await ask(current, 'openValues', some)).entries()) {
      values.set(some[index]!, value as object);
      copies.set(some[index]!, value as object);
    }
  }
  return handles.map((handle) => values.get(handle) as Value);
}

async function eachOf<From, To>(
  record: Record<string, From>,
  open: (from: From) => Promise<To>,
): Promise<Record<string, To>> {
  const opened: Record<string, To> = {};
  for (const [key, value] of Object.entries(record)) opened[key] = await open(value);
  return opened;
}

function stateAt(handle: Handle): Promise<ClusterState> {
  return copyOf(handle, async () => {
    const { globalNamespace, collections, catalogs } = await ask(current, 'openState', handle);
    return {
      globalNamespace,
      ...(await eachOf(collections, collectionAt)),
      catalogs: await eachOf(catalogs, contentsAt),
    } as ClusterState;
  });
}

function collectionAt(handle: Handle): Promise<Collection> {
  return copyOf(handle, async () => {
    const { freshness, parts } = await ask(current, 'openCollection', handle);
    return { ...freshness, items: joinNamespaces(await valuesAt<KubeObject[]>(parts)) };
  });
}

async function contentsAt(contents: LentContents): Promise<CatalogContents> {
  return contents.status === 'ready' ? readyContents(await catalogAt(contents.catalog)) : contents;
}

function catalogAt(handle: Handle): Promise<Catalog> {
  return copyOf(handle, async () => {
    const { rest, packages, withManifests, hasReleases, hasFiles } = await ask(current, 'openCatalog', handle);
    const catalog: Catalog = { ...rest, packages: await valuesAt<CatalogPackage>(packages) };
    if (hasFiles) catalog.readFile = (file) => ask(current, 'readFile', handle, file);
    if (hasReleases)
      catalog.forRelease = async (release) => catalogAt(await ask(current, 'forRelease', handle, release));
    if (!withManifests) return catalog;
    const readersIn = (pkg: string, names: string[]): Map<string, ManifestReader> =>
      new Map(
        names.map((name) => [name, manifestReaderOf(() => ask(current, 'unparsedManifests', handle, pkg, name))]),
      );
    const readers = new Map(withManifests.map(([pkg, names]) => [pkg, readersIn(pkg, names)]));
    return { ...catalog, manifestReader: (pkg, name) => readers.get(pkg)?.get(name) };
  });
}
