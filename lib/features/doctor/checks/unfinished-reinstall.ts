import { evidenceOn, findingId, isError } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { conversionWarning, deleteCsvStep, removeNoteStep } from '@/lib/changes/reinstall';
import { createStep, manifestOf, patchStep } from '@/lib/changes/steps';
import { isManual } from '@/lib/state/approval-mode';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import { namespaceModel, operatorOf } from '@/lib/state/namespace-model';
import { isWaiting } from '@/lib/state/plan';
import { awaitedCsv, notedReinstalls, type NotedReinstall } from '@/lib/state/unfinished-reinstall';
import { doctorCheck, type DoctorFault } from '../check';
import type { CommonFacts } from '../facts';
import type { Repair } from '../finding';
import { nudge } from '../repairs/subscription';

/** To OLM a reinstall is a new install, and nothing is wrong. But an operator that ran is down until it is over. */
export default doctorCheck({
  rule: 'unfinished-reinstall',
  title: 'Reinstall unfinished',
  about:
    'Go back or a reinstall has stopped the operator, and it does not run yet. It is a warning where only a note is left.',
  severity: 'error',
  advice: 'Approve its plan, or finish the reinstall.',
  order: 730,
  inNamespace(facts) {
    return facts.subscriptions.flatMap((subscription): DoctorFault[] => {
      const csv = awaitedCsv(facts.state, subscription);
      if (!csv) return [];
      const { activePlan: plan } = operatorOf(facts.state, subscription);
      const waits = plan && isWaiting(plan);
      const isOwed = !subscription.status?.currentCSV;
      // Any error of an operator that is to come back is the reason why it has not.
      const cause = facts.found.find((finding) => isError(finding) && finding.operators?.includes(subscription));
      return [
        {
          subject: idOf(subscription),
          causedBy: cause && findingId(cause),
          operators: [subscription],
          summary: `${subscription.metadata.name} was stopped for a reinstall of ${csv}, and does not run yet.`,
          evidence: [
            evidenceOn(subscription, `It was created again to bring back ${csv}`),
            ...(waits ? [evidenceOn(plan, 'It waits for approval')] : []),
          ],
          advice: waits
            ? 'Review the plan that brings it back, and approve it.'
            : isOwed
              ? 'OLM has not written the plan that brings it back. If that takes more than a minute, nudge OLM.'
              : 'OLM is installing it. This ends once its CSV has Succeeded.',
          destination: waits ? { page: 'plan', namespace: facts.namespace, name: plan.metadata.name } : undefined,
          repairs: isOwed && !waits ? [{ ...nudge(facts, subscription), onlyClearsSign: true }] : [],
        },
      ];
    });
  },
  inCluster: brokenOffReinstalls,
});

/** One that broke off among its steps. Its namespace may hold nothing of OLM's any more but the OperatorGroup. */
function brokenOffReinstalls({ state }: CommonFacts): DoctorFault[] {
  return notedReinstalls(state).map((noted) => {
    const { group, current, remaining, subscription } = noted;
    const { name } = subscription.metadata;
    const fate =
      remaining.length > 0 ? 'Its Subscription is gone' : 'The operator is stopped, and its Subscription is gone';
    return {
      severity: current ? 'warning' : undefined,
      // A Subscription that is there may have a finding of its own, until its operator runs.
      subject: current ? idOf(group) : { kind: RESOURCES.subscriptions.kind, namespace: noted.namespace, name },
      operators: current ? [current] : [],
      summary: `The reinstall of ${name} has not got to its last step.${current ? '' : ` ${fate}.`}`,
      evidence: [evidenceOn(group, `It notes a reinstall of ${name}`)],
      advice: `Unless someone is running it right now, ${current ? 'clear away what it left' : 'finish it'}. CRDs and custom resources are untouched.`,
      repairs: [finish(state, noted)],
    };
  });
}

function finish(state: ClusterState, noted: NotedReinstall): Repair {
  const { group, namespace, current, remaining } = noted;
  const standIn = findObject(state.subscriptions, namespace, noted.standIn);
  const automatic = { spec: { installPlanApproval: 'Automatic' } };
  const tidying = [
    ...(standIn && isManual(standIn)
      ? [patchStep(RESOURCES.subscriptions, standIn, automatic, `Make Subscription ${noted.standIn} Automatic again.`)]
      : []),
    removeNoteStep(group, [noted.subscription.metadata.name]),
  ];
  if (current)
    return { id: 'tidy', kind: 'finish-reinstall', change: { title: 'Clear away what it left', steps: tidying } };
  const { metadata, spec } = noted.subscription;
  const csv = spec.startingCSV ?? spec.name;
  const subscription: Subscription = manifestOf(RESOURCES.subscriptions, { ...metadata, namespace }, spec);
  const { obstacle } = namespaceModel(state, namespace);
  return {
    id: 'finish',
    kind: 'finish-reinstall',
    reinstalls: spec.startingCSV ? { csv, subscription } : undefined,
    change: {
      title: `Finish the reinstall of ${csv}`,
      steps: [
        ...remaining.map(deleteCsvStep),
        createStep(
          RESOURCES.subscriptions,
          subscription,
          `Create Subscription ${metadata.name} again, for package ${spec.name} of catalog ${spec.sourceNamespace}/${spec.source}${spec.startingCSV ? `, starting at ${csv}` : ''}.`,
        ),
        ...tidying,
      ],
      consequences: [
        ...(remaining.length > 0 ? [`The operator stops until ${csv} is installed again.`] : []),
        ...conversionWarning(remaining),
        'CRDs and custom resources stay.',
      ],
      refusal: obstacle && `OLM would install nothing here afterwards. ${obstacle.message} Repair that first.`,
    },
  };
}
