import { Failure } from '@/lib/base/errors';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { extensionsIn, generationsIn } from '@/lib/state/extensions';
import { stateWithClusterCatalogs } from './extensions';
import { requireKnown } from './require-known';
import type { Session } from './session';

/** With the catalogs that the operators of both OLMs follow. */
export async function stateWithEveryCatalog(session: Session): Promise<ClusterState> {
  const state = await session.state({ withCatalogs: true });
  return extensionsIn(state).items.length > 0 ? stateWithClusterCatalogs(session) : state;
}

/**
 * For an answer that an unseen operator would make wrong. A recording that lacks OLM v1's kinds is taken as it is, and
 * someone who asks of one namespace may well have no right to list extensions.
 */
export function requireEveryOperator(state: ClusterState, namespace: string | undefined): void {
  if (generationsIn(state) !== 'v1') requireKnown(state, ['subscriptions', 'csvs'], namespace);
  const extensions = extensionsIn(state);
  if (namespace || isKnown(extensions) || extensions.status === 'unknown') return;
  const kind = extensions.status === 'forbidden' ? 'forbidden' : 'unknown';
  throw new Failure(kind, `The ClusterExtensions cannot be read. ${extensions.reason ?? ''}`.trim());
}

/** What to say where an answer leaves out the extensions. */
export function whyNoExtensions(state: ClusterState): string | undefined {
  const extensions = extensionsIn(state);
  return isKnown(extensions) ? undefined : `No ClusterExtension is covered. ${extensions.reason ?? ''}`.trim();
}
