'use client';

import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  type Query,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useCallback } from 'react';
import type { z } from 'zod';
import { Failure } from '@/lib/base/errors';
import type { ChangePreview } from '@/lib/changes/change';
import { REVISION_HEADER } from '@/lib/state/changes-since';
import type { Actions, Changes, Reads } from '@/server/operations/table';
import { PAGE_BASE_PATH } from './base-path';
import { held } from './live-queries';
import { useClusterContext, useNamespaceFilter, withParams, type Params } from './url-state';

export interface ApiOptions {
  enabled?: boolean;
  /**
   * What makes it load again. The default, `all`, is any change, or with a `namespace` parameter any that shows in that
   * namespace. `cluster` leaves out the changes to single namespaces' operators and workloads.
   */
  live?: 'all' | 'cluster' | 'catalogs' | 'never';
  /** For what the server reads without a watch. */
  pollMs?: number;
  /** Keeps showing the last result while other parameters load, as a search does. */
  keepPrevious?: boolean;
}

export type { Changes, Reads };

type Declared = { input: z.ZodType; run(...args: never): unknown };
export type InputOf<Operation extends Declared> = z.input<Operation['input']>;
export type ReplyOf<Operation extends Declared> = Awaited<ReturnType<Operation['run']>>;

/** A part may be missing while the page is still finding it out, with `enabled` off. */
export type QueryOf<Name extends keyof Reads> = Partial<InputOf<Reads[Name]>>;

/** The address of an operation. It carries the reply's type, so that `request` needs no assertion. */
export type ApiUrl<Reply> = string & { reply?: Reply };

function useAddress(): (name: string, params?: object) => string {
  const context = useClusterContext();
  const scope = useNamespaceFilter();
  return useCallback(
    (name, params) =>
      `${PAGE_BASE_PATH}/api/${name}?${withParams(new URLSearchParams(), { ...(params as Params), context, scope })}`,
    [context, scope],
  );
}

/** Builds the address of a read, for an image, a download or a stream. */
export function useApiUrl(): <Name extends keyof Reads>(
  name: Name,
  params?: QueryOf<Name>,
) => ApiUrl<ReplyOf<Reads[Name]>> {
  return useAddress();
}

export function useActionUrl<Name extends keyof Actions>(name: Name): ApiUrl<ReplyOf<Actions[Name]>> {
  return useAddress()(name);
}

export function useChangeUrl(name: keyof Changes): ApiUrl<ChangePreview> {
  return useAddress()(name);
}

/** Reads an operation, and keeps the result up to date. */
export function useOperation<Name extends keyof Reads>(
  name: Name,
  params?: QueryOf<Name>,
  options: ApiOptions = {},
): UseQueryResult<ReplyOf<Reads[Name]>, Failure> {
  type Result = ReplyOf<Reads[Name]>;
  const url = useApiUrl()(name, params);
  return useQuery({
    queryKey: [url],
    queryFn: ({ client, queryKey, signal }) => reread(url, client.getQueryCache().find<Result>({ queryKey }), signal),
    meta: { live: options.live ?? 'all' },
    enabled: options.enabled,
    refetchInterval: options.pollMs,
    placeholderData: options.keepPrevious ? keepPreviousData : undefined,
  });
}

export function useAction<Name extends keyof Actions>(
  name: Name,
): UseMutationResult<ReplyOf<Actions[Name]>, Failure, InputOf<Actions[Name]>> {
  return usePost(useActionUrl(name));
}

/** It is never retried: a write whose reply was lost may have happened. */
export function usePost<Result, Body>(url: string): UseMutationResult<Result, Failure, Body> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input) => request<Result>(url, input),
    onSettled: () => void client.invalidateQueries({ predicate: ({ meta }) => meta?.live === 'all' }),
  });
}

/** A GET, or with a body a POST. Rejects with a `Failure`. */
export async function request<Result>(url: ApiUrl<Result>, body?: unknown): Promise<Result> {
  const post = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  return bodyOf(await send(url, body === undefined ? undefined : post));
}

/** Asks for a view only if it differs from the one that the query holds. */
async function reread<Result>(
  url: ApiUrl<Result>,
  query: Query<Result> | undefined,
  signal: AbortSignal,
): Promise<Result> {
  const earlier = query?.state.data;
  const etag = query && earlier !== undefined ? held.get(query)?.etag : undefined;
  const response = await send(url, {
    signal,
    headers: etag ? { 'If-None-Match': etag, 'Cache-Control': 'no-cache' } : {},
  });
  const result = response.status === 304 ? earlier! : await bodyOf<Result>(response);
  const { headers } = response;
  // The result of a cancelled load is thrown away, and its tag would then vouch for the older view.
  if (query && !signal.aborted)
    held.set(query, { etag: headers.get('ETag') ?? undefined, revision: headers.get(REVISION_HEADER) ?? undefined });
  return result;
}

function send(url: string, init: RequestInit | undefined): Promise<Response> {
  return fetch(url, init).catch(() => {
    throw new Failure('unreachable', 'The olmscope server does not answer.');
  });
}

async function bodyOf<Result>(response: Response): Promise<Result> {
  const json = await response.json().catch(() => undefined);
  if (response.ok && json !== undefined) return json;
  // olmscope explains its own refusals, so this one comes from the proxy that signs people in.
  if (!json?.error?.kind && [401, 403].includes(response.status))
    throw new Failure('unauthorized', 'Your sign-in has ended. Reload the page to sign in again.');
  throw new Failure(
    json?.error?.kind ?? 'unreachable',
    json?.error?.message ?? `The server answered ${response.status}.`,
  );
}
