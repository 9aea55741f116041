import { outOfReach, unknown, type Fact } from '@/lib/base/check/fact';
import type { LimitRange, ResourceQuota, CustomResourceDefinition, Deployment } from '@/lib/base/kube/builtin';
import type { Gvk, KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, OperatorCondition } from '@/lib/base/kube/olm';
import type { OtherProvider } from '@/lib/state/api-providers';
import type { CrdOwnership } from '@/lib/state/crd-ownership';
import type { DryRun } from './dry-run';

export const NOT_READ = unknown('It was not read from a cluster.');

export type ResourceList = Fact<KubeObject[]> & {
  /** The API server could not serve the list, as opposed to this user not being allowed to ask for it. */
  failed?: boolean;
  /** Of an unknown list, what the namespaces that could be read hold. */
  seen?: KubeObject[];
};

/** What is known of the cluster that bundles are applied to. A key that a map lacks was not read. */
export interface ClusterFacts {
  /** By name. */
  crds: Map<string, Fact<CustomResourceDefinition | undefined>>;
  /** By CRD name, then by a version that the CRD serves now. */
  resources: Map<string, Map<string, ResourceList>>;
  /** By `objectKey`: what the bundles would overwrite, and the roles that they refer to. */
  objects: Map<string, Fact<KubeObject | undefined>>;
  /** Whether the cluster serves a kind, by `gvkKey`. */
  served: Map<string, Fact<boolean>>;
  kubernetesVersion: Fact<string>;
  /** Absent where OLM does not say which release it is. */
  olmVersion?: string;
  /** A snapshot or a catalog, which can be asked nothing that it does not hold. */
  isRecording: boolean;

  namespace: Fact<KubeObject | undefined>;
  deployments: Fact<Deployment[]>;
  quotas: Fact<ResourceQuota[]>;
  limitRanges: Fact<LimitRange[]>;
  operatorConditions: Fact<OperatorCondition[]>;

  /** The CSVs that can be seen in any namespace, and why there may be more. */
  csvs: { items: ClusterServiceVersion[]; gap?: string };
  /** Who has a claim on each CRD that the bundles write, by name. Absent where there is no cluster. */
  ownership?: Map<string, CrdOwnership>;
  /** By CSV name: the OperatorGroups elsewhere that already provide its APIs. */
  otherProviders: Map<string, Fact<OtherProvider[]>>;
  /** By `dryRunKey`. */
  dryRuns: Map<string, DryRun>;
  /** On OpenShift, by a Pod's `dryRunKey`: the security context constraint that admits it, if any does. */
  admittedBy?: Map<string, Fact<string | undefined>>;
}

export function gvkKey({ group, version, kind }: Gvk): string {
  return `${group}/${version}/${kind}`;
}

export function objectKey(kind: string | undefined, name: string | undefined): string {
  return `${kind} ${name}`;
}

/** The facts where there is no cluster to read. */
export function noCluster(reason: string): ClusterFacts {
  const lacking = outOfReach(reason);
  return {
    ...{ crds: new Map(), resources: new Map(), objects: new Map(), served: new Map() },
    ...{ namespace: lacking, deployments: lacking, quotas: lacking, limitRanges: lacking },
    ...{ kubernetesVersion: lacking, operatorConditions: lacking, isRecording: true },
    ...{ csvs: { items: [], gap: reason }, otherProviders: new Map(), dryRuns: new Map() },
  };
}
