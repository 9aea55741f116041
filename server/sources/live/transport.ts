import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { Failure, isFailure, messageOf, type FailureKind } from '@/lib/base/errors';
import type { Credentials } from '@/server/sources/kubeconfig/credentials';
import { patienceSeconds } from '../cluster';

export interface ApiRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  params?: Record<string, string | undefined>;
  body?: object;
  accept?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** It is a POST that stores nothing, such as an access review. */
  isQuestion?: boolean;
  /** How long the server may say nothing. Zero is for ever. */
  silenceMs?: number;
}

const RATE_LIMIT_RETRIES = 2;
const ON_THIS_MACHINE = /^https?:\/\/(127\.0\.0\.1|localhost|\[::1\])([:/]|$)/;

const FAILURE_BY_STATUS: Record<number, FailureKind> = {
  400: 'invalid',
  401: 'unauthorized',
  403: 'forbidden',
  404: 'not-found',
  409: 'conflict',
  410: 'expired',
  413: 'too-large',
  422: 'invalid',
  429: 'rate-limited',
  // A gateway gave up waiting, so a write may still have happened.
  502: 'unreachable',
  504: 'unreachable',
};

export function failureOfStatus(code: number, message: string): Failure {
  return new Failure(FAILURE_BY_STATUS[code] ?? 'unavailable', message);
}

/** Resolves with a successful response. It repeats only what the server refused unread: a 401 once, and a 429. */
export async function openRequest(credentials: Credentials, request: ApiRequest): Promise<IncomingMessage> {
  for (let attempt = 0; ; attempt++) {
    const { generation } = credentials;
    const response = await send(credentials, request);
    const code = response.statusCode ?? 0;
    if ((code >= 200 && code < 300) || code === 304) return response;
    const body = await textOf(response).catch(() => '');
    if (code === 401) credentials.forget(generation);
    if (code === 401 && attempt === 0) continue;
    if (code !== 429 || attempt >= RATE_LIMIT_RETRIES) throw failureOfStatus(code, explain(code, body));
    await delay(Math.min(Number(response.headers['retry-after']) || 1, 5) * 1000);
  }
}

export async function requestJson<T>(credentials: Credentials, request: ApiRequest): Promise<T> {
  // A list shrinks to a tenth, which pays on any way but the one within this machine.
  const headers = ON_THIS_MACHINE.test(credentials.target.cluster.server) ? undefined : { 'Accept-Encoding': 'gzip' };
  const response = await openRequest(credentials, { ...request, headers });
  const body = await textOf(response).catch((error) => Promise.reject(connectionFailure(credentials, error)));
  try {
    return JSON.parse(body);
  } catch {
    throw new Failure('unavailable', `${credentials.target.cluster.server} did not answer as a Kubernetes API server.`);
  }
}

function textOf(response: IncomingMessage): Promise<string> {
  return text(response.headers['content-encoding'] === 'gzip' ? response.compose(createGunzip()) : response);
}

export function connectionFailure(credentials: Credentials, error: unknown): Failure {
  if (isFailure(error)) return error;
  credentials.dropIdleConnections();
  const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
  return new Failure('unreachable', `No answer from the API server at ${credentials.target.cluster.server}: ${cause}`);
}

/** A server may close an idle connection just as a request is put on it. Whether it read that request is unknown. */
export function wasClosedWhileIdle({ reusedSocket }: ClientRequest, { code }: NodeJS.ErrnoException): boolean {
  return reusedSocket && (code === 'ECONNRESET' || code === 'EPIPE');
}

function changesNothing({ method = 'GET', params, isQuestion = false }: ApiRequest): boolean {
  return method === 'GET' || isQuestion || params?.dryRun !== undefined;
}

async function send(
  credentials: Credentials,
  request: ApiRequest,
  mayRepeat = changesNothing(request),
): Promise<IncomingMessage> {
  const { method = 'GET', body, signal, silenceMs = patienceSeconds() * 1000 } = request;
  const url = new URL(credentials.target.cluster.server + request.path);
  for (const [key, value] of Object.entries(request.params ?? {})) if (value) url.searchParams.set(key, value);
  const payload = body && JSON.stringify(body);
  const contentType = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
  const options: RequestOptions = {
    method,
    signal,
    headers: {
      Accept: request.accept ?? 'application/json',
      'User-Agent': 'olmscope',
      ...request.headers,
      ...(payload && { 'Content-Type': contentType, 'Content-Length': Buffer.byteLength(payload) }),
    },
  };
  await credentials.applyToHTTPSOptions(options);
  return new Promise((resolve, reject) => {
    let incoming: IncomingMessage | undefined;
    const outgoing = (url.protocol === 'https:' ? https : http).request(url, { ...options, timeout: silenceMs });
    // The agent would pass a proxy's own answer off as the server's.
    outgoing.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) reject(connectionFailure(credentials, new Error(`its proxy answered ${statusCode}`)));
    });
    outgoing.on('response', (response) => resolve((incoming = response)));
    outgoing.on('timeout', () => (incoming ?? outgoing).destroy(new Error(`silent for ${silenceMs / 1000} s`)));
    outgoing.on('error', (error) => {
      if (signal?.aborted) return reject(error);
      const failure = connectionFailure(credentials, error);
      if (mayRepeat && !incoming && wasClosedWhileIdle(outgoing, error)) resolve(send(credentials, request, false));
      else reject(failure);
    });
    outgoing.end(payload);
  });
}

/** The API server sends a Status object; an aggregated API that is down sends plain text. */
function explain(code: number, body: string): string {
  if (code === 401) return 'The API server refused the credentials (401). They may have expired.';
  try {
    const { message } = JSON.parse(body);
    if (typeof message === 'string') return message;
  } catch {
    // Not a Status, so the text itself is the message.
  }
  return `The API server answered ${code}: ${body.trim().slice(0, 300)}`;
}
