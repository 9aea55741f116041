'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, QueryView } from '@/components/ui/query-view';
import { countOf } from '@/lib/base/text/words';
import type { Readiness } from '@/lib/features/readiness/views';
import { StageCard } from './stage-card';
import { TargetForm } from './target-form';

export function ReadinessPage(): ReactNode {
  const namespace = useNamespaceFilter();
  const [openshift] = useUrlParam('openshift');
  const [kubernetes] = useUrlParam('kubernetes');
  const [next] = useUrlParam('next');
  const query = useOperation('readiness', { openshift, kubernetes, next, namespace });
  const readiness = query.error ? undefined : query.data?.readiness;
  const badge = readiness && (
    <span role="status" aria-label="Readiness">
      <Badge icon tone={readiness.ready ? 'ok' : 'warn'}>
        {readiness.ready ? 'Ready' : 'Not ready'} for {readiness.target}
        {namespace && ` in ${namespace}`}
      </Badge>
    </span>
  );
  return (
    <>
      <PageHeader title="Before a cluster upgrade" trail={[{ label: 'Installed', href: '/operators' }]} badges={badge}>
        Which operators stand in the way of a newer OpenShift or Kubernetes, and in what order to upgrade.
      </PageHeader>
      <TargetForm view={query.data} />
      <QueryView query={query}>
        {(view) =>
          view.readiness ? (
            <Stages readiness={view.readiness} />
          ) : (
            <Card flush>
              <Empty>This source does not say which version the cluster runs. Name the target above.</Empty>
            </Card>
          )
        }
      </QueryView>
    </>
  );
}

function Stages({ readiness: { target, ready, operators, notChecked } }: { readiness: Readiness }): ReactNode {
  const waiting = operators.filter(({ verdict }) => verdict !== 'ready').length;
  return (
    <>
      <StageCard stage="blocked" operators={operators} />
      <StageCard stage="unknown" operators={operators} />
      <StageCard stage="before" operators={operators} />
      <Notice tone={ready ? 'ok' : 'neutral'} title={`${ready ? 'Upgrade' : 'Then upgrade'} the cluster to ${target}`}>
        {ready
          ? `Nothing that was checked stands in the way, among ${countOf(operators.length, 'operator')}.`
          : `It waits for the ${countOf(waiting, 'operator')} above.`}
        <ul aria-label="Not checked" className="mt-1 list-disc pl-5 text-xs text-muted empty:hidden">
          {notChecked.map((sentence) => (
            <li key={sentence}>{sentence}</li>
          ))}
        </ul>
      </Notice>
      <StageCard stage="after" operators={operators} />
      <StageCard stage="ready" operators={operators} />
    </>
  );
}
