import type { Gvk } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';

const { csvs, subscriptions, secrets, configMaps, services, serviceAccounts, crds } = RESOURCES;
const { roles, roleBindings, clusterRoles, clusterRoleBindings } = RESOURCES;

/** The kinds that `ExecutePlan` reads into types of its own, and so writes at these versions. */
const KNOWN_BY_NAME: Gvk[] = [
  ...[csvs, subscriptions, secrets, configMaps, services, serviceAccounts],
  ...[roles, roleBindings, clusterRoles, clusterRoleBindings],
];

export function isKnownByName(kind: string): boolean {
  return kind === crds.kind || KNOWN_BY_NAME.some((known) => known.kind === kind);
}

/** The API through which OLM v0 applies a manifest. Of a CRD's `apiVersion` it reads the version alone. */
export function appliedApi({ group, version, kind }: Gvk): Gvk {
  const api = KNOWN_BY_NAME.find((known) => known.kind === kind);
  return { group: api?.group ?? (kind === crds.kind ? crds.group : group), version: api?.version ?? version, kind };
}
