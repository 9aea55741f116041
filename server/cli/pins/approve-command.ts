import { Failure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import type { CheckName } from '@/lib/features/pins/check-name';
import { printJson, printLines, printMessage } from '@/server/cli/output';
import { withSession } from '@/server/cli/with-session';
import { runApprover, type ApproverResult } from '@/server/features/pins/approver';
import type { Pass, PlanDecision } from '@/server/features/pins/pass';
import type { SourceOptions } from '@/server/session/open-source';

interface Options extends SourceOptions {
  dryRun?: boolean;
  watch?: boolean;
  timeout: number;
  allowUnchecked?: CheckName[];
  json?: boolean;
}

export async function runPinsApprove(options: Options): Promise<void> {
  const { namespace, dryRun, watch, json, allowUnchecked = [] } = options;
  const say = json ? printMessage : (line: string) => printLines([line]);
  const stop = new AbortController();
  // As a container's first process it gets no default handlers.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());

  const approved: PlanDecision[] = [];
  let said = new Set<string>();
  const onPass = (pass: Pass): void => {
    approved.push(...pass.decisions.filter((decision) => json && decision.approved));
    const lines = linesOf(pass);
    lines.filter((line) => !said.has(line)).forEach((line) => say(line));
    said = new Set(lines);
  };
  const result = await withSession(
    options,
    (session) => {
      const { readOnlyReason } = session.info;
      if (readOnlyReason && !dryRun)
        throw new Failure('read-only', `${readOnlyReason} Use --dry-run to see the decisions.`);
      const timeoutMs = options.timeout;
      return runApprover(session, { namespace, allowUnchecked, dryRun, watch, timeoutMs, signal: stop.signal, onPass });
    },
    { follows: true },
  );

  if (watch) return;
  const decisions = [...approved, ...result.decisions.filter((decision) => !decision.approved)];
  if (json) printJson({ outcome: result.outcome, decisions, pins: result.pins });
  printMessage(conclusionOf(result, options));
  if (result.outcome !== 'reached' && result.outcome !== 'on-the-way') process.exitCode = 1;
}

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

function conclusionOf({ outcome, pins, decisions }: ApproverResult, { namespace }: Options): string {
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
