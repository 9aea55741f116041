import { idOf } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { operatorListingOf, type ListChoices } from '@/lib/features/operators/operator-list';
import { plansToComeOf } from '@/lib/features/operators/plans-to-come';
import type { CopiesView, OperatorListView, OperatorView } from '@/lib/features/operators/views';
import { freshnessOf } from '@/lib/state/collection';
import { COPIED_FROM } from '@/lib/state/csv';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { installedBundle, requireExtension } from '@/lib/state/extensions';
import { namespaceModel } from '@/lib/state/namespace-model';
import { annotationOf, objectsOfOperator, requireOperator, type OperatorName } from '@/lib/state/find-operator';
import { extensionRowOf, operatorRowOf } from '@/lib/state/operator-row';
import { installedRows } from '@/server/engines/engines';
import { extensionDeployments } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';
import { whyNotEmpty } from './readable';

type ListInput = ListChoices & { namespace?: string };

export async function operatorListView(
  session: Session,
  { namespace, ...choices }: ListInput,
): Promise<OperatorListView> {
  const state = await session.state();
  const unseen = namespace ? await whyNotEmpty(session, state, namespace) : undefined;
  const rows = unseen?.kind === 'not-found' ? [] : await installedRows(session, state, namespace);
  return {
    subscriptions: freshnessOf(state.subscriptions),
    csvs: freshnessOf(state.csvs),
    extensions: state.clusterExtensions && freshnessOf(state.clusterExtensions),
    ...operatorListingOf(rows, choices),
    unseen: unseen?.message,
  };
}

export async function waitingPlansShown(session: Session, input: ListInput): Promise<OperatorName[]> {
  const { operators } = await operatorListView(session, input);
  const plans = operators.flatMap(({ namespace, waitingPlan: name }) => (name ? { namespace, name } : []));
  return [...new Map(plans.map((plan) => [`${plan.namespace}/${plan.name}`, plan])).values()];
}

export async function operatorView(session: Session, operator: OperatorName): Promise<OperatorView> {
  const state = await session.state();
  if (operator.namespace === EXTENSION_NAMESPACE) {
    const model = requireExtension(state, operator.name);
    return {
      row: extensionRowOf(model, await extensionDeployments(session, state)),
      provider: installedBundle(model)?.csv?.provider?.name,
      objects: [idOf(model.extension)],
      plans: { status: 'not-served' },
    };
  }
  const installed = requireOperator(state, operator);
  const model = namespaceModel(state, installed.namespace);
  const row = operatorRowOf(model, installed, Date.now());
  const group = annotationOf(installed, 'olm.operatorGroup');
  const plan = installed.activePlan;
  return {
    row,
    forecast: installed.subscription && plansToComeOf(model, installed.name),
    provider: installed.csvs.at(-1)?.spec?.provider?.name,
    objects: objectsOfOperator(state, installed).map(idOf),
    group: group ? { kind: 'OperatorGroup', namespace: row.copiedFrom ?? row.namespace, name: group } : undefined,
    plans: freshnessOf(state.installPlans),
    plan: plan && {
      name: plan.metadata.name,
      phase: plan.status?.phase,
      steps: (plan.status?.plan ?? []).map(({ resolving, resource, status }) => ({
        csv: resolving,
        kind: resource?.kind,
        name: resource?.name,
        status,
      })),
    },
  };
}

/** Copies hold the whole CSV and can number thousands, so they are counted only when asked, by metadata alone. */
export async function copiesView(session: Session, operator: OperatorName): Promise<CopiesView> {
  const csv = requireOperator(await session.state(), operator).csvs.at(-1);
  const copies = await session.read(RESOURCES.csvs, {
    labels: { matchLabels: { [COPIED_FROM]: operator.namespace } },
    fields: { 'metadata.name': csv?.metadata.name ?? '' },
    metadataOnly: true,
  });
  return { freshness: freshnessOf(copies), namespaces: copies.items.map(({ metadata }) => metadata.namespace ?? '') };
}
