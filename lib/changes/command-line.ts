import { join } from 'shlex';
import { kubectlContextOf, type SourceInfo } from '@/lib/state/source-info';

/** A command of olmscope's own, as a dialog offers it. */
export interface CommandLine {
  command: string;
  /** `true` is a switch. One that is absent, false or empty is left out. */
  flags: Record<string, string | boolean | undefined>;
}

/** Safe to paste into a POSIX shell. Behind its `=`, a value that starts with a dash cannot pass for a flag. */
export function olmscopeCommand({ command, flags }: CommandLine, info: SourceInfo | undefined): string {
  const source = { sandbox: info?.kind === 'sandbox', context: info && kubectlContextOf(info) };
  const words = Object.entries({ ...source, ...flags }).flatMap(([name, value]) =>
    !value ? [] : value === true ? `--${name}` : `--${name}=${join([value])}`,
  );
  return ['olmscope', command, ...words].join(' ');
}
