'use client';

import { useId, useState, type FormEvent, type ReactNode } from 'react';
import { useOpenChange } from '@/components/changes/change-button';
import { useNamespaceFilter } from '@/components/data/url-state';
import { useShell } from '@/components/data/use-shell';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { newCatalog } from '@/lib/changes/catalog-source-requests';
import { PRACTICE_CATALOG_IMAGE } from '@/lib/features/catalog-sources/practice-image';
import { IntervalField } from './poll-dialog';

export function AddCatalogDialog({
  globalNamespace,
  onClose,
}: {
  globalNamespace?: string;
  onClose: () => void;
}): ReactNode {
  const form = useId();
  const openChange = useOpenChange();
  const namespace = useNamespaceFilter() ?? globalNamespace;
  const isSandbox = useShell().data?.info.kind === 'sandbox';
  const [isImage, setImage] = useState(true);
  const [faults, setFaults] = useState<string[]>([]);

  // This dialog stays open under the review, so that going back loses nothing.
  const review = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.currentTarget));
    const { data, error } = newCatalog.safeParse({ ...fields, pollInterval: fields.pollInterval || undefined });
    setFaults(error?.issues.map(({ message }) => message) ?? []);
    if (data) openChange({ operation: 'changes/add-catalog', input: data, onApplied: onClose });
  };
  return (
    <Dialog
      title="Add a catalog"
      onClose={onClose}
      footer={
        <Button variant="primary" type="submit" form={form}>
          Review…
        </Button>
      }
    >
      <form id={form} onSubmit={review} className="grid gap-3 sm:grid-cols-2">
        <Field label="Name">
          <Input name="name" required />
        </Field>
        <Field label="Namespace" hint={globalNamespace && `In ${globalNamespace}, every namespace sees it.`}>
          <Input name="namespace" required defaultValue={namespace} />
        </Field>
        <Field label="Served from">
          <Select name="from" onChange={({ target }) => setImage(target.value === 'image')}>
            <option value="image">An image, which OLM runs</option>
            <option value="address">The address of a running registry</option>
          </Select>
        </Field>
        <Field
          label={isImage ? 'Image' : 'Address'}
          hint={isSandbox && isImage && `The sandbox's registry holds ${PRACTICE_CATALOG_IMAGE}.`}
        >
          <Input
            name="location"
            required
            placeholder={isImage ? 'registry.example/catalog:latest' : 'my-catalog.olm.svc:50051'}
          />
        </Field>
        <Field label="Display name (optional)">
          <Input name="displayName" />
        </Field>
        <Field label="Publisher (optional)">
          <Input name="publisher" />
        </Field>
        {isImage && <IntervalField name="pollInterval" />}
      </form>
      {faults.length > 0 && <Notice tone="bad">{faults.join(' ')}</Notice>}
    </Dialog>
  );
}
