import clsx from 'clsx';
import type { ReactNode } from 'react';
import { DataLossNotice } from '@/components/backup/data-loss-notice';
import type { BundleReview } from '@/lib/preflight/review';
import { ChecksCard } from './checks-card';
import { CrdsCard } from './crds-card';
import { PermissionsCard } from './permissions-card';
import { WorkloadsCard } from './workloads-card';

interface BundleCardsProps {
  review: BundleReview;
  /** A landmark's name must be its own, so where a page shows several bundles each card says whose it is. */
  isOneOfMany?: boolean;
  /** One column, for a dialog. */
  compact?: boolean;
  /** Further cards for the first column. */
  children?: ReactNode;
}

export function BundleCards({ review, isOneOfMany, compact, children }: BundleCardsProps): ReactNode {
  const of = isOneOfMany ? review.move.csv : undefined;
  const { dataLoss } = review;
  return (
    <div className={clsx('grid items-start gap-4', !compact && 'lg:grid-cols-2')}>
      {dataLoss && dataLoss.losses.length > 0 && (
        <div className="col-span-full min-w-0">
          <DataLossNotice dataLoss={dataLoss} />
        </div>
      )}
      <div className="flex min-w-0 flex-col gap-4">
        <ChecksCard title={cardTitle('Will it work?', of)} checks={review.checks} />
        <PermissionsCard title={cardTitle('Permissions', of)} permissions={review.permissions} />
        {children}
      </div>
      <div className="flex min-w-0 flex-col gap-4">
        <CrdsCard title={cardTitle('CRDs', of)} crds={review.crds} unread={review.unread} />
        <WorkloadsCard title={cardTitle('Workloads', of)} workloads={review.workloads} />
      </div>
    </div>
  );
}

export function cardTitle(title: string, of: string | undefined): ReactNode {
  return (
    <>
      {title}
      {of && <span className="sr-only"> of {of}</span>}
    </>
  );
}
