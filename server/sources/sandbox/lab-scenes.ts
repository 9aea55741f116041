import { isFailure } from '@/lib/base/errors';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { LAB_PREFIX, LESSONS_CATALOG } from '@/lib/features/lab/course';
import type { Cluster } from '@/server/sources/cluster';
import { GLOBAL_NAMESPACE } from '@/server/sources/olm-model/registry';
import { catalogImage } from './catalogs';
import { addExtension } from './extension-scenes';
import { LAB_RECIPES, V1_LESSONS } from './lab-recipes';
import { add } from './olm-install';
import { csvNameOf, groupOf, pluralOf } from './recipe';
import { addGroup, addOperand, approveWaiting, subscribe, type Act } from './scenes';

const makeNamespace: Act = (cluster, name) => add(cluster, RESOURCES.namespaces, { name });

function installing(name: string, installPlanApproval: 'Manual' | 'Automatic' = 'Manual'): Act[] {
  const spec = { source: LESSONS_CATALOG, installPlanApproval, startingCSV: csvNameOf(name, '1.0.0') };
  return [makeNamespace, addGroup(), subscribe(name, spec)];
}

/** How each lab begins, in rounds. */
const LAB_SCENES: Record<string, Act[][]> = {
  install: [],
  operands: [installing('cabin', 'Automatic')],
  upgrade: [installing('keel'), [approveWaiting]],
  channels: [installing('pennant')],
  dependencies: [[makeNamespace, addGroup()]],
  repair: [installing('bilge', 'Automatic')],
  uninstall: [installing('dinghy'), [approveWaiting], [addOperand('dinghys.dinghy.example.com', 'mine')]],
  v1: [[(cluster, namespace) => addExtension(cluster, 'davit', namespace, '1.0.0')]],
};

/** Clears what an earlier try has left, and sets the lab up. Nothing outside it changes. */
export async function playLabScene(cluster: Cluster, lab: string, settle: () => Promise<void>): Promise<void> {
  const namespace = LAB_PREFIX + lab;
  const unless = (kind: 'conflict' | 'not-found') => (error: unknown) => {
    if (!isFailure(error, kind)) throw error;
  };
  const drop = (type: ResourceType, name: string, within?: string): Promise<unknown> =>
    cluster.delete({ type, namespace: within, name }).catch(unless('not-found'));

  // The CSVs go first, so that OLM removes their cluster-wide roles.
  for (const type of [RESOURCES.subscriptions, RESOURCES.csvs] as ResourceType[]) {
    for (const { metadata } of (await cluster.list(type, { namespace })).items)
      await drop(type, metadata.name, namespace);
  }
  if (lab === 'v1') {
    await drop(CLUSTER_EXTENSIONS, 'davit');
    await drop(RESOURCES.clusterRoles, 'davit-installer');
    await drop(RESOURCES.clusterRoleBindings, 'davit-installer');
  }
  await settle();
  await drop(RESOURCES.namespaces, namespace);
  for (const recipe of LAB_RECIPES[lab]!) await drop(RESOURCES.crds, `${pluralOf(recipe)}.${groupOf(recipe)}`);

  const name = LESSONS_CATALOG;
  const ofV1 = { spec: { source: { type: 'Image', image: { ref: catalogImage(V1_LESSONS) } } } };
  const ofV0 = { spec: { sourceType: 'grpc', image: catalogImage(name), displayName: 'Lessons' } };
  await (
    lab === 'v1'
      ? add(cluster, CLUSTER_CATALOGS, { name }, ofV1)
      : add(cluster, RESOURCES.catalogSources, { name, namespace: GLOBAL_NAMESPACE }, ofV0)
  ).catch(unless('conflict'));
  for (const round of [[], ...LAB_SCENES[lab]!]) {
    for (const act of round) await act(cluster, namespace);
    await settle();
  }
}
