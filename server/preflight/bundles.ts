import { known, unknown, type Fact } from '@/lib/base/check/fact';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { ResolvedStep } from '@/lib/preflight/rollout';
import { pointerOf, resolveSteps, type BundlePointer, type UnpackedBundle } from '@/lib/preflight/steps';
import type { Session } from '@/server/session/session';
import { KEEP, keptOnDisk, readObject, remembered } from './reads';
import { unpackBundle } from './unpack';

const keyOf = ({ namespace, name }: BundlePointer): string => `${namespace}/${name}`;

/** A plan's steps with their real manifests. */
export async function readSteps(session: Session, plan: InstallPlan): Promise<ResolvedStep[]> {
  const pointers = new Map(
    (plan.status?.plan ?? []).flatMap((step) => pointerOf(step) ?? []).map((each) => [keyOf(each), each]),
  );
  const bundles = new Map(
    await Promise.all([...pointers].map(async ([key, pointer]) => [key, await readBundle(session, pointer)] as const)),
  );
  return resolveSteps(plan, (pointer) => bundles.get(keyOf(pointer))!);
}

/**
 * The ConfigMap is read again every minute, which also checks access again; it is unpacked only when it has changed.
 * A look `ahead` of any plan may find it absent or still empty, so that answer is kept apart from a plan's.
 */
export function readBundle(
  session: Session,
  { namespace, name }: BundlePointer,
  { ahead = false } = {},
): Promise<Fact<UnpackedBundle>> {
  const key = `bundle ${namespace}/${name}`;
  return remembered(session, ahead ? `${key} ahead` : key, KEEP.aMinute, async () => {
    const configMap = await readObject(session, { type: RESOURCES.configMaps, namespace, name });
    if (!configMap.known) return unknown(`The bundle's ConfigMap cannot be read. ${configMap.reason}`);
    const { value } = configMap;
    if (!value) return unknown(`The bundle's ConfigMap, ${namespace}/${name}, is gone.`);
    const version = `${key} ${value.metadata.uid} ${value.metadata.resourceVersion}`;
    const unpack = (): Promise<UnpackedBundle> => unpackBundle(value);
    return remembered(session, version, KEEP.byVersion, async () =>
      known(await keptOnDisk(session, [version], unpack)),
    );
  });
}
