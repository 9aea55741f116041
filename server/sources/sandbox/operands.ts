import type { CustomResourceDefinition, Deployment, Pod } from '@/lib/base/kube/builtin';
import { trueCondition, type Condition, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { CLUSTER_EXTENSIONS, type ClusterExtension } from '@/lib/base/kube/olm-v1';
import { RESOURCES, typeOfCrd, type ResourceType } from '@/lib/base/kube/resources';
import { matchesSelector } from '@/lib/base/kube/selectors';
import { apisOf, isCopy } from '@/lib/state/csv';
import { ownedBy as installedBy } from '@/lib/state/extension-objects';
import { withConditions, type Controller } from '@/server/sources/olm-model/controller';
import { watches } from '@/server/sources/olm-model/operator-groups';
import { manifest, ownerReferencesTo } from '@/server/sources/olm-model/ownership';
import { isPodReady } from '@/server/sources/olm-model/workloads';
import type { World } from '@/server/sources/olm-model/world';
import { deploymentSpec } from './bundle-manifests';
import { LAB_RECIPES } from './lab-recipes';
import { INGRESSES } from './memory-api';
import { groupOf } from './recipe';
import { ADDED, COMMUNITY, CURATED } from './recipes';

const INVENTED_GROUPS = new Set(
  [...CURATED, ...COMMUNITY, ...ADDED, ...Object.values(LAB_RECIPES).flat()].map(groupOf),
);

interface Operand extends KubeObject {
  spec?: { replicas?: number; host?: string };
  status?: { conditions?: Condition[]; url?: string; credentials?: string };
}

/** What every invented operator does while its Pod runs: it keeps five objects for each of its custom resources. */
export const inventedOperators: Controller<ClusterServiceVersion> = {
  type: RESOURCES.csvs,
  async reconcile(world, csv) {
    const pod = isCopy(csv) ? undefined : runningPodOf(world, csv);
    if (!pod) return;
    for (const api of apisOf(csv.spec, 'owned').filter(({ group }) => INVENTED_GROUPS.has(group))) {
      const crd: CustomResourceDefinition | undefined = world.find(RESOURCES.crds, undefined, api.name);
      const type = crd && (typeOfCrd(crd, api.version) as ResourceType<Operand> | undefined);
      if (!type) continue;
      await world.track(type);
      for (const operand of world.all(type)) {
        if (watches(csv, operand.metadata.namespace)) await reconcileOperand(world, pod, type, operand);
      }
    }
  },
};

/** The same operators, where OLM v1 has installed them. */
export const inventedExtensions: Controller<ClusterExtension> = {
  type: CLUSTER_EXTENSIONS,
  async reconcile(world, { metadata: { name }, spec }) {
    const selector = installedBy(name, world.all(RESOURCES.deployments))[0]?.spec?.selector;
    const pods = selector ? world.in(RESOURCES.pods, spec?.namespace) : [];
    const pod = pods.find((each) => matchesSelector(selector!, each.metadata.labels) && isPodReady(each));
    for (const crd of pod ? installedBy(name, world.all(RESOURCES.crds)) : []) {
      const type = typeOfCrd(crd) as ResourceType<Operand>;
      await world.track(type);
      for (const operand of world.all(type)) await reconcileOperand(world, pod!, type, operand);
    }
  },
};

function runningPodOf(world: World, { metadata }: ClusterServiceVersion): Pod | undefined {
  const runsCsv = ({ spec }: Pod): boolean | undefined =>
    spec?.containers?.[0]?.env?.some(
      ({ name, value }) => name === 'OPERATOR_CONDITION_NAME' && value === metadata.name,
    );
  return world.in(RESOURCES.pods, metadata.namespace).find((pod) => runsCsv(pod) && isPodReady(pod));
}

async function reconcileOperand(world: World, pod: Pod, type: ResourceType<Operand>, operand: Operand): Promise<void> {
  const { namespace } = operand.metadata;
  const subject = `${operand.kind} ${namespace}/${operand.metadata.name}`;
  const name = `${operand.kind.toLowerCase()}-${operand.metadata.name.replaceAll('.', '-')}`;
  const host = operand.spec?.host ?? `${name}.${namespace}.apps.example.com`;
  for (const [childType, body] of childrenOf(operand, name, host)) {
    await world.track(childType);
    const existed = world.find(childType, namespace, name);
    // A Secret's values cannot be read back, so there is nothing to compare.
    if (existed && childType === RESOURCES.secrets) continue;
    const child = manifest(childType, { name, namespace, ownerReferences: ownerReferencesTo(operand, true) }, body);
    const written = await world.ensure(childType, child);
    if (written !== existed) world.log(pod, `${subject}: ${existed ? 'updated' : 'created'} ${childType.kind} ${name}`);
  }

  const deployment: Deployment | undefined = world.find(RESOURCES.deployments, namespace, name);
  const ready = trueCondition(deployment?.status?.conditions, 'Available')
    ? { type: 'Ready', status: 'True', reason: 'Serving', message: `Serving at ${host}.` }
    : { type: 'Ready', status: 'False', reason: 'Starting', message: 'Waiting for its Pods.' };
  const conditions = withConditions(world, operand.status?.conditions, ['Ready'], [ready]);
  const updated = await world.setStatus(type, operand, { conditions, url: `https://${host}`, credentials: name });
  if (updated !== operand) world.log(pod, `${subject}: ${ready.message}`);
}

function childrenOf({ kind, spec }: Operand, name: string, host: string): [ResourceType, object][] {
  const labels = { app: name };
  const container = { name: 'server', image: `registry.example/operands/${kind.toLowerCase()}:1` };
  const path = { path: '/', pathType: 'Prefix', backend: { service: { name, port: { number: 80 } } } };
  return [
    [RESOURCES.configMaps, { data: { host } }],
    [RESOURCES.secrets, { type: 'Opaque', stringData: { username: 'admin', password: crypto.randomUUID() } }],
    [RESOURCES.deployments, { spec: { ...deploymentSpec(labels, container), replicas: spec?.replicas ?? 1 } }],
    [RESOURCES.services, { spec: { selector: labels, ports: [{ port: 80 }] } }],
    [INGRESSES, { spec: { rules: [{ host, http: { paths: [path] } }] } }],
  ];
}
