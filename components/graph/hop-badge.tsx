'use client';

import clsx from 'clsx';
import {
  Ban,
  Braces,
  Check,
  CircleAlert,
  CircleHelp,
  KeyRound,
  PackagePlus,
  Webhook,
  type LucideIcon,
} from 'lucide-react';
import { memo, useContext, useEffect, useRef, useState, type ReactNode } from 'react';
import { VERDICT_TONES } from '@/components/approvals/verdict-line';
import { TONE_TEXT } from '@/components/ui/tone';
import { labelOf } from '@/lib/catalog/labels';
import { broughtBy, type Brought } from '@/lib/features/hops/brings';
import type { HopEnds } from '@/lib/features/hops/review';
import { HopContext, openHop, pathOf, takersOf, type HopSetting } from './hop-context';
import { HOPS_REVIEWED_AHEAD, useCatalogReview, useClusterReviews } from './use-hop-reviews';

const ICONS: Record<Brought['topic'], LucideIcon> = {
  failure: CircleAlert,
  blocked: Ban,
  permissions: KeyRound,
  crds: Braces,
  dependency: PackagePlus,
  other: Webhook,
  unknown: CircleHelp,
  nothing: Check,
};
const MOST_ICONS = 3;
/** Each costs a review on the cluster. With more, the picture shows what the bundles alone tell. */
const MOST_INSTALLS = 5;

export function BroughtIcon({ topic, tone }: Pick<Brought, 'topic' | 'tone'>): ReactNode {
  const Icon = ICONS[topic];
  const colour = TONE_TEXT[topic === 'unknown' ? 'neutral' : VERDICT_TONES[tone]];
  return <Icon aria-hidden className={clsx('size-3.5 shrink-0', colour)} />;
}

/** What one hop brings, as a button that opens its review. It asks for nothing until it is on screen. */
export const HopBadge = memo(function HopBadge(hop: HopEnds): ReactNode {
  const setting = useContext(HopContext);
  const place = useRef<HTMLSpanElement>(null);
  const [isSeen, setIsSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setIsSeen(entries.at(-1)!.isIntersecting));
    if (place.current && !isSeen) observer.observe(place.current);
    return () => observer.disconnect();
  }, [isSeen, setting]);
  return (
    setting && (
      <span ref={place} className="inline-flex min-h-px min-w-px align-middle">
        {isSeen && <Badge setting={setting} hop={hop} />}
      </span>
    )
  );
});

function Badge({ setting, hop }: { setting: HopSetting; hop: HopEnds }): ReactNode {
  const { pkg, installs } = setting;
  const takers = takersOf(setting, hop);
  const near = takers.filter((install) => pathOf(install).indexOf(hop.to) <= HOPS_REVIEWED_AHEAD);
  const onCluster = useClusterReviews(installs.length <= MOST_INSTALLS ? near : [], hop);
  const isWaiting = onCluster.some(({ isPending }) => isPending);
  const isCovered = onCluster.length > 0 && onCluster.every(({ data, error }) => data && !error);
  const atHand = useCatalogReview(setting, hop, { enabled: !isWaiting && !isCovered });
  if (isWaiting || (!isCovered && atHand.isPending)) return null;

  const inCatalog = isCovered || atHand.error ? [] : [atHand.data];
  const reviews = [...onCluster.map(({ data, error }) => (error ? undefined : data)), ...inCatalog];
  const markers = installs.flatMap((install) => install.markers);
  const brought = broughtBy(
    pkg,
    hop,
    reviews.flatMap((each) => each ?? []),
    markers,
  );
  // Most catalogs hold no manifests. A question mark on every arrow would drown the ones that someone is about to take.
  if (brought[0]!.topic === 'unknown' && takers.length === 0) return null;

  const words = `${labelOf(pkg, hop.from)} to ${labelOf(pkg, hop.to)}: ${brought.map(({ text }) => text).join('; ')}`;
  return (
    <button
      type="button"
      title={words}
      aria-label={`Review the hop from ${words}`}
      onClick={(event) => {
        event.stopPropagation();
        openHop(hop);
      }}
      className={clsx(
        'nopan pointer-events-auto flex h-5 items-center gap-0.5 rounded-full border px-[3px] hover:border-accent',
        brought[0]!.tone === 'error' ? 'border-bad bg-bad-soft' : 'border-line-strong bg-surface',
      )}
    >
      {brought.slice(0, MOST_ICONS).map((each) => (
        <BroughtIcon key={each.topic} {...each} />
      ))}
    </button>
  );
}

const KEY: [Brought['topic'], Brought['tone'], string][] = [
  ['permissions', 'info', 'permissions'],
  ['crds', 'info', 'CRDs'],
  ['dependency', 'info', 'dependency'],
  ['other', 'info', 'webhook'],
  ['nothing', 'calm', 'none of these'],
  ['failure', 'error', 'fails or harms'],
  ['blocked', 'error', 'blocked'],
];

/** The legend's part for the badges. */
export function HopKey(): ReactNode {
  return (
    useContext(HopContext) && (
      <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
        A hop brings:
        {KEY.map(([topic, tone, text]) => (
          <span key={topic} className="flex items-center gap-1">
            <BroughtIcon topic={topic} tone={tone} />
            {text}
          </span>
        ))}
        <span>No sign: unknown</span>
      </span>
    )
  );
}
