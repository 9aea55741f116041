'use client';

import { useId, useState, type FormEvent, type ReactNode } from 'react';
import { useOpenChange } from '@/components/changes/change-button';
import { useShell } from '@/components/data/use-shell';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { catalogImageInput } from '@/lib/changes/catalog-source-requests';
import { nextPracticeImage } from '@/lib/features/catalog-sources/practice-image';
import type { CatalogRow } from '@/lib/features/catalog-sources/rows';

export function ImageDialog({ row, onClose }: { row: CatalogRow; onClose: () => void }): ReactNode {
  const { namespace, name, location = '' } = row;
  const form = useId();
  const openChange = useOpenChange();
  const next = useShell().data?.info.kind === 'sandbox' && nextPracticeImage(location);
  const [typed, setTyped] = useState(location);
  const [fault, setFault] = useState<string>();

  // This dialog stays open under the review, so that going back loses nothing.
  const review = (event: FormEvent): void => {
    event.preventDefault();
    const { data: image, error } = catalogImageInput.safeParse(typed);
    setFault(error?.issues[0]!.message);
    const input = { namespace, name, action: 'image', image } as const;
    if (image) openChange({ operation: 'changes/edit-catalog', input, onApplied: onClose });
  };
  return (
    <Dialog
      title={`A new image for ${name}`}
      onClose={onClose}
      footer={
        <Button variant="primary" type="submit" form={form} disabled={typed.trim() === location}>
          Review…
        </Button>
      }
    >
      <p>
        Before anything changes, olmscope reads the new image, and shows who would upgrade and who would be stranded.
      </p>
      <form id={form} onSubmit={review}>
        <Field label="Image" hint={next && `The sandbox’s registry holds ${next}.`}>
          <Input required value={typed} onChange={({ target }) => setTyped(target.value)} />
        </Field>
      </form>
      {fault && <Notice tone="bad">{fault}</Notice>}
    </Dialog>
  );
}
