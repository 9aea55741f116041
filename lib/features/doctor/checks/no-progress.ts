import { evidenceOn, findingId, isError } from '@/lib/base/check/finding';
import { idOf, trueCondition } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { findCsv } from '@/lib/state/csv';
import { clusterCatalogsIn, conditionOf } from '@/lib/state/extensions';
import { awaitedCsv } from '@/lib/state/unfinished-reinstall';
import { doctorCheck, type DoctorFault } from '../check';
import { lastChangeOf, latestOf, PATIENCE_MINUTES } from '../clock';
import { aboutCsv, phaseEvidence, unsettledCsvs } from '../csv-status';
import type { ClusterExtensionFacts, ExtensionFault } from '../extension';
import { inEach, isAccountedFor, type OlmNamespaceFacts } from '../facts';
import { nudge } from '../repairs/subscription';
import { awaitsPlan, nextBundle } from '../resolution';
import { cluesTo, ruledOutForCsv, ruledOutForPlan, ruledOutForResolution } from '../unexplained';
import { leftoversOn } from './leftover-condition';

/** OLM keeps this many entries of a CSV's history. */
const FULL_HISTORY = 20;

/** One object cannot tell how long ago it was saved, and whoever saves one usually does so because it is stuck. */
const UNDATED = {
  severity: 'warning',
  advice: 'These few objects do not show why, or for how long. If it is still so, collect the rest of the namespace.',
} as const;

export default doctorCheck({
  rule: 'no-progress',
  title: 'No progress',
  about: `A Subscription, plan, CSV or extension has not reached its goal in ${PATIENCE_MINUTES} minutes or by its own deadline, and nothing says why.`,
  severity: 'error',
  advice: "Check that OLM's controllers run, and read their log.",
  order: 720,
  async inNamespace(facts) {
    const plans = await inEach(facts.plans, (plan) => ofPlan(facts, plan));
    const csvs = await inEach(facts.csvs, (csv) => ofCsv(facts, csv));
    // Whatever else is wrong in the namespace holds its Subscriptions up too.
    const isExplained = plans.length + csvs.length > 0 || facts.found.some(isError);
    return [
      ...plans,
      ...csvs,
      ...(isExplained ? [] : await inEach(facts.subscriptions, (each) => ofSubscription(facts, each))),
    ];
  },
  inExtension: ofExtension,
});

async function ofPlan(facts: OlmNamespaceFacts, plan: InstallPlan): Promise<DoctorFault[]> {
  const { state, namespace, clock, model, isExcerpt } = facts;
  const { metadata, spec, status } = plan;
  const { phase, startTime, plan: steps = [] } = status ?? {};
  if (phase === 'Complete' || phase === 'Failed' || (phase === 'RequiresApproval' && !spec?.approved)) return [];
  // A plan that OLM did not write is ignored, and has a check of its own.
  if (!phase && !metadata.ownerReferences?.some(({ kind }) => kind === 'Subscription')) return [];
  const names = spec?.clusterServiceVersionNames ?? [];
  const isDone =
    names.length > 0 &&
    names.every((name) => ['Succeeded', 'Replacing'].includes(findCsv(state, namespace, name)?.status?.phase ?? ''));
  // The steps after a CSV may be missing though it runs, but only the newest plan would still bring them.
  if (
    (isDone && (plan !== facts.plans[0] || phase !== 'Installing')) ||
    model.supersederOf(plan) ||
    isAccountedFor(facts, idOf(plan))
  )
    return [];
  const operators = facts.subscriptions.filter((each) => names.includes(each.status?.currentCSV ?? ''));
  if (facts.found.some((finding) => isError(finding) && finding.operators?.some((each) => operators.includes(each))))
    return [];
  // A Manual plan may have waited for days, and an approval leaves no time behind.
  const isDated = startTime !== undefined || spec?.approval !== 'Manual';
  const since = startTime ?? metadata.creationTimestamp;
  const isOverdue = clock.isOlderThan(PATIENCE_MINUTES, since) && (isDated || clock.hasHadTimeToNotice(plan));
  if (!isOverdue && !isExcerpt) return [];

  const clues = await cluesTo(facts, {
    object: plan,
    since: isDated ? since : undefined,
    controller: 'catalog-operator',
  });
  const open = steps.find((step) => step.status !== 'Created' && step.status !== 'Present')?.resource;
  const where =
    phase !== 'Installing'
      ? 'has not started'
      : open?.name
        ? `has not got past ${open.kind} ${open.name}`
        : 'has not finished';
  return [
    {
      severity: isDone ? 'warning' : undefined,
      subject: idOf(plan),
      operators,
      summary: `The install of ${listOf(names) || 'this plan'} ${where}, and OLM reports no error.${clues.words}`,
      evidence: [
        evidenceOn(plan, phase ?? 'It has no status'),
        ...clues.evidence,
        ruledOutForPlan(facts, idOf(plan), ''),
      ],
      advice:
        'Check that the catalog-operator Deployment runs, and read its log. It takes the plan up again when it restarts.',
      destination: { page: 'olm' },
      explains: ({ rule, subject }) => rule === 'no-progress' && names.includes(subject.name),
      ...(!isOverdue && UNDATED),
    },
  ];
}

async function ofCsv(facts: OlmNamespaceFacts, csv: ClusterServiceVersion): Promise<DoctorFault[]> {
  const { clock, csvs, isExcerpt } = facts;
  const {
    metadata: { name, creationTimestamp },
    status,
  } = csv;
  const { phase, conditions: history = [], message } = status ?? {};
  if (phase === 'Succeeded' || isAccountedFor(facts, idOf(csv))) return [];
  const isLeaving = phase === 'Replacing' || phase === 'Deleting';
  // It stays for as long as what replaces it is not ready, and that is the one to report.
  if (isLeaving && unsettledCsvs(facts).some(({ spec }) => spec?.replaces)) return [];
  const successor = csvs.find(({ spec }) => spec?.replaces === name);
  const goesInCircles =
    history.length >= FULL_HISTORY && history.every((each) => each.phase !== 'Succeeded' && each.phase !== 'Failed');
  const since = goesInCircles
    ? creationTimestamp
    : latestOf(
        status?.lastTransitionTime ?? creationTimestamp,
        isLeaving ? successor?.status?.lastTransitionTime : undefined,
      );
  const isOverdue = clock.isOlderThan(PATIENCE_MINUTES, since);
  if (!isOverdue && !isExcerpt) return [];

  const clues = await cluesTo(facts, {
    object: csv,
    message,
    since: goesInCircles ? undefined : since,
    controller: 'olm-operator',
  });
  const where = isLeaving
    ? 'is being replaced, and has not gone'
    : goesInCircles
      ? 'starts its install over and over'
      : phase
        ? `is still ${phase}`
        : 'has no status';
  return [
    {
      ...aboutCsv(facts, csv),
      severity: isLeaving && successor ? 'warning' : undefined,
      summary: `${name} ${where}, and OLM reports no error.${clues.words}`,
      evidence: [phaseEvidence(csv), ...clues.evidence, ruledOutForCsv(facts, csv)],
      advice: 'Check that the olm-operator Deployment runs, and read its log.',
      destination: { page: 'olm' },
      ...(!isOverdue && UNDATED),
    },
  ];
}

async function ofSubscription(facts: OlmNamespaceFacts, subscription: Subscription): Promise<DoctorFault[]> {
  const { state, clock, model, isExcerpt, isSnapshot } = facts;
  const { metadata, status } = subscription;
  const { installedCSV, currentCSV, conditions } = status ?? {};
  const isAtRest = installedCSV !== undefined && installedCSV === currentCSV;
  const waitsForApproval = trueCondition(conditions, 'InstallPlanPending')?.reason === 'RequiresApproval';
  const isUnfinished =
    isExcerpt &&
    !isAtRest &&
    !waitsForApproval &&
    !facts.plans.some(({ spec }) => spec?.clusterServiceVersionNames?.includes(currentCSV ?? ''));
  // The catalog that is given beside a snapshot may be newer than the one that the cluster had.
  const awaits = awaitsPlan(facts, subscription);
  const saysSo =
    status?.state === 'UpgradeAvailable' &&
    awaits !== false &&
    facts.plans.every((plan) => plan.status?.phase === 'Complete');
  const isOwed = saysSo || (awaits === true && !(isAtRest && isSnapshot));
  if ((!isOwed && !isUnfinished) || awaitedCsv(state, subscription)) return [];
  if (
    facts.subscriptions.some((each) => leftoversOn(facts, each).length > 0) ||
    facts.csvs.some((csv) => csv.status?.phase !== 'Succeeded')
  )
    return [];
  const since = status?.lastUpdated ?? metadata.creationTimestamp;
  // An upgrade becomes due with an edit or a new catalog, and neither leaves a time on the Subscription.
  const isOverdue = isOwed && clock.isOlderThan(PATIENCE_MINUTES, since) && clock.hasHadTimeToNotice(model);
  if (!isOverdue && !isUnfinished) return [];

  const clues = await cluesTo(facts, {
    object: subscription,
    since: isAtRest ? undefined : since,
    controller: 'catalog-operator',
  });
  const wanted =
    (isAtRest ? nextBundle(facts, subscription)?.bundle : currentCSV) ??
    (isAtRest ? 'its next version' : (subscription.spec?.name ?? 'its package'));
  const said = (conditions ?? []).filter((condition) => condition.status === 'True');
  return [
    {
      severity: isAtRest ? 'warning' : undefined,
      unlessCatalogDown: true,
      subject: idOf(subscription),
      operators: [subscription],
      summary: isOverdue
        ? `OLM owes Subscription ${metadata.name} a plan for ${wanted}, and has written neither that nor an error.${clues.words}`
        : `Subscription ${metadata.name} has not got ${wanted} yet, and shows no error.${clues.words}`,
      evidence: [
        evidenceOn(subscription, `State: ${status?.state ?? 'none'}`),
        ...said.map(({ type = 'A condition', reason, message }) => evidenceOn(subscription, type, message ?? reason)),
        ...clues.evidence,
        ruledOutForResolution(facts, idOf(subscription)),
      ],
      advice: 'Nudge OLM. If nothing follows, check that the catalog-operator Deployment runs, and read its log.',
      repairs: [nudge(facts, subscription)],
      destination: { page: 'olm' },
      ...(!isOverdue && UNDATED),
    },
  ];
}

async function ofExtension(facts: ClusterExtensionFacts): Promise<ExtensionFault[]> {
  const { state, model, clock, cause, found } = facts;
  const { name, extension, installed, isObserved } = model;
  const progressing = conditionOf(extension, 'Progressing');
  const isPastDeadline = cause === 'no-progress';
  const hasArrived =
    isObserved &&
    progressing?.reason === 'Succeeded' &&
    (installed || trueCondition(extension.status?.conditions, 'Installed'));
  if (extension.metadata.deletionTimestamp || (!isPastDeadline && (cause || hasArrived))) return [];
  const since = lastChangeOf(extension);
  // Progressing stays True from one upgrade to the next, so only a first install is dated by its conditions.
  const isOverdue =
    isPastDeadline ||
    (clock.isOlderThan(PATIENCE_MINUTES, since) && (!installed || clock.hasHadTimeToNotice(extension)));
  if (!isOverdue && clusterCatalogsIn(state).status !== 'unknown') return [];

  const controller = 'operator-controller-controller-manager';
  const clues = await cluesTo(facts, {
    object: extension,
    message: progressing?.message,
    since: installed ? undefined : since,
    controller,
  });
  const what = isPastDeadline
    ? `${name} has not rolled out by its deadline.`
    : !progressing
      ? `OLM v1 has written no status for ${name}.`
      : isObserved
        ? `OLM v1 is still rolling ${name} out.`
        : `OLM v1 has not acted on the latest edit of ${name}.`;
  const reason = found.find(isError);
  return [
    {
      // A rollout on top of a running version may have begun a minute ago.
      severity: installed && !isPastDeadline ? 'warning' : undefined,
      causedBy: reason && findingId(reason),
      summary: what + clues.words,
      evidence: [
        ...(isPastDeadline
          ? []
          : [
              evidenceOn(extension, progressing ? 'What OLM v1 reports' : 'It has no conditions', progressing?.message),
            ]),
        ...clues.evidence,
      ],
      advice: isObserved
        ? 'Find out why the objects that its message names are not ready. OLM v1 goes on once they are.'
        : `Check that the ${controller} Deployment runs, and read its log.`,
      ...(!isOverdue && UNDATED),
    },
  ];
}
