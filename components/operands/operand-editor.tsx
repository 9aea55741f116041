'use client';

import dynamic from 'next/dynamic';
import { useState, type ReactNode } from 'react';
import type { z } from 'zod';
import { ChangeButton } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { usePermission } from '@/components/data/use-shell';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Select } from '@/components/ui/form';
import { Loading, QueryView } from '@/components/ui/query-view';
import { Tabs } from '@/components/ui/tabs';
import type { Permission } from '@/lib/base/kube/access';
import type { Change } from '@/lib/changes/change';
import type { apiName } from '@/lib/features/operands/inputs';
import type { ApiView } from '@/lib/features/operands/views';
import { DiscardDialog } from './discard-dialog';
import { NEW_INSTANCE, useDrafts } from './drafts';
import { useOperandScope } from './use-operand-scope';

const YamlEditor = dynamic(() => import('@/components/ui/yaml-editor'), { ssr: false, loading: () => <Loading /> });
const OperandForm = dynamic(() => import('./operand-form'), { ssr: false, loading: () => <Loading /> });

interface EditorProps {
  initial: string;
  /** The key of the instance, or `NEW_INSTANCE`. */
  instance: string;
  input: z.input<typeof apiName>;
  permission: Permission;
  /** It is given the change that was applied, if any was. */
  onClose: (applied?: Change) => void;
}

/** The text is kept as a draft until it is saved or the user agrees to discard it. */
export function OperandEditor({ initial, instance, input, permission: granted, onClose }: EditorProps): ReactNode {
  const isNew = instance === NEW_INSTANCE;
  const [drafts, keepDraft] = useDrafts(input.api);
  const [{ shown, yaml }, setDraft] = useState(drafts[instance] ?? { shown: initial, yaml: initial });
  const setYaml = (typed: string): void => {
    setDraft({ shown, yaml: typed });
    keepDraft(instance, { shown, yaml: typed });
  };
  const close = (applied?: Change): void => {
    keepDraft(instance, undefined);
    onClose(applied);
  };
  const [isAsking, setAsking] = useState(false);
  const [view, setView] = useState('YAML');
  const [problem, setProblem] = useState<string>();
  const permission = usePermission(granted);
  // The YAML lacks an entry that cannot be read, so leaving the form would lose it.
  const tabs = ['YAML', 'Form'].map((label) => ({
    label,
    current: label === view,
    disabled: problem !== undefined,
    onSelect: () => setView(label),
  }));
  const onFill = (filled: string, found: string | undefined): void => {
    setYaml(filled);
    setProblem(found);
  };
  return (
    <div className="flex flex-col gap-2">
      <Tabs label="Editor" tabs={tabs} />
      {view === 'YAML' ? (
        <YamlEditor value={yaml} onChange={setYaml} />
      ) : (
        <OperandForm input={input} yaml={yaml} isNew={isNew} onChange={onFill} />
      )}
      <div className="flex flex-wrap items-center gap-2">
        <ChangeButton
          variant="primary"
          operation={isNew ? 'changes/create-operand' : 'changes/edit-operand'}
          input={{ ...input, shown, yaml }}
          disabled={!permission.allowed || problem !== undefined}
          onApplied={close}
        >
          {isNew ? 'Create…' : 'Save…'}
        </ChangeButton>
        <Button variant="quiet" onClick={() => (yaml === shown ? close() : setAsking(true))}>
          Discard
        </Button>
        {isAsking && <DiscardDialog onDiscard={close} onClose={() => setAsking(false)} />}
        <span className="text-xs text-muted">
          {permission.allowed
            ? (problem ?? 'The API server checks it in a dry run before anything is written.')
            : permission.reason}
        </span>
      </div>
    </div>
  );
}

export function NewOperand({ api, onClose }: { api: ApiView; onClose: EditorProps['onClose'] }): ReactNode {
  const input = { ...useOperandScope(), api: api.key };
  const query = useOperation('operands/draft', input);
  const [chosen, choose] = useState(0);
  const [drafts, keepDraft] = useDrafts(api.key);
  const [wanted, setWanted] = useState<number>();
  const startFrom = (example: number): void => {
    keepDraft(NEW_INSTANCE, undefined);
    choose(example);
  };
  const examples = query.data?.examples ?? [];
  const picker = examples.length > 1 && (
    <Select
      aria-label="Example"
      value={chosen}
      onChange={({ target }) => (drafts[NEW_INSTANCE] ? setWanted : choose)(Number(target.value))}
    >
      {examples.map(({ name }, index) => (
        <option key={index} value={index}>
          {name}
        </option>
      ))}
    </Select>
  );
  return (
    <Card title={`New ${api.kind}`} actions={picker}>
      {/* A later failure to reload must not take the editor away. */}
      <QueryView query={query.data ? ({ ...query, error: null } as typeof query) : query}>
        {({ permission }) => (
          <OperandEditor
            key={chosen}
            initial={examples[chosen]?.yaml ?? ''}
            instance={NEW_INSTANCE}
            {...{ input, permission, onClose }}
          />
        )}
      </QueryView>
      {wanted !== undefined && (
        <DiscardDialog onDiscard={() => startFrom(wanted)} onClose={() => setWanted(undefined)} />
      )}
    </Card>
  );
}
