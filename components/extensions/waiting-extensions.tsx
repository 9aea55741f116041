'use client';

import clsx from 'clsx';
import { CalendarClock, Check, CircleCheck, Lock, Pause, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { NoteFields } from '@/components/approvals/note-fields';
import { VerdictLine } from '@/components/approvals/verdict-line';
import { ChangeButton, useOpenChange } from '@/components/changes/change-button';
import { FollowedOutcome } from '@/components/changes/followed-outcome';
import { useAction } from '@/components/data/api';
import { usePermission } from '@/components/data/use-shell';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Empty, ErrorNotice } from '@/components/ui/query-view';
import { extensionRuns } from '@/lib/changes/v1/extension';
import type { WaitingExtension } from '@/lib/features/extensions/views';
import type { Note } from '@/lib/state/annotations';
import { isWindowShut, needsOverride } from '@/lib/state/window';
import { GenerationBadge, useGenerations } from './generation';
import { ReasonDialog } from './reason-dialog';
import { UpgradeButton } from './upgrade-button';
import { extensionPath, extensionReviewPath, useWaitingExtensions } from './use-extension';

interface WaitingExtensionsProps {
  /** The name of the one extension to show. */
  only?: string;
  limit?: number;
  /** On the review itself there is no link to it. */
  isReview?: boolean;
}

/** The approvals of OLM v1. Beside those of v0, it shows nothing where no extension waits. */
export function WaitingExtensions({ only, limit, isReview }: WaitingExtensionsProps): ReactNode {
  const { data, error } = useWaitingExtensions();
  // An approved extension leaves the list, so its outcome is kept here.
  const approval = useAction('extension/approve');
  const all = (data?.extensions ?? []).filter(({ name }) => !only || name === only);
  const gaps = only ? [] : (data?.gaps ?? []);
  const isWholeInbox = useGenerations() === 'v1' && !only && data !== undefined;
  if (all.length === 0 && gaps.length === 0 && approval.isIdle && !error && !isWholeInbox) return null;
  const shown = all.toSorted((a, b) => Number(Boolean(a.hold)) - Number(Boolean(b.hold))).slice(0, limit);
  const { data: result, variables: asked } = approval;
  return (
    <Card
      flush
      title={only ? 'Waiting for approval' : 'Extensions with a newer version'}
      note="OLM v1 has no plans: approving raises the version"
      actions={shown.length < all.length && <Link href="/approvals">See all {all.length}</Link>}
    >
      <div className="m-2 flex flex-col gap-2 empty:hidden">
        {[error, approval.error].map((failure, at) => failure && <ErrorNotice key={at} error={failure} />)}
        {gaps.map((gap) => (
          <Notice key={gap} tone="neutral">
            Extensions may be missing here. {gap}
          </Notice>
        ))}
        {result?.outcome === 'approved' && (
          <FollowedOutcome lead={result.message} expected={[extensionRuns(asked!.name, asked!.version)]} />
        )}
        {result && result.outcome !== 'approved' && <Notice tone="warn">{result.message}</Notice>}
      </div>
      {isWholeInbox && all.length + gaps.length === 0 && (
        <Empty icon={CircleCheck}>No extension waits for approval.</Empty>
      )}
      <ul className="divide-y empty:hidden">
        {shown.map((each) => (
          <li key={each.uid} className="px-4 py-2.5">
            <Row
              waiting={each}
              isReview={isReview}
              isBusy={approval.isPending && asked?.name === each.name}
              onApprove={(note) =>
                approval.mutate({
                  ...note,
                  name: each.name,
                  uid: each.uid,
                  generation: each.generation,
                  version: each.to,
                })
              }
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}

type ApprovalNote = Pick<Note, 'reason' | 'ticket'>;

interface RowProps {
  waiting: WaitingExtension;
  isReview?: boolean;
  isBusy: boolean;
  onApprove: (note: ApprovalNote) => void;
}

function Row({ waiting, isReview, isBusy, onApprove }: RowProps): ReactNode {
  const { name, namespace, uid, from, to, range, hold, window, headline, needsPreview } = waiting;
  const permission = usePermission(waiting.permission);
  const [note, setNote] = useState<ApprovalNote>({});
  // The page is live, so the catalog can move on between the look and the click.
  const [seen, setSeen] = useState(to);
  const isDirect = !needsPreview && seen === to && !needsOverride(window);
  const look = { variant: headline.tone === 'error' ? 'default' : 'primary', icon: Check } as const;
  return (
    <div role="group" aria-label={`Extension ${name}`} className="flex flex-col gap-1.5">
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <div className="flex min-w-0 flex-1 basis-64 flex-col gap-1">
          <div className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5">
            <Link href={extensionPath(name)} className="font-medium hover:text-accent hover:underline">
              {name}
            </Link>
            <Mono>
              {from} → {to}
            </Mono>
            <GenerationBadge generation="v1" />
            <span className="text-xs text-muted">
              {namespace}
              {range && ` · outside its range ${range}`}
            </span>
          </div>
          <VerdictLine verdict={headline} />
        </div>
        <div className="flex flex-wrap items-center gap-2">
          {isReview && !hold && permission.allowed && <NoteFields note={note} onChange={setNote} />}
          {!isReview && <ButtonLink href={extensionReviewPath(name)}>Review</ButtonLink>}
          <HoldButton waiting={waiting} disabled={!permission.allowed} />
          {!hold && isDirect && (
            <Button {...look} busy={isBusy} disabled={!permission.allowed} onClick={() => onApprove(note)}>
              Approve
            </Button>
          )}
          {!hold && !isDirect && (
            <UpgradeButton
              {...look}
              upgrade={{ ...note, name, uid, version: to }}
              window={window}
              onOpen={() => setSeen(to)}
            >
              Approve…
            </UpgradeButton>
          )}
        </div>
      </div>
      {window.state !== 'none' && (
        <p className={clsx('flex gap-1.5 text-xs wrap-anywhere', isWindowShut(window) ? 'text-warn' : 'text-muted')}>
          <CalendarClock aria-hidden className="mt-0.5 size-3 shrink-0" />
          {window.summary}
        </p>
      )}
      {hold && (
        <Notice tone="neutral" icon={Pause}>
          <span className="font-medium">Held{hold.by && ` by ${hold.by}`}:</span> {hold.reason || 'no reason given'}
        </Notice>
      )}
      {!permission.allowed && (
        <p className="flex gap-1.5 text-xs text-muted">
          <Lock aria-hidden className="mt-0.5 size-3 shrink-0" />
          {permission.reason}
        </p>
      )}
    </div>
  );
}

function HoldButton({
  waiting: { name, uid, hold },
  disabled,
}: {
  waiting: WaitingExtension;
  disabled: boolean;
}): ReactNode {
  const [isAsking, setIsAsking] = useState(false);
  const openChange = useOpenChange();
  if (hold) {
    return (
      <ChangeButton operation="changes/release-extension" input={{ name, uid }} icon={Play} disabled={disabled}>
        Release
      </ChangeButton>
    );
  }
  return (
    <>
      <Button icon={Pause} disabled={disabled} onClick={() => setIsAsking(true)}>
        Hold
      </Button>
      {isAsking && (
        <ReasonDialog
          title={`Why hold ${name}?`}
          hint="Whoever comes to upgrade the extension sees it, with your name."
          onGiven={(reason) =>
            openChange({
              operation: 'changes/hold-extension',
              input: { name, uid, reason, at: new Date().toISOString() },
            })
          }
          onClose={() => setIsAsking(false)}
        />
      )}
    </>
  );
}
