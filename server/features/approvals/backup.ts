import type { Backup } from '@/lib/changes/backup';
import type { Loss } from '@/lib/preflight/data-loss';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import { crdNamesOf, operatorNamed } from '@/lib/state/operator';
import { backupOf, readStake } from '@/server/changes/backup';
import { engineOf } from '@/server/engines/engines';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';

/**
 * What installs today's version again, and the resources of the operator's CRDs in the namespaces that it watches.
 * `losses` adds the CRDs and namespaces of those that an upgrade would prune.
 */
export async function readBackup(
  session: Session,
  namespace: string,
  name: string,
  losses: Loss[] = [],
): Promise<Backup> {
  const state = await session.state();
  const operator = operatorNamed(state, { namespace, name });
  const { generation, watches = [ALL_NAMESPACES] } = operator;
  if (generation === 'v0') requireKnown(state, ['csvs'], namespace);
  const pinned = engineOf(operator).pinned(operator);
  const namespaces = watches.includes(ALL_NAMESPACES)
    ? undefined
    : [...new Set([operator.namespace, ...watches, ...losses.flatMap((loss) => loss.namespace ?? [])])];
  const installed = (await engineOf(operator).csvs(session, operator)).flatMap(({ spec }) => crdNamesOf(spec));
  const crds = [...new Set([...installed, ...(operator.crds?.owned ?? []), ...losses.map(({ crd }) => crd)])];
  const saved = await Promise.all(crds.map((crd) => readStake(session, { crd }, namespaces)));
  const note = `The operator's ${pinned.kind} and custom resources. Their Secrets and the data that they manage are not here.`;
  return backupOf(saved, [pinned], [note]);
}
