import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { timelineOf, type Moment } from '@/lib/features/timeline/timeline';
import { findOperator, type OperatorName } from '@/lib/state/find-operator';
import { namespaceModel } from '@/lib/state/namespace-model';
import { operatorNamed } from '@/lib/state/operator';
import { readRecords } from '@/server/changes/read-history';
import { engineOf } from '@/server/engines/engines';
import type { Session } from '@/server/session/session';

export interface TimelineView {
  /** Oldest first. */
  moments: Moment[];
  /** Why some may be missing. */
  gaps: string[];
}

/** With `latest`, only so many of the decisions, results and troubles, which need none of the operator's other objects. */
export async function timelineView(
  session: Session,
  { latest, ...address }: OperatorName & { latest?: number },
): Promise<TimelineView> {
  const state = await session.state();
  const operator = operatorNamed(state, address);
  const { namespace, generation } = operator;
  const [objects, events, history] = await Promise.all([
    latest ? undefined : engineOf(operator).objects(session, operator),
    latest ? undefined : session.watched(RESOURCES.events, { namespace }),
    readRecords(session, { namespace, package: operator.package ?? operator.name }),
  ]);
  const model = namespaceModel(state, namespace);
  const plans = generation === 'v0' ? (findOperator(state, namespace, operator.name)?.plans ?? []) : [];
  const moments = timelineOf({
    operator,
    plans: plans.toReversed().map((plan) => ({ plan, moves: model.movesOf(plan) })),
    members: objects?.members ?? [],
    events: events?.items ?? [],
    records: history.records,
  });
  const unread = [...(objects?.unread.keys() ?? [])];
  return {
    moments: latest ? moments.filter(({ kind }) => kind !== 'detail').slice(-latest) : moments,
    gaps: [
      ...history.unchecked
        .filter(({ rule }) => rule !== (generation === 'v0' ? 'extensions' : 'plans'))
        .map(({ reason }) => reason),
      ...(unread.length > 0 ? [`These kinds cannot be read: ${listOf(unread, Infinity)}.`] : []),
    ],
  };
}
