import { RESOURCES } from '@/lib/base/kube/resources';
import { historyOf, historyOfExtension, type HistoryView } from '@/lib/features/approvals/history';
import { freshnessOf } from '@/lib/state/collection';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { requireExtension } from '@/lib/state/extensions';
import { HISTORY, recordsIn } from '@/lib/state/history';
import { requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';

export async function readHistory(session: Session, namespace: string, name: string): Promise<HistoryView> {
  if (namespace === EXTENSION_NAMESPACE) return readExtensionHistory(session, name);
  const state = await session.state();
  const subscription = requireObject(state, 'subscriptions', namespace, name);
  const [events, stored] = await Promise.all([
    session.watched(RESOURCES.events, { namespace, fields: { 'involvedObject.kind': 'InstallPlan' } }),
    session.watched(RESOURCES.configMaps, { namespace, labels: HISTORY }),
  ]);
  return {
    entries: historyOf(state, subscription, events.items, recordsIn(stored.items)),
    namespace,
    plans: freshnessOf(state.installPlans),
    events: freshnessOf(events),
    records: freshnessOf(stored),
  };
}

/** OLM v1 writes no plans, so neither they nor their Events can be missing. */
async function readExtensionHistory(session: Session, name: string): Promise<HistoryView> {
  const model = requireExtension(await session.state(), name);
  const { namespace } = model;
  const stored = await session.watched(RESOURCES.configMaps, { namespace, labels: HISTORY });
  const entries = historyOfExtension(model, recordsIn(stored.items));
  return { entries, namespace, plans: { status: 'ready' }, events: { status: 'ready' }, records: freshnessOf(stored) };
}
