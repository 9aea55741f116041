import type { MessagePort } from 'node:worker_threads';
import { Failure, isFailure, messageOf, type FailureKind } from '@/lib/base/errors';
import type { Right } from '@/lib/base/kube/access';
import type { ResourceType } from '@/lib/base/kube/resources';
import { memoize, WeakTable } from '@/lib/base/memoize';
import type { UnparsedManifests } from '@/lib/catalog/manifests';
import type { Catalog } from '@/lib/catalog/model';
import type { CatalogContents, CatalogId, ClusterState } from '@/lib/state/cluster-state';
import { partsOf, type Collection } from '@/lib/state/collection';
import type { Session } from '@/server/session/session';
import type { Query, WriteOptions } from '@/server/sources/cluster';

/*
 * The main thread's side of a worker's session. What never changes, such as a catalog or one namespace's objects, is
 * named by a handle, and the worker asks for it only if it has no copy. So an event costs it one namespace.
 */

export type Handle = number;
export type LentContents = Exclude<CatalogContents, { status: 'ready' }> | { status: 'ready'; catalog: Handle };

export interface Question {
  id: number;
  name: keyof Questions;
  args: unknown[];
}

export type Reply = { id: number; value: unknown } | { id: number; failure: { kind: FailureKind; message: string } };

/** A function cannot be sent to a thread, so one that a type gains fails the type check here. */
type Sendable<Value> = { [Key in keyof Value]: Exclude<Value[Key], (...args: never[]) => unknown> };

const lent = new WeakTable<Handle>();
let handles = 0;
const handleOf = memoize((value: object): Handle => (lent.share(++handles, value), handles));

function valueOf<Value>(handle: Handle): Value {
  const value = lent.get(handle);
  if (!value) throw new Failure('conflict', 'The cluster changed while the answer was worked out. Ask again.');
  return value as Value;
}

const mapValues = <From, To>(record: Record<string, From>, map: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));

/** What these give for a handle is taken never to change. */
const OPENERS = {
  openValues: (some: Handle[]): unknown[] => some.map(valueOf),
  openCollection(handle: Handle) {
    const { items, ...freshness } = valueOf<Collection>(handle);
    return { freshness, parts: partsOf(items).map(handleOf) };
  },
  openState(handle: Handle) {
    const { catalogs, globalNamespace, ...collections } = valueOf<ClusterState>(handle);
    const lendContents = (each: CatalogContents): LentContents =>
      each.status === 'ready' ? { ...each, catalog: handleOf(each.catalog) } : each;
    return {
      globalNamespace,
      collections: mapValues(collections, handleOf),
      catalogs: mapValues(catalogs, lendContents),
    };
  },
  openCatalog(handle: Handle) {
    const { packages, manifestReader, forRelease, readFile, ...rest } = valueOf<Catalog>(handle);
    const withManifests =
      manifestReader &&
      packages.map(
        ({ name, bundles }) =>
          [name, bundles.flatMap((each) => (manifestReader(name, each.name) ? each.name : []))] as const,
      );
    return {
      rest: rest satisfies Sendable<typeof rest>,
      packages: packages.map(handleOf),
      withManifests,
      hasReleases: Boolean(forRelease),
      hasFiles: Boolean(readFile),
    };
  },
  readFile: (catalog: Handle, file: string): Promise<string> => valueOf<Catalog>(catalog).readFile!(file),
  unparsedManifests: (catalog: Handle, packageName: string, bundle: string): Promise<UnparsedManifests> =>
    valueOf<Catalog>(catalog).manifestReader!(packageName, bundle)!.unparsed(),
};

/** The session gives the same answer to these until something changes, and they cost nothing to ask again. */
function watchedQuestions(session: Session, lend: (value: object) => Handle) {
  return {
    state: async (options?: { withCatalogs?: boolean }): Promise<Handle> => lend(await session.state(options)),
    watched: async (type: ResourceType, query?: Query): Promise<Handle> => lend(await session.watched(type, query)),
    async catalog(id: CatalogId, options?: { wait?: boolean }): Promise<LentContents> {
      const contents = await session.catalog(id, options);
      return contents.status === 'ready' ? { ...contents, catalog: lend(contents.catalog) } : contents;
    },
    bundlePlaces() {
      const { others = [], supplied, pull } = session.bundles.places;
      return { others: others.map(lend), supplied: supplied?.().map(lend) ?? [], mayPull: Boolean(pull) };
    },
  };
}

/** No watch says when the answer to one of these goes out of date. */
function unwatchedQuestions(session: Session, lend: (value: object) => Handle) {
  return {
    read: (type: ResourceType, query?: Query) => session.read(type, query),
    addNamespace: (namespace: string) => session.addNamespace(namespace),
    permission: (right: Right) => session.permission(right),
    inventedObjects: (image: string) => session.bundles.places.objectsOf?.(image),
    pull: async (image: string, digest?: string) => lend(await session.bundles.pullIfAllowed!(image, digest)),
    forRelease: async (catalog: Handle, release: string) => lend(await valueOf<Catalog>(catalog).forRelease!(release)),
    cluster(method: ClusterMethod, args: unknown[]): Promise<unknown> {
      // A worker may be stopped at any moment, which a change must never be.
      if (['create', 'replace'].includes(method) && !(args[2] as WriteOptions | undefined)?.dryRun)
        throw new Failure('read-only', 'A worker only reads.');
      return (session.cluster[method] as (...given: unknown[]) => Promise<unknown>)(...args);
    },
  };
}

export const CLUSTER_METHODS = [
  'list',
  'get',
  'create',
  'replace',
  'discover',
  'kubernetesVersion',
  'whoAmI',
  'can',
] as const;
type ClusterMethod = (typeof CLUSTER_METHODS)[number];

export type Questions = typeof OPENERS & ReturnType<typeof watchedQuestions> & ReturnType<typeof unwatchedQuestions>;

/** All that a job learnt from its session, and so all that its result depends on. */
export interface Readings {
  /** Each answer to a watched question, as JSON, by that question as JSON. */
  watched: Map<string, Set<string>>;
  hasUnwatched: boolean;
}

type Ask = (...args: unknown[]) => unknown;

/** Answers a worker's questions until the port closes. */
export function lendSession(session: Session, port: MessagePort): Readings {
  const readings: Readings = { watched: new Map(), hasUnwatched: false };
  // A handle holds only while its value lives, and the session may drop that before the job is done.
  const kept = new Set<object>();
  const lend = (value: object): Handle => (kept.add(value), handleOf(value));
  const [watched, unwatched] = [watchedQuestions(session, lend), unwatchedQuestions(session, lend)];
  const questions = { ...OPENERS, ...watched, ...unwatched };
  port.on('message', async ({ id, name, args }: Question) => {
    try {
      readings.hasUnwatched ||= name in unwatched;
      const value = await (questions[name] as Ask)(...args);
      if (name in watched) {
        const question = JSON.stringify([name, ...args.filter((each) => each !== undefined)]);
        readings.watched.set(
          question,
          (readings.watched.get(question) ?? new Set<string>()).add(JSON.stringify(value)),
        );
      }
      port.postMessage({ id, value } satisfies Reply);
    } catch (error) {
      readings.hasUnwatched = true;
      const failure = { kind: isFailure(error) ? error.kind : 'unavailable', message: messageOf(error) } as const;
      port.postMessage({ id, failure } satisfies Reply);
    }
  });
  return readings;
}

/** Whether the session would answer a job's watched questions now as it did throughout that job. */
export async function stillHold(session: Session, { watched }: Readings): Promise<boolean> {
  const questions = watchedQuestions(session, handleOf) as Record<string, Ask>;
  for (const [question, answers] of watched) {
    const [name, ...args] = JSON.parse(question);
    if (answers.size > 1 || !answers.has(JSON.stringify(await questions[name]!(...args)))) return false;
  }
  return true;
}
