'use client';

import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { saveFile } from '@/components/approvals/save-file';
import { request, useApiUrl } from '@/components/data/api';
import { useNamespaceFilter } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { CodeBlock } from '@/components/ui/code';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { ErrorNotice } from '@/components/ui/query-view';
import { formatExport } from '@/lib/features/pins/export';

const FILE_NAME = 'pinned-operators.yaml';

/** Saves what runs now as pinned manifests. It says more only when something was left out. */
export function ExportPinsButton(): ReactNode {
  const url = useApiUrl()('pins/export', { namespace: useNamespaceFilter() });
  const { mutate, data, error, isPending, reset } = useMutation({
    mutationFn: () => request(url),
    onSuccess: (exported) => exported.objects.length > 0 && saveFile(FILE_NAME, formatExport(exported)),
  });
  const isEmpty = data?.objects.length === 0;
  return (
    <>
      <Button icon={Download} busy={isPending} onClick={() => mutate()}>
        Export pins
      </Button>
      {(error || isEmpty || Boolean(data?.notes.length)) && (
        <Dialog title="Export pins" onClose={reset} footer={<Button onClick={reset}>Done</Button>}>
          {error && <ErrorNotice error={error} />}
          {data && (
            <Notice tone={isEmpty ? 'neutral' : 'ok'}>
              {isEmpty
                ? 'No Subscription or ClusterExtension has an operator running, so there is nothing to export.'
                : `Saved ${FILE_NAME}, with these notes.`}
            </Notice>
          )}
          {data && data.notes.length > 0 && (
            <CodeBlock label="Notes" wrap text={data.notes.join('\n')} className="max-h-72" />
          )}
        </Dialog>
      )}
    </>
  );
}
