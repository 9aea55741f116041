import type { Subscription } from '@/lib/base/kube/olm';
import { RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import { ANNOTATIONS } from '@/lib/state/annotations';
import { isWaiting } from '@/lib/state/plan';
import type { Cluster } from '@/server/sources/cluster';
import { GLOBAL_NAMESPACE } from '@/server/sources/olm-model/registry';
import { catalogImage, SANDBOX_CATALOGS } from './catalogs';
import { add } from './olm-install';
import { csvNameOf, packageNameOf } from './recipe';
import { CURATED } from './recipes';

/** Something that a person did in a namespace. */
export type Act = (cluster: Cluster, namespace: string) => Promise<unknown>;

export function addGroup(name = 'default', spec?: object): Act {
  return (cluster, namespace) =>
    add(cluster, RESOURCES.operatorGroups, { name, namespace }, { spec: spec ?? { targetNamespaces: [namespace] } });
}

export function subscribe(name: string, spec: Subscription['spec'] = {}, annotations?: Record<string, string>): Act {
  const source = CURATED.some((recipe) => recipe.name === name) ? 'curated-operators' : 'community-operators';
  const defaults = { name: packageNameOf(name), channel: 'stable', installPlanApproval: 'Automatic' };
  const body = { spec: { ...defaults, source, sourceNamespace: GLOBAL_NAMESPACE, ...spec } };
  return (cluster, namespace) =>
    add(cluster, RESOURCES.subscriptions, { name: packageNameOf(name), namespace, annotations }, body);
}

export function subscribeManually(
  name: string,
  version: string,
  channel = 'stable',
  annotations?: Record<string, string>,
): Act {
  return subscribe(
    name,
    { installPlanApproval: 'Manual', startingCSV: csvNameOf(name, version), channel },
    annotations,
  );
}

export const approveWaiting: Act = async (cluster, namespace) => {
  const type = RESOURCES.installPlans;
  for (const { metadata } of (await cluster.list(type, { namespace })).items.filter(isWaiting)) {
    await cluster.patch({ type, namespace, name: metadata.name }, { spec: { approved: true } });
  }
};

export function addOperand(crdName: string, name: string): Act {
  return async (cluster, namespace) => {
    const type = typeOfCrd(await cluster.get({ type: RESOURCES.crds, name: crdName }))!;
    await add(cluster, type, { name, namespace }, { spec: { replicas: 1 } });
  };
}

export function remove(kind: keyof typeof RESOURCES, name: string): Act {
  return (cluster, namespace) => cluster.delete({ type: RESOURCES[kind], namespace, name });
}

function addCatalog(name: string, spec: object): Act {
  return (cluster, namespace) =>
    add(cluster, RESOURCES.catalogSources, { name, namespace }, { spec: { sourceType: 'grpc', ...spec } });
}

const addSandboxCatalogs = Object.entries(SANDBOX_CATALOGS).map(([name, { displayName }]) =>
  addCatalog(name, {
    image: catalogImage(name),
    displayName,
    publisher: 'olmscope sandbox',
    updateStrategy: { registryPoll: { interval: '30m' } },
  }),
);

const switchToPreview: Act = (cluster, namespace) =>
  cluster.patch(
    { type: RESOURCES.subscriptions, namespace, name: packageNameOf('cargo') },
    { spec: { channel: 'preview' } },
  );

const subscribeToCargoAgain: Act = (cluster, namespace) => {
  const spec = {
    name: packageNameOf('cargo'),
    channel: 'preview',
    source: 'community-operators',
    sourceNamespace: GLOBAL_NAMESPACE,
  };
  return add(cluster, RESOURCES.subscriptions, { name: 'cargo-preview', namespace }, { spec });
};

const deleteHeldMenu: Act = async (cluster, namespace) => {
  const type = typeOfCrd(await cluster.get({ type: RESOURCES.crds, name: 'menus.galley.example.com' }))!;
  const menu = { name: 'checkout', namespace };
  await add(cluster, type, { ...menu, finalizers: ['galley.example.com/clean-up'] }, { spec: { replicas: 1 } });
  await cluster.delete({ type, ...menu });
};

/** What happened in each namespace, in rounds. OLM comes to rest after each round. */
export const SCENES = {
  olm: [addSandboxCatalogs],
  training: [],

  operators: [[subscribe('seal')]],
  messaging: [[addGroup(), subscribe('ferry')], [addOperand('brokers.ferry.example.com', 'orders')]],
  databases: [
    [addGroup(), subscribeManually('tidepool', '2.1.0', 'stable-2')],
    [approveWaiting],
    [addOperand('tidepools.tidepool.example.com', 'customers')],
  ],
  billing: [
    [addGroup(), subscribeManually('purser', '1.4.0')],
    [approveWaiting],
    [addOperand('ledgers.purser.example.com', 'teams')],
  ],
  delivery: [
    [addGroup(), subscribeManually('sextant', '1.0.0', 'stable', { [ANNOTATIONS.pin]: '1.2.0' })],
    [approveWaiting],
  ],

  search: [[subscribe('spyglass')]],
  caching: [[addGroup(), subscribe('locker')], [addGroup('second')]],
  networking: [[addGroup(), subscribe('gangway')]],
  logging: [[addGroup(), subscribe('logbook', { channel: 'stabel' })]],
  backups: [
    [addGroup(), subscribe('lifeboat')],
    [remove('subscriptions', packageNameOf('lifeboat'))],
    [subscribe('lifeboat')],
  ],
  tracing: [[addGroup(), subscribeManually('wake', '1.0.0')], [approveWaiting], [approveWaiting]],
  scheduling: [[addGroup(), subscribe('bosun')], [remove('csvs', csvNameOf('bosun', '2.0.0'))]],
  edge: [[addGroup(), addCatalog('edge-operators', { image: 'registry.example/missing/edge:1' }), subscribe('buoy')]],
  images: [[addGroup(), subscribe('cargo')], [switchToPreview]],
  registries: [[addGroup(), subscribe('cargo')], [subscribeToCargoAgain]],
  reports: [[addGroup('default', { selector: { matchLabels: { team: 'reporting' } } }), subscribe('almanac')]],
  discovery: [[addGroup(), subscribe('mast')]],
  migrations: [[addGroup(), subscribe('capstan')]],
  flags: [
    [addGroup(), subscribe('galley')],
    [remove('subscriptions', packageNameOf('galley')), remove('csvs', csvNameOf('galley', '1.0.0'))],
    [deleteHeldMenu],
  ],
} satisfies Record<string, Act[][]>;

export type SceneName = keyof typeof SCENES;

/** Plays the scenes side by side. Their namespaces must exist. */
export async function playScenes(cluster: Cluster, names: SceneName[], settle: () => Promise<void>): Promise<void> {
  const scenes: [string, Act[][]][] = names.map((name) => [name, SCENES[name]]);
  for (let round = 0; scenes.some(([, rounds]) => round < rounds.length); round++) {
    for (const [namespace, rounds] of scenes) for (const act of rounds[round] ?? []) await act(cluster, namespace);
    await settle();
  }
}
