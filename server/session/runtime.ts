import { Failure } from '@/lib/base/errors';
import type { Session } from './session';

/** The server's state. Next may load a module more than once, so it lives on `globalThis`. */
export interface Runtime {
  /** The session of whoever sent a request that has passed the gate. */
  sessionFor(caller: { context?: string; authorization?: string }): Promise<Session>;
  /** The contexts that the header can switch to; the first is the one that olmscope started with. */
  contexts: string[];
  /** The further clusters that Fleet shows at first: those of --fleet, or the sandbox's second. */
  fleet?: string[];
  resetSandbox?: (lab?: { id: string; session: Session }) => Promise<void>;
  /** Absent where the server runs from its source, and heavy reads then run in its one thread. */
  workers?: Workers;
  close(): void;
}

/** A read or a command, by its name, with its input as it was sent. */
export interface HeavyJob {
  kind: 'read' | 'command';
  name: string;
  given: unknown;
}

export interface JsonAnswer {
  json: string;
  /** A command's. */
  exitStatus?: number;
}

export interface Workers {
  /** `signal` says that the asker has left. */
  run(session: Session, job: HeavyJob, signal: AbortSignal): Promise<JsonAnswer>;
}

const holder = globalThis as { olmscopeRuntime?: Runtime };

export function setRuntime(runtime: Runtime): void {
  holder.olmscopeRuntime = runtime;
}

export function getRuntime(): Runtime {
  if (!holder.olmscopeRuntime) throw new Error('Start olmscope with its own command, which sets up its sources.');
  return holder.olmscopeRuntime;
}

/** With `lab`, only that lab's part of the session's own cluster. */
export async function resetSandbox(session: Session, lab?: string): Promise<void> {
  const { info } = session;
  const reset = getRuntime().resetSandbox;
  if (info.readOnlyReason) throw new Failure('read-only', info.readOnlyReason);
  if (!reset) throw new Failure('invalid', 'Only the sandbox can be reset.');
  await reset(lab === undefined ? undefined : { id: lab, session });
}
