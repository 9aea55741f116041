import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { Failure, type FailureKind } from '@/lib/base/errors';
import { memoize } from '@/lib/base/memoize';
import type { SourceInfo } from '@/lib/state/source-info';
import type { HeavyJob, JsonAnswer, Workers } from '@/server/session/runtime';
import type { Session } from '@/server/session/session';
import { lendSession, stillHold, type Readings } from './lend-session';

/** One may be busy for many seconds. More than two could outgrow the memory that the chart gives a Pod. */
const THREADS = 2;
const MAX_WAITING = 100;
const IDLE_MS = 60_000;
/** As long as a bundle's files are trusted not to have been edited. */
const KEEP_MS = 60_000;
/** As long as a review trusts what it read with no watch. */
const KEEP_UNWATCHED_MS = 5000;
const MAX_KEPT_CHARACTERS = 32 * 2 ** 20;
/** A page that loads again leaves for a moment, and asks the same. */
const GRACE_MS = 500;

export interface Task {
  job: HeavyJob;
  info: SourceInfo;
  port: MessagePort;
}

export type TaskResult = JsonAnswer | { failure: { kind: FailureKind; message: string } };

interface Running {
  answer: Promise<JsonAnswer>;
  askers: number;
  stop: AbortController;
}

/** Runs heavy reads in worker threads, so that the server goes on answering everyone else. */
export class WorkerPool implements Workers {
  private readonly threads: Piscina<Task, TaskResult>;
  /** Piscina starts no new thread for a task in its own queue once one is stopped, so tasks wait here instead. */
  private readonly inTurn = pLimit(THREADS);
  private readonly running = new Map<string, Running>();
  private readonly results = new LRUCache<string, { answer: JsonAnswer; readings: Readings }>({
    maxSize: MAX_KEPT_CHARACTERS,
    sizeCalculation: ({ answer }, key) => answer.json.length + key.length,
    ttl: KEEP_MS,
    ttlAutopurge: true,
  });
  private sessions = 0;
  /** One person's result is never another's, who may have other rights. */
  private readonly numberOf = memoize<Session, number>(() => ++this.sessions);

  constructor(filename: string) {
    this.threads = new Piscina({ filename, minThreads: 0, maxThreads: THREADS, idleTimeout: IDLE_MS });
  }

  async run(session: Session, job: HeavyJob, signal: AbortSignal): Promise<JsonAnswer> {
    const key = JSON.stringify([this.numberOf(session), job]);
    // A job that is under way began before this question, so its result counts only if what it read still holds.
    const earlier = this.running.get(key);
    if (earlier) await waitFor(earlier, signal).catch(() => signal.throwIfAborted());
    const kept = this.results.get(key);
    if (kept && (await stillHold(session, kept.readings))) return kept.answer;
    signal.throwIfAborted();
    const stop = new AbortController();
    const running: Running = { askers: 0, stop, answer: this.work(session, job, key, stop.signal) };
    this.running.set(key, running);
    running.answer.catch(() => undefined).finally(() => this.running.get(key) === running && this.running.delete(key));
    return waitFor(running, signal);
  }

  close(): Promise<void> {
    return this.threads.destroy();
  }

  private async work(session: Session, job: HeavyJob, key: string, signal: AbortSignal): Promise<JsonAnswer> {
    if (this.inTurn.pendingCount >= MAX_WAITING)
      throw new Failure(
        'rate-limited',
        `${MAX_WAITING} long reviews already wait, which is the limit. Try again soon.`,
      );
    const { port1, port2: port } = new MessageChannel();
    const readings = lendSession(session, port1);
    try {
      const result = await this.inTurn(() =>
        this.threads.run({ job, info: session.info, port }, { transferList: [port as never], signal }),
      );
      if ('failure' in result) throw new Failure(result.failure.kind, result.failure.message);
      const mayDrift = readings.hasUnwatched && ['live', 'sandbox'].includes(session.info.kind);
      // A program may gate on a command's reply.
      if (mayDrift && job.kind === 'command') return result;
      this.results.set(key, { answer: result, readings }, { ttl: mayDrift ? KEEP_UNWATCHED_MS : KEEP_MS });
      return result;
    } finally {
      port1.close();
    }
  }
}

/** The job is stopped once nobody waits for it. */
function waitFor(running: Running, signal: AbortSignal): Promise<JsonAnswer> {
  return new Promise((resolve, reject) => {
    const leave = (): void => {
      running.askers--;
      setTimeout(() => running.askers === 0 && running.stop.abort(), GRACE_MS).unref();
      reject(signal.reason);
    };
    running.askers++;
    if (signal.aborted) return leave();
    signal.addEventListener('abort', leave, { once: true });
    running.answer.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave));
  });
}
