'use client';

import { useState, type ComponentProps, type ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { Dialog } from '@/components/ui/dialog';
import { Field, Select } from '@/components/ui/form';
import type { CatalogRow } from '@/lib/features/catalog-sources/rows';

const INTERVALS = ['10m', '15m', '30m', '45m', '60m', '4h', '24h'];

export function IntervalField({ current, ...select }: { current?: string } & ComponentProps<'select'>): ReactNode {
  return (
    <Field label="Poll interval" hint="How often OLM looks for a new image behind the same tag.">
      <Select {...select}>
        <option value="">Never</option>
        {[...new Set([...INTERVALS, ...(current ? [current] : [])])].map((interval) => (
          <option key={interval}>{interval}</option>
        ))}
      </Select>
    </Field>
  );
}

export function PollDialog({
  row: { namespace, name, pollInterval },
  onClose,
}: {
  row: CatalogRow;
  onClose: () => void;
}): ReactNode {
  const [interval, choose] = useState(pollInterval);
  return (
    <Dialog
      title={`Poll interval of ${name}`}
      onClose={onClose}
      footer={
        <ChangeButton
          variant="primary"
          operation="changes/edit-catalog"
          input={{ namespace, name, action: 'poll', interval }}
          disabled={interval === pollInterval}
          onApplied={onClose}
        >
          Review…
        </ChangeButton>
      }
    >
      <IntervalField
        current={pollInterval}
        value={interval ?? ''}
        onChange={({ target }) => choose(target.value || undefined)}
      />
    </Dialog>
  );
}
