import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { Failure } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import { startSandbox } from '@/server/sources/sandbox/start-sandbox';
import { openTestSession } from '@/server/testing/sessions';
import { previewChange } from '../preview-change';
import { submitChange } from '../submit-change';

/** A maintenance window that is shut today and tomorrow. */
export const SHUT = `${new Date(Date.now() + 3 * 86_400_000).toUTCString().slice(0, 3)} 02:00-03:00 UTC`;

/** A sandbox whose model of OLM moves only while a change is applied, or when the test plays something. */
export async function stage(namespace, { withV1 = false } = {}) {
  const sandbox = await startSandbox({ scenes: [namespace], withV1, stepMs: 999_999 });
  onTestFinished(sandbox.stop);
  const { cluster } = sandbox;
  /** A new session has seen all that has happened. `overrides` replace methods of its cluster. */
  const open = (overrides = {}) => {
    const shared = { ...sandbox, cluster: { ...cluster, ...overrides }, stop: () => undefined };
    return openTestSession({ sandbox: true, sandboxAs: { context: 'sandbox', start: async () => shared } });
  };
  async function whileOlmRuns(work) {
    let isOver = false;
    const working = work.finally(() => (isOver = true));
    working.catch(() => undefined);
    while (!isOver) await Promise.all([sandbox.settle(), sleep(10)]);
    await sandbox.settle();
    return working;
  }
  return {
    cluster,
    open,
    whileOlmRuns,
    list: async (kind, where = namespace) => (await cluster.list(RESOURCES[kind], { namespace: where })).items,
    async play(...acts) {
      for (const act of acts) await act(cluster, namespace);
      await sandbox.settle();
    },
    async preview(build, overrides?) {
      const session = await open(overrides);
      return previewChange(session, await build(session));
    },
    /** Previews a change and applies it, as its dialog does. */
    async apply(build, more = {}, overrides?) {
      const session = await open(overrides);
      const { change, fingerprint } = await previewChange(session, await build(session));
      const submission = { mode: 'apply' as const, fingerprint, typed: change.confirmByTyping, ...more };
      return whileOlmRuns(submitChange(session, await build(session), submission));
    },
    /** Overrides for a server that dies after so many writes to anything but the history. */
    dyingAfter(writes) {
      const dying =
        (verb) =>
        (target, ...rest) => {
          const counts = !rest.at(-1)?.dryRun && (target.type ?? target).kind !== 'ConfigMap';
          return counts && writes-- <= 0
            ? Promise.reject(new Failure('forbidden', 'down'))
            : cluster[verb](target, ...rest);
        };
      return { create: dying('create'), patch: dying('patch'), delete: dying('delete') };
    },
  };
}

export const annotate = (kind, name, annotations) => (cluster, namespace) =>
  cluster.patch(
    { type: RESOURCES[kind], namespace: RESOURCES[kind].namespaced ? namespace : undefined, name },
    { metadata: { annotations } },
  );
