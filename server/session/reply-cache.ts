import { AsyncLocalStorage } from 'node:async_hooks';
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Revision } from '@/lib/state/changes-since';
import { patienceSeconds } from '@/server/sources/cluster';

const MAX_CHARACTERS = 4 * 2 ** 20;

export interface JsonReply {
  body: string;
  /** Made from the body alone, so that every replica gives an equal reply the same one. */
  etag: string;
  /** The reply shows every change up to this one. */
  revision: Revision;
}

const underWay = new AsyncLocalStorage<{ isReusable: boolean; isAnswered: boolean }>();

/** One session's replies. Each is reused until anything changes, and no longer than access goes unchecked. */
export class ReplyCache {
  private readonly replies = new LRUCache<string, JsonReply>({
    maxSize: MAX_CHARACTERS,
    sizeCalculation: ({ body }, key) => body.length + key.length + 200,
    ttl: Math.ceil(patienceSeconds() * 1000),
    ttlAutopurge: true,
  });

  constructor(private readonly feed: { revision: Revision }) {}

  find(key: string): JsonReply | undefined {
    const reply = this.replies.get(key);
    return reply?.revision === this.feed.revision ? reply : undefined;
  }

  /** `compute` gives JSON. A `Response` is passed through, and not kept. */
  async build(key: string, compute: () => Promise<string | Response>): Promise<JsonReply | Response> {
    const { revision } = this.feed;
    const request = { isReusable: true, isAnswered: false };
    const body = await underWay.run(request, compute);
    request.isAnswered = true;
    if (typeof body !== 'string') return body;
    const reply = { body, revision, etag: `"${createHash('sha256').update(body).digest('base64url').slice(0, 27)}"` };
    if (request.isReusable) this.replies.set(key, reply);
    else this.replies.delete(key);
    return reply;
  }

  /** No watch would say when that reading goes out of date. Work that outlives its request may improve any reply. */
  noteUnwatchedRead(): void {
    const request = underWay.getStore();
    if (request?.isAnswered) this.replies.clear();
    else if (request) request.isReusable = false;
  }

  clear(): void {
    this.replies.clear();
  }
}
