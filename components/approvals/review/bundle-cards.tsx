import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';
import { Mono } from '@/components/ui/code';
import { unreadIn, type BundleChanges, type BundleReview } from '@/lib/preflight/review';
import { CrdsCard } from './crds-card';
import { CheckResults } from './findings';
import { PermissionsCard } from './permissions-card';
import { WorkloadsCard } from './workloads-card';

interface CardsProps<Review> {
  review: Review;
  /** A landmark's name must be its own, so where a page shows several bundles each card says whose it is. */
  isOneOfMany?: boolean;
  /** One column, for a dialog. */
  compact?: boolean;
  /** Further cards for the first column. */
  children?: ReactNode;
}

/** One bundle's checks, and what it changes. */
export function BundleCards(props: CardsProps<BundleReview>): ReactNode {
  return (
    <>
      <CheckResults checks={props.review.checks} dataLoss={props.review.dataLoss} />
      <ChangeCards {...props} />
    </>
  );
}

export function ChangeCards({ review, isOneOfMany, compact, children }: CardsProps<BundleChanges>): ReactNode {
  const of = isOneOfMany ? review.move.csv : undefined;
  const { permissions, crds, workloads, unread } = review;
  // Three cards that each say "not checked" would tell less than the checks' one reason.
  const isBlank = unreadIn(review) && !workloads.known && crds.every(({ change }) => change === 'not-checked');
  if (isBlank) return children;
  return (
    <div className={clsx('grid items-start gap-4', !compact && 'lg:grid-cols-2')}>
      <div className="flex min-w-0 flex-col gap-4">
        <PermissionsCard title={cardTitle('Permissions', of)} permissions={permissions} />
        {children}
      </div>
      <div className="flex min-w-0 flex-col gap-4">
        <CrdsCard title={cardTitle('CRDs', of)} crds={crds} unread={unread} />
        <WorkloadsCard title={cardTitle('Workloads', of)} workloads={workloads} />
      </div>
    </div>
  );
}

export function HopCards({ hops }: { hops: BundleReview[] }): ReactNode {
  return hops.map((review) => (
    <Fragment key={review.move.csv}>
      <h2 className="mt-1 font-semibold">
        {review.move.from ? 'Upgrade ' : 'Install '}
        <Mono>{[review.move.from, review.move.to].filter(Boolean).join(' → ')}</Mono>
      </h2>
      <BundleCards review={review} isOneOfMany={hops.length > 1} />
    </Fragment>
  ));
}

export function cardTitle(title: string, of: string | undefined): ReactNode {
  return (
    <>
      {title}
      {of && <span className="sr-only"> of {of}</span>}
    </>
  );
}
