'use client';

import { FileText } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { CodeBlock } from '@/components/ui/code';
import { Dialog } from '@/components/ui/dialog';
import { QueryView } from '@/components/ui/query-view';

interface Scope {
  namespace?: string;
  q?: string;
}

export function ReportButton(scope: Scope): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={FileText} onClick={() => setOpen(true)}>
        Report for a ticket
      </Button>
      {isOpen && (
        <Dialog wide title="Report for a ticket" onClose={() => setOpen(false)}>
          <Report {...scope} />
        </Dialog>
      )}
    </>
  );
}

function Report(scope: Scope): ReactNode {
  return (
    <QueryView query={useOperation('problems/report', scope)}>
      {({ markdown }) => (
        <>
          <p className="text-muted">
            This is Markdown. It quotes names and messages from your cluster, so read it before you pass it on.
          </p>
          <CodeBlock wrap label="the report" text={markdown} className="max-h-[60vh]" />
        </>
      )}
    </QueryView>
  );
}
