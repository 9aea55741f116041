import * as z from 'zod';
import { gathered } from '@/lib/base/incremental';
import type { ClusterServiceVersion, OperatorGroup, Subscription } from '@/lib/base/kube/olm';
import { ANNOTATIONS, jsonIn } from './annotations';
import type { ClusterState } from './cluster-state';
import { findObject, isKnown } from './collection';
import { csvsOfSubscription, findCsv } from './csv';

const name = z.string().min(1).max(253);
const texts = z.record(z.string(), z.string()).optional();

const NOTE = z.object({
  subscription: z.object({
    metadata: z.object({ name, labels: texts, annotations: texts }),
    spec: z.looseObject({ name, source: name, sourceNamespace: name, startingCSV: name.optional() }),
  }),
  /** Those to delete first. */
  csvs: z.array(name),
  /** The neighbour that is Manual only for the time of the reinstall. */
  standIn: name.optional(),
});

/** What a reinstall notes on the OperatorGroup, so that it can be finished once the Subscription is gone. */
export type ReinstallNote = z.infer<typeof NOTE>;

const NOTES = z.array(NOTE);

export function reinstallNotesOn({ metadata }: OperatorGroup): ReinstallNote[] {
  return jsonIn(metadata.annotations?.[ANNOTATIONS.reinstalling], NOTES) ?? [];
}

const notedGroups = gathered((group: OperatorGroup) => (reinstallNotesOn(group).length > 0 ? [group] : []));

export interface NotedReinstall extends ReinstallNote {
  group: OperatorGroup;
  namespace: string;
  /** The Subscription of that name that is there now, old or new. */
  current?: Subscription;
  /** Those of `csvs` that are still there. */
  remaining: ClusterServiceVersion[];
}

/** The reinstalls whose steps have not all run. */
export function notedReinstalls(state: ClusterState): NotedReinstall[] {
  return notedGroups(state.operatorGroups.items).flatMap((group) => {
    const { namespace = '' } = group.metadata;
    if (!isKnown(state.subscriptions, namespace) || !isKnown(state.csvs, namespace)) return [];
    return reinstallNotesOn(group).map((note) => {
      const current = findObject(state.subscriptions, namespace, note.subscription.metadata.name);
      const remaining = note.csvs.flatMap((csv) => findCsv(state, namespace, csv) ?? []);
      return { ...note, group, namespace, current, remaining };
    });
  });
}

/**
 * The CSV that a reinstall stopped the operator for, until it has run. The annotation stays for good, so that nothing
 * depends on a write after the operator is back.
 */
export function awaitedCsv(state: ClusterState, subscription: Subscription): string | undefined {
  const awaited = subscription.metadata.annotations?.[ANNOTATIONS.reinstalls];
  if (!awaited || !isKnown(state.csvs, subscription.metadata.namespace)) return undefined;
  const [csv, successor] = csvsOfSubscription(state, subscription);
  if (!csv) return subscription.status?.installedCSV ? undefined : awaited;
  const phases = [csv.status, ...(csv.status?.conditions ?? [])].map((each) => each?.phase);
  return successor || csv.metadata.name !== awaited || phases.includes('Succeeded') ? undefined : awaited;
}
