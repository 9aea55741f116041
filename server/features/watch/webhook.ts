import { unescape } from 'node:querystring';
import pLimit from 'p-limit';
import { Agent, ProxyAgent, request, RetryAgent, type RetryHandler } from 'undici';
import { Failure } from '@/lib/base/errors';
import { proxyFromEnvironment } from '@/server/sources/proxy';

const MAX_QUEUED = 1000;
const ANSWER_MS = 10_000;
/** About four minutes in all. */
const RETRIES: RetryHandler.RetryOptions = {
  methods: ['POST'],
  maxRetries: 10,
  minTimeout: 500,
  maxTimeout: 60_000,
  statusCodes: [408, 429, 500, 502, 503, 504],
  errorCodes: [
    ...['ECONNRESET', 'ECONNREFUSED', 'EPIPE', 'ETIMEDOUT', 'ENOTFOUND', 'EAI_AGAIN'],
    ...['ENETDOWN', 'ENETUNREACH', 'EHOSTDOWN', 'EHOSTUNREACH'],
    ...['UND_ERR_SOCKET', 'UND_ERR_CONNECT_TIMEOUT', 'UND_ERR_HEADERS_TIMEOUT'],
  ],
};

/** Posts JSON to one URL, in order. The URL is a credential, so no message here holds any part of it. */
export class Webhook {
  private readonly url: URL;
  private readonly headers: Record<string, string> = { 'content-type': 'application/json' };
  private readonly dispatcher: RetryAgent;
  private readonly inTurn = pLimit(1);
  /** How many bodies are not yet delivered or given up. */
  queued = 0;

  constructor(address: string, retries: RetryHandler.RetryOptions = {}) {
    const url = URL.parse(address);
    if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
      throw new Failure('invalid', 'The webhook must be a URL that starts with https:// or http://.');
    const { username, password } = (this.url = url);
    if (username || password)
      this.headers.authorization = `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
    const [proxy, timeouts] = [proxyFromEnvironment(address), { headersTimeout: ANSWER_MS, bodyTimeout: ANSWER_MS }];
    const agent = proxy ? new ProxyAgent({ uri: proxy, ...timeouts }) : new Agent(timeouts);
    this.dispatcher = new RetryAgent(agent, { ...RETRIES, ...retries });
  }

  /** Resolves with the reason where the body was not delivered. */
  async send(body: object): Promise<string | undefined> {
    if (this.queued >= MAX_QUEUED) return `${MAX_QUEUED.toLocaleString('en')} events already wait, which is the limit.`;
    this.queued++;
    return this.inTurn(() => this.post(JSON.stringify(body)).finally(() => this.queued--));
  }

  /** Resolves once all that was sent before has been delivered or given up. */
  drained(): Promise<void> {
    return this.inTurn(() => undefined);
  }

  private async post(body: string): Promise<string | undefined> {
    const { headers, dispatcher } = this;
    try {
      const reply = await request(this.url, { method: 'POST', headers, body, dispatcher });
      await reply.body.dump();
      return reply.statusCode < 300 ? undefined : `It answered with status ${reply.statusCode}.`;
    } catch (error) {
      // The error's own message names the host.
      const { statusCode, code = 'an unknown error' } = error as { statusCode?: number; code?: string };
      return statusCode ? `It answered with status ${statusCode}.` : `The request failed with ${code}.`;
    }
  }
}
