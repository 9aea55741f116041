import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Field, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { groupBy } from '@/lib/base/group-by';
import { listOf } from '@/lib/base/text/words';
import type { ChangePreview, Objection } from '@/lib/changes/change';

const TITLES: Record<Objection['kind'], string> = { window: 'Outside its maintenance window', hold: 'On hold' };

export function Objections({ objections }: { objections: Objection[] }): ReactNode {
  return [...groupBy(objections, ({ kind }) => kind)].map(([kind, alike]) => (
    <Notice key={kind} tone="bad" title={TITLES[kind]}>
      {alike.map(({ message }) => (
        <p key={message}>{message}</p>
      ))}
    </Notice>
  ));
}

export interface TypedNote {
  reason: string;
  ticket: string;
}

interface ChangeNoteFieldsProps {
  note: TypedNote;
  onChange: (note: TypedNote) => void;
  objections: Objection[];
  history: ChangePreview['history'];
  /** The change has asked for its reason already, as a hold does. */
  hasReason: boolean;
}

/** What goes into the operator's history beside the user's name. */
export function ChangeNoteFields({ note, onChange, objections, history, hasReason }: ChangeNoteFieldsProps): ReactNode {
  const overridden = listOf([...new Set(objections.map(({ kind }) => `the ${kind}`))]);
  return (
    <div className="grid items-start gap-3 sm:grid-cols-[2fr_1fr]">
      {!hasReason && (
        <Field label="Reason" hint={overridden ? `Required, to override ${overridden}.` : 'Optional.'}>
          <Input
            value={note.reason}
            maxLength={500}
            onChange={({ target }) => onChange({ ...note, reason: target.value })}
          />
        </Field>
      )}
      <Field label="Ticket" hint="Optional.">
        <Input
          value={note.ticket}
          maxLength={500}
          onChange={({ target }) => onChange({ ...note, ticket: target.value })}
        />
      </Field>
      {history && (
        <p className={clsx('text-xs sm:col-span-2', history.isKept ? 'text-muted' : 'text-warn')}>{history.message}</p>
      )}
    </div>
  );
}
