import { existsSync, readdirSync, readFileSync } from 'node:fs';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import path from 'node:path';
import tls from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { patienceSeconds } from '@/server/sources/cluster';
import { configHome, dockerHome } from './credentials';

export interface HttpRequest {
  accept?: string;
  /** Goes to the request's own origin, and to no other that it redirects to. */
  authorization?: string;
  /** Makes it a POST. */
  form?: URLSearchParams;
}

export interface HttpReply {
  response: IncomingMessage;
  /** Who answered, after redirects. */
  url: URL;
}

const MAX_REDIRECTS = 5;
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/;

export function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || /^127(\.\d+){3}$/.test(hostname);
}

/** Like Docker, olmscope speaks plain HTTP only within this machine. */
export function requireSecure(url: URL, from: URL): void {
  if (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url) && isLoopback(from))) return;
  throw new Failure(
    'invalid',
    `${from.host} points to ${url.protocol}//${url.host}, which is not HTTPS and is not followed.`,
  );
}

export class NotTlsFailure extends Failure {
  constructor(host: string) {
    super('unreachable', `${host} does not speak HTTPS. Plain HTTP is used only for a registry on this machine.`);
  }
}

export async function send(first: URL, request: HttpRequest): Promise<HttpReply> {
  let url = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const isSameOrigin = url.origin === first.origin;
    const response = await sendOnce(url, isSameOrigin ? request : { accept: request.accept });
    const { location } = response.headers;
    if (![301, 302, 303, 307, 308].includes(response.statusCode!) || !location) return { response, url };
    response.destroy();
    if (!URL.canParse(location, url))
      throw new Failure('invalid', `${url.host} redirects to something that is no URL.`);
    const next = new URL(location, url);
    requireSecure(next, url);
    url = next;
  }
  throw new Failure('unavailable', `${first.host} redirects more than the limit of ${MAX_REDIRECTS} times.`);
}

async function sendOnce(url: URL, { accept, authorization, form }: HttpRequest): Promise<IncomingMessage> {
  const proxy = getProxyForUrl(url.href);
  const headers = {
    'user-agent': 'olmscope',
    ...(accept && { accept }),
    ...(authorization && { authorization }),
    ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
  };
  // A socket's own timeout does not cover a proxy that never answers.
  const silence = new Failure('unreachable', `${url.host} was silent for ${patienceSeconds()} s.`);
  let timer: NodeJS.Timeout | undefined;
  try {
    const isSecure = url.protocol === 'https:';
    const agent = proxy ? await proxyAgent(proxy) : undefined;
    const options = { method: form ? 'POST' : 'GET', headers, agent, ...(isSecure && tlsSettings(url)) };
    return await new Promise((resolve, reject) => {
      const request = (isSecure ? https : http).request(url, options, (response) => {
        request.setTimeout(patienceSeconds() * 1000, () => response.destroy(silence));
        resolve(response);
      });
      timer = setTimeout(() => {
        reject(silence);
        request.destroy();
      }, patienceSeconds() * 1000);
      request.on('error', reject).end(form?.toString());
    });
  } catch (error) {
    throw isFailure(error) ? error : describeFault(error as NodeJS.ErrnoException, url, proxy);
  } finally {
    clearTimeout(timer);
  }
}

async function proxyAgent(proxy: string): Promise<http.Agent> {
  if (proxy.startsWith('socks')) return new (await import('socks-proxy-agent')).SocksProxyAgent(proxy);
  return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy);
}

function describeFault(error: NodeJS.ErrnoException, { host }: URL, proxy: string): Failure {
  if (/wrong version number|packet length too long/.test(error.message)) return new NotTlsFailure(host);
  if (UNTRUSTED.test(error.code ?? '')) {
    const where = path.join(configHome(), 'containers/certs.d', host, 'ca.crt');
    return new Failure(
      'unreachable',
      `The certificate of ${host} is signed by an unknown CA. Save that CA as ${where}.`,
    );
  }
  const via = proxy && ` through the proxy ${URL.canParse(proxy) ? new URL(proxy).host : 'that the environment names'}`;
  return new Failure('unreachable', `${host} cannot be reached${via}: ${messageOf(error) || error.code}.`);
}

/** A registry's `certs.d` folder holds its CAs as `*.crt`, and a client certificate as `NAME.cert` and `NAME.key`. */
function tlsSettings({ host, hostname }: URL): tls.ConnectionOptions {
  const files = [path.join(configHome(), 'containers'), dockerHome(), '/etc/containers', '/etc/docker']
    .map((root) => path.join(root, 'certs.d', host))
    .filter((folder) => existsSync(/* turbopackIgnore: true */ folder))
    .flatMap((folder) => readdirSync(/* turbopackIgnore: true */ folder).map((name) => path.join(folder, name)));
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
  const authorities = [...files.filter((file) => file.endsWith('.crt')), ...(SSL_CERT_FILE ? [SSL_CERT_FILE] : [])];
  // Setting `ca` drops those that Node would have used.
  if (authorities.length > 0 && NODE_EXTRA_CA_CERTS) authorities.push(NODE_EXTRA_CA_CERTS);
  const cert = files.find((file) => file.endsWith('.cert'));
  return {
    // In a proxy's tunnel, Node would check the certificate of an IP address against the name localhost.
    checkServerIdentity: (_name, certificate) => tls.checkServerIdentity(hostname, certificate),
    ...(authorities.length > 0 && { ca: [...tls.rootCertificates, ...authorities.map((file) => readFileSync(file))] }),
    ...(cert && { cert: readFileSync(cert), key: readFileSync(cert.replace(/cert$/, 'key')) }),
  };
}

export async function readBody(response: IncomingMessage, what: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    if ((size += chunk.length) > maxBytes) {
      throw new Failure('too-large', `${what} is over the limit of ${maxBytes / 2 ** 20} MiB.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
