'use client';

import { Pause, Play } from 'lucide-react';
import { useId, useState, type FormEvent, type ReactNode } from 'react';
import { ChangeButton, useOpenChange } from '@/components/changes/change-button';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/form';
import type { PlanSummary } from '@/lib/features/approvals/view';

/** Holds a plan or an extension, or releases one that is held. */
export function HoldButton({ plan, disabled }: { plan: PlanSummary; disabled: boolean }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const [reason, setReason] = useState('');
  const openChange = useOpenChange();
  const form = useId();
  const { namespace, name, uid } = plan;
  const isPlan = plan.generation === 'v0';
  if (plan.hold) {
    const operation = isPlan ? 'changes/release' : 'changes/release-extension';
    return (
      <ChangeButton operation={operation} input={{ namespace, name, uid }} icon={Play} disabled={disabled}>
        Release
      </ChangeButton>
    );
  }
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    setAsking(false);
    const operation = isPlan ? 'changes/hold' : 'changes/hold-extension';
    openChange({ operation, input: { namespace, name, uid, reason, at: new Date().toISOString() } });
  };
  const footer = (
    <Button type="submit" form={form} variant="primary" disabled={!reason.trim()}>
      Continue
    </Button>
  );
  return (
    <>
      <Button icon={Pause} disabled={disabled} onClick={() => setAsking(true)}>
        Hold
      </Button>
      {isAsking && (
        <Dialog title={`Why hold ${plan.title}?`} onClose={() => setAsking(false)} footer={footer}>
          <form id={form} onSubmit={submit}>
            <Field label="Reason" hint="Whoever comes to approve it sees this, with your name.">
              <Input autoFocus value={reason} maxLength={500} onChange={(event) => setReason(event.target.value)} />
            </Field>
          </form>
        </Dialog>
      )}
    </>
  );
}
