import * as z from 'zod';
import { countOf } from '@/lib/base/text/words';
import { checks } from '@/lib/features/move/checks';
import { notInstalled } from '@/lib/features/move/checks/not-installed';
import type { MoveView } from '@/lib/features/move/move';
import { moveViews } from '@/server/features/move/move';
import { requireKnown } from '@/server/session/require-known';
import { command } from '../command';
import { findingReply } from '../fields';

export default command({
  input: z.object({}),
  reply: z.object({
    operators: z.array(
      z.object({
        namespace: z.string(),
        package: z.string(),
        verdict: z.string(),
        reasons: z.array(z.string()),
        findings: z.array(findingReply),
      }),
    ),
  }),
  uncheckedRules: [notInstalled, ...checks].map(({ rule }) => rule),
  async run(caller, { namespace }) {
    const session = await caller.session();
    requireKnown(await session.state(), ['subscriptions', 'csvs'], namespace);
    const operators = await moveViews(session, namespace);
    const unknown = operators.filter(({ verdict }) => verdict === 'unknown');
    return {
      reply: { operators },
      text: () => formatOperators(operators),
      fails: operators.some(({ verdict }) => verdict === 'blocked'),
      unchecked: unknown.flatMap(({ unchecked }) => unchecked),
      notes: unknown.length > 0 ? [`${countOf(unknown.length, 'operator')} could not be checked.`] : [],
    };
  },
});

function formatOperators(operators: MoveView[]): string[] {
  const count = (wanted: MoveView['verdict']): number => operators.filter(({ verdict }) => verdict === wanted).length;
  return [
    ...operators.flatMap(
      ({ namespace, package: packageName, verdict, reasons, warnings, nextUpgrade, differences, isUnfinished }) => [
        `${verdict}  ${namespace}  ${packageName}${isUnfinished ? '  (its move is unfinished)' : ''}${nextUpgrade?.outcome === 'refused' ? `  (but it could not upgrade to ${nextUpgrade.version} there)` : ''}`,
        ...[...reasons, ...warnings].map((reason) => `  ${reason}`),
        ...(verdict === 'ready' && differences.length > 0
          ? ['  Afterwards:', ...differences.map((each) => `  - ${each}`)]
          : []),
        '',
      ],
    ),
    `${count('ready')} ready, ${count('blocked')} blocked, ${count('unknown')} unknown.`,
  ];
}
