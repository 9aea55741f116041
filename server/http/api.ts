import { Hono } from 'hono';
import * as z from 'zod';
import { Failure, isFailure, type FailureKind } from '@/lib/base/errors';
import { reasonText } from '@/lib/base/inputs';
import type { Change } from '@/lib/changes/change';
import { REVISION_HEADER } from '@/lib/state/changes-since';
import { previewChange } from '@/server/changes/preview-change';
import { submitChange } from '@/server/changes/submit-change';
import type { CommonInput } from '@/server/operations/command';
import { commandOfChange } from '@/server/operations/command-of-change';
import { observe } from '@/server/operations/observe';
import { OPERATIONS } from '@/server/operations/table';
import type { Operation } from '@/server/session/operation';
import { getRuntime } from '@/server/session/runtime';
import type { Session } from '@/server/session/session';
import { log } from './log';
import { EXIT_STATUS_HEADER, inputInQuery, openApiDocument, publicRoutes, type PublicRoute } from './public-api';
import { answerCommand } from './remote-caller';
import { answerIfHeavy } from './workers/heavy';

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

const submission = z.object({
  mode: z.enum(['preview', 'dry-run', 'apply']),
  fingerprint: z.string().optional(),
  typed: z.string().optional(),
  reason: reasonText.optional(),
  ticket: reasonText.optional(),
  windowOverride: reasonText.optional(),
  holdOverride: reasonText.optional(),
});

// Next has already taken the base path off the URL.
const app = new Hono({ getPath: ({ url }) => new URL(url).pathname.replace(/^\/api\//, '/') });

for (const operation of OPERATIONS as Operation[]) {
  const serve = { read: serveRead, action: serveAction, change: serveChange }[operation.kind];
  app.on(operation.kind === 'read' ? 'GET' : 'POST', `/${operation.name}`, async ({ req }) =>
    serve(operation, await authenticate(req.raw, operation.kind !== 'read'), req.raw),
  );
}

const routes = await publicRoutes();
for (const route of routes) {
  app.on(route.method, route.path, async ({ req }) =>
    serveCommand(route, await authenticate(req.raw, route.command.writes), req.raw),
  );
}
app.get('/openapi.json', () => json(openApiDocument(routes), 200));

app.notFound(({ req }) => refusal(new Failure('not-found', `olmscope has no route ${req.method} /api${req.path}.`)));

app.onError((error, { req }) => {
  if (isFailure(error)) return refusal(error);
  if (req.raw.signal.aborted) return refusal(new Failure('unavailable', 'The request was cancelled.'));
  log('error', 'A route failed', { path: `/api${req.path}`, error: error.stack });
  return refusal(new Failure('unavailable', 'olmscope hit a fault of its own. Its log has the details.'), 500);
});

/** Answers every request under `/api/` that has passed the gate. */
export async function answer(request: Request): Promise<Response> {
  return app.fetch(request);
}

/** A page that already has a view sends its ETag, and gets no body unless the view has changed. */
async function serveRead(operation: Operation, session: Session, request: Request): Promise<Response> {
  const { url, headers } = request;
  const { pathname, search, searchParams } = new URL(url);
  const given = Object.fromEntries(searchParams);
  const input = parse(operation.input, given);
  const compute = async (): Promise<string | Response> => {
    const heavy = await answerIfHeavy(session, { kind: 'read', name: operation.name, given }, request.signal);
    if (heavy) return heavy.json;
    const result = await operation.run(session, input, request);
    return result instanceof Response ? result : JSON.stringify(result ?? null);
  };
  const kept = headers.get('cache-control')?.includes('no-cache') ? undefined : session.replies.find(pathname + search);
  const reply = kept ?? (await session.replies.build(pathname + search, compute));
  if (reply instanceof Response) return reply;
  const about = { 'Cache-Control': 'no-store', ETag: reply.etag, [REVISION_HEADER]: reply.revision };
  // A proxy that compresses marks the tag as weak.
  if (headers.get('if-none-match')?.includes(reply.etag)) return new Response(null, { status: 304, headers: about });
  return new Response(reply.body, { headers: { ...about, 'Content-Type': 'application/json' } });
}

async function serveAction(operation: Operation, session: Session, request: Request): Promise<Response> {
  const input = parse(operation.input, await bodyOf(request));
  return afterWriting(session, async () => operation.run(session, input, request));
}

/** The browser sends only a change's input: the steps are built here each time. */
async function serveChange(operation: Operation, session: Session, request: Request): Promise<Response> {
  const { mode, input, ...rest } = parse(submission.extend({ input: operation.input }), await bodyOf(request));
  return afterWriting(session, async () => {
    const { readOnlyReason } = session.info;
    if (mode !== 'preview' && readOnlyReason) throw new Failure('read-only', readOnlyReason);
    const change = (await operation.run(session, input, request)) as Change;
    if (mode === 'preview') {
      const commandLine = commandOfChange(await session.state(), operation.name, input, change);
      return { ...(await previewChange(session, change)), commandLine };
    }
    return submitChange(session, change, { ...rest, mode }, { observe: (expected) => observe(session, expected) });
  });
}

/** A program may gate on the reply, so none is reused unless all that it was made from is known to be the same. */
async function serveCommand(route: PublicRoute, session: Session, request: Request): Promise<Response> {
  const given = route.method === 'GET' ? inputInQuery(route, new URL(request.url).searchParams) : await bodyOf(request);
  const input = parse(route.input, given) as CommonInput;
  if (input.namespace && NAMESPACE.test(input.namespace)) session.addNamespace(input.namespace);
  const { json: body, exitStatus } =
    (await answerIfHeavy(session, { kind: 'command', name: route.name, given }, request.signal)) ??
    (await answerCommand(route.command, input, session, request));
  const headers = {
    'Cache-Control': 'no-store',
    'Content-Type': 'application/json',
    [EXIT_STATUS_HEADER]: String(exitStatus),
  };
  return new Response(body, { headers });
}

async function afterWriting(session: Session, write: () => Promise<unknown>): Promise<Response> {
  const result = await write().finally(() => session.replies.clear());
  return result instanceof Response ? result : json(result ?? null, 200);
}

function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Failure('invalid', z.prettifyError(error));
  return data;
}

/** The gate has bounded its size. */
function bodyOf(request: Request): Promise<unknown> {
  return request.json().catch(() => Promise.reject(new Failure('invalid', 'The request body is not JSON.')));
}

function refusal({ kind, message }: Failure, status = STATUS_BY_FAILURE[kind]): Response {
  return json({ error: { kind, message } }, status);
}

async function authenticate({ url, headers }: Request, mayWrite = false): Promise<Session> {
  const runtime = getRuntime();
  const query = new URL(url).searchParams;
  const context = query.get('context') ?? undefined;
  if (mayWrite && !context && runtime.contexts.length > 1) {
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
