import { exportPins, type PinExport } from '@/lib/features/pins/export';
import { isKnown } from '@/lib/state/collection';
import { extensionsIn, generationsIn } from '@/lib/state/extensions';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';

export async function readExport(session: Session, namespace: string | undefined): Promise<PinExport> {
  const hasExtensions = extensionsIn(await session.state()).items.length > 0;
  const state = await (hasExtensions ? stateWithClusterCatalogs(session) : session.state());
  const someReadable =
    state.subscriptions.namespaces?.find((each) => isKnown(state.csvs, each)) ?? state.csvs.namespaces?.[0];
  if (generationsIn(state) !== 'v1') requireKnown(state, ['subscriptions', 'csvs'], namespace ?? someReadable);
  return exportPins(state, namespace);
}
