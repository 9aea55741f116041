import type { Revision } from '@/lib/state/changes-since';
import type { Session } from '@/server/session/session';
import { waitForTurn } from './turns';

const HEARTBEAT_MS = 5000;
/** The browser reconnects at once, and so passes the gate again. */
const LIFETIME_MS = 60_000;

/**
 * Server-sent events that name what has changed; the page then asks for the views that it shows. Each event is a list
 * of topics or, for a client that gives `since`, a `ChangesSince`. Nothing is queued, so a client that stops reading
 * costs no memory and misses nothing.
 */
export function changeStream(session: Session, signal: AbortSignal, since?: Revision | 'now'): Response {
  const encoder = new TextEncoder();
  const endsAt = Date.now() + LIFETIME_MS;
  let told = since === undefined || since === 'now' ? session.revision : since;
  let isFirst = since !== undefined;
  let wake = (): void => undefined;
  const unsubscribe = session.onChange(() => wake());
  const timer = setTimeout(unsubscribe, LIFETIME_MS + HEARTBEAT_MS);
  const stop = (): void => {
    clearTimeout(timer);
    unsubscribe();
  };
  signal.addEventListener('abort', stop);

  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(encoder.encode('retry: 100\n\n')),
    cancel: stop,
    async pull(controller) {
      if (Date.now() > endsAt) return controller.close();
      if (told === session.revision && !isFirst) {
        await new Promise<void>((resolve) => {
          const heartbeat = setTimeout(resolve, HEARTBEAT_MS);
          wake = () => resolve(clearTimeout(heartbeat));
        });
      }
      if (told !== session.revision && session.info.shared) await waitForTurn(session);
      const changes = session.changesSince(told);
      [told, isFirst] = [changes.revision, false];
      controller.enqueue(encoder.encode(`data: ${JSON.stringify(since === undefined ? changes.topics : changes)}\n\n`));
    },
  });
  const headers = {
    'Content-Type': 'text/event-stream',
    'Cache-Control': 'no-store, no-transform',
    'X-Accel-Buffering': 'no',
  };
  return new Response(body, { headers });
}
