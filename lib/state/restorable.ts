import type { KubeObject } from '@/lib/base/kube/objects';
import { LAST_APPLIED } from '@/lib/base/kube/sanitize';
import { ANNOTATIONS } from './annotations';

/** Names the plan that created a dependency's Subscription. */
export const GENERATED_BY = 'olm.generated-by';

const isWrittenByOlm = (key: string): boolean =>
  key.startsWith('operators.coreos.com/') || [GENERATED_BY, 'olm.managed', 'olm.providedAPIs'].includes(key);

/** An object as it can be created again. Unlike `cleanManifest`, it keeps the marks by which Helm or Argo CD own it. */
export function restorable<T extends KubeObject>({ apiVersion, kind, metadata, spec }: T): T {
  const own = (entries: Record<string, string> = {}): Record<string, string> | undefined => {
    const kept = Object.entries(entries).filter(
      ([key]) => !isWrittenByOlm(key) && key !== LAST_APPLIED && key !== ANNOTATIONS.reinstalls,
    );
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  };
  const { name, namespace, labels, annotations } = metadata;
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels: own(labels), annotations: own(annotations) },
    spec,
  } as T;
}
