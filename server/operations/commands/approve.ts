import { UPGRADE_RULES } from '@/lib/preflight/judge';
import { isManual } from '@/lib/state/approval-mode';
import { inNamespace } from '@/lib/state/collection';
import { namespaceModel } from '@/lib/state/namespace-model';
import type { Operator, PackageChoice } from '@/lib/state/operator';
import type { Pending } from '@/server/engines/engine';
import { pendingOf, readOperator } from '@/server/engines/engines';
import { names } from '@/server/features/approvals/route-review';
import { freeStalled } from '@/server/features/pins/decide-plans';
import { nextChange } from '@/server/session/next-change';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { patienceSeconds } from '@/server/sources/cluster';
import { act, actInput, actReply, backupField, refusalOf } from '../act';
import { command } from '../command';
import { flag } from '../fields';
import { proposeApproval } from '../propose-approval';

export default command({
  example: 'olmscope approve --package etcd --to 0.9.4 --ticket CHG-42 --yes',
  input: actInput.extend({ to: flag('<version>', 'refuse unless this is the version that waits'), ...backupField }),
  reply: actReply,
  writes: true,
  uncheckedRules: UPGRADE_RULES,
  async run(caller, input) {
    const session = await caller.session({ follows: true });
    const isScript = (input.yes || !caller.isLocal) && !input.dryRun && !session.info.readOnlyReason;
    const { operator, pending, nudged } = await readPending(session, input, isScript);
    const alreadyDone = nudged && `OLM had stalled, so the finished plan ${nudged} was annotated to free it.`;
    const refuse = (why: string): ReturnType<typeof act> =>
      act(caller, session, input, { ...refusalOf(`Approve ${input.package}`, why), alreadyDone });
    if (!pending)
      return refuse(
        `Nothing waits for approval. ${input.package} is ${operator.version ? `at ${operator.version}` : 'not installed yet'}.`,
      );
    const own = pending.moves.find((move) => move.package === input.package) ?? pending.moves[0];
    if (input.to !== undefined && !(own && names(own.csv, own.to, input.to)))
      return refuse(`What waits is ${own?.to ?? own?.csv ?? 'unknown'}, and not ${input.to}.`);
    // An extension's spec stays the same when its catalog gains a version, so the one that was shown is named.
    const shown = pending.generation === 'v1' ? { ...pending, to: own?.to } : pending;
    const answer = await act(caller, session, input, {
      ...(await proposeApproval(session, input, shown)),
      alreadyDone,
    });
    // No server stays behind to do it.
    if (answer.reply?.outcome === 'done') await freeStalled(session, await session.state(), operator.namespace);
    return answer;
  },
});

/** Just after an install or a hop, OLM has yet to write the plan that is due. With `waits`, it gets a little time and a nudge. */
async function readPending(
  session: Session,
  choice: PackageChoice,
  waits: boolean,
): Promise<{ operator: Operator; pending?: Pending; nudged?: string }> {
  let nudged: string | undefined;
  for (const deadline = Date.now() + patienceSeconds() * 1000; ;) {
    const change = nextChange(session, undefined);
    try {
      const operator = await readOperator(session, choice);
      const { generation, namespace, name } = operator;
      const state = await session.state();
      if (generation === 'v0') requireKnown(state, ['installPlans'], namespace);
      const pending = pendingOf(state, operator);
      if (pending || !waits || generation === 'v1' || Date.now() > deadline) return { operator, pending, nudged };
      const isDue = namespaceModel(state, namespace).forecast.steps[0]?.some(
        ({ subscription }) => subscription === name,
      );
      if (!isDue || !inNamespace(state.subscriptions, namespace).some(isManual)) return { operator, nudged };
      nudged = (await freeStalled(session, state, namespace)) ?? nudged;
      await change.within(Math.min(deadline - Date.now(), 5000));
    } finally {
      change.stop();
    }
  }
}
