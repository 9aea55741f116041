'use client';

import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { Age } from '@/components/ui/age';
import { Card } from '@/components/ui/card';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { ObjectLink } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import { Tabs } from '@/components/ui/tabs';
import { UrlSearch } from '@/components/ui/url-search';
import { OLM_KINDS } from '@/lib/base/kube/olm-kinds';
import type { ResourceType } from '@/lib/base/kube/resources';
import { meaningOf } from '@/lib/base/text/glossary';
import { olmKindByPlural } from '@/lib/features/objects/kinds';
import type { ObjectListView } from '@/lib/features/objects/views';
import { isKnown } from '@/lib/state/collection';

type Row = ObjectListView['rows'][number];

export function ObjectListPage(): ReactNode {
  const { kind = OLM_KINDS.subscriptions.plural } = usePathParams<'kind'>();
  const namespace = useNamespaceFilter();
  const query = useOperation('objects', { kind, namespace });
  const type = olmKindByPlural(kind)?.type;
  const tabs = Object.values(OLM_KINDS).map(({ kind: label, plural, group }) => ({
    label: `${label}s${group === OLM_KINDS.clusterExtensions.group ? ' (v1)' : ''}`,
    href: `/objects/${plural}`,
    current: plural === kind,
  }));
  return (
    <>
      <PageHeader title="Objects" actions={<UrlSearch key={kind} label="Search objects" placeholder="Search" />}>
        {type && `${type.kind}: ${meaningOf(type.kind)}`}
        {type === OLM_KINDS.csvs && !namespace && ' Copies show once you choose a namespace.'}
      </PageHeader>
      <Tabs label="Kinds" tabs={tabs} />
      <Card flush>
        <QueryView query={query}>{(view) => type && <Rows view={view} type={type} />}</QueryView>
      </Card>
    </>
  );
}

function Rows({ view: { freshness, columns, rows }, type }: { view: ObjectListView; type: ResourceType }): ReactNode {
  const [search = ''] = useUrlParam('q');
  const namespace = useNamespaceFilter();
  const shown = rows.filter((row) =>
    [row.name, row.namespace, ...row.fields].join(' ').toLowerCase().includes(search.trim().toLowerCase()),
  );
  const table: Column<Row>[] = [
    { header: 'Name', cell: (row) => <ObjectLink id={row} />, className: 'min-w-44' },
    ...(type.namespaced
      ? [{ header: 'Namespace', cell: (row: Row) => row.namespace, className: 'whitespace-nowrap text-muted' }]
      : []),
    ...columns.map((header, index) => ({ header, cell: (row: Row) => row.fields[index] })),
    { header: 'Age', cell: ({ createdAt }) => <Age of={createdAt} />, className: 'text-right text-muted' },
  ];
  return (
    <>
      <FreshnessNotice of={freshness} what={`${type.kind}s`} className="m-2" />
      {shown.length > 0 && (
        <Table label={`${type.kind}s`} columns={table} rows={shown} rowKey={(row) => `${row.namespace}/${row.name}`} />
      )}
      {shown.length === 0 && isKnown(freshness, namespace) && (
        <Empty>{rows.length > 0 ? 'Nothing matches.' : `There is no ${type.kind} here.`}</Empty>
      )}
    </>
  );
}
