import { compareReleases, lastPatchOf, releaseOf, releaseBefore } from '@/lib/base/versions/releases';
import { checkMinKubeVersion } from '@/lib/state/min-kube-version';
import { readinessCheck } from '../facts';

export default readinessCheck({
  rule: 'min-kube-version',
  title: 'Needs a newer Kubernetes',
  about:
    "A version on the route has a `minKubeVersion` above the cluster's. Under OLM v0 the route stops there until the cluster is upgraded. OLM v1 never reads the field.",
  severity: 'warning',
  advice: 'Upgrade the cluster first.',
  *run({ subject, candidate, version, upgrade }) {
    const start = releaseBefore(upgrade);
    const isRunning = compareReleases(releaseOf(upgrade.from) ?? [0, 0], start) === 0;
    if (checkMinKubeVersion(version?.minKubeVersion, isRunning ? upgrade.from : lastPatchOf(start)) !== 'unmet') return;
    const { version: number, minKubeVersion } = version!;
    if (candidate.generation === 'v0') {
      const summary = `${number} needs Kubernetes ${minKubeVersion}, so the cluster must be upgraded before it is installed.`;
      yield { subject, summary };
    } else {
      const summary = `${number} is made for Kubernetes ${minKubeVersion} and later. OLM v1 installs it regardless, and it may not run.`;
      yield { subject, summary, advice: 'Ask its publisher whether it runs on this cluster.' };
    }
  },
});
