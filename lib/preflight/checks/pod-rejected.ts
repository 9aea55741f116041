import { unknown } from '@/lib/base/check/fact';
import type { Deployment, PodTemplate } from '@/lib/base/kube/builtin';
import { listOf } from '@/lib/base/text/words';
import { describeFallback, dryRunKey } from '../dry-run';
import type { ClusterFacts } from '../cluster-facts';
import { deploymentsOf, freesRoomFirst, podOf } from '../operator-pods';
import { podSecurityViolations } from '../pod-security';
import { demandedResources, exceededResources, quotaApplies, unstatedResources } from '../quotas';
import type { Rollout } from '../rollout';
import { judgeSecurityConstraints, OPENSHIFT_UIDS } from '../security-constraints';
import { bundleCheck, fails, passes, type Seen } from '../upgrade-check';

const ENFORCE = 'pod-security.kubernetes.io/enforce';

export default bundleCheck({
  rule: 'pod-rejected',
  title: 'API server rejects the Pod',
  about:
    "Pod Security, a quota, an admission policy or OpenShift's security context constraints refuse the operator's Deployment or Pod.",
  severity: 'error',
  advice: "Relax what refuses it, or set what it lacks in the Subscription's config.",
  run: ({ bundle, cluster, rollout }) => {
    const { next, current, namespace, config, move } = bundle;
    if (!next.known) return [next];
    const running = current.known && current.value?.status?.phase === 'Succeeded' ? current.value : undefined;
    const admitted = running ? deploymentsOf(running, namespace, config).map(podOf) : [];
    return deploymentsOf(next.value, namespace, config).flatMap((deployment): Seen | Seen[] => {
      const { name } = deployment.metadata;
      const [ofDeployment, ofPod] = ['Deployment', 'Pod'].map((kind) =>
        cluster.dryRuns.get(dryRunKey(move.csv, kind, name)),
      );
      if (ofDeployment?.outcome === 'rejected') {
        return fails('its Deployment is refused', `The API server refuses Deployment ${name}: ${ofDeployment.message}`);
      }
      if (deployment.spec?.replicas === 0) return [];
      if (ofPod?.outcome === 'rejected') {
        return fails('its Pod is refused', `The API server refuses the Pod of Deployment ${name}: ${ofPod.message}`);
      }
      const unanswered = [ofDeployment, ofPod].find((dryRun) => dryRun?.outcome === 'unanswered');
      if (unanswered && 'message' in unanswered) return unknown(`A dry run got no answer. ${unanswered.message}`);
      const admittedBy = cluster.admittedBy?.get(dryRunKey(move.csv, 'Pod', name));
      const constrained = admittedBy ? [judgeSecurityConstraints(deployment, bundle, admittedBy, admitted)] : [];
      if (ofPod?.outcome === 'accepted')
        return [...constrained, passes("The API server accepted the operator's Pod in a dry run.")];
      return [
        ...constrained,
        judgeSecurity(deployment, admitted, cluster),
        ...judgeQuotas(deployment, admitted, cluster, rollout),
        passes(describeFallback(ofPod)),
      ];
    });
  },
});

/** Where the namespace cannot be read, a Pod that runs there shows what it lets through. */
function lacksNoMore(pod: PodTemplate, admitted: PodTemplate[], faultsOf: (pod: PodTemplate) => string[]): boolean {
  const tolerated = admitted.flatMap(faultsOf);
  return faultsOf(pod).every((fault) => tolerated.includes(fault));
}

function judgeSecurity(deployment: Deployment, admitted: PodTemplate[], { namespace }: ClusterFacts): Seen {
  const pod = podOf(deployment);
  if (!namespace.known) {
    return lacksNoMore(pod, admitted, (each) => podSecurityViolations(each, 'restricted'))
      ? passes('Its Pod needs no privilege that is new here.')
      : unknown(`The namespace's Pod Security level is unknown. ${namespace.reason}`);
  }
  const { labels = {}, annotations = {} } = namespace.value?.metadata ?? {};
  const level = labels[ENFORCE];
  if (level !== 'baseline' && level !== 'restricted') return passes('The namespace enforces no Pod Security level.');
  const minor = Number(/^v1\.(\d+)$/.exec(labels[`${ENFORCE}-version`] ?? '')?.[1] ?? Infinity);
  // OpenShift fills in the settings that `restricted` asks for before the Pod is judged.
  const violations = podSecurityViolations(pod, annotations[OPENSHIFT_UIDS] ? 'baseline' : level, minor);
  if (violations.length === 0) return passes(`Its Pod meets the Pod Security level ${level}.`);
  return fails(
    'Pod Security refuses its Pod',
    `The namespace enforces the PodSecurity level ${level}, which refuses the Pod of Deployment ${deployment.metadata.name}: ${listOf(violations, 8)}.`,
  );
}

function judgeQuotas(deployment: Deployment, admitted: PodTemplate[], cluster: ClusterFacts, rollout: Rollout): Seen[] {
  const { quotas, limitRanges } = cluster;
  const pod = podOf(deployment);
  if (!quotas.known) {
    return lacksNoMore(pod, admitted, (each) => unstatedResources(each, []))
      ? [passes('The quotas cannot be read, but its Pod leaves out no request or limit that is new here.')]
      : [unknown(`Whether a quota demands requests or limits is unknown. ${quotas.reason}`)];
  }
  const ranges = limitRanges.known ? limitRanges.value : [];
  return quotas.value.flatMap((quota): Seen => {
    const lacking = unstatedResources(pod, ranges).filter((resource) => demandedResources(quota).includes(resource));
    const exceeded = freesRoomFirst(deployment, rollout, cluster) ? [] : exceededResources(quota, pod, ranges);
    const applies = quotaApplies(quota);
    const subject = `The quota ${quota.metadata.name}`;
    if (applies === false || lacking.length + exceeded.length === 0) return passes('Its Pod fits the quotas.');
    if (!applies) return unknown(`${subject} has scopes, so only a dry run can tell whether it applies.`);
    const thePod = `the Pod of Deployment ${deployment.metadata.name}`;
    if (exceeded.length > 0) {
      return fails(
        'a quota has no room for its Pod',
        `${subject} has too little ${listOf(exceeded)} left for ${thePod}.`,
      );
    }
    const unless = limitRanges.known ? '' : ` Only a LimitRange could supply it. ${limitRanges.reason}`;
    return fails(
      'a quota refuses its Pod',
      `${subject} demands ${listOf(lacking)}, which ${thePod} does not set.${unless}`,
    );
  });
}
