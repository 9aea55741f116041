import type { ClusterState } from '@/lib/state/cluster-state';
import { extensionRowOf } from '@/lib/state/extension-row';
import { extensionModels } from '@/lib/state/extensions';
import { compareRows, listOperators, type OperatorRow } from '@/lib/state/installed';
import { notedReinstalls } from '@/lib/state/unfinished-reinstall';
import { extensionDeployments } from './extensions';
import type { Session } from './session';

/** The operators of both generations, with what needs attention first. */
export async function installedRows(session: Session, state: ClusterState, namespace?: string): Promise<OperatorRow[]> {
  const listed = listOperators(state, Date.now(), namespace);
  const missing = missingRows(state, namespace);
  const operators = missing.length > 0 ? [...missing, ...listed].sort(compareRows) : listed;
  const models = extensionModels(state).filter(
    (model) => !namespace || model.namespace === namespace || (model.watchNamespace ?? namespace) === namespace,
  );
  if (models.length === 0) return operators;
  const deployments = await extensionDeployments(session, state);
  return [...operators, ...models.map((model) => extensionRowOf(model, deployments))].sort(compareRows);
}

/** A reinstall that broke off can leave an operator with neither a Subscription nor a CSV to stand for it. */
function missingRows(state: ClusterState, only: string | undefined): OperatorRow[] {
  const detail = 'It was stopped for a reinstall, which has not created its Subscription again.';
  return notedReinstalls(state)
    .filter(
      ({ namespace, current, remaining }) => !current && remaining.length === 0 && (only ?? namespace) === namespace,
    )
    .map(({ namespace, subscription: { metadata, spec } }) => ({
      ...{ namespace, name: metadata.name, title: spec.name, package: spec.name },
      ...{ state: { kind: 'failed', detail }, hasSubscription: false, apis: [], crds: [] },
    }));
}
