import { createHash } from 'node:crypto';
import { apiVersionOf, type KubeObject, type ObjectMeta, type OwnerReference } from '@/lib/base/kube/objects';
import type { Reference } from '@/lib/base/kube/olm';
import type { ResourceType } from '@/lib/base/kube/resources';

export const MANAGED = { 'olm.managed': 'true' };
const COMPONENT_PREFIX = 'operators.coreos.com/';

export function manifest<T extends KubeObject>(type: ResourceType<T>, metadata: ObjectMeta, body: object = {}): T {
  return { apiVersion: apiVersionOf(type), kind: type.kind, metadata, ...body } as T;
}

export function referenceTo({ apiVersion, kind, metadata }: KubeObject): Reference {
  return { apiVersion, kind, namespace: metadata.namespace, name: metadata.name, uid: metadata.uid };
}

export function ownerReferencesTo({ apiVersion, kind, metadata }: KubeObject, controller = false): OwnerReference[] {
  return [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller, blockOwnerDeletion: false }];
}

export function hasOwnerUid({ metadata }: KubeObject, owner: KubeObject): boolean {
  return metadata.ownerReferences?.some(({ uid }) => uid === owner.metadata.uid) ?? false;
}

/** How OLM marks what an owner reference cannot: a cluster-scoped object that a namespaced one owns. */
export function ownerLabels({ kind, metadata }: KubeObject): Record<string, string> {
  const { name, namespace = '' } = metadata;
  return { ...MANAGED, 'olm.owner': name, 'olm.owner.kind': kind, 'olm.owner.namespace': namespace };
}

/** The label that makes an object a component of the Operator of that name. */
export function componentKey(operatorName: string): string {
  return COMPONENT_PREFIX + operatorName.slice(0, 63).replace(/[-._]+$/, '');
}

export function componentLabelsOf({ metadata }: KubeObject): Record<string, string> {
  return Object.fromEntries(Object.entries(metadata.labels ?? {}).filter(([key]) => key.startsWith(COMPONENT_PREFIX)));
}

export function hashOf(value: unknown, length: number): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}
