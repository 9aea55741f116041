'use client';

import type { ReactNode } from 'react';
import { useShell } from '@/components/data/use-shell';
import { CodeBlock } from '@/components/ui/code';
import { olmscopeCommand, type CommandLine } from '@/lib/changes/command-line';

interface Props {
  line: CommandLine;
  note: { ticket?: string; reason?: string };
}

/** The command for what a dialog is about to do, with the ticket and the reason as they have been typed. */
export function OlmscopeCommand({ line, note }: Props): ReactNode {
  const flags = { ...line.flags, ticket: note.ticket?.trim(), reason: line.flags.reason ?? note.reason?.trim() };
  return <CodeBlock wrap label="olmscope command" text={olmscopeCommand({ ...line, flags }, useShell().data?.info)} />;
}

/** For a dialog with no tabs. */
export function AsCommand(props: Props): ReactNode {
  return (
    <details>
      <summary className="mb-1 text-muted">The same from a terminal</summary>
      <OlmscopeCommand {...props} />
    </details>
  );
}
