import type { Deployment, Pod, PodTemplate } from '@/lib/base/kube/builtin';
import { trueCondition, type Condition, type KubeObject, type ObjectMeta } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { withConditions, type Controller } from './controller';
import { hashOf, hasOwnerUid, manifest, ownerReferencesTo } from './ownership';
import { canPull } from './registry';
import type { World } from './world';

export const NODE_NAME = 'simulated-node';
const MAX_PODS = 10;

/** Stands in for the kubelet: a Pod starts one step after it was created, unless its image is missing. */
export const pods: Controller<Pod> = {
  type: RESOURCES.pods,
  async reconcile(world, pod) {
    if (pod.status?.containerStatuses) return;
    const containers = pod.spec?.containers ?? [];
    const source = world.find(
      RESOURCES.catalogSources,
      pod.metadata.namespace,
      pod.metadata.labels?.['olm.catalogSource'],
    );
    const exists = (image: string | undefined): boolean =>
      canPull(image) && (!source || world.surroundings.registry.catalog({ ...source, spec: { image } }) !== undefined);
    const ready = containers.every(({ image }) => exists(image));
    const time = world.timestamp();
    await world.setStatus(RESOURCES.pods, pod, {
      phase: ready ? 'Running' : 'Pending',
      conditions: [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: time }],
      containerStatuses: containers.map(({ name, image }) => ({
        ...{ name, image, imageID: '', ready, restartCount: 0 },
        state: exists(image)
          ? { running: { startedAt: time } }
          : { waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"` } },
      })),
    });
    if (ready) for (const { name, image } of containers) world.log(pod, `starting ${name} from ${image}`);
  },
};

/** Stands in for the Deployment and ReplicaSet controllers. Old Pods go once the new ones are ready. */
export const deployments: Controller<Deployment> = {
  type: RESOURCES.deployments,
  async reconcile(world, deployment) {
    const { namespace, generation } = deployment.metadata;
    const { template = {}, replicas: asked = 1 } = deployment.spec ?? {};
    const replicas = Math.min(asked, MAX_PODS);
    const sets = world.in(RESOURCES.replicaSets, namespace).filter((set) => hasOwnerUid(set, deployment));
    const current =
      sets.find((set) => revisionOf(set.spec?.template) === revisionOf(template)) ??
      (await createReplicaSet(world, deployment));

    const running = podsOf(world, current);
    for (const extra of running.slice(replicas)) await world.remove(RESOURCES.pods, extra);
    for (let count = running.length; count < replicas; count++) {
      const pod = await startPod(world, current, current.spec?.template ?? {});
      await world.recordEvent(
        current,
        'replicaset-controller',
        'SuccessfulCreate',
        `Created pod: ${pod.metadata.name}`,
      );
    }

    const ready = Math.min(running.filter(isPodReady).length, replicas);
    const counts = { replicas, readyReplicas: ready, availableReplicas: ready };
    const scaled = await world.patch(RESOURCES.replicaSets, current, { spec: { replicas } });
    await world.setStatus(RESOURCES.replicaSets, scaled, counts);
    const conditions = rolloutConditions(current, ready === replicas, running.some(isPodStuck));
    await world.setStatus(RESOURCES.deployments, deployment, {
      ...counts,
      updatedReplicas: replicas,
      observedGeneration: generation,
      conditions: withConditions(world, deployment.status?.conditions, ['Available', 'Progressing'], conditions),
    });
    if (ready < replicas) return;
    for (const old of sets) if (old !== current) await world.remove(RESOURCES.replicaSets, old);
  },
};

export function podsOf(world: World, owner: KubeObject): Pod[] {
  return world.in(RESOURCES.pods, owner.metadata.namespace).filter((pod) => hasOwnerUid(pod, owner));
}

export function isPodReady({ status }: Pod): boolean {
  return trueCondition(status?.conditions, 'Ready') !== undefined;
}

export function isPodStuck(pod: Pod): boolean {
  return pod.status?.containerStatuses !== undefined && !isPodReady(pod);
}

export function startPod(world: World, owner: KubeObject, template: PodTemplate): Promise<Pod> {
  const { name, namespace } = owner.metadata;
  const metadata = {
    ...template.metadata,
    generateName: `${name}-`,
    namespace,
    ownerReferences: ownerReferencesTo(owner, true),
  };
  // With a grace period, a real API server would wait for a kubelet to confirm the Pod's deletion.
  const spec = { ...template.spec, nodeName: NODE_NAME, terminationGracePeriodSeconds: 0 };
  return world.create(RESOURCES.pods, manifest(RESOURCES.pods, metadata as ObjectMeta, { spec }));
}

function revisionOf(template: PodTemplate | undefined): string {
  const containers = template?.spec?.containers?.map(({ image, env }) => [image, env ?? []]);
  return JSON.stringify([containers, template?.metadata?.annotations?.['olm.targetNamespaces']]);
}

async function createReplicaSet(world: World, deployment: Deployment): Promise<Deployment> {
  const { template = {}, selector, replicas = 1 } = deployment.spec ?? {};
  const hash = hashOf(revisionOf(template), 10);
  const labels = { ...template.metadata?.labels, 'pod-template-hash': hash };
  const name = `${deployment.metadata.name}-${hash}`;
  const metadata = {
    name,
    namespace: deployment.metadata.namespace,
    labels,
    ownerReferences: ownerReferencesTo(deployment, true),
  };
  const spec = { replicas, selector, template: { ...template, metadata: { ...template.metadata, labels } } };
  const created = await world.ensure(RESOURCES.replicaSets, manifest(RESOURCES.replicaSets, metadata, { spec }));
  const message = `Scaled up replica set ${name} from 0 to ${replicas}`;
  await world.recordEvent(deployment, 'deployment-controller', 'ScalingReplicaSet', message);
  return created;
}

function rolloutConditions({ metadata }: Deployment, available: boolean, stuck: boolean): Condition[] {
  const progress = (status: string, reason: string, words: string): Condition => ({
    ...{ type: 'Progressing', status, reason },
    message: `ReplicaSet "${metadata.name}" ${words}.`,
  });
  if (available) {
    const message = 'Deployment has minimum availability.';
    return [
      { type: 'Available', status: 'True', reason: 'MinimumReplicasAvailable', message },
      progress('True', 'NewReplicaSetAvailable', 'has successfully progressed'),
    ];
  }
  const message = 'Deployment does not have minimum availability.';
  return [
    { type: 'Available', status: 'False', reason: 'MinimumReplicasUnavailable', message },
    stuck
      ? progress('False', 'ProgressDeadlineExceeded', 'has timed out progressing')
      : progress('True', 'ReplicaSetUpdated', 'is progressing'),
  ];
}
