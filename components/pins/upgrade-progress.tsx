import type { ReactNode } from 'react';
import { planReviewPath } from '@/components/data/paths';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/code';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import type { Hop } from '@/lib/catalog/next-hop';
import type { UpgradeRun } from './use-upgrade-run';

const LOOKS = {
  running: ['neutral', 'Upgrading'],
  asking: ['warn', 'The next hop gains something that the review did not show'],
  done: ['ok', 'Upgraded'],
  stopped: ['bad', 'Stopped'],
} as const;

export function UpgradeProgress({
  namespace,
  hops,
  run,
}: {
  namespace: string;
  hops: Hop[];
  run: UpgradeRun;
}): ReactNode {
  const { status, message, ahead, plan, notShown } = run;
  const [tone, title] = LOOKS[status];
  const applied = hops.filter(({ bundle }) => ahead && !ahead.includes(bundle));
  return (
    <>
      <ol aria-label="Hops" className="list-decimal space-y-1.5 pl-6 marker:text-muted">
        {hops.map((hop) => {
          const hasSucceeded = hop !== applied.at(-1) || status === 'done' || status === 'asking';
          return (
            <li key={hop.bundle}>
              <Mono>{hop.version}</Mono>{' '}
              <span className="text-muted">{hop.via.length > 0 ? `by ${hop.via.join(', ')}` : 'first install'}</span>{' '}
              {applied.includes(hop) && (
                <Badge tone={hasSucceeded ? 'ok' : 'info'} icon>
                  {hasSucceeded ? 'Succeeded' : 'Applied'}
                </Badge>
              )}
            </li>
          );
        })}
      </ol>
      <Notice tone={tone} title={title}>
        {notShown ? (
          <ul aria-label="Not shown before" tabIndex={0} className="my-1 max-h-56 list-disc overflow-y-auto pl-5">
            {notShown.map((gain) => (
              <li key={gain}>{gain}</li>
            ))}
          </ul>
        ) : (
          <p>{message}</p>
        )}
        {!plan && status === 'stopped' && <Link href="/problems">See Problems</Link>}
        {plan && status !== 'running' && status !== 'done' && (
          <Link href={planReviewPath(namespace, plan)}>Review plan {plan}</Link>
        )}
      </Notice>
    </>
  );
}
