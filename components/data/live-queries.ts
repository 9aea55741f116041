import type { Query, QueryClient } from '@tanstack/react-query';
import { isFailure } from '@/lib/base/errors';
import { isAtOrAfter, type ChangesSince, type Revision } from '@/lib/state/changes-since';

/** What each query's data is: its ETag, and the revision up to which it is known to be current. */
export const held = new WeakMap<object, { etag?: string; revision?: Revision }>();

/** The changes that came while a query was loading. */
const waiting = new WeakMap<Query, ChangesSince[]>();

/**
 * Loads again what the changes may have touched. A query that is already loading finishes first, so a busy cluster
 * neither starves the page nor leaves it behind.
 */
export function refreshQueries(client: QueryClient, changes: ChangesSince): void {
  const isLive = ({ meta }: Query): boolean => meta?.live !== undefined && meta.live !== 'never';
  for (const query of client.getQueryCache().findAll({ predicate: isLive })) void refresh(client, query, changes);
}

async function refresh(client: QueryClient, query: Query, changes: ChangesSince): Promise<void> {
  if (waiting.has(query)) return void waiting.get(query)!.push(changes);
  const heard = [changes];
  if (query.state.fetchStatus === 'fetching') {
    waiting.set(query, heard);
    await query.promise?.catch(() => undefined);
    // React Query marks the query idle just after its promise settles.
    await new Promise((resolve) => setTimeout(resolve));
    waiting.delete(query);
  }
  if (heard.every((each) => staysCurrent(query, each))) return;
  // Until its reply says more, it counts as loaded after these changes. A reply that fails never says.
  held.set(query, { ...held.get(query), revision: heard.at(-1)!.revision });
  const refetchType = document.hidden ? 'none' : 'active';
  await client.invalidateQueries({ queryKey: query.queryKey, exact: true, refetchType });
}

/** A reply from another replica never does, since this stream hears nothing of that one's watches. */
function staysCurrent(query: Query, changes: ChangesSince): boolean {
  // A query that does not say what it holds was loaded after the stream's previous message.
  const known = { ...held.get(query), revision: held.get(query)?.revision ?? changes.since };
  // A view that failed, or was put off while the tab was hidden, loads again once the stream is back.
  if (query.state.status === 'error' ? isUnanswered(query) : query.state.isInvalidated && query.isActive())
    return false;
  if (isAtOrAfter(known.revision, changes.revision)) return true;
  if (!isAtOrAfter(known.revision, changes.since) || isTouched(query, changes)) return false;
  held.set(query, { ...known, revision: changes.revision });
  return true;
}

function isUnanswered({ state }: Query): boolean {
  return isFailure(state.error, 'unreachable', 'unauthorized');
}

function isTouched({ meta, queryKey }: Query, { topics, namespaces }: ChangesSince): boolean {
  if (meta?.live === 'catalogs') return topics.includes('catalogs');
  if (topics.length === 0 || !namespaces) return topics.length > 0;
  if (meta?.live === 'cluster') return false;
  const params = new URL(String(queryKey[0]), 'http://olmscope').searchParams;
  return !params.has('namespace') || [...params.values()].some((value) => namespaces.includes(value));
}
