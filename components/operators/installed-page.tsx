'use client';

import type { ReactNode } from 'react';
import { setUrlParams, useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { ExportPinsButton } from '@/components/pins/export-pins-button';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Select } from '@/components/ui/form';
import { PageHeader } from '@/components/ui/page-header';
import { Pages } from '@/components/ui/pages';
import { QueryView } from '@/components/ui/query-view';
import { UrlSearch } from '@/components/ui/url-search';
import { OPERATOR_STATES } from '@/lib/state/operator-state';
import { OperatorTable } from './operator-table';
import { STATE_LOOKS } from './state-badge';
import { useOperators, useWaitingPlans } from './use-operators';

const PAGE_SIZE = 50;

export function InstalledPage(): ReactNode {
  const namespace = useNamespaceFilter();
  const [search] = useUrlParam('q');
  const [state] = useUrlParam('state');
  const [page] = useUrlParam('page');
  const choices = {
    q: search?.slice(0, 200),
    state,
    page: Math.max(1, Number.parseInt(page ?? '') || 1),
    pageSize: PAGE_SIZE,
  };
  const query = useOperators(choices);
  const plans = useWaitingPlans(choices);
  const counts = OPERATOR_STATES.map((kind) => ({ kind, count: query.data?.states[kind] ?? 0 }));
  return (
    <>
      <PageHeader
        title="Installed operators"
        actions={
          <>
            <ButtonLink href="/readiness" variant="quiet">
              Before a cluster upgrade
            </ButtonLink>
            <ButtonLink href="/leftover-crds" variant="quiet">
              Leftover CRDs
            </ButtonLink>
            <ExportPinsButton />
          </>
        }
      >
        {namespace
          ? `Those installed in ${namespace}, and those that watch it.`
          : 'What runs, where, and in what state.'}
      </PageHeader>
      <div className="flex flex-wrap gap-2">
        <UrlSearch label="Search operators" placeholder="Name, namespace, kind or CRD" />
        <Select
          aria-label="State"
          value={state ?? ''}
          onChange={({ target }) => setUrlParams({ state: target.value, page: undefined })}
        >
          <option value="">Any state ({query.data?.total ?? 0})</option>
          {counts
            .filter(({ kind, count }) => count > 0 || kind === state)
            .map(({ kind, count }) => (
              <option key={kind} value={kind}>
                {STATE_LOOKS[kind].label} ({count})
              </option>
            ))}
        </Select>
      </div>
      <Card flush>
        <QueryView query={query}>
          {(view) => (
            <>
              <OperatorTable view={view} plans={plans} />
              <Pages page={view.page} size={PAGE_SIZE} total={view.matching} noun="operator" className="border-t" />
            </>
          )}
        </QueryView>
      </Card>
    </>
  );
}
