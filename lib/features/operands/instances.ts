import { jsonItemsIn } from '@/lib/base/documents/document';
import { toYaml } from '@/lib/base/documents/yaml';
import {
  apiVersionOf,
  gvkOf,
  idOf,
  isRecord,
  type Condition,
  type Gvk,
  type KubeObject,
} from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import type { ResourceType } from '@/lib/base/kube/resources';
import { LAST_APPLIED } from '@/lib/base/kube/sanitize';
import type { DraftView, Instance } from './views';

export const groupKindOf = ({ kind, group }: Gvk): string => `${kind}.${group}`;

const textOrNothing = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export function conditionsIn(value: unknown): Condition[] {
  return (Array.isArray(value) ? value : []).filter(isRecord).map((condition) => ({
    type: textOrNothing(condition.type),
    status: textOrNothing(condition.status),
    reason: textOrNothing(condition.reason),
    message: textOrNothing(condition.message),
  }));
}

/** A custom resource's status has whatever shape its author chose. */
export function instanceOf(object: KubeObject): Instance {
  const status = isRecord(object.status) ? object.status : {};
  return {
    ...idOf(object),
    createdAt: object.metadata.creationTimestamp,
    isDeleting: Boolean(object.metadata.deletionTimestamp),
    phase: textOrNothing(status.phase) ?? textOrNothing(status.state),
    conditions: conditionsIn(status.conditions),
  };
}

export function examplesOf(csv: ClusterServiceVersion, type: ResourceType, into: string): DraftView['examples'] {
  const { annotations = {} } = csv.metadata;
  const given = ['operatorframework.io/initialization-resource', 'alm-examples']
    .flatMap((key) => jsonItemsIn(annotations[key]))
    .filter(isRecord)
    .filter(({ apiVersion, kind }) => kind === type.kind && String(apiVersion).startsWith(`${type.group}/`));
  const bare = { apiVersion: apiVersionOf(type), kind: type.kind, metadata: {}, spec: {} };
  return (given.length > 0 ? given : [bare]).map((example: Record<string, unknown>) => {
    const { apiVersion, kind, metadata, status, ...body } = example;
    const { namespace, ...own } = isRecord(metadata) ? metadata : ({} as Record<string, unknown>);
    const name = textOrNothing(own.name) ?? 'example';
    const placed = { ...own, name, namespace: type.namespaced ? into : undefined };
    return { name, yaml: toYaml({ apiVersion, kind, metadata: placed, ...body }) };
  });
}

/** An instance without the fields that the cluster keeps for itself. */
export function editablePartOf({ apiVersion, kind, metadata, status, ...body }: KubeObject): KubeObject {
  const { [LAST_APPLIED]: lastApplied, ...annotations } = metadata.annotations ?? {};
  const { name, namespace, labels, finalizers, ownerReferences } = metadata;
  const shown = { name, namespace, labels, annotations: Object.keys(annotations).length > 0 ? annotations : undefined };
  return { apiVersion, kind, metadata: { ...shown, finalizers, ownerReferences }, ...body };
}

export function editableOf(instance: KubeObject): string {
  return toYaml(editablePartOf(instance));
}

export function isInstanceOf(object: KubeObject, type: Gvk): boolean {
  return groupKindOf(gvkOf(object)) === groupKindOf(type);
}
