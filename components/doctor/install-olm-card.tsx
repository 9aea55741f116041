'use client';

import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { Card } from '@/components/ui/card';
import { ExternalLink } from '@/components/ui/external-link';
import { Field, Input, Textarea } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { ErrorNotice } from '@/components/ui/query-view';
import { Failure } from '@/lib/base/errors';
import { RELEASES } from '@/lib/features/doctor/olm/next-steps';
import { readPairs } from '@/lib/features/install/request';

/** Below the server's limit on a request, with room for JSON's escapes. A release is about 1.2 MB. */
const MAX_BYTES = 1.8 * 2 ** 20;

async function readFiles(files: File[]): Promise<{ name: string; text: string }[]> {
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) {
    throw new Failure('too-large', 'The files hold over 1.8 MiB. Choose only crds.yaml and olm.yaml.');
  }
  return Promise.all(
    files.map(async (file) => ({ name: file.name, text: legacyHookDecode(new Uint8Array(await file.arrayBuffer())) })),
  );
}

export function InstallOlmCard({ isPartial }: { isPartial: boolean }): ReactNode {
  const files = useMutation({ mutationFn: readFiles, networkMode: 'always' });
  const [typed, setTyped] = useState({ labels: '', annotations: '' });
  const [labels, annotations] = [readPairs(typed.labels, 'label'), readPairs(typed.annotations, 'annotation')];
  const [problem] = [...labels.faults, ...annotations.faults];
  return (
    <Card title={isPartial ? 'Add the missing parts' : 'Install OLM v0'}>
      <div className="flex flex-col gap-3">
        <Field
          label="The release's manifests"
          hint={
            <>
              Choose both crds.yaml and olm.yaml of one of{' '}
              <ExternalLink href={RELEASES}>OLM&apos;s releases</ExternalLink>. olmscope downloads nothing itself.
            </>
          }
        >
          <Input
            type="file"
            multiple
            className="h-auto! py-1.5 file:mr-3 file:cursor-pointer file:font-medium file:text-accent"
            onChange={({ target }) => files.mutate([...(target.files ?? [])])}
          />
        </Field>
        <div className="grid gap-3 md:grid-cols-2">
          {(['labels', 'annotations'] as const).map((field) => (
            <Field
              key={field}
              label={`Namespace ${field}`}
              hint="One key=value on each line, where a policy demands them."
            >
              <Textarea
                rows={2}
                className="font-mono text-xs"
                value={typed[field]}
                onChange={({ target }) => setTyped({ ...typed, [field]: target.value })}
              />
            </Field>
          ))}
        </div>
        {files.error && <ErrorNotice error={files.error} />}
        {problem && <Notice tone="warn">{problem}</Notice>}
        <ChangeButton
          variant="primary"
          className="self-start"
          disabled={!files.data?.length || Boolean(problem)}
          operation="changes/install-olm"
          input={{ files: files.data ?? [], labels: labels.pairs, annotations: annotations.pairs }}
        >
          Preview the install…
        </ChangeButton>
      </div>
    </Card>
  );
}
