'use client';

import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import clsx from 'clsx';
import { useEffect, useId, useState, type ReactNode } from 'react';
import { request, useActionUrl } from '@/components/data/api';
import { planReviewPath } from '@/components/data/paths';
import { Link, ObjectLink } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { TONE_ICON, TONE_TEXT } from '@/components/ui/tone';
import type { Tone } from '@/lib/base/text/tone';
import { overallStatus, sinceChange, type Expectation, type SeenOutcome } from '@/lib/changes/expectation';
import { FOLLOW_LIMIT_MINUTES, FOLLOW_LIMIT_MS } from '@/lib/changes/patience';

const POLL_MS = 1000;
const POLL_WHEN_MET_MS = 5000;

const LOOKS: Record<SeenOutcome['status'], { tone: Tone; label: string; summary: string }> = {
  met: { tone: 'ok', label: 'seen', summary: 'All that was expected has happened.' },
  pending: { tone: 'info', label: 'not yet', summary: 'What is expected has not all happened yet.' },
  'needs-approval': { tone: 'accent', label: 'needs approval', summary: 'A plan must be approved before it goes on.' },
  failed: { tone: 'bad', label: 'failed', summary: 'It has not gone as expected.' },
  unknown: { tone: 'neutral', label: 'not known', summary: 'Not all of its outcome can be checked.' },
};

const STALLED = { tone: 'warn', summary: `Nothing more has happened in ${FOLLOW_LIMIT_MINUTES} minutes.` } as const;

/** What the cluster shows of each expectation. With `follow` it keeps looking, since no outcome is final. */
export function useObservations(expected: Expectation[], follow: boolean): UseQueryResult<SeenOutcome[]> {
  const url = useActionUrl('changes/outcome');
  return useQuery({
    queryKey: [url, useId(), expected],
    queryFn: () => request(url, { expected }),
    enabled: expected.length > 0,
    refetchInterval: ({ state: { data } }) =>
      follow && (data && overallStatus(data) === 'met' ? POLL_WHEN_MET_MS : POLL_MS),
    gcTime: 0,
  });
}

/** Whether what is seen has stayed the same for as long as olmscope waits. */
function useHasStalled(seen: string): boolean {
  const [stalledAt, setStalledAt] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setStalledAt(seen), FOLLOW_LIMIT_MS);
    return () => clearTimeout(timer);
  }, [seen]);
  return stalledAt === seen;
}

interface FollowedOutcomeProps {
  expected: Expectation[];
  /** What was seen before the change, so that the failure which it repairs is not blamed on it. */
  before?: SeenOutcome[];
  /** A sentence to put before the summary. */
  lead?: string;
  /** The title once all is seen, in place of the summary. */
  success?: string;
  /** Called when a link is followed. */
  onLeave?: () => void;
}

/** Expected beside happened. It is green only while every expectation is seen to hold. */
export function FollowedOutcome({ expected, before, lead, success, onLeave }: FollowedOutcomeProps): ReactNode {
  const { data, error } = useObservations(expected, true);
  const observations = expected.map((_, index): SeenOutcome => {
    if (error) return { status: 'unknown', happened: error.message };
    const now = data?.[index];
    return now ? sinceChange(now, before?.[index]) : { status: 'pending', happened: 'Looking…' };
  });
  const status = overallStatus(observations);
  const hasStalled = useHasStalled(JSON.stringify(observations)) && status === 'pending';
  const look = hasStalled ? STALLED : LOOKS[status];
  const summary = (status === 'met' && success) || look.summary;
  const problems = hasStalled && (
    <Link href="/problems" onClick={onLeave}>
      See Problems
    </Link>
  );
  return (
    <Notice tone={look.tone} title={lead ? `${lead} ${summary}` : summary} action={problems}>
      <table aria-label="Outcome" className="mt-1 w-full table-fixed text-left">
        <thead className="text-xs text-muted">
          <tr>
            <th scope="col" className="w-2/5 font-medium">
              Expected
            </th>
            <th scope="col" className="font-medium">
              Happened
            </th>
          </tr>
        </thead>
        <tbody>
          {observations.map((observation, index) => (
            <tr key={index} className="align-top">
              <td className="py-1 pr-3">{expected[index]!.words}</td>
              <td className="py-1">
                <Happened observation={observation} onLeave={onLeave} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Notice>
  );
}

function Happened({ observation, onLeave }: { observation: SeenOutcome; onLeave?: () => void }): ReactNode {
  const { status, happened, object } = observation;
  const { tone, label } = LOOKS[status];
  const Icon = TONE_ICON[status === 'pending' ? 'neutral' : tone];
  return (
    <div className="flex gap-1.5">
      <Icon role="img" aria-label={label} className={clsx('mt-0.5 size-4 shrink-0', TONE_TEXT[tone])} />
      <div className="min-w-0" onClick={({ target }) => target instanceof HTMLAnchorElement && onLeave?.()}>
        {happened}{' '}
        {object?.kind === 'InstallPlan' && status !== 'pending' ? (
          <Link href={planReviewPath(object.namespace ?? '', object.name)}>Review the plan</Link>
        ) : (
          object && status === 'failed' && <ObjectLink id={object} withKind />
        )}
      </div>
    </div>
  );
}
