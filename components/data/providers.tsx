'use client';

import { QueryClient, QueryClientProvider, useQueryClient } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { createContext, useContext, useEffect, useState, type ReactNode } from 'react';
import { PAGE_BASE_PATH } from './base-path';
import { joinStream } from './event-stream';
import { refreshQueries } from './live-queries';
import { DefaultContext, setUrlParams, useClusterContext } from './url-state';

interface Loss {
  since: string;
  /** The server answers, but no longer knows this browser. */
  isSignedOut: boolean;
}

const Lost = createContext<Loss | undefined>(undefined);

export function useIsSignedOut(): boolean {
  return useContext(Lost)?.isSignedOut ?? false;
}

/** When this tab lost the olmscope server, if it has. What it shows is then stale. */
export function useLostSince(): string | undefined {
  return useContext(Lost)?.since;
}

function createClient(): QueryClient {
  // The server is usually on this machine, so being offline says nothing. The event stream says when data is stale.
  const networkMode = 'always';
  const queries = { networkMode, retry: false, staleTime: Infinity, gcTime: 60_000 } as const;
  return new QueryClient({ defaultOptions: { queries, mutations: { networkMode } } });
}

export function DataProviders({
  defaultContext,
  children,
}: {
  defaultContext: string;
  children: ReactNode;
}): ReactNode {
  const [client] = useState(createClient);
  return (
    <DefaultContext value={defaultContext}>
      <QueryClientProvider client={client}>
        <NuqsAdapter>
          <LiveUpdates>{children}</LiveUpdates>
        </NuqsAdapter>
      </QueryClientProvider>
    </DefaultContext>
  );
}

function LiveUpdates({ children }: { children: ReactNode }): ReactNode {
  const client = useQueryClient();
  const context = useClusterContext();
  const isInUrl = useSearchParams().has('context');
  const [loss, setLoss] = useState<Loss>();

  useEffect(() => {
    // Next takes over the history in an effect of its own, which runs after this one.
    const timer = isInUrl ? undefined : setTimeout(() => setUrlParams({ context }));
    return () => clearTimeout(timer);
  }, [context, isInUrl]);

  useEffect(
    () =>
      joinStream(`${PAGE_BASE_PATH}/api/events?${new URLSearchParams({ context })}`, (message) => {
        if (typeof message !== 'string') {
          setLoss(undefined);
          return refreshQueries(client, message);
        }
        const isSignedOut = message === 'signed-out';
        setLoss((old) =>
          old?.isSignedOut === isSignedOut ? old : { since: old?.since ?? new Date().toISOString(), isSignedOut },
        );
      }),
    [client, context],
  );

  return <Lost value={loss}>{children}</Lost>;
}
