import { valueAt } from '@/lib/base/documents/paths';
import type { Deployment, PodSpec, PodTemplate } from '@/lib/base/kube/builtin';
import { isRecord } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import type { ClusterFacts } from './cluster-facts';
import type { PlannedBundle, Rollout } from './rollout';

type Config = PlannedBundle['config'];
type Named = Record<string, unknown>;

const CERT_MOUNTS = [
  { name: 'apiservice-cert', mountPath: '/apiserver.local.config/certificates' },
  { name: 'webhook-cert', mountPath: '/tmp/k8s-webhook-server/serving-certs' },
];

const recordsIn = (value: unknown): Named[] => (Array.isArray(value) ? value.filter(isRecord) : []);

/** The Deployments that OLM makes of a CSV, with the Subscription's config and its own certificates applied. */
export function deploymentsOf(csv: ClusterServiceVersion, namespace: string, config?: Config): Deployment[] {
  const servers = recordsIn([
    ...(csv.spec?.webhookdefinitions ?? []),
    ...(csv.spec?.apiservicedefinitions?.owned ?? []),
  ]).map(({ deploymentName }) => deploymentName);
  const owner = { 'olm.owner': csv.metadata.name.slice(0, 63), 'olm.owner.namespace': namespace };
  return (csv.spec?.install?.spec?.deployments ?? []).map(({ name, label, spec = {} }) => {
    const certificates = servers.includes(name) ? CERT_MOUNTS : [];
    const volumes = certificates.map((mount) => ({ name: mount.name, secret: { secretName: `${name}-service-cert` } }));
    const served = configured(spec.template?.spec ?? {}, { volumes, volumeMounts: certificates });
    const annotations = { ...(config?.annotations as object), ...spec.template?.metadata?.annotations };
    const template = { metadata: { ...spec.template?.metadata, annotations }, spec: configured(served, config ?? {}) };
    const metadata = { name, namespace, labels: { ...label, ...owner, 'olm.managed': 'true' } };
    return { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { ...spec, template } };
  });
}

/** Mirrors OLM's `inject` package, as far as admission looks at it. */
function configured(pod: PodSpec, config: NonNullable<Config>): PodSpec {
  const merged = (own: unknown, given: unknown, ...keys: string[]): Named[] => {
    const added = recordsIn(given);
    const kept = recordsIn(own).filter((item) => !added.some((each) => keys.some((key) => each[key] === item[key])));
    return [...kept, ...added];
  };
  const containers = recordsIn(pod.containers).map((container) => ({
    ...container,
    resources: config.resources ?? container.resources,
    env: merged(container.env, config.env, 'name'),
    envFrom: merged(container.envFrom, config.envFrom),
    volumeMounts: merged(container.volumeMounts, config.volumeMounts, 'name', 'mountPath'),
  }));
  const own = pod as Named;
  return {
    ...pod,
    containers,
    volumes: merged(own.volumes, config.volumes, 'name'),
    tolerations: merged(own.tolerations, config.tolerations),
    nodeSelector: config.nodeSelector ?? own.nodeSelector,
  } as unknown as PodSpec;
}

export function podOf({ spec }: Deployment): PodTemplate {
  return spec?.template ?? {};
}

/** The namespace's Deployments, less those that go with a CSV which is deleted first. */
export function survivingDeployments(deployments: Deployment[], { deletesFirst = [] }: Rollout): Deployment[] {
  return deployments.filter(({ metadata }) => !deletesFirst.includes(metadata.labels?.['olm.owner'] ?? ''));
}

/** Whether an old Pod goes before the new one comes, so that a quota which is full now may have room then. */
export function freesRoomFirst(deployment: Deployment, rollout: Rollout, { deployments }: ClusterFacts): boolean {
  if (rollout.deletesFirst?.length) return true;
  const isNew = deployments.known && !deployments.value.some((each) => each.metadata.name === deployment.metadata.name);
  if (isNew) return false;
  const strategy = (...path: string[]): unknown => valueAt(deployment.spec, ['strategy', ...path]);
  const unavailable = String(strategy('rollingUpdate', 'maxUnavailable') ?? '25%');
  const share = unavailable.endsWith('%') ? (deployment.spec?.replicas ?? 1) / 100 : 1;
  return strategy('type') === 'Recreate' || parseInt(unavailable) * share >= 1;
}
