import { Failure } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, isKnown, isKnownWhereReadable } from '@/lib/state/collection';
import type { Session } from '@/server/session/session';

/** Why an empty list of operators would not mean that none is installed. */
export async function whyNotEmpty(
  session: Session,
  state: ClusterState,
  namespace?: string,
): Promise<Failure | undefined> {
  const { subscriptions, csvs } = state;
  if (!isKnownWhereReadable(subscriptions, namespace)) {
    const isRefused = subscriptions.status === 'forbidden' || subscriptions.namespaces !== undefined;
    if (!isRefused) return new Failure('unknown', subscriptions.reason ?? 'The Subscriptions cannot be read.');
    const where = namespace ? `in namespace ${namespace}` : 'across the cluster. Name a namespace';
    return new Failure('forbidden', `You lack the right to list Subscriptions ${where}.`);
  }
  if (csvs.status === 'failed') return new Failure('unknown', `The CSVs cannot be read. ${csvs.reason ?? ''}`);
  if (!namespace || inNamespace(subscriptions, namespace).length + inNamespace(csvs, namespace).length > 0)
    return undefined;
  const found = await session.read(RESOURCES.namespaces, {
    fields: { 'metadata.name': namespace },
    metadataOnly: true,
  });
  const isAbsent = found.status === 'ready' && found.items.length === 0;
  return isAbsent ? new Failure('not-found', `There is no namespace named ${namespace}.`) : undefined;
}

/**
 * Returns a note where the operators can be listed from their CSVs alone. `kubectl get` leaves no trace of a kind that
 * has no objects, so such a snapshot may only seem to lack its Subscriptions.
 */
export async function requireOperatorsReadable(
  session: Session,
  state: ClusterState,
  namespace?: string,
): Promise<string | undefined> {
  const failure = await whyNotEmpty(session, state, namespace);
  if (!failure) return undefined;
  if (state.subscriptions.status !== 'unknown' || !isKnown(state.csvs, namespace)) throw failure;
  return `${failure.message} The operators are listed from their CSVs alone.`;
}
