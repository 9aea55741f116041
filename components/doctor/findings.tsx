'use client';

import { CircleCheck, CircleHelp, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty, QueryView } from '@/components/ui/query-view';
import { countOf, listOf } from '@/lib/base/text/words';
import type { ProblemCount, ProblemsView } from '@/lib/features/doctor/views';
import { FindingRow } from './finding-row';
import { useProblems } from './use-problems';

export function describeCount({ errors, warnings }: ProblemCount): string {
  return listOf([...(errors ? [countOf(errors, 'error')] : []), ...(warnings ? [countOf(warnings, 'warning')] : [])]);
}

export function NoFindings({ view, namespace }: { view: ProblemsView; namespace?: string }): ReactNode {
  const { blindSpot } = view;
  const where = namespace ? ` in ${namespace}` : '';
  if (blindSpot) return <Empty icon={blindSpot.kind === 'unreadable' ? Lock : CircleHelp}>{blindSpot.reason}</Empty>;
  return view.unchecked.length > 0 ? (
    <Empty icon={CircleHelp}>Nothing is wrong{where}, as far as could be checked.</Empty>
  ) : (
    <Empty icon={CircleCheck}>No problems{where}.</Empty>
  );
}

interface FindingsProps {
  namespace?: string;
  /** The name of a Subscription or a lone CSV. Its card shows only when there is something to say. */
  operator?: string;
  limit?: number;
}

export function Findings({ namespace, operator, limit }: FindingsProps): ReactNode {
  const query = useProblems({ namespace, operator, limit });
  const { data, error } = query;
  if (operator && !error && !data?.findings.length) return null;
  return (
    <Card
      flush
      title="Problems"
      note={data && describeCount(data)}
      actions={
        !operator && (
          <ButtonLink small variant="quiet" href="/problems">
            All problems
          </ButtonLink>
        )
      }
    >
      <QueryView query={query}>
        {(view) =>
          view.findings.length === 0 ? (
            <NoFindings view={view} namespace={namespace} />
          ) : (
            <ul className="divide-y">
              {view.findings.map((finding, index) => (
                <FindingRow
                  key={finding.id}
                  finding={finding}
                  startsOpen={Boolean(operator) && index === 0 && finding.severity !== 'info'}
                />
              ))}
            </ul>
          )
        }
      </QueryView>
    </Card>
  );
}
