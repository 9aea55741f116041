'use client';

import { RotateCcw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/data/api';
import { loadAfresh } from '@/components/data/base-path';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorNotice } from '@/components/ui/query-view';

export function ResetSandbox(): ReactNode {
  const reset = useAction('sandbox/reset');
  const [isAsking, setAsking] = useState(false);
  const startOver = (): void => {
    sessionStorage.clear();
    loadAfresh({ lab: 'open' });
  };
  const footer = (
    <Button variant="danger" busy={reset.isPending} onClick={() => reset.mutate({}, { onSuccess: startOver })}>
      Reset everything
    </Button>
  );
  return (
    <>
      <Button small icon={RotateCcw} onClick={() => setAsking(true)}>
        Reset the sandbox
      </Button>
      {isAsking && (
        <Dialog title="Reset the sandbox" onClose={() => setAsking(false)} footer={footer}>
          <p>The simulated cluster goes back to how it began, and so does the lab.</p>
          {reset.error && <ErrorNotice error={reset.error} />}
        </Dialog>
      )}
    </>
  );
}
