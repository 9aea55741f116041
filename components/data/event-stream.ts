import type { ChangesSince } from '@/lib/state/changes-since';

/** What changed (nothing, in a heartbeat), or why there is no connection. */
export type StreamMessage = ChangesSince | 'lost' | 'signed-out';

const SILENCE_MS = 25_000;
const RECONNECT_MS = 1000;

/**
 * A browser allows six connections to a host, so the tabs of one context share a stream: the visible tab that holds
 * the lock listens, and tells the others. Returns the function that leaves.
 */
export function joinStream(url: string, onMessage: (message: StreamMessage) => void): () => void {
  const channel = new BroadcastChannel(url);
  // A stream goes on from the last revision that this tab heard of, so that a reconnect loads only what changed.
  let since = 'now';
  const hear = (message: StreamMessage): void => {
    if (typeof message !== 'string') since = message.revision;
    onMessage(message);
  };
  channel.onmessage = ({ data }) => hear(data);
  const tellAll = (message: StreamMessage): void => {
    hear(message);
    channel.postMessage(message);
  };

  let turn = new AbortController();
  const followVisibility = (): void => {
    turn.abort();
    if (document.hidden) return;
    const { signal } = (turn = new AbortController());
    const lead = (): Promise<void> => listen(() => `${url}&${new URLSearchParams({ since })}`, tellAll, signal);
    // Locks need a secure context; over plain HTTP each visible tab listens for itself.
    if (window.isSecureContext) navigator.locks.request(url, { signal }, lead).catch(() => undefined);
    else void lead();
  };
  followVisibility();
  document.addEventListener('visibilitychange', followVisibility);
  return () => {
    document.removeEventListener('visibilitychange', followVisibility);
    turn.abort();
    channel.close();
  };
}

async function listen(url: () => string, tell: (message: StreamMessage) => void, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const wasHealthy = await listenOnce(url(), tell, signal);
    if (signal.aborted || wasHealthy) continue;
    tell((await isSignedOut(url(), signal)) ? 'signed-out' : 'lost');
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

/** An EventSource does not say why it failed. A proxy that signs people in answers 403, or redirects. */
async function isSignedOut(url: string, signal: AbortSignal): Promise<boolean> {
  const patience = AbortSignal.any([signal, AbortSignal.timeout(RECONNECT_MS)]);
  const reply = await fetch(url, { redirect: 'manual', signal: patience }).catch(() => undefined);
  return reply?.type === 'opaqueredirect' || reply?.status === 401 || reply?.status === 403;
}

/** Resolves, when the stream ends, with whether it had opened and was not silent. */
function listenOnce(url: string, tell: (message: StreamMessage) => void, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const source = new EventSource(url);
    let openedAt = Infinity;
    const end = (wasHealthy: boolean): void => {
      source.close();
      clearTimeout(silence);
      signal.removeEventListener('abort', leave);
      resolve(wasHealthy);
    };
    const leave = (): void => end(false);
    let silence = setTimeout(leave, SILENCE_MS);
    signal.addEventListener('abort', leave);
    source.onopen = () => (openedAt = Date.now());
    source.onerror = () => end(Date.now() - openedAt > RECONNECT_MS);
    source.onmessage = ({ data }) => {
      clearTimeout(silence);
      silence = setTimeout(leave, SILENCE_MS);
      tell(JSON.parse(data));
    };
  });
}
