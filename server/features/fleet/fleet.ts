import { summarizeCluster, type ClusterSummary } from '@/lib/features/fleet/cluster-summary';
import { promotionOf, type Promotion, type Wanted } from '@/lib/features/fleet/promotion';
import { installedRows } from '@/server/engines/engines';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';

export async function readClusterSummary(
  session: Session,
  { namespace }: { namespace?: string },
): Promise<ClusterSummary> {
  const state = await session.state();
  return summarizeCluster(state, await installedRows(session, state, namespace), namespace);
}

export async function readPromotion(session: Session, wanted: Wanted): Promise<Promotion> {
  const state = await stateWithCatalogs(session, wanted.namespace);
  requireKnown(state, ['subscriptions', 'csvs'], wanted.namespace);
  return promotionOf(state, wanted);
}
