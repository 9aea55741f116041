'use client';

import clsx from 'clsx';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { setUrlParams, useUrlParam } from '@/components/data/url-state';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Notice } from '@/components/ui/notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import { keyOf } from '@/lib/base/kube/objects';
import type { Change } from '@/lib/changes/change';
import type { ApiView, Instance } from '@/lib/features/operands/views';
import { isKnown } from '@/lib/state/collection';
import { ConditionList } from './condition-list';
import { NEW_INSTANCE, useDrafts } from './drafts';
import { InstanceDetail } from './instance-detail';
import { NewOperand } from './operand-editor';
import { useOperandScope } from './use-operand-scope';

const instanceKey = (instance: Instance): string => keyOf({ metadata: instance });

export function OperandsTab(): ReactNode {
  const query = useOperation('operands', useOperandScope());
  const [chosen] = useUrlParam('api');
  return (
    <QueryView query={query}>
      {({ apis }) => {
        const api =
          apis.find(({ key }) => key === chosen) ?? apis.find(({ instances }) => instances.length > 0) ?? apis[0];
        if (!api) return <Empty>No installed CSV of this operator provides an API.</Empty>;
        return (
          <div className="flex gap-4 max-md:flex-col md:items-start">
            {apis.length > 1 && <ApiList apis={apis} current={api} />}
            <Instances key={api.key} api={api} />
          </div>
        );
      }}
    </QueryView>
  );
}

function ApiList({ apis, current }: { apis: ApiView[]; current: ApiView }): ReactNode {
  return (
    <nav aria-label="Provided APIs" className="flex shrink-0 gap-0.5 overflow-x-auto md:max-w-72 md:flex-col">
      {apis.map(({ key, kind, instances, freshness }) => (
        <button
          key={key}
          type="button"
          aria-current={key === current.key || undefined}
          onClick={() => setUrlParams({ api: key, instance: undefined, new: undefined })}
          className={clsx(
            'flex h-8 shrink-0 items-center justify-between gap-3 rounded-md px-2.5 -outline-offset-2',
            key === current.key ? 'bg-accent-soft font-medium text-accent' : 'hover:bg-sunken',
          )}
        >
          <span className="truncate">{kind}</span>{' '}
          <span className="text-xs text-muted">{instances.length || (isKnown(freshness) ? 0 : '?')}</span>
        </button>
      ))}
    </nav>
  );
}

function Instances({ api }: { api: ApiView }): ReactNode {
  const [drafts, keepDraft] = useDrafts(api.key);
  const [isAsked] = useUrlParam('new');
  const isNew = Boolean(isAsked) || NEW_INSTANCE in drafts;
  const [chosen] = useUrlParam('instance');
  const { instances, freshness } = api;
  const shown = instances.find((instance) => instanceKey(instance) === chosen) ?? instances[0];
  const listed = new Set([NEW_INSTANCE, ...instances.map(instanceKey)]);
  const stranded = Object.entries(drafts).filter(([key]) => !listed.has(key));
  const closeNew = (applied?: Change): void => {
    const created = applied?.steps[0]?.target;
    setUrlParams({ new: undefined, ...(created && { api: api.key, instance: keyOf({ metadata: created }) }) });
  };
  const columns: Column<Instance>[] = [
    {
      header: 'Name',
      cell: (instance) => (
        <button
          type="button"
          aria-current={instance === shown || undefined}
          className={instance === shown ? 'font-semibold' : 'link'}
          onClick={() => setUrlParams({ api: api.key, instance: instanceKey(instance) })}
        >
          {instance.name}
        </button>
      ),
    },
    { header: 'Namespace', cell: ({ namespace }) => namespace, className: 'text-muted' },
    {
      header: 'Conditions',
      cell: (instance) => (
        <>
          {instanceKey(instance) in drafts && <Badge tone="accent">Unsaved edit</Badge>}
          <Conditions instance={instance} />
        </>
      ),
    },
    { header: 'Age', cell: ({ createdAt }) => <Age of={createdAt} />, className: 'text-right text-muted' },
  ];
  const create = !isNew && freshness.status !== 'not-served' && (
    <Button small icon={Plus} onClick={() => setUrlParams({ api: api.key, new: 1 })}>
      New {api.kind}
    </Button>
  );
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-4">
      {isNew && <NewOperand api={api} onClose={closeNew} />}
      {stranded.map(([key, { yaml }]) => (
        <Notice
          key={key}
          tone="warn"
          title={`${api.kind} ${key.replace(/^\//, '')} is no longer in this list, and your edit was not saved`}
          action={
            <Button small onClick={() => keepDraft(key, undefined)}>
              Discard my text
            </Button>
          }
        >
          <CodeBlock label="Your text" text={yaml} className="mt-1 max-h-64" />
        </Notice>
      ))}
      <Card flush title={api.kind} note={api.apiVersion} actions={create}>
        {api.description && <p className="px-4 pt-3 text-muted wrap-anywhere">{api.description}</p>}
        <FreshnessNotice of={freshness} what={`${api.kind} resources`} className="m-2" />
        {shown && <Table capped label="Instances" columns={columns} rows={instances} rowKey={instanceKey} />}
        {!shown && freshness.status === 'ready' && <Empty>There is no {api.kind} here yet.</Empty>}
      </Card>
      {shown && <InstanceDetail key={instanceKey(shown)} api={api} instance={shown} />}
    </div>
  );
}

function Conditions({ instance: { phase, conditions, isDeleting } }: { instance: Instance }): ReactNode {
  if (!phase && !isDeleting && conditions.length === 0) return <span className="text-muted">None reported</span>;
  return (
    <div className="flex flex-col items-start gap-1">
      {isDeleting && <Badge tone="warn">Being deleted</Badge>}
      {phase && <Badge>{phase}</Badge>}
      <ConditionList conditions={conditions} />
    </div>
  );
}
