import type { LabelSelector } from '@/lib/base/kube/objects';
import { formatSelector } from '@/lib/base/kube/selectors';
import { compareText } from '@/lib/base/text/words';
import { survivingDeployments } from '../operator-pods';
import { bundleCheck, fails, passes, type Seen } from '../upgrade-check';

/** OLM updates a Deployment of the same name in place, whoever made it, and the API server refuses a new selector. */
export default bundleCheck({
  rule: 'immutable-selector',
  title: 'Deployment selector changed',
  about: 'A Deployment keeps its name and changes its selector, which Kubernetes refuses.',
  severity: 'error',
  advice: 'Delete the Deployment once the upgrade is approved.',
  run: ({ bundle: { next, current }, cluster: { deployments }, rollout }) => {
    if (!next.known) return [next];
    const declared = current.known ? (current.value?.spec?.install?.spec?.deployments ?? []) : [];
    return (next.value.spec?.install?.spec?.deployments ?? []).flatMap(({ name, spec }): Seen[] => {
      // The installed CSV says what its Deployment's selector must be.
      const running = deployments.known
        ? survivingDeployments(deployments.value, rollout).find(({ metadata }) => metadata.name === name)
        : declared.find((deployment) => deployment.name === name);
      if (!running) return deployments.known ? [] : [deployments];
      const [before, after] = [describe(running.spec?.selector), describe(spec?.selector)];
      if (before === after) return [passes('No Deployment changes its selector.')];
      const message = `Deployment ${name} changes its selector from ${before} to ${after}, which Kubernetes refuses.`;
      return [fails('a Deployment changes its selector', message, { kind: 'Deployment', name })];
    });
  },
});

function describe({ matchLabels = {}, matchExpressions }: LabelSelector = {}): string {
  const sorted = Object.fromEntries(Object.entries(matchLabels).sort(([a], [b]) => compareText(a, b)));
  return formatSelector({ matchLabels: sorted, matchExpressions }) || 'none';
}
