'use client';

import type { ReactNode } from 'react';
import { setUrlParams, useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, QueryView } from '@/components/ui/query-view';
import { UrlSearch } from '@/components/ui/url-search';
import { countOf } from '@/lib/base/text/words';
import { groupUnchecked, PROBLEMS_PER_PAGE, type ProblemsView } from '@/lib/features/doctor/views';
import { FindingRow } from './finding-row';
import { describeCount, NoFindings } from './findings';
import { ExcerptCard, PasteButton } from './paste-button';
import { ReportButton } from './report-button';
import { useProblems } from './use-problems';

export function ProblemsPage(): ReactNode {
  const namespace = useNamespaceFilter();
  const [q] = useUrlParam('q');
  const [pageParam] = useUrlParam('page');
  const [selected] = useUrlParam('finding');
  const page = Math.trunc(Number(pageParam)) > 0 ? Math.trunc(Number(pageParam)) : undefined;
  const query = useProblems(
    { namespace, q, ...(page ? { page } : { pageOf: selected ?? '-' }) },
    { keepPrevious: true },
  );
  const count = query.data && describeCount(query.data);
  return (
    <>
      <PageHeader
        title="Problems"
        actions={
          <>
            <UrlSearch label="Search problems" placeholder="Search" />
            <PasteButton />
            <ReportButton namespace={namespace} q={q} />
            <ButtonLink href="/olm">OLM itself</ButtonLink>
            <ButtonLink href="/leftover-crds">Leftover CRDs</ButtonLink>
          </>
        }
      >
        {count
          ? `${count}${namespace ? ` for ${namespace}` : ''}${q ? ' among the matches' : ''}. Open one for its repair.`
          : 'Why an operator is stuck, and how to repair it.'}
      </PageHeader>
      <QueryView query={query}>
        {(view) => <Sections view={view} isSearch={Boolean(q)} namespace={namespace} />}
      </QueryView>
    </>
  );
}

function Sections({
  view,
  isSearch,
  namespace,
}: {
  view: ProblemsView;
  isSearch: boolean;
  namespace?: string;
}): ReactNode {
  const [selected, select] = useUrlParam('finding');
  const { findings, errors, warnings, matching, unchecked, excerpt, page = 1 } = view;
  const sections = [
    { severity: 'error', title: 'Errors', note: `${errors}, where something is stuck` },
    { severity: 'warning', title: 'Warnings', note: `${warnings}, where things will not go as you expect` },
    { severity: 'info', title: 'Notes', note: `${matching - errors - warnings}, not counted as problems` },
  ];
  return (
    <>
      {errors + warnings === 0 && !(isSearch && matching > 0) && (
        <Card flush>
          {isSearch && !view.blindSpot ? (
            <Empty>No problem matches.</Empty>
          ) : (
            <NoFindings view={view} namespace={namespace} />
          )}
        </Card>
      )}
      {sections.map(({ severity, title, note }) => {
        const own = findings.filter((finding) => finding.severity === severity);
        return (
          own.length > 0 && (
            <Card key={severity} flush title={title} note={note}>
              <ul className="divide-y">
                {own.map((finding) => (
                  <FindingRow
                    key={finding.id}
                    finding={finding}
                    startsOpen={finding.id === selected}
                    onToggle={(isOpen) => {
                      if (page > 1) setUrlParams({ page });
                      select(isOpen ? finding.id : undefined);
                    }}
                  />
                ))}
              </ul>
            </Card>
          )
        );
      })}
      <Pages page={page} matching={matching} />
      {excerpt ? <ExcerptCard excerpt={excerpt} /> : unchecked.length > 0 && <NotChecked unchecked={unchecked} />}
    </>
  );
}

function NotChecked({ unchecked }: Pick<ProblemsView, 'unchecked'>): ReactNode {
  const groups = groupUnchecked(unchecked);
  return (
    <Card title="Not checked" note="These could not be read, and may hide problems">
      <div className="flex flex-col gap-2 wrap-anywhere">
        {groups.slice(0, PROBLEMS_PER_PAGE).map(({ what, reason }) => (
          <details key={what}>
            <summary className="cursor-pointer">{what}</summary>
            <CodeBlock wrap label="the reason" text={reason} className="max-h-40" />
          </details>
        ))}
        {groups.length > PROBLEMS_PER_PAGE && (
          <p className="text-muted">The report lists {groups.length - PROBLEMS_PER_PAGE} more.</p>
        )}
      </div>
    </Card>
  );
}

function Pages({ page, matching }: { page: number; matching: number }): ReactNode {
  const pages = Math.ceil(matching / PROBLEMS_PER_PAGE);
  if (pages <= 1) return null;
  const turnTo = (next: number): void => {
    setUrlParams({ page: next, finding: undefined });
    window.scrollTo(0, 0);
  };
  return (
    <nav aria-label="Pages" className="flex flex-wrap items-center justify-end gap-2 text-muted">
      <Button disabled={page === 1} onClick={() => turnTo(page - 1)}>
        Previous
      </Button>
      <span role="status">
        Page {page} of {pages}, with {countOf(matching, 'finding')} in all
      </span>
      <Button disabled={page >= pages} onClick={() => turnTo(page + 1)}>
        Next
      </Button>
    </nav>
  );
}
