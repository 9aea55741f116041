import type { ApiService, Deployment } from '@/lib/base/kube/builtin';
import type { KubeObject, ObjectId } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import type { ResourceType } from '@/lib/base/kube/resources';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, inNamespace, isKnown, type Collection } from '@/lib/state/collection';
import { gapIn, type DoctorInput } from '../facts';

export type PartGroup =
  'CRDs' | 'Namespaces' | 'Controllers' | 'Package server' | 'OperatorGroups' | 'Aggregated roles' | 'OLM v1';

export interface OlmPart {
  group: PartGroup;
  object: ObjectId;
  /** `hosted` is a part that the cluster's control plane runs, outside the cluster. */
  status: 'present' | 'missing' | 'unhealthy' | 'unknown' | 'hosted';
  detail?: string;
}

export type OlmSource = Pick<DoctorInput, 'state' | 'read' | 'isSnapshot'>;

/** In any namespace. */
export function readNamed<T extends KubeObject>(
  { read }: OlmSource,
  type: ResourceType<T>,
  name: string,
  metadataOnly = false,
): Promise<Collection<T>> {
  return read(type, { fields: { 'metadata.name': name }, metadataOnly });
}

export function judgePart<T extends KubeObject>(
  { isSnapshot }: OlmSource,
  group: PartGroup,
  object: ObjectId,
  collection: Collection<T>,
  faultOf: (found: T) => string | undefined = () => undefined,
): OlmPart {
  const found = findObject(collection, object.namespace, object.name);
  if (found) {
    const detail = found.metadata.deletionTimestamp ? 'It is being deleted.' : faultOf(found);
    return { group, object, status: detail ? 'unhealthy' : 'present', detail };
  }
  if (isSnapshot) return { group, object, status: 'unknown', detail: 'This is not in the snapshot.' };
  if (isKnown(collection, object.namespace)) return { group, object, status: 'missing' };
  return { group, object, status: 'unknown', detail: gapIn(collection) };
}

export function faultOfDeployment({ spec, status }: Deployment): string | undefined {
  if (spec?.replicas === 0) return 'It is scaled to zero.';
  if (status?.availableReplicas) return undefined;
  return status?.conditions?.find(({ type }) => type === 'Available')?.message ?? 'It has no available Pod.';
}

export function faultOfCsv({ status }: ClusterServiceVersion): string | undefined {
  return status?.phase === 'Succeeded'
    ? undefined
    : `${status?.phase ?? 'No phase'}: ${status?.message ?? 'no message'}`;
}

export function faultOfApiService({ status }: ApiService): string | undefined {
  const available = status?.conditions?.find(({ type }) => type === 'Available');
  return available?.status === 'True' ? undefined : (available?.message ?? 'It is not Available.');
}

export const PACKAGE_API = 'v1.packages.operators.coreos.com';

/** Where a distribution puts OLM. */
export interface Layout {
  distribution: 'upstream' | 'OpenShift';
  namespace: string;
  operatorsNamespace: string;
}

export const OPENSHIFT: Layout = {
  distribution: 'OpenShift',
  namespace: 'openshift-operator-lifecycle-manager',
  operatorsNamespace: 'openshift-operators',
};

/** `home` is where OLM's controllers or its package server's CSV were found. A hosted cluster has neither. */
export function layoutOf(
  state: ClusterState,
  home: string | undefined,
  isOpenShift: boolean,
  packageApiHome?: string,
): Layout {
  const looksLikeOpenShift =
    state.globalNamespace === 'openshift-marketplace' ||
    packageApiHome === OPENSHIFT.namespace ||
    inNamespace(state.catalogSources, 'openshift-marketplace').length > 0 ||
    inNamespace(state.operatorGroups, OPENSHIFT.operatorsNamespace).length > 0;
  if (isOpenShift || home === OPENSHIFT.namespace || (!home && looksLikeOpenShift)) return OPENSHIFT;
  const namespace = home ?? packageApiHome ?? state.globalNamespace ?? 'olm';
  return { distribution: 'upstream', namespace, operatorsNamespace: 'operators' };
}

export function versionOfDeployment(deployment: Deployment | undefined): string | undefined {
  const image = deployment?.spec?.template?.spec?.containers?.[0]?.image;
  return /:v?(\d+\.\d+\.\d+[\w.-]*)(@|$)/.exec(image ?? '')?.[1];
}
