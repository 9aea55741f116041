'use client';

import { Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { useHref, useUrlParam } from '@/components/data/url-state';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import { Choice } from '@/components/ui/form';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Notice } from '@/components/ui/notice';
import { QueryView } from '@/components/ui/query-view';
import { countOf, listOf } from '@/lib/base/text/words';
import type { ExtensionUninstallView } from '@/lib/features/extensions/views';

export function ExtensionUninstallTab(): ReactNode {
  const { name } = usePathParams<'name'>();
  return (
    <QueryView query={useOperation('extension/uninstall', { name })}>
      {(view) => <Uninstall name={name} view={view} />}
    </QueryView>
  );
}

function Uninstall({
  name,
  view: { crds, freshness, reasonToKeep },
}: {
  name: string;
  view: ExtensionUninstallView;
}): ReactNode {
  const [choice, choose] = useUrlParam('crds');
  const router = useRouter();
  const installed = useHref()('/operators');
  const keepCrds = choice !== 'delete' || reasonToKeep !== undefined;
  return (
    <Card title="Uninstall">
      <div className="flex flex-col gap-3">
        <Notice tone="warn" title="Deleting a ClusterExtension deletes its CRDs, and every resource of them">
          <ul aria-label="CRDs" className="mt-1 empty:hidden">
            {crds.map(({ name: crd, count, namespaces, unread }) => (
              <li key={crd}>
                <Mono>{crd}</Mono>:{' '}
                {count === undefined ? `its resources cannot be counted. ${unread}` : countOf(count, 'resource')}
                {namespaces.length > 0 && `, in ${listOf(namespaces)}`}
              </li>
            ))}
          </ul>
          {crds.length === 0 && freshness.status === 'ready' && 'This extension has installed no CRD.'}
        </Notice>
        <FreshnessNotice of={freshness} what="CRDs" />
        <fieldset className="flex flex-col gap-2">
          <legend className="mb-1.5 font-medium">What becomes of the CRDs</legend>
          <Choice type="radio" name="crds" checked={keepCrds} onChange={() => choose(undefined)}>
            Leave the CRDs and their resources.{' '}
            <span className="text-muted">Only the operator is removed, and a later install can adopt them.</span>
          </Choice>
          <Choice
            type="radio"
            name="crds"
            checked={!keepCrds}
            disabled={reasonToKeep !== undefined}
            onChange={() => choose('delete')}
          >
            Delete the CRDs and every resource.{' '}
            <span className="text-muted">{reasonToKeep ?? 'This cannot be undone.'}</span>
          </Choice>
        </fieldset>
        <div>
          <ChangeButton
            variant="danger"
            icon={Trash2}
            operation="changes/uninstall-extension"
            input={{ name, keepCrds }}
            onApplied={() => router.push(installed)}
          >
            Uninstall…
          </ChangeButton>
        </div>
      </div>
    </Card>
  );
}
