import { once } from 'node:events';
import { apply } from 'tiny-merge-patch';
import { Failure } from '@/lib/base/errors';
import { apiVersionOf, type KubeObject } from '@/lib/base/kube/objects';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { fullResourceName, refOf, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { sanitize } from '@/lib/base/kube/sanitize';
import type { PodLogs } from '@/server/sources/olm-model/pod-logs';
import { servedIcon, servedPackages, type Registry } from '@/server/sources/olm-model/registry';
import { matchesQuery, type Cluster, type Query, type ObjectEvent } from '../cluster';
import type { MemoryApi } from './memory-api';
import type { StoredWrite } from './store';

/** A cluster in memory, whose one user may do anything. It has the package server built in. */
export function memoryCluster(api: MemoryApi, registry: Registry, logs: PodLogs): Cluster {
  const { store } = api;
  const sources = (): CatalogSource[] => store.list(fullResourceName(RESOURCES.catalogSources)) as CatalogSource[];
  const isPackages = ({ group }: ResourceType): boolean => group === RESOURCES.packageManifests.group;

  function select(type: ResourceType, query: Query): KubeObject[] {
    api.definitionOf(type);
    const all = isPackages(type)
      ? servedPackages(registry, sources(), query.namespace)
      : store.list(fullResourceName(type));
    return all.filter((object) => matchesQuery(object, query));
  }

  return {
    list: async (type, query = {}) => ({
      items: select(type, query).map((object) => served(type, api.read(type, object))),
      resourceVersion: `${store.version}`,
    }),
    async get(ref) {
      const query = { namespace: ref.namespace, fields: { 'metadata.name': ref.name } };
      const [manifest] = isPackages(ref.type) ? select(ref.type, query) : [];
      return served(ref.type, manifest ?? api.get(ref));
    },
    async watch(type, query, { resourceVersion, signal, onOpen, onEvent }) {
      if (isPackages(type)) throw new Failure('invalid', 'PackageManifests cannot be watched.');
      api.definitionOf(type);
      const resource = fullResourceName(type);
      const stop = store.follow(Number(resourceVersion) || store.version, (revision) => {
        const event = revision.resource === resource && eventOf(revision, query);
        // Later, so that a listener never runs in the middle of a write.
        if (event)
          queueMicrotask(
            () => signal.aborted || onEvent({ ...event, object: served(type, api.read(type, event.object)) }),
          );
      });
      onOpen?.();
      if (!signal.aborted) await once(signal, 'abort');
      stop();
    },

    create: async (type, object, options) => served(type, api.create(type, object, options?.dryRun)),
    replace: async (type, object, options = {}) => served(type, api.update(refOf(type, object), object, options)),
    async patch(ref, patch, options = {}) {
      const patched = apply(api.get(ref) as object, JSON.parse(JSON.stringify(patch)) as object) as KubeObject;
      return served(ref.type, api.update(ref, patched, options));
    },
    async delete(ref, options) {
      const object = api.get(ref, options?.preconditions);
      if (options?.dryRun) return;
      if (options?.orphan) api.orphanDependents(object);
      api.remove(fullResourceName(ref.type), object);
    },

    discover: async () => ({ types: api.types(), failedGroups: [] }),
    kubernetesVersion: async () => 'v1.34.0',
    whoAmI: async () => 'sandbox-user',
    can: async () => true,

    icon: async (namespace, name) => servedIcon(registry, sources(), namespace, name),
    async *log({ namespace, name, follow }, signal) {
      api.get({ type: RESOURCES.pods, namespace, name });
      yield* follow ? logs.follow(namespace, name, signal) : logs.read(namespace, name);
    },
    portForward: () => Promise.reject(new Failure('unavailable', 'No container runs in the sandbox.')),
  };
}

/** Versions of a kind differ in name alone, as under a CRD with no conversion. */
function served<T extends KubeObject>(type: ResourceType<T>, object: KubeObject): T {
  return sanitize({ ...object, apiVersion: apiVersionOf(type) }) as T;
}

/** To a watch, an object that stops matching its query is deleted. */
function eventOf({ before, after, version }: StoredWrite, query: Query): ObjectEvent<KubeObject> | undefined {
  const matched = before && matchesQuery(before, query);
  if (after && matchesQuery(after, query)) return { type: matched ? 'MODIFIED' : 'ADDED', object: after };
  if (!matched) return undefined;
  return { type: 'DELETED', object: { ...before, metadata: { ...before.metadata, resourceVersion: `${version}` } } };
}
