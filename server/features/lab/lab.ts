import { isFailure } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { LabFacts } from '@/lib/features/lab/course';
import { isManual } from '@/lib/state/approval-mode';
import type { ClusterState } from '@/lib/state/cluster-state';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { requireExtension } from '@/lib/state/extensions';
import { requireOperator, type OperatorName } from '@/lib/state/find-operator';
import { namespaceModel } from '@/lib/state/namespace-model';
import { isWaiting } from '@/lib/state/plan';
import { findLive } from '@/server/changes/find-live';
import type { Session } from '@/server/session/session';

/** `readOperands` is called only while the operator is there. */
export async function labFacts(
  session: Session,
  { crd, ...address }: OperatorName & { crd?: string },
  readOperands?: () => Promise<Pick<LabFacts, 'example' | 'operands'>>,
): Promise<LabFacts> {
  try {
    return { ...operatorFacts(await session.state(), address), ...(await readOperands?.()) };
  } catch (error) {
    if (!isFailure(error, 'not-found')) throw error;
    return { isInstalled: false, hasCrd: crd === undefined ? undefined : await hasCrd(session, crd) };
  }
}

async function hasCrd(session: Session, name: string): Promise<boolean | undefined> {
  try {
    return (await findLive(session.cluster, { type: RESOURCES.crds, name })) !== undefined;
  } catch (error) {
    if (!isFailure(error, 'forbidden')) throw error;
  }
}

function operatorFacts(state: ClusterState, address: OperatorName): LabFacts {
  if (address.namespace === EXTENSION_NAMESPACE)
    return { isInstalled: true, version: requireExtension(state, address.name).installed?.version };
  const { namespace, name, subscription, csvs, activePlan } = requireOperator(state, address);
  const model = namespaceModel(state, namespace);
  const moves = activePlan && isWaiting(activePlan) ? model.movesOf(activePlan) : undefined;
  return {
    isInstalled: true,
    version: csvs.findLast(({ status }) => status?.phase === 'Succeeded')?.spec?.version,
    isManual: subscription !== undefined && isManual(subscription),
    channel: subscription?.spec?.channel,
    waiting: moves && {
      plan: activePlan!.metadata.name,
      version: moves.find((move) => move.subscription === name)?.to,
      operators: moves.length,
    },
    hasDependency: model.subscriptions.some(({ metadata }) => metadata.annotations?.['olm.generated-by']),
    isBlocked: model.obstacle !== undefined,
  };
}
