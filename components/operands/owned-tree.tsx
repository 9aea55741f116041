'use client';

import { CornerDownRight, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { z } from 'zod';
import { ChangeButton } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { useUrlParam } from '@/components/data/url-state';
import { HealthBadge } from '@/components/object-map/health-badge';
import { InspectionView } from '@/components/objects/inspection-view';
import { Age } from '@/components/ui/age';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Dialog } from '@/components/ui/dialog';
import { Choice } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import { Table, type Column } from '@/components/ui/table';
import { countOf, listOf } from '@/lib/base/text/words';
import type { instanceName, operandObjectName } from '@/lib/features/operands/inputs';
import type { OwnedObject } from '@/lib/features/operands/views';

export function OwnedTree({ instance }: { instance: z.input<typeof instanceName> }): ReactNode {
  const [search, setSearch] = useUrlParam('search');
  const [openUid, open] = useUrlParam('owned');
  const everyKind = search === 'all';
  const input = { ...instance, everyKind };
  const live = everyKind ? 'never' : 'all';
  const query = useOperation('operands/tree', input, { live });
  const opened = query.data?.owned.find(({ uid }) => uid === openUid);
  const columns: Column<OwnedObject>[] = [
    {
      header: 'Object',
      cell: ({ kind, name, uid, depth }) => (
        <div className="flex items-center gap-1.5" style={{ paddingLeft: 20 * Math.min(depth - 1, 6) }}>
          <CornerDownRight aria-hidden className="size-3.5 shrink-0 text-muted" />
          <button type="button" className="text-left wrap-anywhere" onClick={() => open(uid)}>
            <span className="text-muted">{kind}</span> <span className="link">{name}</span>
          </button>
        </div>
      ),
      className: 'min-w-56',
    },
    {
      header: 'State or host',
      cell: ({ health, hosts }) => (health ? <HealthBadge health={health} /> : <Mono>{hosts.join(', ')}</Mono>),
    },
    { header: 'Age', cell: ({ createdAt }) => <Age of={createdAt} />, className: 'text-right text-muted' },
  ];
  const toggle = (
    <Choice checked={everyKind} onChange={() => setSearch(everyKind ? undefined : 'all')}>
      Search every kind, once
    </Choice>
  );
  return (
    <Card
      flush
      title="What it owns"
      note={query.data && `among ${countOf(query.data.kindsSearched, 'kind')}`}
      actions={toggle}
    >
      <QueryView query={query}>
        {({ owned, unread }) => (
          <>
            {unread.length > 0 && (
              <Notice tone="neutral" className="m-2">
                These kinds could not be listed, so it may own more: {listOf(unread, 12)}.
              </Notice>
            )}
            {owned.length > 0 && <Table label="Owned objects" columns={columns} rows={owned} />}
            {owned.length + unread.length === 0 && <Empty>No object of those kinds names it as its owner.</Empty>}
          </>
        )}
      </QueryView>
      {opened && (
        <OwnedDialog object={opened} input={{ ...input, owned: opened.uid }} onClose={() => open(undefined)} />
      )}
    </Card>
  );
}

function OwnedDialog({
  object,
  input,
  onClose,
}: {
  object: OwnedObject;
  input: z.input<typeof operandObjectName>;
  onClose: () => void;
}): ReactNode {
  const query = useOperation('operands/object', input, { live: input.everyKind ? 'never' : 'all' });
  const mayDelete = query.data?.mayDelete;
  const footer = mayDelete && (
    <>
      {!mayDelete.allowed && <span className="text-xs text-muted">{mayDelete.reason}</span>}
      <ChangeButton
        icon={Trash2}
        operation="changes/delete-operand"
        input={input}
        disabled={!mayDelete.allowed}
        onApplied={onClose}
      >
        Delete…
      </ChangeButton>
    </>
  );
  return (
    <Dialog wide title={`${object.kind} ${object.name}`} onClose={onClose} footer={footer}>
      <QueryView query={query}>{(view) => <InspectionView view={view} />}</QueryView>
    </Dialog>
  );
}
