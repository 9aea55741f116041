'use client';

import clsx from 'clsx';
import { CalendarClock, Check, Lock, Pause, Pin } from 'lucide-react';
import { Fragment, useId, useState, type ReactNode } from 'react';
import { planReviewPath } from '@/components/data/paths';
import { useKubectlContext, usePermission, useShell } from '@/components/data/use-shell';
import { GenerationBadge } from '@/components/operators/generation';
import { Age, useClock } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/code';
import { Link, ObjectLink } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { RESOURCES } from '@/lib/base/kube/resources';
import { approveCommandLine, olmscopeCommand } from '@/lib/changes/command-line';
import { kubectl } from '@/lib/changes/kubectl';
import type { PlanSummary } from '@/lib/features/approvals/view';
import { formatAge } from '@/lib/base/text/age';
import { addressOf } from '@/lib/state/operator';
import { needsOverride, type WindowStatus } from '@/lib/state/window';
import { HoldButton } from './hold-button';
import { Moves, pathOfMoved } from './moves';
import { NoteFields } from './note-fields';
import { planKey, type ApprovalInput, type Approver } from './use-approver';
import { VerdictLine } from './verdict-line';

interface PlanRowProps {
  plan: PlanSummary;
  approver: Approver;
  /** On the review itself, a box for the reason takes the place of the link to it. */
  isReview?: boolean;
  /** Leaves holding to the inbox, unless there is a hold to release. */
  compact?: boolean;
  /** Approve is off while the pointer may still be aiming at the plan that stood here. */
  justMoved?: boolean;
}

/** Something that waits, under either OLM: what it moves, its verdict, and its buttons. */
export function PlanRow(props: PlanRowProps): ReactNode {
  const { plan } = props;
  const passesPin = plan.concerns.find(({ rule, isUnchecked }) => rule === 'past-pin' && !isUnchecked);
  return (
    <PlanActions {...props}>
      <div className="flex min-w-0 flex-1 basis-64 flex-col gap-1">
        <div className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5">
          <Moves plan={plan} />
          <span className="text-xs text-muted">
            <PlanPlace plan={plan} />
          </span>
          {passesPin && (
            <Badge tone="warn" icon={Pin} title={passesPin.summary}>
              Past the pin
            </Badge>
          )}
        </div>
        <VerdictLine verdict={plan.verdict} />
      </div>
    </PlanActions>
  );
}

/** Where it waits, and since when. `withLinks` adds its operators' pages and its InstallPlan. */
export function PlanPlace({ plan, withLinks }: { plan: PlanSummary; withLinks?: boolean }): ReactNode {
  const { generation, namespace, name, createdAt, waiting, moves } = plan;
  const operators = new Map(withLinks ? moves.map((move) => [pathOfMoved(plan, move), move.package]) : []);
  return (
    <>
      <GenerationBadge generation={generation} /> {namespace}
      {createdAt && waiting && (
        <>
          {' '}
          · waiting <Age of={createdAt} />
        </>
      )}
      {[...operators].map(
        ([path, label]) =>
          path && (
            <Fragment key={path}>
              {' '}
              · <Link href={path}>{label}</Link>
            </Fragment>
          ),
      )}
      {withLinks && generation === 'v0' && (
        <>
          {' '}
          · InstallPlan <ObjectLink id={{ kind: 'InstallPlan', namespace, name }} />
        </>
      )}
    </>
  );
}

/** Approve and Hold, and whatever keeps a person from them. */
export function PlanActions(props: PlanRowProps & { children?: ReactNode }): ReactNode {
  const { plan, approver, isReview, compact, justMoved, children } = props;
  const { generation, hold } = plan;
  const address = addressOf(plan);
  const permission = usePermission(plan.permission);
  const [note, setNote] = useState<ApprovalInput>({});
  const version = [plan.uid, plan.fingerprint, plan.to].join();
  const [seen, setSeen] = useState(version);
  const whyNot = useId();
  // The page is live, so a plan can be rewritten, or a catalog move on, between the look and the click.
  const hasChanged = seen !== version;
  const shut = plan.window && needsOverride(plan.window) ? plan.window : undefined;
  const label = generation === 'v1' ? `Extension ${plan.name}` : `Plan ${planKey(plan)}`;
  return (
    <div role="group" aria-label={label} className="flex min-w-0 flex-1 flex-col gap-1.5">
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        {children}
        <div className="flex max-w-full flex-wrap items-center gap-2">
          {isReview && !hold && permission.allowed && <NoteFields note={note} onChange={setNote} />}
          {!isReview && <ButtonLink href={planReviewPath(address.namespace, address.name)}>Review</ButtonLink>}
          {(hold || !compact) && <HoldButton plan={plan} disabled={!permission.allowed} />}
          {!hold && (
            <Button
              variant={plan.concerns.length > 0 ? 'default' : 'primary'}
              icon={Check}
              busy={approver.busy.has(planKey(plan))}
              disabled={!permission.allowed || hasChanged || justMoved}
              aria-describedby={permission.allowed ? undefined : whyNot}
              onClick={() => void approver.approve([plan], note)}
            >
              Approve
              {shut && <Wait window={shut} />}
            </Button>
          )}
        </div>
      </div>
      {plan.window && plan.window.state !== 'none' && !(isReview && shut) && (
        <p className={clsx('flex gap-1.5 text-xs wrap-anywhere', shut ? 'text-warn' : 'text-muted')}>
          <CalendarClock aria-hidden className="mt-0.5 size-3 shrink-0" />
          {plan.window.summary}
        </p>
      )}
      {hasChanged && (
        <Notice
          tone="warn"
          action={
            <Button small onClick={() => setSeen(version)}>
              I have looked again
            </Button>
          }
        >
          This changed while it was on screen. What you see now is its new content.
        </Notice>
      )}
      {hold ? (
        <Notice tone="neutral" icon={Pause}>
          <span className="font-medium">
            Held{hold.by && ` by ${hold.by}`}
            {hold.at && (
              <>
                {' '}
                <Age of={hold.at} /> ago
              </>
            )}
            :
          </span>{' '}
          {hold.reason || 'no reason given'}
        </Notice>
      ) : (
        isReview && <ApproveCommands plan={plan} />
      )}
      {!permission.allowed && (
        <p id={whyNot} className="flex gap-1.5 text-xs text-muted">
          <Lock aria-hidden className="mt-0.5 size-3 shrink-0" />
          {permission.reason}
        </p>
      )}
    </div>
  );
}

function Wait({ window: { state, opensAt } }: { window: WindowStatus }): ReactNode {
  const now = useClock();
  const when = opensAt
    ? `opens in ${formatAge(Date.parse(opensAt) - now)}`
    : state === 'unchecked'
      ? 'unknown'
      : 'closed';
  return <span className="font-normal text-warn"> · window {when}</span>;
}

function ApproveCommands({ plan }: { plan: PlanSummary }): ReactNode {
  const { generation, namespace, name } = plan;
  const flags = ['--type', 'merge', '-p', JSON.stringify({ spec: { approved: true } })];
  const byKubectl = kubectl('patch', { type: RESOURCES.installPlans, namespace, name }, flags, useKubectlContext());
  const info = useShell().data?.info;
  const line = approveCommandLine(plan);
  const row = (label: string, command: string): ReactNode => (
    <div className="-my-1 flex min-w-0 items-center gap-1">
      <code title={command} className="truncate font-mono text-[0.6875rem] text-muted">
        {command}
      </code>
      <CopyButton text={command} label={label} />
    </div>
  );
  return (
    <>
      {line && row('the olmscope command', olmscopeCommand(line, info))}
      {generation === 'v0' && row('the approval command', byKubectl)}
    </>
  );
}
