import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isFailure } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import { catalogSources } from './catalog-sources';
import type { Controller } from './controller';
import { copiedCsvs } from './copied-csvs';
import { clusterRoleCleanup, csvAccessories, operatorConditions } from './csv-accessories';
import { csvPhases } from './csv-phases';
import { operatorComponents } from './operator-components';
import { operatorGroups } from './operator-groups';
import { planExecution } from './plan-execution';
import { resolution } from './resolution';
import { subscriptionStatus } from './subscription-status';
import { deployments, pods } from './workloads';
import { World, type ModelSetting } from './world';

const { packageManifests, events, apiServices, ...WATCHED } = RESOURCES;
const RETRY_MS = 250;
const MAX_ROUNDS = 300;

const CONTROLLERS: Controller[] = [
  pods,
  catalogSources,
  operatorGroups,
  planExecution,
  operatorConditions,
  csvPhases,
  csvAccessories,
  copiedCsvs,
  ...clusterRoleCleanup,
  subscriptionStatus,
  resolution,
  deployments,
  operatorComponents,
];

export interface OlmModel {
  /** Does at once everything that there is to do. */
  settle(): Promise<void>;
  /** Keeps reacting to the cluster, with a pause between steps so that each can be seen. */
  run(stepMs: number): void;
  /** Resolves once the last write has been answered. */
  stop(): Promise<void>;
}

/** OLM's controllers, and as much of Kubernetes' own as an install needs. It does nothing until told to. */
export async function createOlmModel(surroundings: ModelSetting, further: Controller[] = []): Promise<OlmModel> {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let changes = 0;
  let wake = (): void => {};
  const world = new World(surroundings, stopping.signal, () => {
    changes++;
    wake();
  });
  await Promise.all(Object.values(WATCHED).map((type) => world.track(type)));
  for (const { type } of further) await world.track(type);

  /** One step for every object. It returns what went wrong; one object's trouble holds up no other. */
  async function reconcileAll(): Promise<unknown[]> {
    const errors: unknown[] = [];
    for (const { type, reconcile } of [...CONTROLLERS, ...further]) {
      for (const { metadata } of world.all(type)) {
        const object = world.find(type, metadata.namespace, metadata.name);
        if (!object || stopping.signal.aborted) continue;
        await reconcile(world, object).catch((error: unknown) => errors.push(error));
      }
    }
    return errors;
  }

  let lastRound = Promise.resolve<unknown[]>([]);
  const round = (): Promise<unknown[]> => (lastRound = lastRound.then(reconcileAll));

  async function run(stepMs: number): Promise<void> {
    const reported = new Set<string>();
    while (!stopping.signal.aborted) {
      const before = changes;
      const errors = await round();
      for (const error of errors) {
        if (!isFailure(error) && !reported.has(String(error))) console.error('The model of OLM failed:', error);
        reported.add(String(error));
      }
      if (changes === before && errors.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      await sleep(changes === before ? Math.max(stepMs, RETRY_MS) : stepMs, undefined, { ref: false });
    }
  }

  return {
    async settle() {
      await Promise.all([...world.mirrors.values()].map((mirror) => mirror.relist()));
      let errors: unknown[] = [];
      for (let rounds = 0; rounds < MAX_ROUNDS; rounds++) {
        const before = changes;
        errors = await round();
        if (changes === before && errors.length === 0) return;
        if (errors.some((error) => !isFailure(error, 'conflict', 'not-found'))) break;
      }
      throw new AggregateError(errors, `The model of OLM did not come to rest. ${errors.join(' ')}`);
    },
    run: (stepMs) => void run(stepMs),
    async stop() {
      stopping.abort();
      wake();
      await lastRound;
    },
  };
}
