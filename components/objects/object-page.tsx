'use client';

import type { ReactNode } from 'react';
import { PlanApproval } from '@/components/approvals/plan-approval';
import { usePathParams } from '@/components/data/path-params';
import { NO_NAMESPACE, operatorPath } from '@/components/data/paths';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Facts, type LabelledValue } from '@/components/ui/facts';
import { ObjectLink } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { meaningOf } from '@/lib/base/text/glossary';
import { olmKindByPlural } from '@/lib/features/objects/kinds';
import type { ObjectView } from '@/lib/features/objects/views';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { isWaiting } from '@/lib/state/plan';
import { EventsCard } from './events-card';
import { InspectionView } from './inspection-view';
import { useObject } from './use-object';

const RELATION_COLUMNS: Column<ObjectView['relations'][number]>[] = [
  {
    header: 'Object',
    cell: ({ target, isGone }) =>
      isGone ? (
        <span className="text-muted">
          {target.kind} {target.name} <Badge>Not there</Badge>
        </span>
      ) : (
        <ObjectLink id={target} withKind />
      ),
  },
  {
    header: 'Through',
    cell: ({ via, direction }) => (
      <>
        {direction === 'named-by' && 'its '}
        <Mono>{via}</Mono>
      </>
    ),
    className: 'text-muted',
  },
];

export function ObjectPage(): ReactNode {
  const { kind: plural, namespace: segment, name } = usePathParams<'kind' | 'namespace' | 'name'>();
  const namespace = segment === NO_NAMESPACE ? undefined : segment;
  const query = useObject({ kind: plural, namespace, name });
  const kind = olmKindByPlural(plural)?.type.kind;
  const operator = query.data?.operator;
  return (
    <>
      <PageHeader
        title={name}
        trail={[{ label: kind ? `${kind}s` : 'Objects', href: kind ? `/objects/${plural}` : '/objects' }]}
        badges={kind && <Badge>{kind}</Badge>}
        actions={
          operator && (
            <ButtonLink href={operatorPath(namespace ?? EXTENSION_NAMESPACE, operator)}>Go to the operator</ButtonLink>
          )
        }
      >
        {kind && meaningOf(kind)}
      </PageHeader>
      <QueryView query={query}>{(view) => <Details view={view} />}</QueryView>
    </>
  );
}

function Details({ view }: { view: ObjectView }): ReactNode {
  const { object, facts, relations } = view;
  const { namespace, name, creationTimestamp } = object.metadata;
  const summary: LabelledValue[] = [['Namespace', namespace], ...facts, ['Age', <Age key="" of={creationTimestamp} />]];
  return (
    <>
      {object.kind === 'InstallPlan' && isWaiting(object as InstallPlan) && (
        <Card title="Waiting for approval">
          <PlanApproval namespace={namespace ?? ''} name={name} />
        </Card>
      )}
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-4">
          <Card title="Summary">
            <Facts facts={summary} />
          </Card>
          <Card title="Relations" flush>
            {relations.length > 0 ? (
              <Table label="Relations" capped columns={RELATION_COLUMNS} rows={relations} />
            ) : (
              <Empty>No link to another object was found.</Empty>
            )}
          </Card>
          {/* Events about an object with no namespace are kept in `default`. */}
          <EventsCard kind={object.kind} namespace={namespace ?? 'default'} name={name} />
        </div>
        <Card title="YAML">
          <InspectionView view={view} />
        </Card>
      </div>
    </>
  );
}
