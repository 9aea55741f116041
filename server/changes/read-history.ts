import type { Unchecked } from '@/lib/base/check/check';
import { RESOURCES } from '@/lib/base/kube/resources';
import { isKnown, type Freshness } from '@/lib/state/collection';
import { extensionsIn } from '@/lib/state/extensions';
import { HISTORY, type HistoryRecord } from '@/lib/state/history';
import { historyIn } from '@/lib/state/history-entries';
import type { Session } from '@/server/session/session';

export const HISTORY_GAPS = ['history', 'plans', 'extensions', 'events'] as const;

export interface History {
  /** Oldest first. */
  records: HistoryRecord[];
  /** Where more entries may be. */
  unchecked: Unchecked[];
}

/** The history of the cluster, of a namespace, or of a package there. It follows a package across both OLMs. */
export async function readRecords(
  session: Session,
  { namespace, package: name }: { namespace?: string; package?: string },
): Promise<History> {
  const [state, stored, events] = await Promise.all([
    session.state(),
    session.watched(RESOURCES.configMaps, { namespace, labels: HISTORY }),
    session.watched(RESOURCES.events, { namespace, fields: { 'involvedObject.kind': 'InstallPlan' } }),
  ]);
  const sources: Record<(typeof HISTORY_GAPS)[number], [string, Freshness]> = {
    history: ['The ConfigMaps that hold the history', stored],
    plans: ['The InstallPlans', state.installPlans],
    extensions: ['The ClusterExtensions', extensionsIn(state)],
    events: ['The Events', events],
  };
  const unchecked = Object.entries(sources).flatMap(([rule, [what, source]]): Unchecked[] => {
    if (isKnown(source, namespace)) return [];
    const where = source.namespaces ? ' in every namespace' : '';
    const reason = `${what} cannot be read${where}. ${source.reason ?? ''}`.trim();
    return [{ rule, reason, isOutOfReach: source.status === 'unknown' }];
  });
  const records = historyIn({ state, configMaps: stored.items, events: events.items }, namespace);
  return { records: records.filter((record) => !name || record.package === name), unchecked };
}
