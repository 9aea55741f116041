import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { SeenOutcome } from '@/lib/changes/expectation';
import { INSTALLED_BY_V1 } from '@/lib/state/extension-objects';
import { extensionModel } from '@/lib/state/extensions';
import { extensionStateOf } from '@/lib/state/operator-state';
import type { Session } from '@/server/session/session';
import { findLive } from './find-live';

/** Met once OLM v1 has acted on the spec as it stands, at that version, and the Deployments are ready. */
export async function observeExtension(
  session: Session,
  { name, version }: { name: string; version?: string },
): Promise<SeenOutcome> {
  // Just after a write, the cache may still show the spec before it as reached.
  const [state, extension] = await Promise.all([
    session.state(),
    findLive(session.cluster, { type: CLUSTER_EXTENSIONS, name }),
  ]);
  if (!extension) return { status: 'pending', happened: `There is no ClusterExtension ${name} yet.` };
  const model = extensionModel(state, extension);
  const deployments = await session.read(RESOURCES.deployments, {
    namespace: model.namespace,
    labels: INSTALLED_BY_V1,
  });
  const object = { kind: model.extension.kind, name };
  const { kind, detail } = extensionStateOf(model, deployments);
  if (kind === 'failed' || kind === 'stuck') return { status: 'failed', happened: detail, object };
  if (kind === 'unknown') return { status: 'unknown', happened: detail, object };
  if (kind === 'installing' || kind === 'upgrading' || kind === 'removing')
    return { status: 'pending', happened: detail, object };
  const running = model.installed!.version;
  return { status: !version || version === running ? 'met' : 'pending', happened: `It runs at ${running}.`, object };
}
