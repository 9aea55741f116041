'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { operatorPath } from '@/components/data/paths';
import { useUrlParam } from '@/components/data/url-state';
import { Select } from '@/components/ui/form';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { QueryView } from '@/components/ui/query-view';
import { REVIEW_POLL_MS } from '../use-reviewed';
import { RouteReviewView } from './route-review-view';

export function RouteReviewPage(): ReactNode {
  const { namespace, name } = usePathParams<'namespace' | 'name'>();
  const [to, setTo] = useUrlParam('to');
  const [channel] = useUrlParam('channel');
  const query = useOperation(
    'plans/route-review',
    { namespace, name, to, channel },
    { pollMs: REVIEW_POLL_MS, keepPrevious: true },
  );
  const targets = query.data?.targets ?? [];
  const picker = targets.length > 1 && (
    <label className="flex items-center gap-2">
      Up to
      <Select value={query.data?.to} onChange={({ target }) => setTo(target.value)}>
        {targets.map((version) => (
          <option key={version}>{version}</option>
        ))}
      </Select>
    </label>
  );
  return (
    <>
      <PageHeader title={`Route of ${name}`} trail={[{ label: 'Approvals', href: '/approvals' }]} actions={picker}>
        Every hop ahead of{' '}
        <Link href={operatorPath(namespace, name)}>
          {query.data?.namespace ? `the operator in ${query.data.namespace}` : 'the operator'}
        </Link>
        {channel && ` in channel ${channel}`}, each judged against what the one before leaves.
      </PageHeader>
      <QueryView query={query}>{(review) => <RouteReviewView review={review} />}</QueryView>
    </>
  );
}
