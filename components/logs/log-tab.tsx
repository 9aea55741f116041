'use client';

import { Lock } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useOperation, useApiUrl } from '@/components/data/api';
import { usePathParams } from '@/components/data/path-params';
import { useUrlParam } from '@/components/data/url-state';
import { useKubectlContext } from '@/components/data/use-shell';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code';
import { Select } from '@/components/ui/form';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { Notice } from '@/components/ui/notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import { RESOURCES } from '@/lib/base/kube/resources';
import { kubectl } from '@/lib/changes/kubectl';
import type { PodsView } from '@/lib/features/logs/views';
import { KEPT_LINES, useLog } from './use-log';

export function LogTab(): ReactNode {
  const query = useOperation('operator/pods', usePathParams<'namespace' | 'name'>());
  return <QueryView query={query}>{(view) => <PodLog view={view} />}</QueryView>;
}

function PodLog({ view: { pods, runsIn, freshness, permission } }: { view: PodsView }): ReactNode {
  const operator = usePathParams<'namespace' | 'name'>();
  const [chosen, choose] = useUrlParam('container');
  const [attempt, setAttempt] = useState(0);
  const context = useKubectlContext();
  const apiUrl = useApiUrl();
  const sources = pods.flatMap(({ name: pod, containers }) =>
    containers.map((container) => ({ pod, container, key: `${pod}/${container}` })),
  );
  const source = sources.find(({ key }) => key === chosen) ?? sources[0];
  if (!source) {
    if (freshness.status !== 'ready') return <FreshnessNotice of={freshness} what="Pods" />;
    return <Empty>The operator has no Pod in namespace {runsIn}.</Empty>;
  }
  const { pod, container } = source;
  const url = apiUrl('operator/log', { ...operator, pod, container });
  const ref = { type: RESOURCES.pods, namespace: runsIn, name: pod };
  const picker = (
    <Select
      aria-label="Pod and container"
      className="w-full"
      value={source.key}
      onChange={({ target }) => choose(target.value)}
    >
      {sources.map(({ key }) => (
        <option key={key}>{key}</option>
      ))}
    </Select>
  );
  return (
    <Card title="The operator’s log" note={`Live. The page keeps ${KEPT_LINES} lines.`} actions={picker}>
      <div className="flex flex-col gap-2">
        <CodeBlock label="the kubectl command" text={kubectl('logs', ref, ['-c', container, '-f'], context)} />
        {permission.allowed ? (
          <Lines key={`${attempt} ${url}`} url={url} onRetry={() => setAttempt(attempt + 1)} />
        ) : (
          <Notice tone="neutral" icon={Lock}>
            {permission.reason}
          </Notice>
        )}
      </div>
    </Card>
  );
}

function Lines({ url, onRetry }: { url: string; onRetry: () => void }): ReactNode {
  const { lines, ended } = useLog(url);
  const retry = (
    <Button small onClick={onRetry}>
      Follow again
    </Button>
  );
  return (
    <>
      {ended && (
        <Notice tone="neutral" action={retry}>
          {ended}
        </Notice>
      )}
      {/* A reversed column stays at its end as it grows, until the reader scrolls away. */}
      <div
        role="log"
        aria-label="Log"
        aria-live="off"
        tabIndex={0}
        className="flex max-h-[60vh] flex-col-reverse overflow-auto rounded-md bg-sunken p-2.5"
      >
        <pre className="font-mono text-xs leading-5 whitespace-pre-wrap wrap-anywhere">
          {lines.join('\n') || <span className="text-muted">No line has come{ended ? '' : ' yet'}.</span>}
        </pre>
      </div>
    </>
  );
}
