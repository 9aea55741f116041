'use client';

import { usePathname } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { useWaitingCount } from '@/components/approvals/use-waiting-count';
import { ChangeHost } from '@/components/changes/change-button';
import { useIsSignedOut } from '@/components/data/providers';
import { useClusterContext, useNamespaceFilter } from '@/components/data/url-state';
import { useShell } from '@/components/data/use-shell';
import { useProblemCount } from '@/components/doctor/use-problems';
import { Terms } from '@/components/glossary/terms';
import { LabPanel } from '@/components/lab/lab-panel';
import { Notice } from '@/components/ui/notice';
import { SetPageTitle } from '@/components/ui/page-title';
import { ErrorNotice } from '@/components/ui/query-view';
import { ConnectionNotices, OutagePage } from './connection-notices';
import { FilterNotice } from './filter-notice';
import { Header } from './header';
import { NamespaceDoubtPage } from './namespace-doubt';
import { Navigation } from './navigation';

/** These still work when the cluster does not. */
const SELF_SUFFICIENT = /^\/(workbench|fleet|glossary|catalog\/olmscope-files)/;
/** These show the filter's namespace alone, and would call one that they cannot read empty. */
const FILTERED = /^\/(operators|approvals|problems|objects\/[^/]+)?$/;
const ALSO_FILTERED = /^\/(catalog-sources|objects|fleet|readiness|approvals\/history)$/;

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { data: shell, error, isPlaceholderData } = useShell();
  const path = usePathname();
  const context = useClusterContext();
  const [title, setTitle] = useState<string>();
  const explainsOutage = path === '/olm' && shell?.outage?.kind === 'no-olm';
  const outage = SELF_SUFFICIENT.test(path) || explainsOutage ? undefined : shell?.outage;
  const doubt = isPlaceholderData || outage || !FILTERED.test(path) ? undefined : shell?.namespaceDoubt;
  const hasCluster = shell?.info.kind !== 'catalogs';
  const isCounting = Boolean(shell && hasCluster && !shell.outage);
  const namespace = useNamespaceFilter();
  const isSignedOut = useIsSignedOut();
  // Someone who may read only that namespace is told so already.
  const seesOthers = shell?.kinds.every(
    ({ namespaces }) => !namespaces || namespaces.some((each) => each !== namespace),
  );
  const hidesOthers = isCounting && seesOthers && !doubt && (FILTERED.test(path) || ALSO_FILTERED.test(path));
  const waiting = useWaitingCount(isCounting, namespace);
  // A tab in the background should announce any plan, whatever its filter.
  const waitingAnywhere = useWaitingCount(isCounting);
  const problems = useProblemCount(isCounting);
  const fullTitle = [title, context, 'olmscope'].filter(Boolean).join(' · ');
  return (
    <SetPageTitle value={setTitle}>
      <title>{waitingAnywhere ? `(${waitingAnywhere}) ${fullTitle}` : fullTitle}</title>
      <a href="#screen" className="sr-only z-50 bg-surface focus:not-sr-only focus:fixed focus:p-3">
        Skip to the content
      </a>
      <ChangeHost>
        <Header shell={shell} />
        <div className="group/page flex min-h-[calc(100vh-3rem)] max-xl:flex-col">
          <div className="flex min-w-0 flex-1 max-md:flex-col">
            <div className="shrink-0 max-md:border-b md:sticky md:top-12 md:h-[calc(100vh-3rem)] md:w-44 md:border-r md:pt-2 xl:max-2xl:group-has-[>aside]/page:w-38">
              <Navigation
                hasCluster={hasCluster}
                counts={{ '/approvals': waiting, '/problems': problems && problems.errors + problems.warnings }}
              />
            </div>
            <main id="screen" className="mx-auto flex w-full max-w-400 min-w-0 flex-1 flex-col gap-4 p-3 md:p-5">
              <ConnectionNotices kinds={shell?.kinds ?? []} isShared={shell?.info.shared} />
              {namespace && hidesOthers && <FilterNotice namespace={namespace} />}
              {doubt?.kind === 'unverified' && <Notice tone="neutral">{doubt.message}</Notice>}
              {error && error.kind !== 'unreachable' && !isSignedOut ? (
                <ErrorNotice error={error} />
              ) : outage ? (
                <OutagePage outage={outage} />
              ) : doubt && doubt.kind !== 'unverified' ? (
                <NamespaceDoubtPage doubt={doubt} />
              ) : (
                children
              )}
              {path !== '/glossary' && <Terms />}
            </main>
          </div>
          {isCounting && <LabPanel />}
        </div>
      </ChangeHost>
    </SetPageTitle>
  );
}
