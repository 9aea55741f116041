'use client';

import { Camera, FlaskConical, FolderOpen, GraduationCap, Lock, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { PAGE_BASE_PATH, loadAfresh } from '@/components/data/base-path';
import { useClusterContext, useUrlParam } from '@/components/data/url-state';
import { FindBox } from '@/components/find/find-box';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/form';
import { Link } from '@/components/ui/link';
import type { ShellView } from '@/lib/state/connection';
import { NamespaceFilter } from './namespace-filter';
import { ThemeToggle } from './theme-toggle';

const SOURCES = {
  live: { icon: Server, tone: 'neutral', label: 'Cluster' },
  sandbox: { icon: FlaskConical, tone: 'warn', label: 'Simulated' },
  snapshot: { icon: Camera, tone: 'info', label: 'Snapshot' },
  catalogs: { icon: FolderOpen, tone: 'info', label: 'No cluster' },
} as const;

export function Header({ shell }: { shell: ShellView | undefined }): ReactNode {
  const [lab, setLab] = useUrlParam('lab');
  const source = shell && SOURCES[shell.info.kind];
  const hasCluster = shell && shell.info.kind !== 'catalogs';
  return (
    <header className="top-0 z-30 flex min-h-12 flex-wrap items-center gap-x-2.5 gap-y-1.5 border-b bg-surface px-4 py-1.5 md:sticky">
      <Link href="/" className="flex items-center gap-2 text-base font-semibold tracking-tight md:w-42.5">
        <img src={`${PAGE_BASE_PATH}/icon.svg`} alt="" className="size-6" />
        olmscope
      </Link>
      {source && (
        <Badge tone={source.tone} icon={source.icon}>
          {source.label}
        </Badge>
      )}
      <ContextSwitch contexts={shell?.contexts ?? []} />
      {shell?.info.readOnlyReason && hasCluster && (
        <Badge icon={Lock} title={shell.info.readOnlyReason}>
          Read-only
        </Badge>
      )}
      <div className="ml-auto flex min-w-0 flex-wrap items-center gap-1.5">
        {shell && <FindBox />}
        {hasCluster && <NamespaceFilter namespaces={shell.namespaces} />}
        {hasCluster && (
          <Button
            variant="quiet"
            icon={GraduationCap}
            aria-pressed={Boolean(lab)}
            onClick={() => setLab(lab ? undefined : 'open')}
          >
            Lab
          </Button>
        )}
        {shell?.user && (
          <span className="max-w-48 truncate px-1 text-muted max-xl:hidden" title={shell.user}>
            {shell.user}
          </span>
        )}
        {shell?.info.shared && (
          <form method="post" action={`${PAGE_BASE_PATH}/sign-out`}>
            <Button type="submit" variant="quiet">
              Sign out
            </Button>
          </form>
        )}
        <ThemeToggle />
      </div>
    </header>
  );
}

function ContextSwitch({ contexts }: { contexts: string[] }): ReactNode {
  const context = useClusterContext();
  if (contexts.length < 2) return <span className="min-w-0 truncate font-medium">{context}</span>;
  // A full load, so that no dialog or running upgrade of one cluster lives on in another.
  const open = (next: string): void => loadAfresh({ context: next });
  return (
    <Select
      aria-label="Cluster context"
      className="max-w-44 font-medium xl:max-w-72"
      value={context}
      onChange={({ target }) => open(target.value)}
    >
      {contexts.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}
