import type { ClusterServiceVersion, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { conversionWarning, deleteCsvStep, reinstallSteps } from '@/lib/changes/reinstall';
import { hasStarted } from '@/lib/changes/restarts';
import { patchStep } from '@/lib/changes/steps';
import { ANNOTATIONS } from '@/lib/state/annotations';
import { isManual } from '@/lib/state/approval-mode';
import { isKnown } from '@/lib/state/collection';
import { restorable } from '@/lib/state/restorable';
import { hasEntry } from '../catalog-entries';
import type { OlmNamespaceFacts } from '../facts';
import type { Repair } from '../finding';
import type { PlanFailure } from '../plan-failure';
import { whatFollows } from './subscription';

/** Why the operator could not come back, by what the namespace alone shows. The server adds the checks of its bundle. */
function obstacleTo(facts: OlmNamespaceFacts, subscription: Subscription, version: string): string | undefined {
  const { state, namespace, model } = facts;
  if (![state.csvs, state.subscriptions].every((collection) => isKnown(collection, namespace))) {
    return 'The CSVs and Subscriptions here cannot all be read, so it is not known what a reinstall would stop.';
  }
  if (hasEntry(state, subscription, version) === false) {
    return `The subscribed channel does not hold ${version}, so that version could not come back. Switch to a channel or a catalog that holds it first.`;
  }
  return model.obstacle && `OLM would install nothing here afterwards. ${model.obstacle.message} Repair that first.`;
}

function unreadCatalogWarning(facts: OlmNamespaceFacts, subscription: Subscription, version: string): string[] {
  return hasEntry(facts.state, subscription, version) === undefined
    ? [`The catalog cannot be read. Make sure that it still holds ${version}, or the operator will not come back.`]
    : [];
}

/** Under Manual approval the change itself approves the plan, and its last step says so. */
function unasked(facts: OlmNamespaceFacts, installs: string): string[] {
  return facts.subscriptions.some(isManual) ? [] : [whatFollows(facts, installs)];
}

/** Deletes the Subscription and its CSVs, then subscribes again at the version that ran. */
function reinstall(facts: OlmNamespaceFacts, subscription: Subscription): Repair[] {
  const { name } = subscription.metadata;
  const { installedCSV, currentCSV } = subscription.status ?? {};
  const csvs = facts.csvsOf(subscription);
  // In an unfinished upgrade, the old CSV is the one that runs.
  const version = csvs.find(({ status }) => status?.phase !== 'Deleting')?.metadata.name ?? installedCSV ?? currentCSV;
  if (!version) return [];
  const hasRun = csvs.length > 1 || csvs.some(hasStarted);
  // Left Automatic, it would run straight into the upgrade that just failed.
  const turnsManual = csvs.length > 0 && version !== currentCSV && !isManual(subscription);
  const original = restorable(subscription);
  const spec = {
    ...original.spec,
    startingCSV: version,
    ...(turnsManual && { installPlanApproval: 'Manual' as const }),
  };
  const { steps, consequences: ofSteps } = reinstallSteps(facts.model, [
    { subscription, replacement: { ...original, spec } },
  ]);
  const consequences = [
    ...(hasRun ? [`The operator stops until ${version} is installed again. It keeps that version.`] : []),
    ...(turnsManual
      ? [
          'Approval becomes Manual, so that the failed upgrade does not start again by itself. Every later plan in this namespace then waits for approval.',
        ]
      : unasked(facts, version)),
    ...ofSteps,
    ...unreadCatalogWarning(facts, subscription, version),
  ];
  const attachments = [{ title: `Subscription ${name}, as it was`, object: original }];
  const refusal = obstacleTo(facts, subscription, version);
  return [
    {
      id: `reinstall:${name}`,
      kind: 'reinstall',
      reinstalls: { csv: version, subscription },
      change: { title: `Reinstall ${version}`, steps, consequences, attachments, refusal },
    },
  ];
}

export function reinstallAll(facts: OlmNamespaceFacts, subscriptions: Subscription[]): Repair[] {
  return subscriptions.flatMap((subscription) => reinstall(facts, subscription));
}

/** For a version that can never work: the way back to the one before it, where that is still there. */
export function goBack(facts: OlmNamespaceFacts, subscriptions: Subscription[]): Repair[] {
  const upgrading = subscriptions.filter((subscription) => facts.csvsOf(subscription).length > 1);
  return reinstallAll(facts, upgrading);
}

/** OLM never runs a Failed plan again. Where nothing has started it can be retried, and otherwise reinstalled. */
export function runAgain(facts: OlmNamespaceFacts, { plan, subscriptions }: PlanFailure): Repair[] {
  if (plan?.status?.phase === 'Installing') return [];
  const csvs = subscriptions.flatMap(facts.csvsOf);
  const isFirstInstall =
    csvs.length === subscriptions.length && csvs.every(({ status }) => status?.phase === 'Pending');
  const [csv] = csvs;
  if (!plan || !csv || !isFirstInstall) return reinstallAll(facts, subscriptions);
  // To delete only the CSV and the plan can leave a Subscription at InstallPlanMissing for good.
  const again = subscriptions.map((subscription) => ({ subscription, replacement: restorable(subscription) }));
  const { steps, consequences } = reinstallSteps(facts.model, again);
  const change = {
    title: 'Retry the install',
    steps,
    consequences: [...unasked(facts, 'the operator'), ...consequences],
    attachments: again.map(({ replacement }) => ({
      title: `Subscription ${replacement.metadata.name}, as it was`,
      object: replacement,
    })),
  };
  return [{ id: 'retry', kind: 'retry-install', change }];
}

/** OLM does not adopt a CSV, so it is deleted and the Subscription installs the same version. */
export function handOver(facts: OlmNamespaceFacts, csv: ClusterServiceVersion, subscription: Subscription): Repair {
  const { name } = csv.metadata;
  const words = `Set startingCSV on Subscription ${subscription.metadata.name} to ${name}, and note the reinstall.`;
  const patch = { metadata: { annotations: { [ANNOTATIONS.reinstalls]: name } }, spec: { startingCSV: name } };
  return {
    id: 'hand-over',
    kind: 'reinstall',
    reinstalls: { csv: name, subscription },
    change: {
      title: `Reinstall ${name} under the Subscription`,
      steps: [patchStep(RESOURCES.subscriptions, subscription, patch, words), deleteCsvStep(csv)],
      consequences: [
        `The operator stops until ${name} is installed again. It keeps that version.`,
        ...unasked(facts, `${name} and every upgrade from it`),
        ...conversionWarning([csv]),
        'CRDs and custom resources stay.',
        ...unreadCatalogWarning(facts, subscription, name),
      ],
      refusal: obstacleTo(facts, subscription, name),
    },
  };
}
