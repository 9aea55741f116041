import { Failure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import type { MoveView } from '@/lib/features/extensions/views';
import { moveViews } from '@/server/features/extensions/move';
import type { SourceOptions } from '@/server/session/open-source';
import { requireKnown } from '@/server/session/require-known';
import { printJson, printLines } from '../output';
import { withSession } from '../with-session';

export function runMigrateCheck(options: SourceOptions & { json?: boolean }): Promise<void> {
  return withSession(options, async (session) => {
    requireKnown(await session.state(), ['subscriptions', 'csvs'], options.namespace);
    const operators = await moveViews(session, options.namespace);
    if (options.json) printJson({ operators });
    else printLines(formatOperators(operators));
    const unknown = operators.filter(({ verdict }) => verdict === 'unknown');
    if (operators.some(({ verdict }) => verdict === 'blocked')) process.exitCode = 1;
    else if (unknown.length > 0)
      throw new Failure('unknown', `${countOf(unknown.length, 'operator')} could not be checked.`);
  });
}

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
