import type { Backup } from '@/lib/changes/backup';
import type { Loss } from '@/lib/preflight/data-loss';
import { targetsIn } from '@/lib/preflight/setting';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import { operatorOf } from '@/lib/state/namespace-model';
import { crdNamesOf } from '@/lib/state/operator';
import { restorable } from '@/lib/state/restorable';
import { backupOf, readStake } from '@/server/changes/backup';
import { requireKnown, requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';

/**
 * The Subscription, Manual and starting at today's version so that it stops there, and the resources of the operator's
 * CRDs in the namespaces that it watches. `losses` adds the CRDs and namespaces of those that an upgrade would prune.
 */
export async function readBackup(
  session: Session,
  namespace: string,
  name: string,
  losses: Loss[] = [],
): Promise<Backup> {
  const state = await session.state();
  const subscription = requireObject(state, 'subscriptions', namespace, name);
  requireKnown(state, ['csvs'], namespace);
  const targets = targetsIn(state, namespace);
  const namespaces =
    targets.known && !targets.value.includes(ALL_NAMESPACES)
      ? [...new Set([namespace, ...targets.value, ...losses.flatMap((loss) => loss.namespace ?? [])])]
      : undefined;
  const owned = operatorOf(state, subscription).csvs.flatMap(({ spec }) => crdNamesOf(spec));
  const crds = [...new Set([...owned, ...losses.map(({ crd }) => crd)])];
  const saved = await Promise.all(crds.map((crd) => readStake(session, { crd }, namespaces)));

  const original = restorable(subscription);
  const startingCSV = subscription.status?.installedCSV ?? original.spec?.startingCSV;
  const pinned = { ...original, spec: { ...original.spec, startingCSV, installPlanApproval: 'Manual' } };
  const note =
    "The operator's Subscription and custom resources. Their Secrets and the data that they manage are not here.";
  return backupOf(saved, [pinned], [note]);
}
