import type { ClusterServiceVersion, InstallPlan, OperatorGroup, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { findBundle, findPackage } from '@/lib/catalog/model';
import { ANNOTATIONS, pinOf } from '@/lib/state/annotations';
import { csvsOfOperator } from '@/lib/state/belonging';
import { contentsOf } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { findObject, inNamespace } from '@/lib/state/collection';
import { factsOfCsv } from '@/lib/state/csv';
import { operatorOf, type NamespaceModel } from '@/lib/state/namespace-model';
import { isManual } from '@/lib/state/approval-mode';
import { isPast } from '@/lib/state/pin-route';
import type { Move } from '@/lib/state/plan';
import { reinstallNotesOn, type ReinstallNote } from '@/lib/state/unfinished-reinstall';
import type { AwaitedPlan, Step } from './change';
import { annotationsOfRestart, restartOfOperator } from './restarts';
import { createStep, deleteStep, patchStep } from './steps';

export function deleteCsvStep(csv: ClusterServiceVersion): Step {
  return deleteStep(RESOURCES.csvs, csv, `Delete ClusterServiceVersion ${csv.metadata.name}.`, { wait: true });
}

/** Mirrors `handleClusterServiceVersionDeletion`, which resets the conversion of a CSV that nothing replaces. */
export function conversionWarning(deleted: ClusterServiceVersion[]): string[] {
  const crds = deleted
    .flatMap(({ spec }) => spec?.webhookdefinitions ?? [])
    .flatMap(({ type, conversionCRDs }) => (type === 'ConversionWebhook' && conversionCRDs) || []);
  if (crds.length === 0) return [];
  return [
    `OLM turns off the conversion webhook of ${listOf([...new Set(crds)], Infinity)}, in every namespace, until a CSV sets it again. Meanwhile the API server does not convert between versions, so a write at another version can lose fields.`,
  ];
}

export interface Reinstall {
  subscription: Subscription;
  /** What is created in its place. */
  replacement: Subscription;
}

/** Deletes Subscriptions and their CSVs, and creates their replacements. */
export function reinstallSteps(
  model: NamespaceModel,
  reinstalls: Reinstall[],
): { steps: Step[]; consequences: string[] } {
  const operators = reinstalls.map(({ subscription, replacement }) => {
    const csvs = csvsOfOperator(model.state, subscription);
    const { hold } = restartOfOperator(model, operatorOf(model.state, subscription));
    const csv = replacement.spec?.startingCSV ?? csvs[0]?.metadata.name ?? '';
    const annotations = {
      ...replacement.metadata.annotations,
      ...annotationsOfRestart({ hold }),
      [ANNOTATIONS.reinstalls]: csv,
    };
    const marked = { ...replacement, metadata: { ...replacement.metadata, annotations } };
    return { name: subscription.metadata.name, subscription, marked, csvs, hold };
  });
  const csvs = operators.flatMap((operator) => operator.csvs);
  const gate = keepGateShut(model, reinstalls);
  const steps = [
    ...(gate ? [gate.before] : []),
    ...operators.map(({ name, subscription }) =>
      deleteStep(RESOURCES.subscriptions, subscription, `Delete Subscription ${name}.`, { wait: true }),
    ),
    // Newest first: with the old CSV gone, the new one would take itself for a first install, and start.
    ...csvs.toReversed().map(deleteCsvStep),
    ...operators.map(({ name, marked }) => {
      const start = marked.spec?.startingCSV;
      return createStep(
        RESOURCES.subscriptions,
        marked,
        `Create Subscription ${name} again${start ? `, starting at ${start}` : ''}.`,
      );
    }),
    ...(gate ? [gate.after] : []),
  ];
  const holds = operators.flatMap(({ name, hold }) =>
    hold
      ? `Its hold (${hold.reason}) moves to Subscription ${name}, and stops every upgrade until it is released.`
      : [],
  );
  return {
    steps,
    consequences: [
      ...(gate ? [gate.consequence] : []),
      ...holds,
      ...conversionWarning(csvs),
      'CRDs and custom resources stay.',
    ],
  };
}

/**
 * Between deleting a Subscription and creating it again, nothing would tell that an operator is missing. So steps that
 * do both are put between two more, which keep the new Subscription on the namespace's OperatorGroup meanwhile.
 */
export function stepsWithNote(state: ClusterState, steps: Step[]): Step[] | undefined {
  const ofSubscriptions = steps.filter(({ target }) => target.type.kind === RESOURCES.subscriptions.kind);
  const notes = ofSubscriptions.flatMap((step): ReinstallNote[] => {
    const { namespace, name } = step.target;
    const isDeleted = ofSubscriptions.some(({ action, target }) => action === 'delete' && target.name === name);
    const old = findObject(state.subscriptions, namespace, name);
    if (step.action !== 'create' || !isDeleted || !old) return [];
    const csvs = csvsOfOperator(state, old).map(({ metadata }) => metadata.name);
    const standIn = ofSubscriptions.find(({ action }) => action === 'patch')?.target.name;
    return [{ subscription: step.object as ReinstallNote['subscription'], csvs: csvs.toReversed(), standIn }];
  });
  const [group] = notes.length > 0 ? inNamespace(state.operatorGroups, ofSubscriptions[0]!.target.namespace) : [];
  if (!group) return undefined;
  const names = notes.map(({ subscription }) => subscription.metadata.name);
  const words = `Note the reinstall on OperatorGroup ${group.metadata.name}, so that it can be finished if it breaks off.`;
  return [noteStep(group, names, notes, words), ...steps, removeNoteStep(group, names)];
}

export function removeNoteStep(group: OperatorGroup, names: string[]): Step {
  return noteStep(group, names, [], `Remove the note of the reinstall from OperatorGroup ${group.metadata.name}.`);
}

/** Replaces the notes about these Subscriptions, and keeps those about others. */
function noteStep(group: OperatorGroup, names: string[], notes: ReinstallNote[], words: string): Step {
  const all = [
    ...reinstallNotesOn(group).filter(({ subscription }) => !names.includes(subscription.metadata.name)),
    ...notes,
  ];
  const annotations = { [ANNOTATIONS.reinstalling]: all.length > 0 ? JSON.stringify(all) : null };
  return patchStep(RESOURCES.operatorGroups, group, { metadata: { annotations } }, words);
}

/** One plan covers the namespace, so an operator cannot come back without what is due for its neighbours. */
export function passedPin({ subscriptions, forecast }: NamespaceModel, packageName: string): string | undefined {
  for (const { subscription: name, package: pkg, version } of forecast.steps[0] ?? []) {
    const neighbour = subscriptions.find(({ metadata }) => metadata.name === name);
    const pin = neighbour && pkg !== packageName ? pinOf(neighbour) : undefined;
    if (pin !== undefined && isPast(version, pin))
      return `The plan that brings it back would also take ${name} to ${version}, past its pin at ${pin}. Raise that pin first.`;
  }
  return undefined;
}

/** The first plan of a forecast, as the one that may be approved to bring `csv` back. */
export function awaitedPlanOf(
  { state, namespace }: NamespaceModel,
  bundles: { csv: string; package?: string; catalog?: CatalogId }[],
  csv: string,
): Pick<AwaitedPlan, 'namespace' | 'bundles'> {
  const ownFirst = bundles.toSorted((a, b) => Number(b.csv === csv) - Number(a.csv === csv));
  return {
    namespace,
    bundles: ownFirst.map(({ csv, package: name, catalog }) => {
      const contents = catalog && contentsOf(state, catalog);
      const pkg = contents && findPackage(contents, name);
      return { csv, catalog: catalog && catalogKey(catalog), image: pkg && findBundle(pkg, csv)?.image };
    }),
  };
}

/** How a plan that OLM wrote differs from the one that was previewed, as what it installs. */
export function differenceFrom({ bundles }: AwaitedPlan, plan: InstallPlan, moves: Move[]): string | undefined {
  const differences = moves.flatMap(({ csv, catalog }) => {
    const shown = bundles.find((each) => each.csv === csv);
    if (!shown) return `also installs ${csv}`;
    if (shown.catalog && catalog && catalogKey(catalog) !== shown.catalog)
      return `takes ${csv} from catalog ${catalogKey(catalog)}`;
    const image = plan.status?.bundleLookups?.find(({ identifier }) => identifier === csv)?.path;
    return shown.image && image && image !== shown.image ? `takes ${csv} from the image ${image}` : [];
  });
  const missing = bundles.filter(({ csv }) => !moves.some((move) => move.csv === csv));
  return listOf([...differences, ...missing.map(({ csv }) => `leaves out ${csv}`)], Infinity) || undefined;
}

/**
 * OLM asks for approval only while some Subscription in the namespace is Manual. While this one is away a neighbour
 * stands in for it, or the others would upgrade unasked, and one that depends on this operator would install its head.
 */
function keepGateShut(
  { operators }: NamespaceModel,
  reinstalls: Reinstall[],
): { before: Step; after: Step; consequence: string } | undefined {
  const away = reinstalls.map(({ subscription }) => subscription.metadata.name);
  const endsManual = reinstalls.some(({ replacement }) => isManual(replacement));
  const others = operators.filter(({ subscription, name }) => subscription && !away.includes(name));
  const neighbours = others.map(({ subscription }) => subscription!);
  const mayDepend = others.flatMap(({ csvs }) => csvs).some((csv) => factsOfCsv(csv).requires.length > 0);
  const [standIn] = neighbours;
  if (!standIn || neighbours.some(isManual) || !(endsManual || mayDepend)) return undefined;
  const { name } = standIn.metadata;
  const manual: Subscription = { ...standIn, spec: { ...standIn.spec, installPlanApproval: 'Manual' } };
  const setApproval = (object: Subscription, installPlanApproval: string | null, words: string): Step =>
    patchStep(RESOURCES.subscriptions, object, { spec: { installPlanApproval } }, words);
  return {
    before: setApproval(
      standIn,
      'Manual',
      `Make Subscription ${name} Manual, so that nothing upgrades unasked meanwhile.`,
    ),
    after: setApproval(manual, standIn.spec?.installPlanApproval ?? null, `Make Subscription ${name} Automatic again.`),
    consequence: `Subscription ${name} is Manual while this runs, so a plan that OLM writes meanwhile waits for approval.`,
  };
}
