import { isFailure } from '@/lib/base/errors';
import { refOf } from '@/lib/base/kube/resources';
import type { Change } from '@/lib/changes/change';
import {
  olmInstallChange,
  readRelease,
  refusalToInstall,
  type NamespaceMarks,
} from '@/lib/features/doctor/olm/install';
import type { Session } from '@/server/session/session';
import { olmReport } from './diagnosis';

export async function installOlmChange(
  session: Session,
  { files, ...marks }: NamespaceMarks & { files: { name: string; text: string }[] },
): Promise<Change> {
  const olm = await olmReport(session, true);
  const refusal = refusalToInstall(olm);
  if (refusal) return refusal;
  const planned = readRelease(files).map(async ({ type, object }) => {
    const existing = await session.cluster
      .get(refOf(type, object))
      .catch((error) => (isFailure(error, 'not-found') ? undefined : Promise.reject(error)));
    return { type, object, existing };
  });
  return olmInstallChange(olm, await Promise.all(planned), marks);
}
