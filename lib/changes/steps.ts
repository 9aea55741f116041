import { apiVersionOf, type KubeObject, type ObjectMeta } from '@/lib/base/kube/objects';
import { refOf, type ResourceType } from '@/lib/base/kube/resources';
import type { Step } from './change';
import { overwrittenBy } from './merge-patch';

export type PatchStep = Extract<Step, { action: 'patch' }>;

export function manifestOf<T extends KubeObject>(type: ResourceType<T>, metadata: ObjectMeta, spec?: T['spec']): T {
  return { apiVersion: apiVersionOf(type), kind: type.kind, metadata, ...(spec ? { spec } : {}) } as T;
}

export function createStep(type: ResourceType, object: KubeObject, words: string): Step {
  return { action: 'create', words, target: refOf(type, object), object };
}

/** Applies only to the object that was shown, not to a later one of the same name, and overwrites nobody's edit. */
export function patchStep(
  type: ResourceType,
  object: KubeObject,
  patch: Record<string, unknown>,
  words: string,
): PatchStep {
  const preconditions = { uid: object.metadata.uid };
  return {
    action: 'patch',
    words,
    target: refOf(type, object),
    patch,
    preconditions,
    overwrites: overwrittenBy(patch, object),
  };
}

/** With `unchanged`, any edit since the object was read also stops the step. */
export function deleteStep(
  type: ResourceType,
  object: KubeObject,
  words: string,
  { wait, unchanged, orphan }: { wait?: boolean; unchanged?: boolean; orphan?: boolean } = {},
): Step {
  const { uid, resourceVersion } = object.metadata;
  const preconditions = unchanged ? { uid, resourceVersion } : { uid };
  return { action: 'delete', words, target: refOf(type, object), preconditions, wait, orphan };
}
