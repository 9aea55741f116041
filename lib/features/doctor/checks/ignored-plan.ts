import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import { ANNOTATIONS } from '@/lib/state/annotations';
import { doctorCheck } from '../check';
import { deletePlan } from '../repairs/plan';

/** OLM's own plans have no status for a moment too, but their Subscriptions own them. */
export default doctorCheck({
  rule: 'ignored-plan',
  title: 'Ignored plan',
  about: 'A plan was written by hand, and OLM ignores it.',
  severity: 'warning',
  advice: 'Delete it, and pin the Subscription instead.',
  order: 840,
  inNamespace: (facts) =>
    facts.plans
      .filter(({ status }) => !status?.phase && !status?.plan?.length && !status?.bundleLookups?.length)
      .filter(({ metadata }) => !metadata.ownerReferences?.some(({ kind }) => kind === 'Subscription'))
      .map((plan) => ({
        subject: idOf(plan),
        operators: facts.subscriptions.filter(({ status }) =>
          plan.spec?.clusterServiceVersionNames?.includes(status?.currentCSV ?? ''),
        ),
        summary: `InstallPlan ${plan.metadata.name} was not written by OLM, which ignores it: a plan cannot request a version.`,
        evidence: [evidenceOn(plan, 'It has no status and no steps')],
        ...deletePlan(
          facts,
          plan,
          `Delete it. To hold a version, make the Subscription Manual and annotate it with ${ANNOTATIONS.pin}.`,
          'Nothing else changes, since OLM never acted on it.',
        ),
      })),
});
