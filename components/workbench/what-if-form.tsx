import { Undo2 } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { setUrlParams } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/form';
import { findBundle, type CatalogPackage } from '@/lib/catalog/model';
import type { Edit } from '@/lib/features/workbench/what-if/edit';
import { NO_EDGE } from '@/lib/features/workbench/what-if/typed';
import { NO_WHAT_IF } from './bench';
import { UrlInput } from './url-input';

export function WhatIfForm({ original, edit }: { original: CatalogPackage; edit?: Edit }): ReactNode {
  const channelList = useId();
  const draft = edit?.add;
  const unknown = edit?.remove.find((name) => !findBundle(original, name));
  const discard = (
    <Button small variant="quiet" icon={Undo2} disabled={!edit} onClick={() => setUrlParams(NO_WHAT_IF)}>
      Discard
    </Button>
  );
  return (
    <Card title="What if" note="No file is changed" actions={discard}>
      <div className="grid grid-cols-2 gap-3">
        <Field
          label="New version"
          hint={
            draft &&
            findBundle(original, draft.name) &&
            `It exists. An empty field keeps its edge, and ${NO_EDGE} removes it.`
          }
        >
          <UrlInput param="try" placeholder="MAJOR.MINOR.PATCH" />
        </Field>
        <Field label="In channels">
          <UrlInput param="in" list={channelList} placeholder={original.defaultChannel} />
        </Field>
        <Field label="replaces">
          <UrlInput param="replaces" placeholder={`the head, or ${NO_EDGE}`} />
        </Field>
        <Field label="skips">
          <UrlInput param="skips" placeholder="1.0.0, 1.1.0" />
        </Field>
        <div className="col-span-2 grid gap-3">
          <Field label="skipRange">
            <UrlInput param="skipRange" placeholder="such as >=1.0.0 <1.4.0" />
          </Field>
          <Field label="Remove versions" hint={unknown && `The package has no ${unknown}.`}>
            <UrlInput param="remove" placeholder="type them, or select one on the graph" />
          </Field>
        </div>
      </div>
      <datalist id={channelList}>
        {original.channels.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </Card>
  );
}
