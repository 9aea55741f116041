import { jsonItemsIn } from '@/lib/base/documents/document';
import type { Gvk } from '@/lib/base/kube/objects';
import type { ApiDescription, ClusterServiceVersion, CsvSummary, Subscription } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import type { Installed } from '@/lib/catalog/next-hop';
import { readPropertiesText, type BundleProperties } from '@/lib/catalog/properties';
import type { ClusterState } from './cluster-state';
import { findObject, inNamespace } from './collection';

export const COPIED_FROM = 'olm.copiedFrom';
export const PROPERTIES = 'operatorframework.io/properties';

/** The namespace of the original, when this CSV is a copy. */
export function copiedFrom({ metadata, status }: ClusterServiceVersion): string | undefined {
  const origin = metadata.labels?.[COPIED_FROM] ?? metadata.annotations?.['olm.operatorNamespace'];
  if (origin && origin !== metadata.namespace) return origin;
  return status?.reason === 'Copied' ? (origin ?? '') : undefined;
}

export function isCopy(csv: ClusterServiceVersion): boolean {
  return copiedFrom(csv) !== undefined;
}

export function originalCsvs(state: ClusterState, namespace: string | undefined): ClusterServiceVersion[] {
  return inNamespace(state.csvs, namespace).filter((csv) => !isCopy(csv));
}

export function findCsv(
  state: ClusterState,
  namespace: string | undefined,
  name: string | undefined,
): ClusterServiceVersion | undefined {
  const csv = findObject(state.csvs, namespace, name);
  return csv && !isCopy(csv) ? csv : undefined;
}

/** What the resolver calls "current". During an upgrade this is already the new CSV. */
export function installedCsv(state: ClusterState, subscription: Subscription): ClusterServiceVersion | undefined {
  return findCsv(state, subscription.metadata.namespace, subscription.status?.installedCSV);
}

export const asInstalled = memoize((csv: ClusterServiceVersion): Installed => ({
  name: csv.metadata.name,
  version: csv.spec?.version ?? '',
}));

export function apisOf(summary: CsvSummary | undefined, side: 'owned' | 'required'): (ApiDescription & Gvk)[] {
  const crds = (summary?.customresourcedefinitions?.[side] ?? []).map((api) => ({
    ...api,
    group: api.name?.split('.').slice(1).join('.'),
  }));
  return [...crds, ...(summary?.apiservicedefinitions?.[side] ?? [])].map((api) => ({
    ...api,
    group: api.group ?? '',
    version: api.version ?? '',
    kind: api.kind ?? '',
  }));
}

/** The provided APIs, less those that the author marks as internal. */
export function userFacingApis(
  summary: CsvSummary | undefined,
  annotations: Record<string, string> | undefined,
): (ApiDescription & Gvk)[] {
  const internal = jsonItemsIn(annotations?.['operators.operatorframework.io/internal-objects']);
  return apisOf(summary, 'owned').filter(({ name }) => !internal.includes(name));
}

/** What an installed CSV provides and requires: from the properties that OLM recorded, else from its spec. */
export const factsOfCsv = memoize((csv: ClusterServiceVersion): BundleProperties & { version: string } => {
  const gvks = (side: 'owned' | 'required'): Gvk[] =>
    apisOf(csv.spec, side).map(({ group, version, kind }) => ({ group, version, kind }));
  const facts = readPropertiesText(csv.metadata.annotations?.[PROPERTIES]) ?? {
    provides: gvks('owned'),
    requires: gvks('required').map((gvk) => ({ type: 'gvk' as const, ...gvk })),
  };
  return { ...facts, version: csv.spec?.version ?? facts.version ?? '' };
});

/** All CSVs of a Subscription's operator, oldest first: an unfinished upgrade has more than one. */
export function csvsOfSubscription(state: ClusterState, subscription: Subscription): ClusterServiceVersion[] {
  const { metadata, status } = subscription;
  const lineage: ClusterServiceVersion[] = [];
  for (const name of [status?.currentCSV, status?.installedCSV]) {
    let csv = findCsv(state, metadata.namespace, name);
    for (; csv && !lineage.includes(csv); csv = findCsv(state, metadata.namespace, csv.spec?.replaces)) {
      lineage.unshift(csv);
    }
  }
  return lineage;
}
