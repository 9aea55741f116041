import { evidenceOn } from '@/lib/base/check/finding';
import { idOf } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, Subscription } from '@/lib/base/kube/olm';
import { doctorCheck, type DoctorFault } from '../check';
import { lastChangeOf } from '../clock';
import { aboutCsv, isRunning, isSetOffByGroupOrNeighbour, phaseEvidence, recentFailures } from '../csv-status';
import { inEach, type OlmNamespaceFacts } from '../facts';
import { aboutFailure, describeInstall, type PlanFailure } from '../plan-failure';
import { pinToInstalled } from '../repairs/extension';
import { runAgain } from '../repairs/reinstall';
import { nudge } from '../repairs/subscription';
import { awaitsPlan } from '../resolution';
import {
  cluesTo,
  ruledOutForCsv,
  ruledOutForPlan,
  ruledOutForResolution,
  unexplainedCsvs,
  unexplainedErrors,
  unexplainedPlans,
} from '../unexplained';

const UNRECOGNISED = 'for a reason that olmscope does not recognise';

export default doctorCheck({
  rule: 'unknown',
  title: 'Unrecognised failure',
  about:
    "OLM reports a failure that no other check knows. The finding has its message, its age, its Events and the lines of OLM's log about it.",
  severity: 'error',
  advice: "Remove the cause that OLM's message names.",
  order: 710,
  async inNamespace(facts) {
    const failures = await Promise.all([
      Promise.all(unexplainedPlans(facts).map((failure) => ofPlan(facts, failure))),
      inEach(unexplainedCsvs(facts), (csv) => ofCsv(facts, csv)),
      Promise.all(unexplainedErrors(facts).map(({ message, culprit }) => ofResolution(facts, message, culprit))),
    ]);
    return failures.flat();
  },
  async inFailedExtension(facts) {
    const { model, message } = facts;
    const { name, extension, installed, failure } = model;
    // A condition keeps its time while only its reason changes, so after an install the time says nothing.
    const since = installed ? undefined : lastChangeOf(extension);
    const clues = await cluesTo(facts, {
      object: extension,
      message,
      since,
      controller: 'operator-controller-controller-manager',
    });
    return [
      {
        summary: `OLM v1 cannot ${installed ? 'update' : 'install'} ${name}, ${UNRECOGNISED}.${clues.words}`,
        evidence: clues.evidence,
        advice: `Remove the cause that OLM's message names. ${failure?.status === 'False' ? 'OLM v1 has given up, and tries again once the extension is edited.' : 'OLM v1 keeps trying.'}`,
        repairs: pinToInstalled(model),
      },
    ];
  },
});

async function ofPlan(facts: OlmNamespaceFacts, failure: PlanFailure): Promise<DoctorFault> {
  const { id, plan, message, rule, subscriptions } = failure;
  const hasFailed = plan?.status?.phase !== 'Installing';
  const about = aboutFailure(failure);
  const since = plan && (hasFailed ? lastChangeOf(plan) : plan.status?.startTime);
  const clues = await cluesTo(facts, {
    object: plan ?? subscriptions[0]!,
    message,
    since,
    controller: 'catalog-operator',
  });
  return {
    ...about,
    summary: `${describeInstall(failure)} ${hasFailed ? 'failed' : 'keeps retrying'}, ${UNRECOGNISED}.${clues.words}`,
    evidence: [...about.evidence, ...clues.evidence, ruledOutForPlan(facts, id, rule ? '' : message)],
    advice: `Remove the cause that OLM's message names.${hasFailed ? ' OLM does not run a failed plan again; a retry or a reinstall does.' : ''}`,
    repairs: runAgain(facts, failure),
  };
}

async function ofCsv(facts: OlmNamespaceFacts, csv: ClusterServiceVersion): Promise<DoctorFault[]> {
  const failures = recentFailures(csv).filter((failure) => !isSetOffByGroupOrNeighbour(failure));
  const [failure] = failures;
  if (!failure || (failure !== csv.status && (failures.length < 2 || csv.status?.phase === 'Installing'))) return [];
  const since = failures.at(-1)!.lastTransitionTime;
  const clues = await cluesTo(facts, { object: csv, message: failure.message, since, controller: 'olm-operator' });
  return [
    {
      ...aboutCsv(facts, csv),
      summary: `${csv.metadata.name} fails, ${UNRECOGNISED}.${clues.words}`,
      evidence: [phaseEvidence(csv, failure), ...clues.evidence, ruledOutForCsv(facts, csv)],
    },
  ];
}

async function ofResolution(facts: OlmNamespaceFacts, message: string, culprit: Subscription): Promise<DoctorFault> {
  const { subscriptions, namespace } = facts;
  const isHarmless = subscriptions.every((each) => isRunning(facts, each) && awaitsPlan(facts, each) === false);
  const since = culprit.status?.conditions?.find(({ type }) => type === 'ResolutionFailed')?.lastTransitionTime;
  const clues = await cluesTo(facts, { object: culprit, message, since, controller: 'catalog-operator' });
  return {
    severity: isHarmless ? 'info' : undefined,
    subject: idOf(culprit),
    operators: [culprit],
    bystanders: isHarmless ? [] : subscriptions.filter((subscription) => subscription !== culprit),
    summary: `OLM reports that it cannot resolve namespace ${namespace}, ${UNRECOGNISED}${isHarmless ? '; every operator there runs, with nothing to upgrade to' : ''}.${clues.words}`,
    evidence: [
      evidenceOn(culprit, 'ResolutionFailed', message),
      ...clues.evidence,
      ruledOutForResolution(facts, idOf(culprit)),
    ],
    advice: "Remove the cause that OLM's message names. A nudge shows whether the error still holds.",
    repairs: [nudge(facts, culprit)],
  };
}
