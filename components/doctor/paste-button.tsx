'use client';

import { ClipboardPaste } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code';
import { Dialog } from '@/components/ui/dialog';
import { Field, Textarea } from '@/components/ui/form';
import { ErrorNotice } from '@/components/ui/query-view';
import { PROBLEMS_PER_PAGE, type ProblemsView } from '@/lib/features/doctor/views';
import { FindingRow } from './finding-row';
import { NoFindings } from './findings';

export function PasteButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={ClipboardPaste} onClick={() => setOpen(true)}>
        Paste an object
      </Button>
      {isOpen && <PasteDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function PasteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [text, setText] = useState('');
  const { mutate, reset, data, error, isPending } = useAction('problems/paste');
  const footer = (
    <Button variant="primary" disabled={!text.trim() || isPending} onClick={() => mutate({ text })}>
      Diagnose
    </Button>
  );
  return (
    <Dialog wide title="Diagnose a pasted object" onClose={onClose} footer={!data && footer}>
      <Field
        label="YAML or JSON"
        hint="A Subscription, InstallPlan, CSV, catalog or extension from any cluster, with its status. It is not kept."
      >
        <Textarea
          rows={data ? 3 : 12}
          className="font-mono text-xs"
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            reset();
          }}
        />
      </Field>
      {error && <ErrorNotice error={error} />}
      {data && <Answer view={data} />}
    </Dialog>
  );
}

function Answer({ view }: { view: ProblemsView }): ReactNode {
  const { findings, excerpt } = view;
  return (
    <>
      <Card flush>
        {findings.length === 0 ? (
          <NoFindings view={view} />
        ) : (
          <ul className="divide-y">
            {findings.slice(0, PROBLEMS_PER_PAGE).map((finding, index) => (
              <FindingRow key={finding.id} finding={finding} startsOpen={index === 0} isPasted />
            ))}
          </ul>
        )}
      </Card>
      {findings.length > PROBLEMS_PER_PAGE && (
        <p className="text-muted">
          There are {findings.length - PROBLEMS_PER_PAGE} more. Open it as a snapshot to see them all.
        </p>
      )}
      {excerpt && <ExcerptCard excerpt={excerpt} />}
    </>
  );
}

export function ExcerptCard({ excerpt }: { excerpt: NonNullable<ProblemsView['excerpt']> }): ReactNode {
  return (
    <Card title="What this shows">
      <div className="flex flex-col gap-2 wrap-anywhere">
        <p>{excerpt.shows.join(' ')}</p>
        <p className="text-muted">
          It shows nothing of the neighbours, the catalog or the Pods. To see those, ask for this:
        </p>
        <CodeBlock wrap label="the command that collects the rest" text={excerpt.collect} />
      </div>
    </Card>
  );
}
