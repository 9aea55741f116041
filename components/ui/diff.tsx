import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';

interface DiffProps {
  label: string;
  /** `path` says where it is, and each line starts with `+`, `-` or a space. */
  hunks: { path: string; lines: string[] }[];
}

export function Diff({ label, hunks }: DiffProps): ReactNode {
  return (
    <pre
      role="group"
      aria-label={label}
      tabIndex={0}
      className="max-h-[60vh] overflow-auto rounded-md border font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap [font-variant-ligatures:none]"
    >
      {hunks.map(({ path, lines }, index) => (
        <Fragment key={index}>
          <span className="block bg-sunken px-2 text-muted">{path || '…'}</span>
          {runsOf(lines).map((run, position) => (
            <span
              key={position}
              className={clsx('block px-2', run[0] === '+' && 'bg-ok-soft', run[0] === '-' && 'bg-bad-soft')}
            >
              {run}
            </span>
          ))}
        </Fragment>
      ))}
    </pre>
  );
}

/** One element for each run of like lines, so that a diff of thousands of lines stays light. */
function runsOf(lines: string[]): string[] {
  const runs: string[] = [];
  for (const line of lines) {
    if (runs.at(-1)?.[0] === line[0]) runs[runs.length - 1] += `\n${line}`;
    else runs.push(line);
  }
  return runs;
}
