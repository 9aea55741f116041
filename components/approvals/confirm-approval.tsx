'use client';

import { useState, type ReactNode } from 'react';
import { DataLossNotice } from '@/components/backup/data-loss-notice';
import { AsCommand } from '@/components/changes/olmscope-command';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Choice, Field, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { countOf } from '@/lib/base/text/words';
import { approveCommandLine, type CommandLine } from '@/lib/changes/command-line';
import type { DataLoss } from '@/lib/preflight/data-loss';
import type { Concern } from '@/lib/preflight/gate';
import { FindingNotices, Reasons } from './review/findings';
import { planKey, type ApprovalInput, type Approver } from './use-approver';

/** The question that a doubtful approval asks, while there is one. */
export function ConfirmApproval({ approver }: { approver: Approver }): ReactNode {
  const { question } = approver;
  if (!question) return null;
  const { plan, input, result } = question;
  return (
    <ConcernsDialog
      key={planKey(plan)}
      title={`Approve ${plan.title} anyway?`}
      concerns={result.concerns ?? []}
      dataLoss={result.dataLoss}
      note={input}
      commandLine={approveCommandLine(plan)}
      onClose={() => approver.ask(undefined)}
      onAccept={(accepted) => void approver.approve([plan], accepted)}
    />
  );
}

/** What OLM does without complaint, and nobody can undo, takes a tick of its own. */
function acceptanceOf({ rule, subject, harms, causedBy, isUnchecked }: Concern): string | undefined {
  if (isUnchecked || causedBy) return undefined;
  if (harms) return `I accept what this does to ${subject.namespace ?? countOf(harms, 'more namespace')}.`;
  if (rule === 'crd-deleted') return `I accept that ${subject.name} is deleted.`;
  return rule === 'data-loss' ? 'I accept that this data is lost.' : undefined;
}

interface ConcernsDialogProps {
  title: string;
  concerns: Concern[];
  dataLoss?: DataLoss;
  note: ApprovalInput;
  commandLine?: CommandLine;
  onClose: () => void;
  onAccept: (input: ApprovalInput) => void;
}

/** It acknowledges exactly the concerns that it shows. */
export function ConcernsDialog({
  title,
  concerns,
  dataLoss,
  note,
  commandLine,
  onClose,
  onAccept,
}: ConcernsDialogProps): ReactNode {
  const [reason, setReason] = useState(note.reason ?? '');
  const [ticket, setTicket] = useState(note.ticket ?? '');
  const [ticked, setTicked] = useState<string[]>([]);
  const grave = concerns.filter(acceptanceOf);
  const gaps = concerns.filter(({ isUnchecked }) => isUnchecked);
  const needsReason = concerns.some(({ override }) => override === 'reason');
  const confirm = (): void => {
    onClose();
    const acknowledged = concerns.map(({ id }) => id);
    onAccept({ reason, ticket, acknowledged, windowOverride: needsReason ? reason : undefined });
  };
  const isIncomplete = (needsReason && !reason.trim()) || grave.some(({ id }) => !ticked.includes(id));
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" disabled={isIncomplete} onClick={confirm}>
        Approve anyway
      </Button>
    </>
  );
  const need = needsReason ? 'Required, to override the maintenance window.' : 'Optional.';
  return (
    <Dialog title={title} onClose={onClose} footer={footer}>
      <FindingNotices findings={concerns.filter(({ isUnchecked }) => !isUnchecked)} dataLoss={dataLoss} />
      {gaps.length > 0 && (
        <Notice tone="warn" title="Not everything could be checked">
          <Reasons reasons={gaps.map(({ summary }) => summary)} />
        </Notice>
      )}
      {dataLoss?.losses.length === 0 && <DataLossNotice dataLoss={{ ...dataLoss, gaps: [] }} />}
      {grave.map((concern) => (
        <Choice
          key={concern.id}
          checked={ticked.includes(concern.id)}
          onChange={({ target }) =>
            setTicked(target.checked ? [...ticked, concern.id] : ticked.filter((id) => id !== concern.id))
          }
        >
          {acceptanceOf(concern)}
        </Choice>
      ))}
      <Field label="Reason" hint={`${need} It is recorded with your name.`}>
        <Input value={reason} maxLength={500} onChange={(event) => setReason(event.target.value)} />
      </Field>
      <Field label="Ticket" hint="Optional. The change ticket that this approval belongs to.">
        <Input value={ticket} maxLength={500} onChange={(event) => setTicket(event.target.value)} />
      </Field>
      {commandLine && <AsCommand line={commandLine} note={{ ticket, reason }} />}
    </Dialog>
  );
}
