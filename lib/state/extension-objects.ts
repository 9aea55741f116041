import type { CustomResourceDefinition as Crd, Deployment } from '@/lib/base/kube/builtin';
import { trueCondition, type KubeObject, type LabelSelector } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import type { ExtensionModel } from './extensions';

/** Where an operator goes by namespace and name, this namespace says that the name is a ClusterExtension's. */
export const EXTENSION_NAMESPACE = '-';

export const OWNER_NAME_LABEL = 'olm.operatorframework.io/owner-name';
export const HELM_RELEASE = 'meta.helm.sh/release-name';

/** Selects all that OLM v1 has installed, so one watch of a kind serves every extension. */
export const INSTALLED_BY_V1: LabelSelector = {
  matchLabels: { 'olm.operatorframework.io/owner-kind': CLUSTER_EXTENSIONS.kind },
};

/** Selects the Secrets in which OLM v1 keeps its Helm releases, in its own namespace. */
export const RELEASE_SECRETS: LabelSelector = { matchLabels: { owner: 'operator-controller' } };

/** An extension's releases. A large one goes on in chunks, which its first Secret owns. */
export function releaseSecretsOf(extension: string, secrets: KubeObject[]): KubeObject[] {
  const keys = secrets.flatMap(({ metadata }) => (metadata.labels?.name === extension ? metadata.name : []));
  return secrets.filter(({ metadata: { name, labels } }) => keys.includes(name) || keys.includes(labels?.key ?? ''));
}

export function ownedBy<T extends KubeObject>(extension: string, objects: T[]): T[] {
  return objects.filter(({ metadata }) => metadata.labels?.[OWNER_NAME_LABEL] === extension);
}

/** What makes Helm, and so OLM v1, take an existing object as its own. */
export function adoptionMarks(
  extension: string,
  namespace: string,
): Record<'labels' | 'annotations', Record<string, string>> {
  return {
    labels: { 'app.kubernetes.io/managed-by': 'Helm' },
    annotations: { [HELM_RELEASE]: extension, 'meta.helm.sh/release-namespace': namespace },
  };
}

export function isAdoptedBy(extension: string, namespace: string, { metadata }: KubeObject): boolean {
  const marks = adoptionMarks(extension, namespace);
  const has = (field: keyof typeof marks): boolean =>
    Object.entries(marks[field]).every(([key, value]) => metadata[field]?.[key] === value);
  return has('labels') && has('annotations');
}

/** `isObserved`: the status is about the spec as it stands. `isUpdated`: every Pod is of the newest template, too. */
function rolloutOf({ metadata, spec, status = {} }: Deployment): { isObserved: boolean; isUpdated: boolean } {
  const { updatedReplicas, observedGeneration } = status as { updatedReplicas?: number; observedGeneration?: number };
  const isObserved = (observedGeneration ?? Infinity) >= (metadata.generation ?? 0);
  // The controller leaves out a count of zero. A status that no controller wrote has neither field.
  const updated = updatedReplicas ?? (observedGeneration === undefined ? (spec?.replicas ?? 1) : 0);
  return { isObserved, isUpdated: isObserved && updated >= Math.max(spec?.replicas ?? 1, status.replicas ?? 0) };
}

/** Whether every Pod that a Deployment wants is ready, of its newest template. */
export function isRolledOut(deployment: Deployment): boolean {
  return rolloutOf(deployment).isUpdated && (deployment.status?.readyReplicas ?? 0) >= (deployment.spec?.replicas ?? 1);
}

/** Kubernetes has neither finished the rollout nor given up on it. Just after an edit, the conditions tell of the last one. */
export function isStillStarting(deployment: Deployment): boolean {
  const { conditions } = deployment.status ?? {};
  const { isObserved, isUpdated } = rolloutOf(deployment);
  const reason = conditions?.find(({ type }) => type === 'Progressing')?.reason;
  const isOver = reason === 'ProgressDeadlineExceeded' || (reason === 'NewReplicaSetAvailable' && isUpdated);
  return !isObserved || (!isOver && !trueCondition(conditions, 'ReplicaFailure'));
}

/**
 * OLM v1 writes no CSV. This one describes what it did install, for the views that read a CSV. The descriptors come
 * from the catalog, and the examples from the Pod template, to which OLM v1 copies the CSV's annotations.
 */
export function csvOfExtension(model: ExtensionModel, deployments: Deployment[], crds: Crd[]): ClusterServiceVersion {
  const { extension, name, namespace, installed, resolution } = model;
  const listed = resolution.outcome === 'resolved' && !model.incoming ? resolution.choice.bundle.csv : undefined;
  const owned = crds.flatMap((crd) => {
    const described = listed?.customresourcedefinitions?.owned?.filter((api) => api.name === crd.metadata.name);
    const { kind, version } = typeOfCrd(crd) ?? {};
    return described?.length ? described : [{ name: crd.metadata.name, kind, version }];
  });
  const annotations = { ...listed?.annotations, ...deployments[0]?.spec?.template?.metadata?.annotations };
  return {
    apiVersion: `${RESOURCES.csvs.group}/${RESOURCES.csvs.version}`,
    kind: RESOURCES.csvs.kind,
    metadata: {
      name: installed?.name ?? name,
      namespace,
      uid: `${extension.metadata.uid} ${installed?.name}`,
      annotations: { ...annotations, 'olm.targetNamespaces': model.watchNamespace ?? '' },
    },
    spec: {
      version: installed?.version,
      customresourcedefinitions: { owned },
      install: { spec: { deployments: deployments.map(({ metadata, spec }) => ({ name: metadata.name, spec })) } },
    },
  };
}
