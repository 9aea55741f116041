'use client';

import { useQuery } from '@tanstack/react-query';
import { Lock } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { Comparison } from '@/components/backup/comparison';
import { DataAtStake } from '@/components/backup/data-at-stake';
import { request, useChangeUrl, usePost, type Changes, type InputOf } from '@/components/data/api';
import { usePermission } from '@/components/data/use-shell';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { ErrorNotice, QueryView } from '@/components/ui/query-view';
import { isFailure } from '@/lib/base/errors';
import type { Change, ChangeResult } from '@/lib/changes/change';
import { ChangeOutcome } from './change-outcome';
import { ChangeViews } from './change-views';
import { useObservations } from './followed-outcome';
import { ChangeNoteFields, Objections, type TypedNote } from './objections';

export interface ChangeRequest<Name extends keyof Changes = keyof Changes> {
  operation: Name;
  input: NoInfer<InputOf<Changes[Name]>>;
  /** Called when the user closes the dialog of a change that went through. */
  onApplied?: (change: Change) => void;
}

interface Submission {
  mode: 'dry-run' | 'apply';
  input: unknown;
  fingerprint?: string;
  typed: string;
  reason?: string;
  ticket?: string;
  windowOverride?: string;
  holdOverride?: string;
}

/** A long change would leave its result out of sight. */
function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** Every write but an approval goes through here: words, YAML and kubectl, then a dry run or the real thing. */
export function ChangeDialog({
  operation,
  input,
  onApplied,
  onClose,
}: ChangeRequest & { onClose: () => void }): ReactNode {
  // The page's cluster and namespace are part of the address, and a new address would be previewed again.
  const [url] = useState(useChangeUrl(operation));
  // Never live: what is applied must be what was read.
  const preview = useQuery({
    queryKey: [url, useId()],
    queryFn: () => request(url, { mode: 'preview', input }),
    gcTime: 0,
    staleTime: 'static',
  });
  const submit = usePost<ChangeResult, Submission>(url);
  const [typed, setTyped] = useState('');
  const [note, setNote] = useState<TypedNote>({ reason: '', ticket: '' });
  // What the user had read before the cluster changed under the preview.
  const [outdated, setOutdated] = useState<Change>();
  const permission = usePermission(preview.data?.permission ?? { allowed: true });

  const { change, fingerprint, objections = [] } = preview.data ?? {};
  const isApply = submit.variables?.mode === 'apply';
  const isOver = isApply && (submit.isSuccess || isFailure(submit.error, 'unreachable'));
  const before = useObservations(change?.expected ?? [], false).data;
  const isRefused = !change?.steps.length || change.refusal !== undefined || !permission.allowed;
  const isBlocked = isRefused || submit.isPending || preview.isFetching;
  const showAgain = (): void => {
    setOutdated(change);
    setTyped('');
    void preview.refetch();
  };
  const overrides = Object.fromEntries(objections.map(({ kind }) => [`${kind}Override`, note.reason]));
  const lacksReason = objections.length > 0 && !note.reason.trim();
  const send = (mode: Submission['mode']): void =>
    submit.mutate(
      { mode, input, fingerprint, typed, ...note, ...overrides },
      { onError: ({ kind }) => kind === 'conflict' && showAgain() },
    );
  const close = (): void => {
    if (isApply && submit.isPending) return;
    onClose();
    if (isOver && submit.data?.ok && change) onApplied?.(change);
  };

  const footer = isOver ? (
    <Button variant="primary" autoFocus onClick={close}>
      Done
    </Button>
  ) : (
    <>
      <Button variant="quiet" onClick={close}>
        Cancel
      </Button>
      <Button disabled={isBlocked} busy={submit.isPending && !isApply} onClick={() => send('dry-run')}>
        Dry run
      </Button>
      <Button
        variant={change?.steps.some(({ action }) => action === 'delete') ? 'danger' : 'primary'}
        disabled={isBlocked || lacksReason || (change?.confirmByTyping ?? typed) !== typed}
        busy={submit.isPending && isApply}
        onClick={() => send('apply')}
      >
        {objections.length > 0 ? 'Apply anyway' : 'Apply'}
      </Button>
    </>
  );

  return (
    <Dialog title={change?.title ?? 'Review the change'} onClose={close} footer={footer}>
      <QueryView query={preview}>
        {(shown) => (
          <>
            {submit.error && (
              <div ref={scrollIntoView} className="scroll-my-4">
                <ErrorNotice error={submit.error} />
              </div>
            )}
            {submit.error && isOver && (
              <Notice tone="warn">The change may have been made. Check before you try again.</Notice>
            )}
            {shown.change.refusal && (
              <Notice tone="bad" title="olmscope will not apply this change">
                <span className="whitespace-pre-line">{shown.change.refusal}</span>
              </Notice>
            )}
            {!isOver && <Objections objections={objections} />}
            {!isOver && <DataAtStake change={shown.change} />}
            <ChangeViews preview={shown} note={note} outdated={outdated} result={submit.data} isDryRun={!isApply} />
            {!permission.allowed && !isOver && (
              <Notice tone="neutral" icon={Lock}>
                {permission.reason}
              </Notice>
            )}
            {!isOver && !isRefused && (
              <ChangeNoteFields
                note={note}
                onChange={setNote}
                objections={objections}
                history={shown.history}
                hasReason={Boolean(shown.commandLine?.flags.reason)}
              />
            )}
            {shown.change.confirmByTyping !== undefined && !isOver && !isRefused && (
              <Field label={`Type ${shown.change.confirmByTyping} to confirm`}>
                <Input value={typed} onChange={(event) => setTyped(event.target.value)} />
              </Field>
            )}
            {submit.data && (
              <div ref={scrollIntoView} className="flex scroll-my-4 flex-col gap-3">
                <ChangeOutcome
                  preview={shown}
                  result={submit.data}
                  isDryRun={!isApply}
                  before={before}
                  onLeave={onClose}
                />
                {submit.data.backup && <Comparison backup={submit.data.backup} />}
              </div>
            )}
          </>
        )}
      </QueryView>
    </Dialog>
  );
}
