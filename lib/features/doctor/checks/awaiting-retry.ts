import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { doctorCheck, type DoctorFault } from '../check';
import { PATIENCE_MINUTES } from '../clock';
import { aboutCsv, isSetOffByGroupOrNeighbour, phaseEvidence, recentFailures } from '../csv-status';
import type { OlmNamespaceFacts } from '../facts';
import { aboutFailure, describeInstall, type PlanFailure } from '../plan-failure';
import { deletePlan } from '../repairs/plan';
import { whatFollows } from '../repairs/subscription';
import { unexplainedCsvs, unexplainedErrors, unexplainedPlans } from '../unexplained';

/** OLM's controllers race each other in every upgrade, and the loser reports an error that its next try clears. */
const RACE_MINUTES = 1;
/** A CSV that keeps failing fills its history within that time, and so always looks new. */
const MAX_RACES = 3;

const PASSING = {
  severity: 'info',
  advice: 'Wait a minute. OLM meets such errors in most upgrades, and gets past them.',
} as const;

export default doctorCheck({
  rule: 'awaiting-retry',
  title: 'Waiting for OLM to retry',
  about:
    'A CSV or a plan still reports a fault that is gone. It is a note during the first minute of an error that OLM retries.',
  severity: 'warning',
  advice: 'OLM usually tries again within a minute. If it does not, read the log of the olm-operator Deployment.',
  order: 700,
  inNamespace: (facts) => [
    ...unexplainedPlans(facts).flatMap((failure) => ofPlan(facts, failure)),
    ...unexplainedCsvs(facts).flatMap((csv) => ofCsv(facts, csv)),
    ...ofResolution(facts),
  ],
});

function ofPlan(facts: OlmNamespaceFacts, failure: PlanFailure): DoctorFault[] {
  const { plan, rule } = failure;
  if (plan?.status?.phase !== 'Installing') return [];
  if (rule === 'no-operator-group' || rule === 'multiple-operator-groups' || rule === 'installer-missing') {
    return [
      {
        ...aboutFailure(failure),
        summary: `${describeInstall(failure)} still reports a fault of the OperatorGroup, which is gone.`,
        ...deletePlan(
          facts,
          plan,
          'If OLM does not go on by itself, delete the plan.',
          whatFollows(facts, 'whatever is due'),
        ),
      },
    ];
  }
  if (facts.isExcerpt || !facts.clock.isWithin(RACE_MINUTES, plan.status.startTime)) return [];
  return [
    {
      ...aboutFailure(failure),
      ...PASSING,
      summary: `${describeInstall(failure)} has met an error, and OLM is trying again.`,
    },
  ];
}

function ofCsv(facts: OlmNamespaceFacts, csv: ClusterServiceVersion): DoctorFault[] {
  const {
    metadata: { name, creationTimestamp },
    status = {},
  } = csv;
  const about = { ...aboutCsv(facts, csv), evidence: [phaseEvidence(csv)] };
  if (status.phase === 'Failed' && isSetOffByGroupOrNeighbour(status))
    return [{ ...about, summary: `${name} is still Failed, though the cause that it names is gone.` }];
  const failures = recentFailures(csv);
  // A snapshot's clock stands at its newest object, where the failure of a week would look as new as one of a second.
  const isNew =
    !facts.isSnapshot &&
    failures.length <= MAX_RACES &&
    facts.clock.isWithin(RACE_MINUTES, failures.at(-1)?.lastTransitionTime);
  if (isNew && (status.phase === 'Failed' || failures.length > 1))
    return [{ ...about, ...PASSING, summary: `${name} has met an error, and OLM is trying again.` }];
  if (status.reason !== 'NeedsCertRotation' || failures.length > 1) return [];
  const isOverdue = facts.clock.isOlderThan(PATIENCE_MINUTES, status.lastTransitionTime ?? creationTimestamp);
  return [
    {
      ...about,
      severity: isOverdue ? 'error' : 'info',
      summary: `${name} ${isOverdue ? 'still waits for' : 'restarts with'} a new certificate for its webhooks or APIs.`,
      advice:
        "An upgrade's old CSV takes the certificate with it, and OLM makes a new one within a minute. If it does not, read the log of the olm-operator Deployment.",
    },
  ];
}

/** The condition has no time of its own, so the install that is under way dates it. */
function ofResolution(facts: OlmNamespaceFacts): DoctorFault[] {
  const { clock, plans, csvs, isSnapshot, namespace } = facts;
  const errors = isSnapshot ? [] : unexplainedErrors(facts);
  const starts = [
    plans[0]?.status?.startTime,
    ...csvs.map(({ metadata, status }) =>
      status?.phase === 'Succeeded' ? status.lastTransitionTime : metadata.creationTimestamp,
    ),
  ];
  if (errors.length === 0 || !starts.some((time) => clock.isWithin(RACE_MINUTES, time))) return [];
  return errors.map(({ message, culprit }) => ({
    ...PASSING,
    subject: idOf(culprit),
    operators: [culprit],
    summary: `OLM has met an error in namespace ${namespace} during an install, and is trying again.`,
    evidence: [evidenceOn(culprit, 'ResolutionFailed', message)],
  }));
}
