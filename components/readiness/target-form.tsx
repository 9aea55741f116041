'use client';

import type { FormEvent, ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { setUrlParams, useUrlParam } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field, Input, Select } from '@/components/ui/form';
import { catalogTitle, type ReadinessView } from '@/lib/features/readiness/views';

/** `view` is absent while the answer loads, and where the target is refused. */
export function TargetForm({ view }: { view?: ReadinessView }): ReactNode {
  const [openshift = view?.wanted.openshift] = useUrlParam('openshift');
  const [kubernetes = view?.wanted.kubernetes] = useUrlParam('kubernetes');
  const { openShift: runningOpenShift, kubernetes: runningKubernetes } = view?.cluster ?? {};
  const running = runningOpenShift
    ? `OpenShift ${runningOpenShift}`
    : runningKubernetes && `Kubernetes ${runningKubernetes}`;
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    setUrlParams({
      openshift: undefined,
      kubernetes: undefined,
      [String(form.get('platform'))]: String(form.get('release')).trim(),
    });
  };
  return (
    <Card>
      <div className="flex flex-col gap-3">
        <form key={`${openshift} ${kubernetes}`} onSubmit={submit} className="flex flex-wrap items-end gap-2">
          <Field label="Platform">
            <Select name="platform" defaultValue={kubernetes ? 'kubernetes' : 'openshift'}>
              <option value="openshift">OpenShift</option>
              <option value="kubernetes">Kubernetes</option>
            </Select>
          </Field>
          <Field label="Target release">
            <Input name="release" required className="w-28" placeholder="4.21" defaultValue={openshift ?? kubernetes} />
          </Field>
          <Button type="submit" variant="primary">
            Check
          </Button>
          {running && <span className="self-end py-1.5 text-xs text-muted">The cluster runs {running}.</span>}
        </form>
        <NextCatalogs followed={view?.catalogs ?? []} />
      </div>
    </Card>
  );
}

function NextCatalogs({ followed }: { followed: string[] }): ReactNode {
  const [next = '', setNext] = useUrlParam('next');
  const choices = useOperation('workbench/catalogs', {}, { live: 'catalogs' }).data?.choices ?? [];
  const chosen = new Map(
    next
      .split(',')
      .filter(Boolean)
      .map((pair) => pair.split('=') as [string, string]),
  );
  const choose = (key: string, other: string): void =>
    setNext([...new Map(chosen).set(key, other)].flatMap((pair) => (pair[1] ? pair.join('=') : [])).join(','));
  const keys = [...new Set([...followed, ...chosen.keys()])];
  if (keys.length === 0) return null;
  return (
    <details open={chosen.size > 0 || undefined}>
      <summary className="cursor-pointer font-medium">The catalogs after the upgrade</summary>
      <p className="my-2 text-xs text-muted">
        OpenShift moves its default catalogs to the new release. Choose what each will hold, from the catalogs that
        olmscope can read.
      </p>
      <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
        {keys.map((key) => (
          <Field key={key} label={catalogTitle(key)}>
            <Select value={chosen.get(key) ?? ''} onChange={({ target }) => choose(key, target.value)}>
              <option value="">Not checked</option>
              {choices
                .filter((choice) => choice.key !== key)
                .map((choice) => (
                  <option key={choice.key} value={choice.key}>
                    {choice.label}
                  </option>
                ))}
            </Select>
          </Field>
        ))}
      </div>
    </details>
  );
}
