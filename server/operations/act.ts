import * as z from 'zod';
import { findingOf, gapsIn, type Unchecked } from '@/lib/base/check/check';
import { isError, type Finding } from '@/lib/base/check/finding';
import { isFailure } from '@/lib/base/errors';
import { reasonText } from '@/lib/base/inputs';
import { formatAge } from '@/lib/base/text/age';
import { listOf } from '@/lib/base/text/words';
import { stakesOf, type Stake } from '@/lib/changes/backup';
import type { Change, ChangePreview, ChangeResult } from '@/lib/changes/change';
import { changeRefused } from '@/lib/changes/checks/refusals';
import { judgeChange, Refused } from '@/lib/changes/judge';
import { backUp } from '@/server/changes/backup';
import type { Following } from '@/server/changes/follow-outcome';
import { previewChange } from '@/server/changes/preview-change';
import { startChange } from '@/server/changes/submit-change';
import type { Session } from '@/server/session/session';
import type { CommandResult, Caller, CommonInput } from './command';
import { duration, findingReply, flag, requiredFlag, toggle } from './fields';
import { observe } from './observe';
import { saveBackup } from './save-backup';

const NOTHING_TO_CHANGE = 'There is nothing to change.';

/** The flags of every command that changes an operator. */
export const actInput = z.object({
  package: requiredFlag('<name>', "the operator's package"),
  dryRun: toggle('show what would happen, and change nothing'),
  yes: toggle('do not ask; each finding still needs --acknowledge', { short: '-y', isLocal: true }),
  acknowledge: flag('<rule>', 'go on in spite of the findings of this rule that are shown; may be repeated', {
    schema: z.array(z.string()).default([]),
  }),
  ticket: flag('<id>', 'the change ticket, for the history', { schema: reasonText.optional() }),
  reason: flag('<text>', 'why, for the history; needed to override a window or a hold', {
    schema: reasonText.optional(),
  }),
  timeout: flag('<duration>', 'stop waiting for the outcome after this long with no progress', {
    schema: duration.prefault('10m'),
  }),
});

export const backupField = {
  backup: flag('<file>', 'first save the custom resources that are at stake to a new file', { isLocal: true }),
};

export type ActInput = z.output<typeof actInput> & CommonInput & { backup?: string };

const stepReply = z.object({
  summary: z.string(),
  outcome: z.enum(['not-run', 'done', 'failed', 'uncertain']),
  message: z.string().optional(),
  /** The same step by kubectl. */
  command: z.string().optional(),
});

export const actReply = z.object({
  outcome: z.enum(['previewed', 'done', 'refused', 'failed', 'uncertain']),
  message: z.string(),
  findings: z.array(findingReply),
  unchecked: z.array(z.object({ rule: z.string(), reason: z.string() })),
  steps: z.array(stepReply),
});

type ActReply = z.output<typeof actReply>;
export type ActStep = z.output<typeof stepReply>;

export interface Ending {
  outcome: ActReply['outcome'];
  message: string;
  steps?: ActStep[];
  /** What came up on the way, and stopped it. */
  findings?: ActFinding[];
}

export interface ActFinding extends Finding {
  /** What acknowledges this finding alone. */
  id?: string;
  /** Nothing that a caller acknowledges lets it pass. */
  isRefusal?: boolean;
  needsReason?: boolean;
}

/** Something to do, as it is shown before anything is written. */
export interface ProposedAction {
  title: string;
  /** The few lines that come first. */
  lead?: string[];
  steps: ActStep[];
  /** What follows from it, a sentence each. */
  consequences: string[];
  findings: ActFinding[];
  unchecked: Unchecked[];
  /** The custom resources that it may take something from. */
  stakes: Stake[];
  /** What was written just to have something to show, as a sentence. */
  alreadyDone?: string;
  /** What a person types in place of "y". */
  confirmByTyping?: string;
  /** Asks the API server, and gives its objection. */
  rehearse?(): Promise<string | undefined>;
  /** Called once every finding and every gap has been accepted. It must do what was shown, or nothing. */
  carryOut(following: Following): Promise<Ending>;
}

/** Shows a proposal, gets consent for it and for each finding, carries it out, and follows it to its end. */
export async function act(
  caller: Caller,
  session: Session,
  input: ActInput,
  proposal: ProposedAction,
): Promise<CommandResult<ActReply>> {
  const { dryRun, json, reason } = input;
  const { steps, unchecked } = proposal;
  const accepted = input.acknowledge.flatMap((each) => each.split(','));
  const isAccepted = ({ rule, id }: ActFinding): boolean => accepted.some((each) => each === rule || each === id);
  const open = proposal.findings.filter((finding) => !isAccepted(finding));
  const gaps = gapsIn(unchecked, [...accepted, ...(input.allowUnchecked ?? [])]);
  const end = (
    { outcome, message, ...ending }: Ending,
    more: Partial<CommandResult> = {},
  ): CommandResult<ActReply> => ({
    fails: outcome === 'refused' || outcome === 'failed',
    incomplete: outcome === 'uncertain' ? message : undefined,
    notes: outcome === 'uncertain' ? [] : [outcome === 'done' ? `Done. ${message}`.trim() : message],
    text: () => [
      ...(ending.steps?.some((step) => step.outcome !== 'done') ? stepLines(ending.steps, true) : []),
      ...(ending.findings ?? []).flatMap(findingLines),
    ],
    ...more,
    reply: {
      ...{ title: proposal.title, consequences: proposal.consequences },
      outcome,
      message,
      findings: [...(ending.findings ?? []), ...proposal.findings].map(({ repairs, ...finding }) => finding),
      unchecked,
      steps: ending.steps ?? steps,
    },
  });
  const refuse = (why: string, more?: Partial<CommandResult>): CommandResult<ActReply> =>
    end(
      {
        outcome: 'refused',
        message: `${why} ${proposal.alreadyDone ? `${proposal.alreadyDone} Nothing else` : 'Nothing'} was changed.`,
      },
      more,
    );

  const ask = input.yes || dryRun ? undefined : caller.ask;
  if (!json) caller.print(previewLines(proposal));
  else if (ask) previewLines(proposal).forEach(caller.say);

  const refusals = proposal.findings.filter(({ isRefusal }) => isRefusal);
  if (refusals.length > 0) return refuse(json ? refusals.map(({ summary }) => summary).join(' ') : 'It is refused.');
  if (steps.length === 0 && dryRun) return end({ outcome: 'previewed', message: NOTHING_TO_CHANGE });
  if (steps.length === 0) return end(await proposal.carryOut(followingOf(caller, session, input)));
  const flags = [...new Set([...open, ...gaps].map(({ rule }) => `--acknowledge ${rule}`))].join(' ');
  if (dryRun) {
    const objection = session.info.readOnlyReason ? undefined : await proposal.rehearse?.();
    if (objection) return refuse(`It would be refused. ${objection}`);
    const message = `This was a dry run, and nothing was changed.${flags && ` To go on, it needs ${flags}.`}`;
    return end({ outcome: 'previewed', message }, { fails: open.some(isError), unchecked: gaps });
  }
  if (session.info.readOnlyReason) return refuse(session.info.readOnlyReason);
  const overridden = proposal.findings.filter(({ needsReason }) => needsReason).map(({ rule }) => rule);
  if (overridden.length > 0 && !reason)
    return refuse(`To override ${listOf([...new Set(overridden)])}, give --reason${flags && ` and ${flags}`}.`);

  if (ask) {
    for (const rule of new Set([...open, ...gaps].map((each) => each.rule))) {
      if ((await ask(`To go on in spite of ${rule}, type its name:`)).trim() !== rule)
        return refuse(`${rule} was not accepted.`);
    }
    const word = proposal.confirmByTyping;
    const answer = (await ask(word === undefined ? 'Go on? [y/N]' : `To go on, type ${word}:`)).trim();
    if (word === undefined ? !/^y(es)?$/i.test(answer) : answer !== word) return refuse('It was not confirmed.');
  } else if (flags) {
    // Where it only could not look, the status says that.
    return refuse(`To go on in spite of what is shown, give ${flags}${input.yes || !caller.isLocal ? '' : ' --yes'}.`, {
      fails: open.length > 0,
      unchecked: gaps,
    });
  } else if (!input.yes && caller.isLocal)
    return refuse('There is no terminal to ask in. To go on unasked, give --yes.');

  if (input.backup !== undefined && proposal.stakes.length === 0)
    caller.say('No custom resource is at stake, so no backup is written.');
  else if (input.backup !== undefined)
    caller.say(await saveBackup(input.backup, await backUp(session, proposal.stakes)));
  return end(await proposal.carryOut(followingOf(caller, session, input)));
}

/** What cannot even be proposed. */
export function refusalOf(title: string, summary: string): ProposedAction {
  const finding = { ...findingOf(changeRefused, { subject: {}, summary }), isRefusal: true };
  return {
    ...{ title, steps: [], consequences: [], findings: [finding], unchecked: [], stakes: [] },
    carryOut: async () => ({ outcome: 'refused', message: summary }),
  };
}

function followingOf(caller: Caller, session: Session, input: ActInput): Following {
  const startedAt = Date.now();
  return {
    observe: (expected) => observe(session, expected),
    onProgress: (happened) => caller.say(`${formatAge(Date.now() - startedAt).padStart(4)}  ${happened}`),
    patienceMs: input.timeout,
    endsAtApproval: true,
  };
}

function previewLines({ title, lead = [], steps, consequences, findings, unchecked }: ProposedAction): string[] {
  const blocks = [
    lead.map((line) => `  ${line}`),
    stepLines(steps, false),
    consequences
      .filter((consequence) => !findings.some(({ summary }) => consequence.includes(summary)))
      .map((consequence) => `  - ${consequence}`),
    ...findings.map(findingLines),
    unchecked.map(({ rule, reason }) => `not checked  ${rule}: ${reason}`),
  ];
  return [title, ...blocks.flatMap((block) => (block.length > 0 ? ['', ...block] : [])), ''];
}

function findingLines({ severity, rule, summary, advice }: Finding): string[] {
  return [`${severity}  ${rule}`, ...[...summary.split('\n'), advice].map((line) => `  ${line}`)];
}

function stepLines(steps: ActStep[], withOutcome: boolean): string[] {
  return steps.map(({ summary, outcome, message }, index) =>
    [`  ${index + 1}.`, withOutcome && `[${outcome.replace('-', ' ')}]`, summary, message].filter(Boolean).join(' '),
  );
}

/** The command for a `Change`. As for its button, the change is built again for the write, and must be the one shown. */
export async function actOnChange(
  caller: Caller,
  session: Session,
  input: ActInput,
  build: () => Promise<Change>,
): Promise<CommandResult<ActReply>> {
  const preview = await previewChange(session, await build().catch(asRefusal));
  const { change, fingerprint, history } = preview;
  const { brief } = change;
  const { reason, ticket } = input;
  // A snapshot has no rights to ask about, and can still show what would happen.
  const judged = judgeChange(session.info.readOnlyReason ? { ...preview, permission: { allowed: true } } : preview);
  const submission = {
    fingerprint,
    typed: change.confirmByTyping,
    reason,
    ticket,
    windowOverride: reason,
    holdOverride: reason,
  };
  const problemIn = ({ steps }: ChangeResult): string | undefined =>
    steps.find(({ outcome }) => outcome === 'failed' || outcome === 'uncertain')?.message;
  return act(caller, session, input, {
    title: change.title,
    lead: brief && [brief.happens, brief.lost, brief.undo],
    steps: stepsOf(preview),
    consequences: [...(change.consequences ?? []), ...(history?.isKept === false ? [history.message] : [])],
    ...judged,
    stakes: stakesOf(change),
    confirmByTyping: change.confirmByTyping,
    rehearse: async () => problemIn((await startChange(session, change, { ...submission, mode: 'dry-run' })).result),
    async carryOut(following) {
      if (change.steps.length === 0) return { outcome: 'done', message: NOTHING_TO_CHANGE };
      let started;
      try {
        started = await startChange(session, await build(), { ...submission, mode: 'apply' }, following);
      } catch (error) {
        // Whatever throws here has done so before the first write.
        if (!isFailure(error, 'conflict', 'forbidden', 'invalid')) throw error;
        return { outcome: 'refused', message: error.message };
      }
      const { result, ending } = started;
      if (!result.ok) {
        const isUncertain = result.steps.some(({ outcome }) => outcome === 'uncertain');
        return {
          outcome: isUncertain ? 'uncertain' : 'failed',
          message: problemIn(result)!,
          steps: stepsOf(preview, result),
        };
      }
      if (change.approves) following.onProgress?.(change.approves.words);
      const comeback = (await ending) ?? ({ outcome: 'done', message: 'Every step went through.' } as const);
      return { ...comeback, steps: stepsOf(preview, { ...result, comeback }) };
    },
  });
}

function asRefusal(error: unknown): Change {
  const title = 'The change cannot be made';
  if (error instanceof Refused) return { title, steps: [], refusal: error.message, findings: error.findings };
  if (isFailure(error, 'conflict')) return { title, steps: [], refusal: error.message };
  throw error;
}

function stepsOf({ change: { steps, approves }, commands }: ChangePreview, result?: ChangeResult): ActStep[] {
  const results = [...(result?.steps ?? []), result?.comeback];
  return [...steps, ...(approves ? [approves] : [])].map(({ words }, index) => {
    const { outcome = 'not-run', message } = results[index] ?? {};
    return {
      summary: words,
      outcome: outcome === 'unchecked' || outcome === 'pending' ? 'uncertain' : outcome,
      message: outcome === 'done' ? undefined : message,
      command: commands[index],
    };
  });
}
