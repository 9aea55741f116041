import type { ObjectId } from '@/lib/base/kube/objects';
import { OLM_KINDS } from '@/lib/base/kube/olm-kinds';
import { catalogKey, type CatalogId } from '@/lib/state/cluster-state';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { withParams, type Params } from './url-state';

/** Stands for the namespace of an object that has none. */
export const NO_NAMESPACE = '-';

const pathOf = (...segments: string[]): string => segments.map((segment) => `/${encodeURIComponent(segment)}`).join('');

/** `name` is the Subscription's, or that of a CSV that has none. */
export function operatorPath(namespace: string, name: string, tab?: string): string {
  return pathOf('operators', namespace, name, ...(tab ? [tab] : []));
}

export function extensionPath(name: string, tab?: string): string {
  return operatorPath(EXTENSION_NAMESPACE, name, tab);
}

export function extensionReviewPath(name: string, version?: string): string {
  const path = extensionPath(name, 'review');
  return version ? `${path}?${withParams(new URLSearchParams(), { to: version })}` : path;
}

export function packagePath(catalog: CatalogId, packageName: string): string {
  return pathOf('catalog', catalog.namespace, catalog.name, packageName);
}

/** `version` is a bundle's name, and `into` the namespace. */
export function installPath(catalog: CatalogId, packageName: string, choices: Params = {}): string {
  const params = { catalog: catalogKey(catalog), package: packageName, ...choices };
  return `/install?${withParams(new URLSearchParams(), params)}`;
}

export function planReviewPath(namespace: string, name: string): string {
  return pathOf('approvals', namespace, name);
}

/** Only OLM's own kinds have a page. */
export function objectPath({ kind, namespace, name }: ObjectId): string | undefined {
  const type = Object.values(OLM_KINDS).find((candidate) => candidate.kind === kind);
  return type && pathOf('objects', type.plural, namespace || NO_NAMESPACE, name);
}
