import { outOfReach, unknown } from '@/lib/base/check/fact';
import { apiVersionOf, type Gvk } from '@/lib/base/kube/objects';
import {
  compareReleases,
  formatRelease,
  releaseBefore,
  type ClusterUpgrade,
  type Release,
} from '@/lib/base/versions/releases';
import { readinessCheck } from '../facts';

/**
 * From Kubernetes' Deprecated API Migration Guide: the 1.x release that stops serving an API version. Where its kinds
 * went at different times, those that went first are named.
 */
const REMOVALS: [minor: number, apiVersion: string, kinds?: string[]][] = [
  [16, 'apps/v1beta1'],
  [16, 'apps/v1beta2'],
  [16, 'extensions/v1beta1', ['DaemonSet', 'Deployment', 'NetworkPolicy', 'PodSecurityPolicy', 'ReplicaSet']],
  [22, 'admissionregistration.k8s.io/v1beta1', ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration']],
  [22, 'apiextensions.k8s.io/v1beta1'],
  [22, 'apiregistration.k8s.io/v1beta1'],
  [22, 'authentication.k8s.io/v1beta1', ['TokenReview']],
  [22, 'authorization.k8s.io/v1beta1'],
  [22, 'certificates.k8s.io/v1beta1', ['CertificateSigningRequest']],
  [22, 'coordination.k8s.io/v1beta1', ['Lease']],
  [22, 'extensions/v1beta1'],
  [22, 'networking.k8s.io/v1beta1', ['Ingress', 'IngressClass']],
  [22, 'rbac.authorization.k8s.io/v1beta1'],
  [22, 'scheduling.k8s.io/v1beta1', ['PriorityClass']],
  [22, 'storage.k8s.io/v1beta1', ['CSIDriver', 'CSINode', 'StorageClass', 'VolumeAttachment']],
  [25, 'autoscaling/v2beta1'],
  [25, 'batch/v1beta1'],
  [25, 'discovery.k8s.io/v1beta1'],
  [25, 'events.k8s.io/v1beta1'],
  [25, 'node.k8s.io/v1beta1'],
  [25, 'policy/v1beta1', ['PodDisruptionBudget', 'PodSecurityPolicy']],
  [26, 'autoscaling/v2beta2'],
  [26, 'flowcontrol.apiserver.k8s.io/v1beta1'],
  [27, 'storage.k8s.io/v1beta1', ['CSIStorageCapacity']],
  [29, 'flowcontrol.apiserver.k8s.io/v1beta2'],
  [32, 'flowcontrol.apiserver.k8s.io/v1beta3'],
];

/** The last release in which the guide lists a removal. */
export const LAST_REMOVAL: Release = [1, REMOVALS.at(-1)![0]];

function removalOf(api: Gvk): Release | undefined {
  const apiVersion = apiVersionOf(api);
  const [minor] =
    REMOVALS.find(([, removed, kinds]) => removed === apiVersion && (kinds?.includes(api.kind) ?? true)) ?? [];
  return minor === undefined ? undefined : [1, minor];
}

function removesApis([, after]: Release, [, upTo]: Release): boolean {
  return REMOVALS.some(([minor]) => minor > after && minor <= upTo);
}

const EVER: Release = [1, 0];

/** What an installed bundle shipped before an earlier removal has survived it, as an object of the newer API. */
const survivedUntil = (upgrade: ClusterUpgrade): Release => (upgrade.from ? releaseBefore(upgrade) : EVER);

/** Whether what the installed bundle ships can change its verdict. */
export function manifestsMatter(upgrade: ClusterUpgrade): boolean {
  return removesApis(survivedUntil(upgrade), upgrade.kubernetes);
}

export default readinessCheck({
  rule: 'removed-api',
  title: 'Uses a removed API',
  about:
    'The bundle ships a manifest of an API version that the target no longer serves, or requires one through `nativeAPIs` or a dependency.',
  severity: 'error',
  advice: 'Upgrade the operator before the cluster.',
  *run({ subject, candidate, version, upgrade }) {
    if (!version) return;
    const { requires, ships, unreadFiles } = version;
    const isInstalled = version === candidate.installed;
    const removed = (verb: string, apis: Gvk[], after: Release): string[] =>
      apis.flatMap((api) => {
        const release = removalOf(api);
        return release && compareReleases(release, after) > 0 && compareReleases(release, upgrade.kubernetes) <= 0
          ? `${version.version} ${verb} ${api.kind} (${apiVersionOf(api)}), which Kubernetes ${formatRelease(release)} removes.`
          : [];
      });
    const shipped = removed('ships', ships?.known ? ships.value : [], isInstalled ? survivedUntil(upgrade) : EVER);
    for (const summary of new Set([...removed('requires', requires, EVER), ...shipped])) yield { subject, summary };

    // Where this upgrade removes nothing, the manifests matter only if the cluster is older than it is taken to be.
    const gap = removesApis(releaseBefore(upgrade), upgrade.kubernetes) ? unknown : outOfReach;
    const unread = (isInstalled && candidate.unread) || (ships?.known === false ? ships.reason : unreadFiles);
    if (unread) yield gap(`Whether ${version.version} ships a removed API. ${unread}`);
  },
});
