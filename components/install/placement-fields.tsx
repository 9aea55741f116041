'use client';

import { useId, useState, type ReactNode } from 'react';
import { useShell } from '@/components/data/use-shell';
import { Card } from '@/components/ui/card';
import { Choice, Field, Input, Textarea } from '@/components/ui/form';
import { Suggestions } from '@/components/ui/suggestions';
import type { InstallModeType } from '@/lib/base/kube/olm';
import type { InstallRequest } from '@/lib/features/install/request';
import type { InstallView } from '@/lib/features/install/view';
import { changeRequest } from './use-install-request';

const MODES: Record<InstallModeType, string> = {
  AllNamespaces: 'It watches the whole cluster.',
  OwnNamespace: 'It watches only the namespace that it runs in.',
  SingleNamespace: 'It watches one other namespace.',
  MultiNamespace: 'It watches several namespaces.',
};

const APPROVALS = {
  Automatic: 'OLM installs it, and every upgrade, without asking.',
  Manual: 'The install and each upgrade wait for you.',
} as const;

export function PlacementFields({ request, view }: { request: InstallRequest; view: InstallView }): ReactNode {
  const { modes, namespace, targets, suggested, isNewNamespace, manualBecause } = view;
  const mode = request.mode && modes.includes(request.mode) ? request.mode : view.mode;
  const approval = manualBecause ? 'Manual' : (request.approval ?? view.approval);
  const namespaces = useShell().data?.namespaces ?? [];
  const list = useId();
  // While it is being edited the field may be empty, which must not bring the default back under the cursor.
  const [typed, setTyped] = useState<string>();
  return (
    <Card title="Placement">
      <div className="grid gap-4 sm:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-3">
          <Field
            label="Namespace"
            hint={`Where the operator runs. ${isNewNamespace ? 'It will be created.' : 'It exists.'}${suggested ? ` Its author suggests ${suggested.name}.` : ''}`}
          >
            <Input
              list={list}
              value={typed ?? request.namespace ?? namespace}
              onChange={({ target }) => {
                setTyped(target.value);
                changeRequest({ namespace: target.value.trim() });
              }}
              onBlur={() => setTyped(undefined)}
            />
          </Field>
          <Suggestions id={list} names={namespaces} typed={typed ?? request.namespace ?? namespace} />
          {(mode === 'SingleNamespace' || mode === 'MultiNamespace') && (
            <Field
              label={mode === 'SingleNamespace' ? 'Namespace to watch' : 'Namespaces to watch'}
              hint={mode === 'MultiNamespace' && 'Separate them with commas.'}
            >
              <Input
                defaultValue={request.targets ?? (view.mode === mode ? targets.join(', ') : '')}
                onChange={({ target }) => changeRequest({ targets: target.value })}
              />
            </Field>
          )}
          {view.monitoring !== undefined && (
            <Choice
              checked={request.monitoring ? request.monitoring === 'on' : view.monitoring}
              onChange={({ target }) => changeRequest({ monitoring: target.checked ? 'on' : 'off' })}
            >
              Enable cluster monitoring
              <span className="block text-xs text-muted">
                Its author asks that OpenShift’s own Prometheus collects the metrics of this namespace.
              </span>
            </Choice>
          )}
          {isNewNamespace && (
            <details open={Boolean(request.labels ?? request.annotations) || undefined}>
              <summary className="cursor-pointer">Labels and annotations for the namespace</summary>
              <div className="mt-2 flex flex-col gap-3">
                <Field label="Labels" hint="Any that a policy demands. One key=value a line.">
                  <Textarea
                    rows={2}
                    className="font-mono"
                    defaultValue={request.labels}
                    onChange={({ target }) => changeRequest({ labels: target.value })}
                  />
                </Field>
                <Field label="Annotations">
                  <Textarea
                    rows={2}
                    className="font-mono"
                    defaultValue={request.annotations}
                    onChange={({ target }) => changeRequest({ annotations: target.value })}
                  />
                </Field>
              </div>
            </details>
          )}
        </div>
        <div className="flex min-w-0 flex-col gap-4">
          <Radios
            legend="Install mode"
            options={modes.map((value) => ({ value, hint: MODES[value] }))}
            chosen={mode}
            onChoose={(value) => changeRequest({ mode: value })}
          />
          <Radios
            legend="Approval"
            options={(['Automatic', 'Manual'] as const).map((value) => ({
              value,
              hint: APPROVALS[value],
              disabled: Boolean(manualBecause) && value === 'Automatic',
            }))}
            chosen={approval}
            onChoose={(value) => changeRequest({ approval: value })}
            note={manualBecause}
          />
        </div>
      </div>
    </Card>
  );
}

interface RadiosProps<Value> {
  legend: ReactNode;
  options: { value: Value; hint: string; disabled?: boolean }[];
  chosen: Value;
  onChoose: (value: Value) => void;
  note?: string;
}

function Radios<Value extends string>({ legend, options, chosen, onChoose, note }: RadiosProps<Value>): ReactNode {
  const name = useId();
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1 font-medium">{legend}</legend>
      {options.map(({ value, hint, disabled }) => (
        <Choice
          key={value}
          type="radio"
          name={name}
          checked={value === chosen}
          disabled={disabled}
          onChange={() => onChoose(value)}
        >
          {value} <span className="block text-xs text-muted">{hint}</span>
        </Choice>
      ))}
      <p role="status" className="text-xs text-info empty:hidden">
        {note}
      </p>
    </fieldset>
  );
}
