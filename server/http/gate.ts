import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { BASE_PATH, isApi, refuse, type Exchange } from './responses';

const MAX_BODY_BYTES = 2 * 2 ** 20;

export interface GateOptions {
  /** The origins that the dashboard is reached at. Their hosts are the only Hosts allowed. */
  origins: URL[];
  /** Probes come to the Pod's own address. */
  probesFromAnyHost: boolean;
  /** Lets the request through, or answers it. */
  admit: (exchange: Exchange) => boolean | Promise<boolean>;
  development: boolean;
}

/** Everything passes here before Next sees it. Resolves with whether the request may go on. */
export async function passGate(
  request: IncomingMessage,
  response: ServerResponse,
  options: GateOptions,
): Promise<boolean> {
  const url = new URL(`http://olmscope${request.url?.startsWith('/') ? request.url : '/'}`);
  const exchange = { request, response, url };
  const { host, origin } = request.headers;
  const deny = (status: number, kind: string, message: string): false => (
    refuse(exchange, status, kind, message),
    false
  );
  setSecurityHeaders(exchange, options.development);

  const isOwnHost = options.origins.some((allowed) => allowed.host === host?.toLowerCase());
  if (['/healthz', `${BASE_PATH}/healthz`].includes(url.pathname) && (isOwnHost || options.probesFromAnyHost)) {
    response.setHeader('Content-Type', 'text/plain').end('ok\n');
    return false;
  }
  if (!isOwnHost) return deny(403, 'forbidden', 'This Host is not one that olmscope serves.');
  if (origin !== undefined && !options.origins.some((allowed) => allowed.origin === origin)) {
    return deny(403, 'forbidden', 'A request from another origin is refused.');
  }
  if (request.headers['transfer-encoding']) return deny(411, 'invalid', 'A request body needs a Content-Length.');
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) {
    return deny(413, 'too-large', `A request body may hold at most ${MAX_BODY_BYTES / 2 ** 20} MiB.`);
  }
  return options.admit(exchange);
}

function setSecurityHeaders({ request, response, url }: Exchange, development: boolean): void {
  const nonce = randomBytes(16).toString('base64');
  const page = [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${development ? " 'unsafe-eval'" : ''}`,
    // The graph positions its nodes with style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
  ];
  // An SVG icon that is opened in a tab of its own is a document, and must run nothing either.
  const data = ["default-src 'none'", "style-src 'unsafe-inline'", 'img-src data:', 'sandbox'];
  const policy = [...(isApi(url) ? data : page), "frame-ancestors 'none'"].join('; ');
  // Next reads the nonce for its own scripts from the request.
  request.headers['content-security-policy'] = policy;
  request.headers['x-nonce'] = nonce;
  response.setHeader('Content-Security-Policy', policy);
  response.setHeader('X-Content-Type-Options', 'nosniff');
  response.setHeader('Referrer-Policy', 'same-origin');
  response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
}
