'use client';

import { Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { setUrlParams } from '@/components/data/url-state';
import { InspectionView } from '@/components/objects/inspection-view';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { QueryView } from '@/components/ui/query-view';
import { keyOf } from '@/lib/base/kube/objects';
import type { ApiView, Instance } from '@/lib/features/operands/views';
import { useDrafts } from './drafts';
import { OperandEditor } from './operand-editor';
import { OwnedTree } from './owned-tree';
import { StatusFacts } from './status-facts';
import { useOperandScope } from './use-operand-scope';

export function InstanceDetail({ api, instance }: { api: ApiView; instance: Instance }): ReactNode {
  const input = { ...useOperandScope(), api: api.key, instance: instance.name, instanceNamespace: instance.namespace };
  const query = useOperation('operands/object', input);
  const key = keyOf({ metadata: instance });
  const [drafts] = useDrafts(api.key);
  const [isEditing, setEditing] = useState(key in drafts);
  const edit = (): void => {
    // Otherwise the page would show whichever instance comes first in the live list.
    setUrlParams({ api: api.key, instance: key });
    setEditing(true);
  };
  const { data } = query;
  const refusals = data ? [data.mayEdit, data.mayDelete].flatMap((may) => (may.allowed ? [] : may.reason)) : [];
  const actions = data && !isEditing && (
    <>
      <Button small icon={Pencil} disabled={!data.mayEdit.allowed} onClick={edit}>
        Edit
      </Button>
      <ChangeButton
        small
        icon={Trash2}
        operation="changes/delete-operand"
        input={input}
        disabled={!data.mayDelete.allowed}
      >
        Delete {instance.name}…
      </ChangeButton>
    </>
  );
  return (
    <>
      <StatusFacts facts={data?.reported ?? []} />
      <OwnedTree instance={input} />
      <Card title={`${api.kind} ${instance.name}`} note={[...new Set(refusals)].join(' ')} actions={actions}>
        {isEditing && data ? (
          <OperandEditor
            initial={data.editable ?? ''}
            instance={key}
            input={input}
            permission={data.mayEdit}
            onClose={() => setEditing(false)}
          />
        ) : (
          <QueryView query={query}>{(view) => <InspectionView view={view} />}</QueryView>
        )}
      </Card>
    </>
  );
}
