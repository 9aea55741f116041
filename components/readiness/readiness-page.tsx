'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, QueryView } from '@/components/ui/query-view';
import { gapsIn } from '@/lib/base/check/check';
import { countOf } from '@/lib/base/text/words';
import { describeReadiness, STAGE_TITLES, type Readiness, type Stage } from '@/lib/features/readiness/views';
import { StageCard } from './stage-card';
import { TargetForm } from './target-form';

export function ReadinessPage(): ReactNode {
  const namespace = useNamespaceFilter();
  const [openshift] = useUrlParam('openshift');
  const [kubernetes] = useUrlParam('kubernetes');
  const [next] = useUrlParam('next');
  const query = useOperation('readiness', { openshift, kubernetes, next, namespace });
  const readiness = query.error ? undefined : query.data?.readiness;
  return (
    <>
      <PageHeader title="Before a cluster upgrade" trail={[{ label: 'Installed', href: '/operators' }]}>
        Which operators stand in the way of a newer OpenShift or Kubernetes, and in what order to upgrade.
      </PageHeader>
      {readiness && <Verdict readiness={readiness} namespace={namespace} />}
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

function Verdict({ readiness, namespace }: { readiness: Readiness; namespace?: string }): ReactNode {
  const { ready, operators, unchecked } = readiness;
  const isPartial = [readiness, ...operators].some((each) => gapsIn(each.unchecked).length > 0);
  const tone = operators.some(({ verdict }) => verdict === 'blocked') ? 'bad' : ready && !isPartial ? 'ok' : 'warn';
  return (
    <section aria-label="Readiness">
      <Notice tone={tone} title={describeReadiness(readiness)}>
        {namespace && (
          <p>This covers only the namespace {namespace}. An operator elsewhere can still stand in the way.</p>
        )}
        {unchecked.length > 0 && (
          <details>
            <summary className="cursor-pointer">
              {countOf(unchecked.length, 'thing was', 'things were')} not checked
            </summary>
            <ul aria-label="Not checked" className="mt-1 list-disc pl-5">
              {unchecked.map(({ reason }) => (
                <li key={reason}>{reason}</li>
              ))}
            </ul>
          </details>
        )}
      </Notice>
    </section>
  );
}

function Stages({ readiness: { operators } }: { readiness: Readiness }): ReactNode {
  return (Object.keys(STAGE_TITLES) as Stage[]).map((stage) => (
    <StageCard key={stage} stage={stage} operators={operators} />
  ));
}
