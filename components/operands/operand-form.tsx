'use client';

import clsx from 'clsx';
import { useId, useMemo, useState, type ChangeEvent, type ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { Field, Input, Select, Textarea } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { QueryView } from '@/components/ui/query-view';
import { withValueAt } from '@/lib/base/documents/paths';
import { toYaml } from '@/lib/base/documents/yaml';
import { messageOf } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import { gvkOf, type KubeObject } from '@/lib/base/kube/objects';
import { countOf } from '@/lib/base/text/words';
import { readOneManifest } from '@/lib/features/operands/changes';
import { ADVANCED, fieldKey, UNDESCRIBED, type FormField } from '@/lib/features/operands/form-fields';
import { fill, fittedTo, isShown, textIn, type Entries } from '@/lib/features/operands/form-values';
import type { FormView } from '@/lib/features/operands/views';

interface FormProps {
  /** Names the operator and the API. */
  input: object;
  /** Read once, as the form opens. */
  yaml: string;
  isNew: boolean;
  /** While there is a problem, the YAML lacks the entry that has it. */
  onChange: (yaml: string, problem: string | undefined) => void;
}

/** Another view of the editor's YAML. It changes the fields that are typed in, and keeps all others. */
export default function OperandForm({ yaml, ...rest }: FormProps): ReactNode {
  const [opened] = useState(() => {
    try {
      return readOneManifest(yaml);
    } catch (error) {
      return messageOf(error);
    }
  });
  if (typeof opened !== 'string') return <LoadedForm object={opened} {...rest} />;
  return (
    <Notice tone="warn" title="The form cannot show this YAML">
      {opened}
    </Notice>
  );
}

type Opened = Omit<FormProps, 'yaml'> & { object: KubeObject };

function LoadedForm(props: Opened): ReactNode {
  const { input, object } = props;
  const params = { ...input, version: gvkOf(object).version, into: object.metadata.namespace };
  const query = useOperation('operands/form', params, { live: 'never' });
  return query.data ? <Inputs view={query.data} {...props} /> : <QueryView query={query}>{() => null}</QueryView>;
}

const GRID = 'grid grid-cols-[repeat(auto-fill,minmax(16rem,1fr))] gap-x-4 gap-y-3';
const LAST_GROUPS = [ADVANCED, UNDESCRIBED];

function Inputs({ view, object, isNew, onChange }: Opened & { view: FormView }): ReactNode {
  const fields = useMemo(() => view.fields.map((field) => fittedTo(object, field)), [view, object]);
  const [name, setName] = useState(object.metadata.name);
  const [entries, setEntries] = useState<Entries>(new Map());
  const filled = fill(object, fields, entries);
  const update = (nextName: string, next: Entries): void => {
    setName(nextName);
    setEntries(next);
    const { object: result, problems } = fill(object, fields, next);
    onChange(toYaml(withValueAt(result, ['metadata', 'name'], nextName.trim())), [...problems.values()][0]);
  };
  const shown = fields.filter((field) => isShown(filled.object, field) || filled.problems.has(fieldKey(field)));
  const groups = groupBy(shown, ({ group }) => group);
  const inputsOf = (group: string): ReactNode =>
    groups
      .get(group)
      ?.map((field) => (
        <FieldInput
          key={fieldKey(field)}
          field={field}
          text={entries.get(fieldKey(field)) ?? textIn(object, field)}
          problem={filled.problems.get(fieldKey(field))}
          names={view.suggestions.find(({ kind }) => kind === field.kind)?.names}
          onChange={(text) => update(name, new Map(entries).set(fieldKey(field), text))}
        />
      ));
  const folded = [...groups.keys()].filter(Boolean).sort((a, b) => LAST_GROUPS.indexOf(a) - LAST_GROUPS.indexOf(b));
  return (
    <div className="flex flex-col gap-3 py-1">
      {view.withoutSchema && (
        <Notice tone="neutral">Only the fields that the CSV describes are shown. {view.withoutSchema}</Notice>
      )}
      <div className={GRID}>
        <Field label="Name" hint={object.metadata.namespace && `In namespace ${object.metadata.namespace}.`}>
          <Input value={name} disabled={!isNew} onChange={({ target }) => update(target.value, entries)} />
        </Field>
        {inputsOf('')}
      </div>
      {folded.map((group) => (
        <details key={group} className="rounded-md border px-3 py-1.5">
          <summary className="cursor-pointer font-medium wrap-anywhere">
            {group}{' '}
            <span className="text-xs font-normal text-muted">{countOf(groups.get(group)!.length, 'field')}</span>
          </summary>
          <div className={clsx(GRID, 'py-2')}>{inputsOf(group)}</div>
        </details>
      ))}
      <p className="text-xs text-muted">The form keeps the fields that it does not show. It drops YAML comments.</p>
    </div>
  );
}

interface InputProps {
  field: FormField;
  text: string;
  problem?: string;
  names?: string[];
  onChange: (text: string) => void;
}

function FieldInput({ field, text, problem, names, onChange }: InputProps): ReactNode {
  const { label, description, type, required, choices, masked } = field;
  const listId = useId();
  const control = {
    value: text,
    'aria-invalid': problem !== undefined,
    onChange: ({ target }: ChangeEvent<{ value: string }>): void => onChange(target.value),
  };
  const hint = problem ? (
    <span className="text-bad">{problem}</span>
  ) : (
    <span title={description} className="line-clamp-2 wrap-anywhere">
      {label !== fieldKey(field) && <span className="font-mono">spec.{fieldKey(field)}</span>} {description}
    </span>
  );
  return (
    <>
      <Field label={<span className="wrap-anywhere">{required ? `${label} (required)` : label}</span>} hint={hint}>
        {choices ? (
          <Select {...control}>
            {[...new Set(['', ...choices, text])].map((choice) => (
              <option key={choice} value={choice}>
                {choice || 'Not set'}
              </option>
            ))}
          </Select>
        ) : type === 'yaml' || type === 'lines' ? (
          <Textarea
            {...control}
            placeholder={type === 'yaml' ? 'YAML' : undefined}
            className="field-sizing-content max-h-60 font-mono text-xs"
          />
        ) : (
          <Input
            {...control}
            type={masked ? 'password' : 'text'}
            autoComplete={masked ? 'new-password' : 'off'}
            list={names && listId}
            placeholder={field.kind && `Name of a ${field.kind}`}
          />
        )}
      </Field>
      {names && (
        <datalist id={listId}>
          {names.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      )}
    </>
  );
}
