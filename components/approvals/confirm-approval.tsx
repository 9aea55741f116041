'use client';

import { useState, type ReactNode } from 'react';
import { DataLossNotice } from '@/components/backup/data-loss-notice';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Choice, Field, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { listOf } from '@/lib/base/text/words';
import { Moves } from './moves';
import { planKey, type Approver, type Attempt } from './use-approver';

/** The question that a doubtful plan asks, while there is one. */
export function ConfirmApproval({ approver }: { approver: Approver }): ReactNode {
  const { question } = approver;
  return question && <ConfirmDialog key={planKey(question.plan)} attempt={question} approver={approver} />;
}

function ConfirmDialog({ attempt, approver }: { attempt: Attempt; approver: Approver }): ReactNode {
  const { concerns = [], window } = attempt.result;
  const [reason, setReason] = useState(attempt.input.reason ?? '');
  const [ticket, setTicket] = useState(attempt.input.ticket ?? '');
  const [acceptsHarm, setAcceptsHarm] = useState(false);
  const harmed = concerns.flatMap(({ harms }) => harms ?? []);
  const losesData = concerns.some(({ dataLoss }) => dataLoss?.losses.length);
  const accepted = [
    ...(harmed.length > 0 ? [`what this does to ${listOf(harmed)}`] : []),
    ...(losesData ? ['that this data is lost'] : []),
  ];
  const close = (): void => approver.ask(undefined);
  const confirm = (): void => {
    close();
    const acknowledged = concerns.map(({ id }) => id);
    void approver.approve([attempt.plan], { reason, ticket, acknowledged, windowOverride: window && reason });
  };
  const isIncomplete = (window && !reason.trim()) || (accepted.length > 0 && !acceptsHarm);
  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button variant="danger" disabled={isIncomplete} onClick={confirm}>
        Approve anyway
      </Button>
    </>
  );
  const need = window ? 'Required, to override the window.' : 'Optional.';
  return (
    <Dialog title={`Approve ${attempt.plan.name} anyway?`} onClose={close} footer={footer}>
      <Moves plan={attempt.plan} />
      {concerns
        .filter(({ isRepeat }) => !isRepeat)
        .map(({ title, message, harms, dataLoss }, index) =>
          dataLoss ? (
            <DataLossNotice key={index} dataLoss={dataLoss} />
          ) : (
            <Notice key={index} tone={harms ? 'bad' : 'warn'} title={title}>
              {message}
            </Notice>
          ),
        )}
      {window && (
        <Notice
          tone="warn"
          title={
            window.state === 'closed' ? 'Outside its maintenance window' : 'Its maintenance window counts as closed'
          }
        >
          {window.summary}
        </Notice>
      )}
      {accepted.length > 0 && (
        <Choice checked={acceptsHarm} onChange={({ target }) => setAcceptsHarm(target.checked)}>
          I accept {accepted.join(', and ')}.
        </Choice>
      )}
      <Field label="Reason" hint={`${need} It is written on the plan, with your name.`}>
        <Input value={reason} maxLength={500} onChange={(event) => setReason(event.target.value)} />
      </Field>
      <Field label="Ticket" hint="Optional. The change ticket that this approval belongs to.">
        <Input value={ticket} maxLength={500} onChange={(event) => setTicket(event.target.value)} />
      </Field>
    </Dialog>
  );
}
