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
import type { Tone } from '@/components/ui/tone';
import { BeToldCard } from '@/components/watch/be-told-card';
import { countOf, listOf } from '@/lib/base/text/words';
import type { OlmReport } from '@/lib/features/doctor/olm/inspect';
import { describeGenerations, mayInstall, nextSteps, VERDICT_WORDS } from '@/lib/features/doctor/olm/next-steps';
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
  { header: 'Detail', cell: ({ detail }) => detail, className: 'text-muted md:w-2/5' },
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
        The parts that an installation of OLM consists of, and the state of each.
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
  const namesOf = (some: OlmPart[]): string =>
    listOf(
      some.map(({ object }) => `${object.kind} ${object.name}`),
      Infinity,
    );
  const hasV0 = report.generations.v0 === 'present';
  const unknown = withStatus('unknown').length;
  return (
    <>
      {verdict === 'partly-installed' && (
        <Notice tone="bad" title="OLM is partly installed, with these leftovers">
          {namesOf(withStatus('present', 'unhealthy'))}.
        </Notice>
      )}
      {unknown > 0 && (
        <Notice tone="neutral">{countOf(unknown, 'part')} could not be checked. Unknown does not mean missing.</Notice>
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
      {verdict !== 'not-installed' && <BeToldCard />}
      <Card flush title="Parts">
        <Table
          label="Parts of OLM"
          columns={COLUMNS}
          rows={[...withStatus('missing', 'unhealthy'), ...withStatus('present', 'hosted', 'unknown')]}
        />
      </Card>
    </>
  );
}
