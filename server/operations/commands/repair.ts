import { Failure } from '@/lib/base/errors';
import { listOf } from '@/lib/base/text/words';
import { concerns, type RootFinding } from '@/lib/features/doctor/finding';
import { addressOf, operatorOfPackage, operatorsOfPackage } from '@/lib/state/operator';
import { diagnosisOf } from '@/server/features/doctor/diagnosis';
import { checkFix, repairChange } from '@/server/features/doctor/repairs';
import type { Session } from '@/server/session/session';
import { actInput, actOnChange, actReply, backupField, type ActInput } from '../act';
import { command } from '../command';
import { flag } from '../fields';

export default command({
  example: 'olmscope repair --package etcd --dry-run',
  input: actInput.extend({
    rule: flag('<rule>', 'the problem to repair (default: the first that olmscope doctor lists)'),
    repair: flag('<name>', 'which of its repairs (default: the first that is not refused)'),
    ...backupField,
  }),
  reply: actReply,
  hasRoute: false,
  uncheckedRules: ['data-loss'],
  async run(caller, input) {
    const session = await caller.session({ follows: true });
    const { all, isBlind } = await problemsOf(session, input);
    const finding = all.find(({ rule, severity }) => (input.rule ? rule === input.rule : severity !== 'info'));
    if (!finding && isBlind)
      throw new Failure('unknown', `No problem was found, but not every check could run. ${isBlind}`);
    if (!finding && input.rule) {
      const others = all.length > 0 ? ` It has ${listOf(all.map(({ rule }) => rule))}.` : '';
      throw new Failure('not-found', `${input.package} does not have the problem ${input.rule}.${others}`);
    }
    if (!finding)
      return actOnChange(caller, session, input, async () => ({
        title: `${input.package} has no problem to repair`,
        steps: [],
      }));

    const state = await session.state();
    const fixes = await Promise.all(
      finding.repairs.map(async (each) => (await checkFix(session, state, finding, each)).fix),
    );
    const chosen = input.repair
      ? (fixes.find(({ id }) => id === input.repair) ?? fixes.find(({ kind }) => kind === input.repair))
      : (fixes.find(({ refusal }) => !refusal) ?? fixes[0]);
    if (!chosen && fixes.length > 0)
      throw new Failure(
        'not-found',
        `${finding.rule} has no repair ${input.repair}. It has ${listOf(fixes.map(({ id }) => id))}.`,
      );
    caller.say(`${finding.title}. ${finding.summary}`);
    for (const { id, summary } of fixes.filter((fix) => fix !== chosen))
      caller.say(`Another repair is --repair ${id}: ${summary}.`);
    const byHand = { title: finding.title, steps: [], refusal: `olmscope has no repair for this. ${finding.advice}` };
    const answer = await actOnChange(caller, session, input, async () =>
      chosen ? repairChange(session, { finding: finding.id, repair: chosen.id }) : byHand,
    );
    const { rule, severity, subject, summary, advice } = finding;
    return { ...answer, reply: { ...answer.reply!, problem: { rule, severity, subject, summary, advice } } };
  },
});

/** Root causes first. The problem may be that the package is installed twice, or that its Subscription is gone. */
async function problemsOf(session: Session, choice: ActInput): Promise<{ all: RootFinding[]; isBlind?: string }> {
  const state = await session.state({ withCatalogs: true });
  const operators = operatorsOfPackage(state, choice);
  const { findings, unchecked } = await diagnosisOf(session, {
    namespace: choice.namespace ?? operators[0]?.namespace,
  });
  const isOwn = (finding: RootFinding): boolean =>
    operators.length === 0
      ? [finding.subject, ...finding.operators].some(
          ({ kind, name }) => kind === 'Subscription' && name === choice.package,
        )
      : operators.map(addressOf).some(({ namespace, name }) => concerns(finding, namespace, name));
  const all = findings.filter(isOwn);
  const homes =
    operators.length > 0 ? operators.map(({ namespace }) => namespace) : all.map(({ subject }) => subject.namespace);
  // It throws, and says where the package is, or why that is unknown.
  if (new Set(homes).size !== 1) operatorOfPackage(state, choice);
  return { all, isBlind: unchecked.find(({ isOutOfReach }) => !isOutOfReach)?.reason };
}
