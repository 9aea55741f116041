'use client';

import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { BriefLines } from '@/components/changes/brief';
import { ChangeButton } from '@/components/changes/change-button';
import { FollowedOutcome } from '@/components/changes/followed-outcome';
import { useOperation } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { useUrlParam } from '@/components/data/url-state';
import { usePermission } from '@/components/data/use-shell';
import { Card } from '@/components/ui/card';
import { Choice } from '@/components/ui/form';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { QueryView } from '@/components/ui/query-view';
import { isFailure } from '@/lib/base/errors';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';
import type { UninstallView } from '@/lib/features/uninstall/views';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { GoesAndStays } from './goes-and-stays';

export function UninstallTab(): ReactNode {
  const { namespace, name } = usePathParams<'namespace' | 'name'>();
  const [chosen] = useUrlParam('also');
  const also = chosen === 'crds' || chosen === 'operands' ? chosen : undefined;
  const query = useOperation('uninstall', { namespace, name, also }, { keepPrevious: true });
  const [applied, setApplied] = useState<Change>();
  const leftovers = (
    <p>
      The CRDs that an uninstall leaves can still be found, with their custom resources.{' '}
      <Link href="/leftover-crds">See leftover CRDs</Link>
    </p>
  );
  if (applied?.expected) {
    const isWhole = namespace === EXTENSION_NAMESPACE || applied.expected.some(({ kind }) => kind === 'operator-gone');
    return (
      <>
        <FollowedOutcome expected={applied.expected} success={isWhole ? `${name} is uninstalled` : undefined} />
        {also !== 'crds' && leftovers}
      </>
    );
  }
  if (isFailure(query.error, 'not-found'))
    return (
      <Notice tone="neutral" title={query.error.message}>
        {leftovers}
      </Notice>
    );
  return (
    <QueryView query={query}>
      {(view) => (
        <>
          {view.survival.length > 0 && (
            <Notice tone="warn" title="This does not remove the operator for good">
              {view.survival.join(' ')}
            </Notice>
          )}
          {view.warnings.length > 0 && (
            <Notice tone="warn" title="What else it changes">
              {view.warnings.map((warning) => (
                <p key={warning}>{warning}</p>
              ))}
            </Notice>
          )}
          {view.message && (
            <Notice title="A note from the operator's author">
              <span className="whitespace-pre-line">{view.message}</span>
            </Notice>
          )}
          <Choices view={view} namespace={namespace} name={name} onApplied={setApplied} />
          <GoesAndStays view={view} />
        </>
      )}
    </QueryView>
  );
}

function Choices(props: {
  view: UninstallView;
  namespace: string;
  name: string;
  onApplied: (change: Change) => void;
}): ReactNode {
  const { view, namespace, name, onApplied } = props;
  const { apis, obstacles } = view;
  const permission = usePermission(view.permission);
  const [also, setAlso] = useUrlParam('also');
  const crds = also === 'crds' && !obstacles.crds;
  const operands = crds || (also === 'operands' && !obstacles.operands);
  const sum = (field: 'managed' | 'total'): string =>
    countOf(
      apis.reduce((total, api) => total + (api[field] ?? 0), 0),
      'custom resource',
    );
  return (
    <Card title="Uninstall">
      <div className="flex flex-col gap-3">
        <BriefLines brief={view.brief} />
        {(apis.length > 0 || obstacles.crds) && (
          <div className="flex flex-col gap-3 border-t pt-3">
            {namespace !== EXTENSION_NAMESPACE && (
              <Choice
                checked={operands}
                disabled={Boolean(obstacles.operands)}
                onChange={({ target }) => setAlso(target.checked ? 'operands' : undefined)}
              >
                Delete its custom resources first
                <span className="block text-xs text-muted">
                  {obstacles.operands ??
                    `${sum('managed')}, deleted while the operator can still run their finalizers.`}
                </span>
              </Choice>
            )}
            <Choice
              checked={crds}
              disabled={Boolean(obstacles.crds)}
              onChange={({ target }) => setAlso(target.checked ? 'crds' : undefined)}
            >
              Delete its CRDs too
              <span className="block text-xs text-muted">
                {obstacles.crds ??
                  `Destroys ${sum('total')} across all namespaces, of ${listOf(apis.map(({ kind }) => kind))}. You will have to type the operator's name.`}
              </span>
            </Choice>
          </div>
        )}
        <div className="flex flex-wrap items-center gap-2">
          <ChangeButton
            variant="danger"
            icon={Trash2}
            operation="changes/uninstall"
            input={{ namespace, name, operands, crds }}
            disabled={!permission.allowed}
            onApplied={onApplied}
          >
            Uninstall…
          </ChangeButton>
          <span className="min-w-0 flex-1 basis-40 text-xs text-muted">
            {permission.allowed ? 'Nothing is deleted until you confirm.' : permission.reason}
          </span>
        </div>
      </div>
    </Card>
  );
}
