import { join } from 'shlex';
import type { Move } from '@/lib/state/plan';
import { kubectlContextOf, type SourceInfo } from '@/lib/state/source-info';

/** A command of olmscope's own, as a dialog offers it. */
export interface CommandLine {
  command: string;
  /** `true` is a switch. One that is absent, false or empty is left out. */
  flags: Record<string, string | boolean | undefined>;
}

/** It names the version, so that it approves nothing newer than what was shown. */
export function approveCommandLine({
  namespace,
  moves,
}: {
  namespace: string;
  moves: Move[];
}): CommandLine | undefined {
  const move = moves.find(({ subscription }) => subscription) ?? moves.at(-1);
  // Only an extension has several moves of one package, and then it skips a version that waits.
  const isRoute = moves.filter((each) => each.package === move?.package).length > 1;
  if (!move?.package) return undefined;
  return { command: isRoute ? 'upgrade' : 'approve', flags: { namespace, package: move.package, to: move.to } };
}

/** Safe to paste into a POSIX shell. Behind its `=`, a value that starts with a dash cannot pass for a flag. */
export function olmscopeCommand({ command, flags }: CommandLine, info: SourceInfo | undefined): string {
  const source = { sandbox: info?.kind === 'sandbox', context: info && kubectlContextOf(info) };
  const words = Object.entries({ ...source, ...flags }).flatMap(([name, value]) =>
    !value ? [] : value === true ? `--${name}` : `--${name}=${join([value])}`,
  );
  return ['olmscope', command, ...words].join(' ');
}
