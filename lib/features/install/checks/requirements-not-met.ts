import { unknown } from '@/lib/base/check/fact';
import { checkMinKubeVersion } from '@/lib/state/min-kube-version';
import { arrivingBundles, installCheck } from '../install-check';

export default installCheck({
  rule: 'requirements-not-met',
  title: 'Requirements not met',
  about: 'The operator, or a dependency, needs a newer Kubernetes.',
  severity: 'error',
  advice: 'Choose an older version, or upgrade the cluster first.',
  *run(facts) {
    const running = facts.around.kubernetesVersion;
    for (const { label, subject, description, isDescribedByHead, channel } of arrivingBundles(facts)) {
      const minimum = description?.minKubeVersion;
      const outcome = checkMinKubeVersion(minimum, running);
      if (outcome === 'met') continue;
      const who = isDescribedByHead ? `The channel's head, ${channel.head},` : label;
      const summary =
        outcome === 'invalid'
          ? `${who} has the minKubeVersion "${minimum}", which OLM cannot read, so its CSV would stay Pending.`
          : `${who} needs Kubernetes ${minimum}, and this cluster runs ${running}.`;
      yield outcome === 'unknown'
        ? unknown(`${who} needs Kubernetes ${minimum}, and the cluster's version is not known.`)
        : { subject, summary, severity: isDescribedByHead ? 'warning' : 'error' };
    }
  },
});
