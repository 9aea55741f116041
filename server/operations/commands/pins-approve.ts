import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { reasonText } from '@/lib/base/inputs';
import { countOf } from '@/lib/base/text/words';
import { UPGRADE_RULES } from '@/lib/preflight/judge';
import { runApprover, type ApproverResult, type Pass } from '@/server/features/pins/approver';
import type { PlanDecision } from '@/server/features/pins/decide-plans';
import { command, type CommonInput } from '../command';
import { duration, flag, toggle } from '../fields';

export default command({
  input: z.object({
    dryRun: toggle('show the decisions, and approve nothing'),
    ticket: flag('<id>', 'the change ticket to record with each approval', { schema: reasonText.optional() }),
    reason: flag('<text>', 'the reason to record with each approval', { schema: reasonText.optional() }),
    watch: toggle('keep running', { conflicts: ['dryRun', 'timeout', 'json'] }),
    timeout: flag('<duration>', 'give up after this long, such as 90s or 1h', { schema: duration.prefault('10m') }),
  }),
  reply: z.object({
    outcome: z.string(),
    decisions: z.array(
      z.object({ namespace: z.string(), name: z.string(), action: z.string(), approved: z.boolean() }),
    ),
    pins: z.array(z.object({ namespace: z.string(), subscription: z.string(), pin: z.string(), state: z.string() })),
  }),
  hasRoute: false,
  uncheckedRules: UPGRADE_RULES,
  async run(caller, options) {
    const { namespace, dryRun, watch, json, allowUnchecked, ticket, reason, timeout: timeoutMs } = options;
    const say = json ? caller.say : (line: string) => caller.print([line]);
    const signal = caller.stopSignal();

    const approved: PlanDecision[] = [];
    let said = new Set<string>();
    const onPass = (pass: Pass): void => {
      approved.push(...pass.decisions.filter((decision) => json && decision.approved));
      const lines = linesOf(pass);
      lines.filter((line) => !said.has(line)).forEach((line) => say(line));
      said = new Set(lines);
    };
    const session = await caller.session({ follows: true });
    const { readOnlyReason } = session.info;
    if (readOnlyReason && !dryRun)
      throw new Failure('read-only', `${readOnlyReason} Use --dry-run to see the decisions.`);
    const result = await runApprover(session, {
      namespace,
      allowUnchecked,
      ticket,
      reason,
      dryRun,
      watch,
      timeoutMs,
      signal,
      onPass,
    });

    if (watch) return {};
    const decisions = [...approved, ...result.decisions.filter((decision) => !decision.approved)];
    return {
      reply: { outcome: result.outcome, decisions, pins: result.pins },
      notes: [conclusionOf(result, options)],
      fails: result.outcome !== 'reached' && result.outcome !== 'on-the-way',
    };
  },
});

function linesOf({ decisions, pins }: Pass): string[] {
  const verbs = { approve: 'would approve', wait: 'waiting', refuse: 'refused' };
  return [
    ...decisions.map(({ namespace, name, action, cause, reason, approved }) => {
      return `${namespace}/${name}: ${approved ? 'approved' : verbs[action]}${cause ? ` (${cause})` : ''}. ${reason}`;
    }),
    ...pins.map(
      ({ namespace, subscription, pin, state, reason }) =>
        `${namespace}/${subscription}: pin ${pin} ${state.replaceAll('-', ' ')}. ${reason}`,
    ),
  ];
}

function conclusionOf({ outcome, pins, decisions }: ApproverResult, { namespace }: CommonInput): string {
  if (pins.length === 0 && outcome === 'reached')
    return `No Subscription${namespace ? ` in ${namespace}` : ''} has a pin.`;
  const reached = `${pins.filter(({ state }) => state === 'reached').length} of ${countOf(pins.length, 'pin')} reached.`;
  const hint = decisions.some(({ cause }) => cause === 'not-checked')
    ? ' To approve without a check, name it with --allow-unchecked.'
    : outcome === 'timeout' && decisions.some(({ opensAt }) => opensAt)
      ? ' To wait for the maintenance window, raise --timeout or use --watch.'
      : '';
  const openings = {
    reached: '',
    'on-the-way': '',
    blocked: 'Blocked. ',
    timeout: 'Timed out. ',
    stopped: 'Stopped. ',
  };
  return openings[outcome] + reached + hint;
}
