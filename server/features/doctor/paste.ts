import { Failure } from '@/lib/base/errors';
import type { ProblemsView } from '@/lib/features/doctor/views';
import { CachedSession } from '@/server/session/cached-session';
import { objectsInText } from '@/server/sources/snapshot/object-files';
import { SnapshotCluster } from '@/server/sources/snapshot/snapshot-cluster';
import { problemsView } from './diagnosis';

const SUBJECT = 'The pasted text';

/** The objects may be from any cluster, so they are judged by themselves, and never joined to the one that is open. */
export async function diagnosePaste(text: string): Promise<ProblemsView> {
  const objects = objectsInText(text, SUBJECT);
  if (objects.length === 0) throw new Failure('invalid', `${SUBJECT} holds no Kubernetes object.`);
  const session = new CachedSession({
    info: { kind: 'snapshot', context: 'paste', readOnlyReason: `${SUBJECT} cannot be changed.`, shared: false },
    cluster: new SnapshotCluster(objects, {}, SUBJECT),
    readCatalog: () => Promise.reject(new Failure('unknown', `${SUBJECT} holds no catalog.`)),
    supplied: [],
  });
  try {
    await session.state({ withCatalogs: true });
    return await problemsView(session, {});
  } finally {
    session.close();
  }
}
