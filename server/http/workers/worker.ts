import { isFailure } from '@/lib/base/errors';
import { OPERATIONS } from '@/server/operations/table';
import type { Operation } from '@/server/session/operation';
import type { HeavyJob, JsonAnswer } from '@/server/session/runtime';
import type { Session } from '@/server/session/session';
import { publicRoutes } from '../public-api';
import { answerCommand } from '../remote-caller';
import { borrowSession } from './borrow-session';
import type { Task, TaskResult } from './pool';

/** A heavy read uses nothing of its request, and is stopped with its thread. */
const REQUEST = new Request('http://olmscope');

/** What a worker thread runs: the same code as the main thread would, on a borrowed session. */
export default async function work({ job, info, port }: Task): Promise<TaskResult> {
  try {
    return await answer(job, await borrowSession(port, info));
  } catch (error) {
    if (!isFailure(error)) throw error;
    return { failure: { kind: error.kind, message: error.message } };
  }
}

async function answer({ kind, name, given }: HeavyJob, session: Session): Promise<JsonAnswer> {
  if (kind === 'command') {
    const route = (await publicRoutes()).find((each) => each.name === name)!;
    return answerCommand(route.command, route.input.parse(given), session, REQUEST);
  }
  const { run, input } = (OPERATIONS as Operation[]).find((each) => each.name === name)!;
  return { json: JSON.stringify((await run(session, input.parse(given), REQUEST)) ?? null) };
}
