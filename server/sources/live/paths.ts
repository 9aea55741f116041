import { Failure } from '@/lib/base/errors';
import { apiVersionOf } from '@/lib/base/kube/objects';
import type { ObjectRef, ResourceType } from '@/lib/base/kube/resources';
import { formatSelector } from '@/lib/base/kube/selectors';
import type { Query } from '@/server/sources/cluster';

/** Names are untrusted, and a URL would resolve `..` into another resource. */
function segment(name: string): string {
  if (['', '.', '..'].includes(name) || /[/%]/.test(name)) {
    throw new Failure('invalid', `${JSON.stringify(name)} cannot be a name in Kubernetes.`);
  }
  return encodeURIComponent(name);
}

export function groupVersionPath({ group, version }: Pick<ResourceType, 'group' | 'version'>): string {
  const groupVersion = apiVersionOf({ group: group && segment(group), version: segment(version) });
  return `/${group ? 'apis' : 'api'}/${groupVersion}`;
}

export function collectionPath(type: ResourceType, namespace: string | undefined): string {
  const scope = type.namespaced && namespace ? `/namespaces/${segment(namespace)}` : '';
  return `${groupVersionPath(type)}${scope}/${segment(type.plural)}`;
}

export function objectApiPath({ type, namespace, name }: ObjectRef, subresource?: string): string {
  if (type.namespaced && !namespace) throw new Failure('invalid', `${type.kind} ${name} needs a namespace.`);
  return `${collectionPath(type, namespace)}/${segment(name)}${subresource ? `/${subresource}` : ''}`;
}

/** The path comes from an object's status, so it must not climb out of the Service's proxy. */
export function proxyPath(service: ObjectRef, path: string): string {
  return `${objectApiPath(service, 'proxy')}/${path.split('/').filter(Boolean).map(segment).join('/')}`;
}

export function selectorParams({ labels, fields = {} }: Query): Record<string, string | undefined> {
  const escaped = Object.entries(fields).map(([field, value]) => `${field}=${value.replace(/[\\,=]/g, '\\$&')}`);
  return { labelSelector: labels && formatSelector(labels), fieldSelector: escaped.join(',') };
}
