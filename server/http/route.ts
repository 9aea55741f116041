import * as z from 'zod';
import type { Endpoint } from '@/lib/api/endpoint';
import { Failure, isFailure, type FailureKind } from '@/lib/base/errors';
import { REVISION_HEADER } from '@/lib/state/changes-since';
import { getRuntime } from '@/server/session/runtime';
import type { Session } from '@/server/session/session';
import { log } from './log';

export type RouteHandler = (request: Request) => Promise<Response>;

const NAMESPACE = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;

const STATUS_BY_FAILURE: Record<FailureKind, number> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  'read-only': 403,
  'not-found': 404,
  unknown: 404,
  conflict: 409,
  expired: 410,
  'too-large': 413,
  'rate-limited': 429,
  unreachable: 502,
  unavailable: 503,
};

/** Serves an endpoint. The action returns JSON, or a `Response` of its own. */
export function route<Schema extends z.ZodType, Reply>(
  endpoint: Endpoint<Schema, Reply>,
  action: (session: Session, input: z.output<Schema>, request: Request) => NoInfer<Reply | Promise<Reply>>,
): RouteHandler {
  return async (request) => {
    try {
      const session = await authenticate(request);
      const input = endpoint.input.safeParse(await inputOf(request, endpoint));
      if (!input.success) throw new Failure('invalid', z.prettifyError(input.error));
      const act = async (): Promise<unknown> => action(session, input.data, request);
      if (endpoint.kind === 'read') return await read(session, request, act);
      const result = await act().finally(() => session.replies.clear());
      return result instanceof Response ? result : json(result ?? null, 200);
    } catch (error) {
      if (isFailure(error))
        return json({ error: { kind: error.kind, message: error.message } }, STATUS_BY_FAILURE[error.kind]);
      log('error', 'A route failed', { path: new URL(request.url).pathname, error: (error as Error).stack });
      return json(
        { error: { kind: 'unavailable', message: 'olmscope hit a fault of its own. Its log has the details.' } },
        500,
      );
    }
  };
}

/** A page that already has a view sends its ETag, and gets no body unless the view has changed. */
async function read(session: Session, { url, headers }: Request, act: () => Promise<unknown>): Promise<Response> {
  const { pathname, search } = new URL(url);
  const kept = headers.get('cache-control')?.includes('no-cache') ? undefined : session.replies.find(pathname + search);
  const reply = kept ?? (await session.replies.build(pathname + search, act));
  if (reply instanceof Response) return reply;
  const about = { 'Cache-Control': 'no-store', ETag: reply.etag, [REVISION_HEADER]: reply.revision };
  // A proxy that compresses marks the tag as weak.
  if (headers.get('if-none-match')?.includes(reply.etag)) return new Response(null, { status: 304, headers: about });
  return new Response(reply.body, { headers: { ...about, 'Content-Type': 'application/json' } });
}

/** The gate has bounded the body's size. */
async function inputOf(request: Request, { kind }: Endpoint): Promise<unknown> {
  if (kind === 'read') return Object.fromEntries(new URL(request.url).searchParams);
  return request.json().catch(() => Promise.reject(new Failure('invalid', 'The request body is not JSON.')));
}

async function authenticate({ url, method, headers }: Request): Promise<Session> {
  const runtime = getRuntime();
  const query = new URL(url).searchParams;
  const context = query.get('context') ?? undefined;
  if (method !== 'GET' && !context && runtime.contexts.length > 1) {
    throw new Failure('invalid', 'The kubeconfig has several contexts, so a change must name its own with ?context=.');
  }
  const session = await runtime.sessionFor({ context, authorization: headers.get('authorization') ?? undefined });
  // `scope` is the page's namespace filter, which the browser sends with every request.
  for (const namespace of [query.get('scope'), query.get('namespace')]) {
    if (namespace && NAMESPACE.test(namespace)) session.addNamespace(namespace);
  }
  return session;
}

function json(body: unknown, status: number): Response {
  return Response.json(body, { status, headers: { 'Cache-Control': 'no-store' } });
}
