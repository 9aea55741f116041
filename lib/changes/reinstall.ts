import type { ClusterServiceVersion, InstallPlan, OperatorGroup, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { findBundle, findPackage } from '@/lib/catalog/model';
import { ANNOTATIONS, pinOf } from '@/lib/state/annotations';
import { csvsOfOperator } from '@/lib/state/belonging';
import { contentsOf } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import { factsOfCsv } from '@/lib/state/csv';
import { operatorOf, type NamespaceModel } from '@/lib/state/namespace-model';
import { isManual } from '@/lib/state/approval-mode';
import { isPast } from '@/lib/state/pin-route';
import type { Move } from '@/lib/state/plan';
import { reinstallNoteOn, type ReinstallNote } from '@/lib/state/unfinished-reinstall';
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

/** Deletes a Subscription and its CSVs, and creates `replacement`, whose `startingCSV` names the version that returns. */
export function reinstallSteps(
  model: NamespaceModel,
  subscription: Subscription,
  replacement: Subscription,
): { steps: Step[]; consequences: string[] } {
  const { name } = subscription.metadata;
  const csvs = csvsOfOperator(model.state, subscription);
  const gate = keepGateShut(model, subscription, isManual(replacement));
  const { hold } = restartOfOperator(model, operatorOf(model.state, subscription));
  const annotations = {
    ...replacement.metadata.annotations,
    ...annotationsOfRestart({ hold }),
    [ANNOTATIONS.reinstalls]: replacement.spec?.startingCSV ?? '',
  };
  const steps = [
    ...(gate ? [gate.before] : []),
    deleteStep(RESOURCES.subscriptions, subscription, `Delete Subscription ${name}.`, { wait: true }),
    // Newest first: with the old CSV gone, the new one would take itself for a first install, and start.
    ...csvs.toReversed().map(deleteCsvStep),
    createStep(
      RESOURCES.subscriptions,
      { ...replacement, metadata: { ...replacement.metadata, annotations } },
      `Create Subscription ${name} again, starting at ${replacement.spec?.startingCSV}.`,
    ),
    ...(gate ? [gate.after] : []),
  ];
  return {
    steps,
    consequences: [
      ...(gate ? [gate.consequence] : []),
      ...(hold
        ? [`Its hold (${hold.reason}) moves to the Subscription, and stops every upgrade until it is released.`]
        : []),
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
  const deleted = ofSubscriptions.find(({ action }) => action === 'delete')?.target;
  const created = ofSubscriptions.find(({ action, target }) => action === 'create' && target.name === deleted?.name);
  const [group] = deleted ? inNamespace(state.operatorGroups, deleted.namespace) : [];
  if (created?.action !== 'create' || !group) return undefined;
  const note: ReinstallNote = {
    subscription: created.object as ReinstallNote['subscription'],
    csvs: steps.flatMap(({ target }) => (target.type.kind === RESOURCES.csvs.kind ? target.name : [])),
    standIn: ofSubscriptions.find(({ action }) => action === 'patch')?.target.name,
  };
  const patch = { metadata: { annotations: { [ANNOTATIONS.reinstalling]: JSON.stringify(note) } } };
  const words = `Note the reinstall on OperatorGroup ${group.metadata.name}, so that it can be finished if it breaks off.`;
  return [patchStep(RESOURCES.operatorGroups, group, patch, words), ...steps, removeNoteStep(group)];
}

export function removeNoteStep(group: OperatorGroup): Step {
  const patch = { metadata: { annotations: { [ANNOTATIONS.reinstalling]: null } } };
  const words = `Remove the note of the reinstall from OperatorGroup ${group.metadata.name}.`;
  return patchStep(RESOURCES.operatorGroups, group, patch, words);
}

/** Why the operator must not be stopped, by what the namespace shows. */
export function obstacleToComeback(
  before: NamespaceModel,
  after: NamespaceModel,
  packageName: string,
): string | undefined {
  // The OperatorGroup holds one note, and that of another operator would be lost.
  const other = before.operatorGroups
    .map(reinstallNoteOn)
    .find((note) => note && note.subscription.spec.name !== packageName);
  if (other)
    return `The reinstall of ${other.subscription.metadata.name} in this namespace is unfinished. Finish that first, in Problems.`;
  for (const { subscription: name, package: pkg, version } of after.forecast.steps[0] ?? []) {
    const neighbour = before.subscriptions.find(({ metadata }) => metadata.name === name);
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
  { metadata }: Subscription,
  endsManual: boolean,
): { before: Step; after: Step; consequence: string } | undefined {
  const others = operators.filter(({ subscription, name }) => subscription && name !== metadata.name);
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
