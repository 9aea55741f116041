import type { Change } from '@/lib/changes/change';
import { holdOperatorChange, releaseChange } from '@/lib/changes/hold';
import { readExtension } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';

interface Shown {
  name: string;
  uid: string;
}

export async function buildHold(session: Session, request: Shown & { reason: string; at: string }): Promise<Change> {
  const by = await session.cluster.whoAmI().catch(() => undefined);
  return holdOperatorChange((await readExtension(session, request)).extension, {
    reason: request.reason,
    at: request.at,
    by,
  });
}

export async function buildRelease(session: Session, request: Shown): Promise<Change> {
  return releaseChange(request.name, [(await readExtension(session, request)).extension]);
}
