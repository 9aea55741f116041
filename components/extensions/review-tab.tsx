'use client';

import { Fragment, type ReactNode } from 'react';
import { AffectsNotice } from '@/components/approvals/review/affects-notice';
import { BundleCards } from '@/components/approvals/review/bundle-cards';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { useUrlParam } from '@/components/data/url-state';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Notice } from '@/components/ui/notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import { listOf } from '@/lib/base/text/words';
import type { BundleReview } from '@/lib/preflight/review';
import { useExtension } from './use-extension';
import { UpgradeToVersion } from './version-actions';
import { WaitingExtensions } from './waiting-extensions';

export function ExtensionReviewTab(): ReactNode {
  const { name } = usePathParams<'name'>();
  const [version] = useUrlParam('to');
  const view = useExtension().data;
  const query = useOperation('extension/review', { name, version });
  return (
    <>
      {!version && <WaitingExtensions only={name} isReview />}
      <QueryView query={query}>
        {({ hops, deletedCrds, reason }) => (
          <>
            {reason && (
              <Card flush>
                <Empty>{reason}</Empty>
              </Card>
            )}
            {version && view && (
              <Notice action={<UpgradeToVersion view={view} version={version} />}>
                Each hop to {version} is reviewed against what the one before it leaves.
              </Notice>
            )}
            {deletedCrds.length > 0 && (
              <Notice tone="bad" title="This upgrade deletes resources">
                The new version no longer ships {listOf(deletedCrds)}, so OLM v1 deletes that CRD and every resource of
                it.
              </Notice>
            )}
            <AffectsNotice checks={hops.flatMap(({ checks }) => checks)} />
            <HopCards hops={hops} />
          </>
        )}
      </QueryView>
    </>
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
