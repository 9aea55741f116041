'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { useKubectlContext } from '@/components/data/use-shell';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code';
import { Facts } from '@/components/ui/facts';
import { Link, ObjectLink } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import { BeToldCard } from '@/components/watch/be-told-card';
import type { Tone } from '@/lib/base/text/tone';
import { countOf } from '@/lib/base/text/words';
import type { OlmReport } from '@/lib/features/doctor/olm/inspect';
import {
  describeGenerations,
  describeHealth,
  mayInstall,
  nextSteps,
  VERDICT_WORDS,
} from '@/lib/features/doctor/olm/next-steps';
import type { OlmPart } from '@/lib/features/doctor/olm/parts';
import { InstallOlmCard } from './install-olm-card';

const VERDICT_TONES: Record<OlmReport['verdict'], Tone> = {
  healthy: 'ok',
  unhealthy: 'bad',
  'partly-installed': 'bad',
  'not-installed': 'warn',
  unknown: 'neutral',
};
const PART_TONES: Record<OlmPart['status'], Tone> = {
  present: 'ok',
  missing: 'bad',
  unhealthy: 'warn',
  hosted: 'info',
  unknown: 'neutral',
};

const COLUMNS: Column<OlmPart>[] = [
  { header: 'Kind', cell: ({ object }) => object.kind, className: 'text-muted max-md:hidden' },
  {
    header: 'Name',
    cell: ({ object }) => (object.namespace ? `${object.namespace}/${object.name}` : object.name),
    className: 'wrap-anywhere',
  },
  {
    header: 'State',
    cell: ({ status }) => (
      <Badge icon tone={PART_TONES[status]}>
        {status}
      </Badge>
    ),
    className: 'min-w-28',
  },
  { header: 'Detail', cell: ({ detail }) => detail, className: 'text-muted wrap-anywhere md:w-2/5' },
];

export function OlmPage(): ReactNode {
  const query = useOperation('olm');
  const verdict = query.data?.verdict;
  return (
    <>
      <PageHeader
        title="OLM itself"
        actions={<ButtonLink href="/readiness">Before a cluster upgrade</ButtonLink>}
        badges={
          verdict && (
            <Badge icon tone={VERDICT_TONES[verdict]}>
              {VERDICT_WORDS[verdict]}
            </Badge>
          )
        }
      >
        {query.data ? describeHealth(query.data) : 'Whether OLM is installed, and whether it runs.'}
      </PageHeader>
      <QueryView query={query}>{(report) => <Report report={report} />}</QueryView>
    </>
  );
}

function Report({ report }: { report: OlmReport }): ReactNode {
  const { verdict, parts, obsolete } = report;
  const steps = nextSteps(report, useKubectlContext());
  const withStatus = (...wanted: OlmPart['status'][]): OlmPart[] =>
    parts.filter(({ status }) => wanted.includes(status));

  const hasV0 = report.generations.v0 === 'present';
  const unknown = withStatus('unknown').length;
  const [faulty, rest] = [withStatus('missing', 'unhealthy'), withStatus('present', 'hosted', 'unknown')];
  return (
    <>
      {faulty.length > 0 && verdict !== 'not-installed' && (
        <Card flush title="What is wrong">
          <Table label="Parts of OLM that are missing or unhealthy" columns={COLUMNS} rows={faulty} />
        </Card>
      )}
      {obsolete.length > 0 && (
        <Notice tone="warn" title="Obsolete objects from early OpenShift 4">
          A <Link href="/catalog-sources">CatalogSource</Link> replaces each of these:
          <ul>
            {obsolete.map((id) => (
              <li key={JSON.stringify(id)}>
                <ObjectLink id={id} withKind /> in {id.namespace}
              </li>
            ))}
          </ul>
        </Notice>
      )}
      <Card>
        <Facts
          facts={[
            ['Installed', describeGenerations(report)],
            ['Version of v0', hasV0 && (report.version ?? 'unknown')],
            ['Distribution', (hasV0 || report.distribution === 'OpenShift') && report.distribution],
            [
              'Runs in',
              hasV0 && (report.isHosted ? 'The hosted control plane, outside this cluster' : report.namespace),
            ],
            ['Global catalog namespace', hasV0 && (report.globalNamespace ?? 'unknown')],
          ]}
        />
      </Card>
      {mayInstall(report) && <InstallOlmCard isPartial={report.generations.v0 === 'present'} />}
      {steps.length > 0 && (
        <Card title={mayInstall(report) ? 'Or from a terminal' : 'Next step'}>
          <div className="flex flex-col gap-2">
            {steps.map(({ words, commands }, index) => (
              <div key={words} className="flex flex-col gap-1.5">
                <p>{words}</p>
                {commands && <CodeBlock label={`Commands for step ${index + 1}`} text={commands.join('\n')} />}
              </div>
            ))}
          </div>
        </Card>
      )}
      {rest.length > 0 && (
        <Card flush>
          <details>
            <summary className="cursor-pointer px-4 py-2.5">
              {countOf(rest.length - unknown, 'part is', 'parts are')} in order
              {unknown > 0 && `, and ${unknown} could not be checked`}
            </summary>
            <Table label="Parts of OLM" columns={COLUMNS} rows={rest} />
          </details>
        </Card>
      )}
      {verdict !== 'not-installed' && <BeToldCard />}
    </>
  );
}
