import { Failure } from '@/lib/base/errors';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOG_NAMESPACE, CLUSTER_CATALOGS, type ClusterCatalog } from '@/lib/base/kube/olm-v1';
import { fullResourceName, RESOURCES } from '@/lib/base/kube/resources';
import type { Catalog } from '@/lib/catalog/model';
import { isCatalogReady } from '@/lib/state/catalogs';
import type { CatalogId } from '@/lib/state/cluster-state';
import { isServing } from '@/lib/state/extensions';
import type { Cluster } from '@/server/sources/cluster';
import { clusterCatalogs, clusterExtensions, contentsOfClusterCatalog } from '@/server/sources/olm-model/extensions';
import { createOlmModel, type OlmModel } from '@/server/sources/olm-model/olm-model';
import { PodLogs } from '@/server/sources/olm-model/pod-logs';
import { sandboxRegistry } from './catalogs';
import { installOlmV1, playExtensionScenes, registerOlmV1Apis } from './extension-scenes';
import { playLabScene } from './lab-scenes';
import { MemoryApi } from './memory-api';
import { memoryCluster } from './memory-cluster';
import { add, installOlm, registerOlmApis } from './olm-install';
import { inventedExtensions, inventedOperators } from './operands';
import { playScenes, SCENES, type SceneName } from './scenes';

const DEFAULT_STEP_MS = 800;
const AGE_AT_START_MS = 3 * 3600_000;

export interface Sandbox {
  cluster: Cluster;
  /** Nothing while the CatalogSource is absent or not READY. */
  readCatalog(id: CatalogId): Catalog | undefined;
  /** Skips the pauses: resolves once the model of OLM has nothing left to do. */
  settle(): Promise<void>;
  /** Puts everything, or one lab, back as it was at the start. Open watches see that as ordinary events. */
  reset(lab?: string): Promise<void>;
  stop(): void;
}

export async function startSandbox({
  stepMs = stepFromEnvironment(),
  scenes = Object.keys(SCENES) as SceneName[],
  withV1 = scenes.length === Object.keys(SCENES).length,
}: { stepMs?: number; scenes?: SceneName[]; withV1?: boolean } = {}): Promise<Sandbox> {
  // A sandbox of a few chosen scenes has no extensions, and OLM v1 only where it is asked for.
  const isWhole = scenes.length === Object.keys(SCENES).length;
  // While the scenes play, the clock runs in the past, so that objects have an age and events an order.
  let pastTime: number | undefined;
  const now = (): Date => new Date(pastTime === undefined ? Date.now() : (pastTime += 100));
  const registry = sandboxRegistry();
  const logs = new PodLogs();
  const api = new MemoryApi(now);
  const cluster = memoryCluster(api, registry, logs);

  async function seed(): Promise<OlmModel> {
    pastTime = Date.now() - AGE_AT_START_MS;
    api.clear();
    await registerOlmApis(cluster);
    for (const name of new Set(['default', 'olm', 'operators', ...scenes]))
      await add(cluster, RESOURCES.namespaces, { name });
    await installOlm(cluster);
    if (withV1) await registerOlmV1Apis(cluster);
    const v1 = withV1 ? [clusterCatalogs, clusterExtensions, inventedExtensions] : [];
    const model = await createOlmModel({ cluster, registry, logs, now }, [inventedOperators, ...v1]);
    await playScenes(cluster, [...new Set(['olm' as const, ...scenes])], model.settle);
    if (withV1) await (isWhole ? playExtensionScenes(cluster, model.settle) : installOlmV1(cluster).then(model.settle));
    pastTime = undefined;
    model.run(stepMs);
    return model;
  }

  let running = seed();
  await running;
  return {
    cluster,
    readCatalog({ namespace, name }) {
      if (namespace === CLUSTER_CATALOG_NAMESPACE) {
        const catalog = api.store.get(fullResourceName(CLUSTER_CATALOGS), undefined, name) as
          ClusterCatalog | undefined;
        return catalog && isServing(catalog) ? contentsOfClusterCatalog(registry, catalog) : undefined;
      }
      const source = api.store.get(fullResourceName(RESOURCES.catalogSources), namespace, name) as
        CatalogSource | undefined;
      return source && isCatalogReady(source) ? registry.catalog(source) : undefined;
    },
    settle: async () => (await running).settle(),
    async reset(lab) {
      const before = running;
      if (!lab) return void (await (running = before.then((model) => model.stop()).then(seed)));
      // One at a time, and a scene that fails leaves the model running.
      const played = before.then((model) => playLabScene(cluster, lab, model.settle));
      running = Promise.allSettled([played]).then(() => before);
      await played;
    },
    stop: () => void running.then((model) => model.stop()),
  };
}

function stepFromEnvironment(): number {
  const text = process.env.OLMSCOPE_SANDBOX_STEP_MS;
  if (!text) return DEFAULT_STEP_MS;
  if (/^\d{1,6}$/.test(text)) return Number(text);
  throw new Failure('invalid', `OLMSCOPE_SANDBOX_STEP_MS must be a number of milliseconds, not "${text}".`);
}
