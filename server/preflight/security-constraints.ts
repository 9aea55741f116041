import { known, type Fact } from '@/lib/base/check/fact';
import { valueAt } from '@/lib/base/documents/paths';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ResourceType } from '@/lib/base/kube/resources';
import { dryRunKey } from '@/lib/preflight/dry-run';
import { deploymentsOf, podOf } from '@/lib/preflight/operator-pods';
import type { PlannedBundle } from '@/lib/preflight/rollout';
import { accountOf, hasSecurityConstraints } from '@/lib/preflight/security-constraints';
import type { Session } from '@/server/session/session';
import { KEEP, remembered } from './reads';

const REVIEWS: ResourceType = {
  group: 'security.openshift.io',
  version: 'v1',
  kind: 'PodSecurityPolicySubjectReview',
  plural: 'podsecuritypolicysubjectreviews',
  namespaced: true,
};

/** By the `dryRunKey` of each Pod, the constraint under which OpenShift would admit it. A review stores nothing. */
export async function reviewSecurityConstraints(
  session: Session,
  home: Fact<KubeObject | undefined>,
  bundles: PlannedBundle[],
): Promise<Map<string, Fact<string | undefined>>> {
  const canAsk = session.info.kind === 'live' && !session.info.readOnlyReason;
  if (!canAsk || !home.known || !home.value || !hasSecurityConstraints(home.value)) return new Map();
  const reviews = bundles.flatMap(({ next, namespace, config, move }) =>
    (next.known ? deploymentsOf(next.value, namespace, config) : []).map(async (deployment) => {
      const pod = podOf(deployment);
      // With no user named, only the Pod's own account counts, and that need not exist yet.
      const spec = { template: { ...pod, spec: { ...pod.spec, serviceAccountName: accountOf(pod) } } };
      const review = { apiVersion: `${REVIEWS.group}/v1`, kind: REVIEWS.kind, metadata: { name: '', namespace }, spec };
      const admittedBy = await remembered(session, `constraint ${JSON.stringify(review)}`, KEEP.aMinute, async () => {
        const reply = await session.cluster.create(REVIEWS, review, { dryRun: true, lenient: true });
        return known(valueAt(reply, ['status', 'allowedBy', 'name']) as string | undefined);
      });
      return [dryRunKey(move.csv, 'Pod', deployment.metadata.name), admittedBy] as const;
    }),
  );
  return new Map(await Promise.all(reviews));
}
