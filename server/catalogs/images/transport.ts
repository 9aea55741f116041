import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { setTimeout as delay } from 'node:timers/promises';
import tls from 'node:tls';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { patienceSeconds } from '@/server/sources/cluster';
import { wasClosedWhileIdle } from '@/server/sources/live/transport';
import { proxyFromEnvironment, throughProxy } from '@/server/sources/proxy';
import { caFileFor, secureContextFor } from './certificates';

export interface HttpRequest {
  accept?: string;
  /** Goes to the request's own origin, and to no other that it redirects to. */
  authorization?: string;
  /** Makes it a POST. */
  form?: URLSearchParams;
  /** The first byte that is wanted. */
  from?: number;
  /** registries.conf says so of its registry. */
  isInsecure?: boolean;
}

export interface HttpReply {
  response: IncomingMessage;
  /** Who answered, after redirects. */
  url: URL;
}

const MAX_REDIRECTS = 5;
/** These three are containers/image's, for a 429. */
const MAX_ATTEMPTS = 5;
const FIRST_WAIT_MS = 2000;
const MAX_WAIT_MS = 60_000;
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/;

export function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || /^127(\.\d+){3}$/.test(hostname);
}

/** Like Docker, olmscope speaks plain HTTP only within this machine, or where registries.conf allows it. */
export function requireSecure(url: URL, from: URL, isInsecure = false): void {
  const mayBePlain = isInsecure || (isLoopback(url) && isLoopback(from));
  if (url.protocol === 'https:' || (url.protocol === 'http:' && mayBePlain)) return;
  throw new Failure(
    'invalid',
    `${from.host} points to ${url.protocol}//${url.host}, which is not HTTPS and is not followed.`,
  );
}

export class NotTlsFailure extends Failure {
  constructor(host: string) {
    super(
      'unreachable',
      `${host} does not speak HTTPS. Plain HTTP is used only on this machine, or where registries.conf says insecure.`,
    );
  }
}

export async function send(first: URL, request: HttpRequest): Promise<HttpReply> {
  let url = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const isSameOrigin = url.origin === first.origin;
    const response = await sendPatiently(
      url,
      isSameOrigin ? request : { ...request, authorization: undefined, form: undefined },
    );
    const { location } = response.headers;
    if (![301, 302, 303, 307, 308].includes(response.statusCode!) || !location) return { response, url };
    response.destroy();
    if (!URL.canParse(location, url))
      throw new Failure('invalid', `${url.host} redirects to something that is no URL.`);
    const next = new URL(location, url);
    requireSecure(next, url, request.isInsecure);
    url = next;
  }
  throw new Failure('unavailable', `${first.host} redirects more than the limit of ${MAX_REDIRECTS} times.`);
}

async function sendPatiently(url: URL, request: HttpRequest): Promise<IncomingMessage> {
  for (let attempt = 1, wait = FIRST_WAIT_MS; ; attempt++, wait *= 2) {
    const response = await sendOnce(url, request);
    if (response.statusCode !== 429 || attempt === MAX_ATTEMPTS) return response;
    response.destroy();
    const after = response.headers['retry-after'] ?? '';
    const asked = /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
    wait = Math.min(asked >= 0 ? asked : wait, MAX_WAIT_MS);
    await delay(wait);
  }
}

async function sendOnce(url: URL, asked: HttpRequest, mayRepeat = !asked.form): Promise<IncomingMessage> {
  const { accept, authorization, form, from, isInsecure } = asked;
  const proxy = proxyFromEnvironment(url.href);
  const headers = {
    'user-agent': 'olmscope',
    ...(accept && { accept }),
    ...(authorization && { authorization }),
    ...(from && { range: `bytes=${from}-` }),
    ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
  };
  // A socket's own timeout does not cover a proxy that never answers.
  const silence = new Failure('unreachable', `${url.host} was silent for ${patienceSeconds()} s.`);
  let timer: NodeJS.Timeout | undefined;
  try {
    const isSecure = url.protocol === 'https:';
    const proxied = proxy && (await throughProxy(proxy, url.hostname));
    const options = {
      method: form ? 'POST' : 'GET',
      headers,
      ...proxied,
      ...(isSecure && tlsSettings(url, isInsecure)),
    };
    return await new Promise((resolve, reject) => {
      let isSettled = false;
      const request = (isSecure ? https : http).request(url, options, (response) => {
        request.setTimeout(patienceSeconds() * 1000, () => response.destroy(silence));
        isSettled = true;
        resolve(response);
      });
      timer = setTimeout(() => {
        isSettled = true;
        reject(silence);
        request.destroy();
      }, patienceSeconds() * 1000);
      request.on('error', (error) => {
        if (!mayRepeat || isSettled || !wasClosedWhileIdle(request, error)) return reject(error);
        clearTimeout(timer);
        resolve(sendOnce(url, asked, false));
      });
      request.end(form?.toString());
    });
  } catch (error) {
    throw isFailure(error) ? error : describeFault(error as NodeJS.ErrnoException, url, proxy);
  } finally {
    clearTimeout(timer);
  }
}

function describeFault(error: NodeJS.ErrnoException, { host }: URL, proxy = ''): Failure {
  if (/wrong version number|packet length too long/.test(error.message)) return new NotTlsFailure(host);
  if (UNTRUSTED.test(error.code ?? '')) {
    return new Failure(
      'unreachable',
      `The certificate of ${host} is signed by an unknown CA. Save that CA as ${caFileFor(host)}.`,
    );
  }
  const via = proxy && ` through the proxy ${URL.canParse(proxy) ? new URL(proxy).host : 'that the environment names'}`;
  return new Failure('unreachable', `${host} cannot be reached${via}: ${messageOf(error) || error.code}.`);
}

function tlsSettings({ host, hostname }: URL, isInsecure = false): tls.ConnectionOptions {
  return {
    secureContext: secureContextFor(host),
    rejectUnauthorized: !isInsecure,
    // In a proxy's tunnel, Node would check the certificate of an IP address against the name localhost.
    checkServerIdentity: (_name, certificate) => tls.checkServerIdentity(hostname, certificate),
  };
}

export async function readBody(response: IncomingMessage, what: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of response) {
      if ((size += chunk.length) > maxBytes) {
        throw new Failure('too-large', `${what} is over the limit of ${maxBytes / 2 ** 20} MiB.`);
      }
      chunks.push(chunk);
    }
  } catch (error) {
    throw isFailure(error)
      ? error
      : new Failure('unreachable', `${what} broke off after ${size} bytes: the connection was closed.`);
  }
  return Buffer.concat(chunks);
}
