import type { Condition, KubeObject } from '@/lib/base/kube/objects';
import { countOf } from '@/lib/base/text/words';
import type { ClusterState } from '@/lib/state/cluster-state';
import { clusterCatalogsIn, extensionsIn } from '@/lib/state/extensions';

/** Longer than OLM's own timeouts for unpacking and installing. */
export const PATIENCE_MINUTES = 15;

const UNITS = [
  ['day', 1440],
  ['hour', 60],
  ['minute', 1],
] as const;
const REACTION_MINUTES = 0.25;

/** The time that a diagnosis is made at. It notes when the first of its answers will change. */
export class Clock {
  /** Until then, every question that was asked has the same answer. */
  validUntil = Infinity;

  constructor(
    readonly now: number,
    /** For whoever follows a cluster: when each version of an object was first asked about. */
    private readonly firstSeen?: WeakMap<object, string>,
  ) {}

  /** One at the same time, that has been asked nothing yet. */
  fresh(): Clock {
    return new Clock(this.now, this.firstSeen);
  }

  /** An absent time is neither old nor recent. */
  isOlderThan(minutes: number, time: string | undefined): boolean {
    return this.now > this.deadline(minutes, time);
  }

  isWithin(minutes: number, time: string | undefined): boolean {
    return this.now <= this.deadline(minutes, time);
  }

  /** An edit leaves no time on an object, and a watch sees it before OLM has. So it is given a moment from its first sight. */
  hasHadTimeToNotice(edited: object): boolean {
    if (!this.firstSeen) return true;
    if (!this.firstSeen.has(edited)) this.firstSeen.set(edited, new Date(this.now).toISOString());
    return this.isOlderThan(REACTION_MINUTES, this.firstSeen.get(edited));
  }

  /** Such as "4 days", rounded down. Under a minute, and for an absent time, there is none. */
  ageOf(time: string | undefined): string | undefined {
    const minutes = (this.now - Date.parse(time ?? '')) / 60_000;
    const [unit, length] = UNITS.find(([, each]) => minutes >= each) ?? UNITS[2];
    const count = Math.floor(minutes / length);
    this.deadline((count + 1) * length, time);
    return count >= 1 ? countOf(count, unit) : undefined;
  }

  private deadline(minutes: number, time: string | undefined): number {
    const deadline = Date.parse(time ?? '') + minutes * 60_000;
    if (deadline >= this.now) this.validUntil = Math.min(this.validUntil, deadline);
    return deadline;
  }
}

export function latestOf(...times: (string | undefined)[]): string | undefined {
  return times.reduce(
    (latest, time) => (Date.parse(time ?? '') > (Date.parse(latest ?? '') || 0) ? time : latest),
    undefined,
  );
}

/** When an object was created, or one of its conditions last changed. */
export function lastChangeOf({
  metadata,
  status,
}: KubeObject & { status?: { conditions?: Pick<Condition, 'lastTransitionTime'>[] } }): string | undefined {
  return latestOf(
    metadata.creationTimestamp,
    ...(status?.conditions ?? []).map(({ lastTransitionTime }) => lastTransitionTime),
  );
}

/** kubectl's output and a must-gather are undated, and their newest timestamp is the closest thing to a date. */
export function latestTimeIn(state: ClusterState): number {
  let latest: string | undefined;
  const see = (...times: (string | undefined)[]): void => void (latest = latestOf(latest, ...times));
  for (const each of state.subscriptions.items) see(lastChangeOf(each), each.status?.lastUpdated);
  for (const each of state.csvs.items) see(each.metadata.creationTimestamp, each.status?.lastUpdateTime);
  for (const each of state.installPlans.items) see(lastChangeOf(each), each.status?.startTime);
  for (const each of state.operatorGroups.items) see(lastChangeOf(each), each.status?.lastUpdated);
  for (const each of extensionsIn(state).items) see(lastChangeOf(each));
  for (const each of clusterCatalogsIn(state).items) see(lastChangeOf(each), each.status?.lastUnpacked);
  for (const { metadata, status } of state.catalogSources.items)
    see(metadata.creationTimestamp, status?.connectionState?.lastConnect, status?.latestImageRegistryPoll);
  return Date.parse(latest ?? '') || 0;
}

/** Whether Go's `time.ParseDuration` reads it, as OLM does every duration that a user writes. */
export function isGoDuration(text: string): boolean {
  return /^[-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|[uµμ]s|ms|s|m|h))+)$/.test(text);
}
