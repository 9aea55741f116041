'use client';

import { useSelectedLayoutSegment } from 'next/navigation';
import type { ReactNode } from 'react';
import { usePathParams } from '@/components/data/path-params';
import { operatorPath } from '@/components/data/paths';
import { PinBadge } from '@/components/pins/pin-badge';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { GenerationBadge } from './generation';
import { Versions } from './operator-table';
import { StateBadge } from './state-badge';
import { useOperator } from './use-operators';

const TABS = [
  ['Summary', undefined],
  ['Review', 'review'],
  ['Timeline', 'timeline'],
  ['Object map', 'map'],
  ['Operands', 'operands'],
  ['Log', 'logs'],
  ['YAML', 'yaml'],
  ['Move to v1', 'move'],
  ['Uninstall', 'uninstall'],
] as const;

export function OperatorFrame({ children }: { children: ReactNode }): ReactNode {
  const { namespace, name } = usePathParams<'namespace' | 'name'>();
  const { data, error } = useOperator();
  const row = error && error.kind !== 'unreachable' ? undefined : data?.row;
  const segment = useSelectedLayoutSegment() ?? undefined;
  const isExtension = namespace === EXTENSION_NAMESPACE;
  const tabs = TABS.filter(([, tab]) => !isExtension || tab !== 'move');
  return (
    <>
      <PageHeader
        title={row?.title ?? name}
        trail={[{ label: 'Installed', href: '/operators' }]}
        badges={
          row && (
            <>
              <Versions row={row} />
              <span role="status" aria-label="State of the operator">
                <StateBadge state={row.state} />
              </span>
              {row.pin && <PinBadge pin={row.pin} />}
              <GenerationBadge generation={row.generation ?? 'v0'} />
            </>
          )
        }
      >
        <span className="line-clamp-2 wrap-anywhere">
          {isExtension ? 'ClusterExtension' : 'Namespace'}{' '}
          <span className="text-ink">{isExtension ? name : namespace}</span>
          {row && ` · ${row.state.summary ?? row.state.detail}`}
        </span>
      </PageHeader>
      <Tabs
        label="Operator"
        tabs={tabs.map(([label, tab]) => ({
          label,
          href: operatorPath(namespace, name, tab),
          current: tab === segment,
        }))}
      />
      {children}
    </>
  );
}
