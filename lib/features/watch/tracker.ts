import { ChangeTracker } from './change-tracker';
import type { Occurrence } from './event';
import { ProblemTracker } from './problem-tracker';
import type { ClusterReading, WatchedProblem } from './reading';
import { Settling } from './settling';
import { UpgradeTracker } from './upgrade-tracker';

/** Turns looks at a cluster into what has happened between them. The first look gives all that is there. */
export class Tracker {
  private readonly problems = new ProblemTracker();
  private readonly upgrades = new UpgradeTracker();
  private readonly changes = new ChangeTracker();
  private readonly settling: Settling;
  private isFirstLook = true;

  constructor(settleMs: number) {
    this.settling = new Settling(settleMs);
  }

  get openProblems(): WatchedProblem[] {
    return this.problems.open;
  }

  /** When to look again even if nothing changes. */
  get dueAt(): number {
    return this.settling.dueAt;
  }

  see(reading: ClusterReading, now: number): Occurrence[] {
    const settling = this.isFirstLook ? new Settling(0) : this.settling;
    this.isFirstLook = false;
    settling.advance(now);
    const changes = this.changes.see(reading, settling, now);
    const upgrades = this.upgrades
      .see(reading, settling)
      .map((each) => (each.to ? this.changes.withTicket(each) : each));
    return [...changes, ...upgrades, ...this.problems.see(reading, settling)];
  }

  /** Time in which nothing could be seen does not count towards a state's lasting. */
  skipTo(now: number): void {
    this.settling.advance(now);
  }
}
