'use client';

import { useRouter } from 'next/navigation';
import { useEffect, type ReactNode } from 'react';
import { useWaitingCount } from '@/components/approvals/use-waiting-count';
import { WaitingPlans } from '@/components/approvals/waiting-list';
import { CatalogHealth } from '@/components/catalog-sources/catalog-health';
import { useHref, useNamespaceFilter } from '@/components/data/url-state';
import { useShell } from '@/components/data/use-shell';
import { Findings } from '@/components/doctor/findings';
import { useProblems } from '@/components/doctor/use-problems';
import { PageHeader } from '@/components/ui/page-header';
import { Loading } from '@/components/ui/query-view';
import { countOf, listOf } from '@/lib/base/text/words';
import { OperatorsCard } from './operators-card';

const PROBLEMS_SHOWN = 5;

/** It calls nothing fine that it has not seen. */
function Answer({ namespace }: { namespace?: string }): ReactNode {
  const waiting = useWaitingCount(true, namespace);
  const { data } = useProblems({ namespace, limit: PROBLEMS_SHOWN });
  const problems = data ? data.errors + data.warnings : 0;
  const needs = [
    ...(waiting ? [countOf(waiting, 'approval waits for you', 'approvals wait for you')] : []),
    ...(problems ? [countOf(problems, 'problem needs attention', 'problems need attention')] : []),
  ];
  const where = namespace ? ` in ${namespace}` : '';
  if (needs.length > 0) return <span className="text-ink">{`${listOf(needs)}${where}.`}</span>;
  if (!data || data.blindSpot || waiting === undefined) return `What needs attention${where}.`;
  const doubt = data.unchecked.length > 0 ? ', as far as could be checked' : '';
  return <span className="text-ink">{`Nothing needs attention${where}${doubt}.`}</span>;
}

export function Overview(): ReactNode {
  const kind = useShell().data?.info.kind;
  const namespace = useNamespaceFilter();
  const router = useRouter();
  const catalogHref = useHref()('/catalog');
  useEffect(() => {
    if (kind === 'catalogs') router.replace(catalogHref);
  }, [kind, router, catalogHref]);
  if (kind === 'catalogs') return <Loading />;
  return (
    <>
      <PageHeader title="Overview">
        <Answer namespace={namespace} />
        {kind === 'sandbox' && ' This cluster is simulated, so try anything.'}
      </PageHeader>
      <WaitingPlans />
      <Findings namespace={namespace} limit={PROBLEMS_SHOWN} />
      <div className="grid items-start gap-4 lg:grid-cols-[2fr_1fr]">
        <OperatorsCard />
        <CatalogHealth />
      </div>
    </>
  );
}
