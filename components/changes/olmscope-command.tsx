'use client';

import type { ReactNode } from 'react';
import { useShell } from '@/components/data/use-shell';
import { CodeBlock } from '@/components/ui/code';
import { olmscopeCommand, type CommandLine } from '@/lib/changes/command-line';

/** The command for what a dialog is about to do, with the ticket and the reason as they have been typed. */
export function OlmscopeCommand({ line, note }: { line: CommandLine; note?: { ticket?: string; reason?: string } }): ReactNode {
  const flags = { ...line.flags, ticket: note?.ticket?.trim(), reason: line.flags.reason ?? note?.reason?.trim() };
  return <CodeBlock wrap label="olmscope command" text={olmscopeCommand({ ...line, flags }, useShell().data?.info)} />;
}
