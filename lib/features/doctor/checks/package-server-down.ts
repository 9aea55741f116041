import { RESOURCES } from '@/lib/base/kube/resources';
import { doctorCheck } from '../check';
import { troubleOf } from '../workloads';

export default doctorCheck({
  rule: 'package-server-down',
  title: 'Package server down',
  about: 'PackageManifests cannot be listed.',
  severity: 'error',
  advice: "Repair the package server's Pods, or the API server's route to them.",
  order: 20,
  async inCluster({ state, read, olm }) {
    const api = olm.parts.find((part) => part.object.kind === 'APIService');
    if (!api) return [];
    const { object, status, detail } = api;
    const { packageManifests } = state;
    // Someone who may not read the APIService sees only that lists answer 503.
    const listFails =
      packageManifests.status === 'failed' && /503|service unavailable/i.test(packageManifests.reason ?? '');
    if (status !== 'unhealthy' && !(status === 'unknown' && listFails)) return [];
    const pods = await read(RESOURCES.pods, {
      namespace: olm.namespace,
      labels: { matchLabels: { app: 'packageserver' } },
    });
    const trouble = troubleOf(pods.items);
    return [
      {
        subject: object,
        summary: `OLM's package server does not answer${trouble ? ` (its Pod ${trouble.words})` : ''}, so no package can be listed, and deleting a namespace can hang.`,
        evidence: [
          status === 'unhealthy'
            ? { object, note: 'Not Available', raw: detail }
            : { object, note: 'Listing PackageManifests fails', raw: packageManifests.reason },
          ...(trouble ? [trouble.evidence] : []),
        ],
        advice:
          trouble?.advice ??
          (olm.isHosted
            ? 'The package server runs in the hosted control plane, outside this cluster. Ask whoever manages that.'
            : undefined) ??
          `Check the packageserver Pods in namespace ${olm.namespace}, and that the API server can reach them on port 5443: a firewall or NetworkPolicy often blocks it.`,
        destination: { page: 'olm' },
      },
    ];
  },
});
