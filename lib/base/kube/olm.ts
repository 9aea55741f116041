import type { DeploymentSpec, PolicyRule } from './builtin';
import type { Condition, Gvk, KubeObject, LabelSelector } from './objects';

export type Approval = 'Automatic' | 'Manual';
export type InstallModeType = 'OwnNamespace' | 'SingleNamespace' | 'MultiNamespace' | 'AllNamespaces';

export interface InstallMode {
  type: InstallModeType;
  supported?: boolean;
}

export interface Reference {
  apiVersion?: string;
  kind?: string;
  namespace?: string;
  name?: string;
  uid?: string;
}

export interface Subscription extends KubeObject {
  spec?: {
    name?: string;
    source?: string;
    sourceNamespace?: string;
    channel?: string;
    startingCSV?: string;
    installPlanApproval?: Approval;
    config?: Record<string, unknown>;
  };
  status?: {
    state?: string;
    currentCSV?: string;
    installedCSV?: string;
    installPlanRef?: Reference;
    installPlanGeneration?: number;
    catalogHealth?: { catalogSourceRef?: Reference; healthy?: boolean; lastUpdated?: string }[];
    conditions?: Condition[];
    lastUpdated?: string;
  };
}

export interface PlanStep {
  resolving?: string;
  status?: string;
  optional?: boolean;
  resource?: Partial<Gvk> & { name?: string; sourceName?: string; sourceNamespace?: string; manifest?: string };
}

export interface BundleLookup {
  path?: string;
  identifier?: string;
  replaces?: string;
  catalogSourceRef?: Reference;
  properties?: string;
  conditions?: Condition[];
}

export interface InstallPlan extends KubeObject {
  spec?: { clusterServiceVersionNames?: string[]; approval?: Approval; approved?: boolean; generation?: number };
  status?: {
    phase?: string;
    message?: string;
    startTime?: string;
    catalogSources?: string[];
    conditions?: Condition[];
    plan?: PlanStep[];
    bundleLookups?: BundleLookup[];
    attenuatedServiceAccountRef?: Reference;
  };
}

export interface Descriptor {
  path?: string;
  displayName?: string;
  description?: string;
  'x-descriptors'?: string[];
}

/** An entry under `customresourcedefinitions`, whose name is `plural.group`, or under `apiservicedefinitions`. */
export interface ApiDescription {
  name?: string;
  group?: string;
  version?: string;
  kind?: string;
  displayName?: string;
  description?: string;
  resources?: { kind?: string; version?: string; name?: string }[];
  specDescriptors?: Descriptor[];
  statusDescriptors?: Descriptor[];
}

export interface ApiDescriptions {
  owned?: ApiDescription[];
  required?: ApiDescription[];
}

export interface WebhookDefinition {
  type?: string;
  generateName?: string;
  deploymentName?: string;
  failurePolicy?: string;
  rules?: { apiGroups?: string[]; resources?: string[]; operations?: string[] }[];
  conversionCRDs?: string[];
}

export interface CsvPermission {
  serviceAccountName?: string;
  rules?: PolicyRule[];
}

/** The descriptive fields that a CSV's spec and a PackageManifest's `currentCSVDesc` share. */
export interface CsvSummary {
  displayName?: string;
  description?: string;
  version?: string;
  provider?: { name?: string; url?: string };
  keywords?: string[];
  links?: { name?: string; url?: string }[];
  maintainers?: { name?: string; email?: string }[];
  maturity?: string;
  minKubeVersion?: string;
  installModes?: InstallMode[];
  customresourcedefinitions?: ApiDescriptions;
  apiservicedefinitions?: ApiDescriptions;
  nativeAPIs?: Gvk[];
}

export interface CsvDescription extends CsvSummary {
  annotations?: Record<string, string>;
  labels?: Record<string, string>;
}

export interface CsvPhaseChange {
  phase?: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
  lastUpdateTime?: string;
}

export interface RequirementStatus extends Partial<Gvk> {
  name?: string;
  status?: string;
  message?: string;
  dependents?: RequirementStatus[];
}

export interface ClusterServiceVersion extends KubeObject {
  spec?: CsvSummary & {
    replaces?: string;
    skips?: string[];
    release?: string;
    icon?: { base64data?: string; mediatype?: string }[];
    relatedImages?: { name?: string; image?: string }[];
    webhookdefinitions?: WebhookDefinition[];
    install?: {
      strategy?: string;
      spec?: {
        deployments?: { name: string; label?: Record<string, string>; spec?: DeploymentSpec }[];
        permissions?: CsvPermission[];
        clusterPermissions?: CsvPermission[];
      };
    };
  };
  status?: CsvPhaseChange & { conditions?: CsvPhaseChange[]; requirementStatus?: RequirementStatus[] };
}

export interface CatalogSource extends KubeObject {
  spec?: {
    sourceType?: string;
    image?: string;
    address?: string;
    configMap?: string;
    displayName?: string;
    publisher?: string;
    priority?: number;
    updateStrategy?: { registryPoll?: { interval?: string } };
    grpcPodConfig?: Record<string, unknown>;
  };
  status?: {
    reason?: string;
    message?: string;
    latestImageRegistryPoll?: string;
    connectionState?: { address?: string; lastObservedState?: string; lastConnect?: string };
    registryService?: { serviceName?: string; serviceNamespace?: string; port?: string; createdAt?: string };
  };
}

export interface OperatorGroup extends KubeObject {
  spec?: {
    targetNamespaces?: string[];
    selector?: LabelSelector;
    serviceAccountName?: string;
    staticProvidedAPIs?: boolean;
    upgradeStrategy?: string;
  };
  status?: { namespaces?: string[]; serviceAccountRef?: Reference; conditions?: Condition[]; lastUpdated?: string };
}

export interface OperatorCondition extends KubeObject {
  spec?: { conditions?: Condition[]; overrides?: Condition[]; deployments?: string[]; serviceAccounts?: string[] };
  status?: { conditions?: Condition[] };
}

export interface OperatorObject extends KubeObject {
  status?: { components?: { refs?: (Reference & { conditions?: Condition[] })[] } };
}

export interface OlmConfig extends KubeObject {
  spec?: { features?: { disableCopiedCSVs?: boolean } };
  status?: { conditions?: Condition[] };
}

export interface Deprecation {
  message?: string;
}

export interface PackageChannel {
  name: string;
  currentCSV?: string;
  currentCSVDesc?: CsvDescription;
  deprecation?: Deprecation;
  entries?: { name: string; version?: string; deprecation?: Deprecation }[];
}

export interface PackageManifest extends KubeObject {
  status?: {
    packageName?: string;
    catalogSource?: string;
    catalogSourceNamespace?: string;
    catalogSourceDisplayName?: string;
    catalogSourcePublisher?: string;
    provider?: { name?: string; url?: string };
    defaultChannel?: string;
    deprecation?: Deprecation;
    channels?: PackageChannel[];
  };
}
