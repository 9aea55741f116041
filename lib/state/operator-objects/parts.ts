import type { ExtensionPart, Part } from './member';

export interface PartInfo {
  title: string;
  /** What it is, and who created it. */
  sentence: string;
  /** The kinds that must be readable before the part can be called empty. */
  kinds: string[];
  /** Column and row. Every operator's map has the same shape, so it has to be learnt only once. */
  cell: [column: number, row: number];
  /** The part that its edge comes from. */
  parent?: Part;
  /** Shown even while empty, because every working operator has it. */
  expected?: boolean;
}

const CSV = 'ClusterServiceVersion';

export const OPERATOR_PARTS: Record<Exclude<Part, ExtensionPart>, PartInfo> = {
  catalog: {
    title: 'CatalogSource',
    sentence:
      'The catalog that offers the operator and its upgrades. An admin, or the cluster’s installer, created it.',
    kinds: ['CatalogSource'],
    cell: [0, 0],
    expected: true,
  },
  unpacking: {
    title: 'Unpacked bundles',
    sentence:
      'Before it writes a plan, OLM runs a Job that copies the bundle’s manifests into a ConfigMap, with a ServiceAccount and a Role for that alone.',
    kinds: ['ConfigMap'],
    cell: [0, 1],
    parent: 'catalog',
  },
  subscription: {
    title: 'Subscription',
    sentence:
      'The request to install a package and follow one of its channels. A person or a GitOps tool creates it, or OLM for a dependency.',
    kinds: ['Subscription'],
    cell: [2, 0],
    parent: 'catalog',
    expected: true,
  },
  operator: {
    title: 'Operator',
    sentence:
      'A cluster-wide index of everything that carries this operator’s label. OLM creates it and keeps it current.',
    kinds: ['Operator'],
    cell: [4, 0],
    parent: 'subscription',
  },
  plan: {
    title: 'InstallPlan',
    sentence:
      'The list of objects to create for one install or upgrade. OLM writes it, and runs it once it is approved. A namespace keeps its last five.',
    kinds: ['InstallPlan'],
    cell: [2, 1],
    parent: 'subscription',
    expected: true,
  },
  dependencies: {
    title: 'Dependencies',
    sentence: 'Subscriptions to the operators that this one requires. OLM generated them, as steps of an InstallPlan.',
    kinds: ['Subscription'],
    cell: [4, 1],
    parent: 'plan',
  },
  csv: {
    title: CSV,
    sentence:
      'One version of the operator: how to run it, its permissions and its APIs. The InstallPlan creates it from the bundle, and OLM then acts on it.',
    kinds: [CSV],
    cell: [2, 2],
    parent: 'plan',
    expected: true,
  },
  copies: {
    title: 'Copied CSVs',
    sentence:
      'OLM copies the CSV into every namespace that the operator watches, to tell people there that its APIs work. A copy runs nothing.',
    kinds: [CSV],
    cell: [0, 2],
    parent: 'csv',
  },
  group: {
    title: 'OperatorGroup',
    sentence:
      'Chooses the namespaces that operators here watch. An admin, or the cluster’s installer, created it; a namespace needs exactly one.',
    kinds: ['OperatorGroup'],
    cell: [4, 2],
    parent: 'csv',
    expected: true,
  },
  deployment: {
    title: 'Deployment',
    sentence: 'Runs the operator. OLM creates it from the CSV’s install strategy, and puts it back if it is deleted.',
    kinds: ['Deployment'],
    cell: [0, 3],
    parent: 'csv',
    expected: true,
  },
  'replica-sets': {
    title: 'ReplicaSet',
    sentence: 'Keeps one revision’s Pods running. Kubernetes creates one whenever the Deployment’s template changes.',
    kinds: ['ReplicaSet'],
    cell: [0, 4],
    parent: 'deployment',
  },
  pods: {
    title: 'Pod',
    sentence: 'The operator’s running process, which reconciles its custom resources. The ReplicaSet creates it.',
    kinds: ['Pod'],
    cell: [0, 5],
    parent: 'replica-sets',
    expected: true,
  },
  'service-account': {
    title: 'ServiceAccount',
    sentence: 'The identity under which the operator calls the API server. The InstallPlan creates it.',
    kinds: ['ServiceAccount'],
    cell: [1, 3],
    parent: 'csv',
    expected: true,
  },
  bindings: {
    title: 'RoleBinding',
    sentence: 'Grants a Role to the operator’s ServiceAccount, in one namespace. OLM creates it along with the Role.',
    kinds: ['RoleBinding'],
    cell: [1, 4],
    parent: 'service-account',
  },
  roles: {
    title: 'Role',
    sentence:
      'What the operator may do in one namespace. OLM creates it from the CSV’s permissions, or the bundle ships it.',
    kinds: ['Role'],
    cell: [1, 5],
    parent: 'bindings',
  },
  'cluster-bindings': {
    title: 'ClusterRoleBinding',
    sentence: 'Grants a ClusterRole to the operator’s ServiceAccount, everywhere. OLM creates it along with the role.',
    kinds: ['ClusterRoleBinding'],
    cell: [2, 4],
    parent: 'service-account',
  },
  'cluster-roles': {
    title: 'ClusterRole',
    sentence:
      'Rights across the cluster. OLM creates it from the CSV’s clusterPermissions, and from its permissions too when it watches all namespaces; or the bundle ships it.',
    kinds: ['ClusterRole'],
    cell: [2, 5],
    parent: 'cluster-bindings',
  },
  bundled: {
    title: 'Other objects',
    sentence: 'Further objects that the bundle ships, or that OLM creates for the CSV’s webhooks and API services.',
    kinds: ['Service', 'ConfigMap'],
    cell: [2, 3],
    parent: 'csv',
  },
  condition: {
    title: 'OperatorCondition',
    sentence: 'Where the operator can tell OLM that it must not be upgraded now. OLM creates one for each CSV.',
    kinds: ['OperatorCondition'],
    cell: [3, 3],
    parent: 'csv',
    expected: true,
  },
  'condition-rbac': {
    title: 'Its Role and binding',
    sentence: 'They let the operator update its own OperatorCondition, and no other. OLM creates them.',
    kinds: [],
    cell: [3, 4],
    parent: 'condition',
  },
  apis: {
    title: 'CRDs and APIs',
    sentence:
      'The kinds that the operator adds to the cluster. The InstallPlan creates the CRDs, which outlive an uninstall.',
    kinds: ['CustomResourceDefinition'],
    cell: [4, 3],
    parent: 'csv',
  },
  'api-roles': {
    title: 'ClusterRoles per API',
    sentence:
      'OLM creates these for each API. They aggregate into the built-in admin, edit and view roles, so that people can use the new kinds.',
    kinds: ['ClusterRole'],
    cell: [4, 4],
    parent: 'apis',
  },
  'group-roles': {
    title: 'Aggregated ClusterRoles',
    sentence: 'They gather the roles of every API in the OperatorGroup. OLM creates three for each group.',
    kinds: [],
    cell: [4, 5],
    parent: 'api-roles',
  },
};

/** The map of a ClusterExtension. It keeps the places of a v0 operator's, without all that OLM v1 does not have. */
export const EXTENSION_PARTS: Record<ExtensionPart, PartInfo> = {
  'v1-catalog': {
    title: 'ClusterCatalog',
    sentence: 'A catalog that offers the package to the whole cluster. catalogd unpacks its image and serves it.',
    kinds: ['ClusterCatalog'],
    cell: [0, 0],
    expected: true,
  },
  extension: {
    title: 'ClusterExtension',
    sentence:
      'The request to run a package, at a version or within a range. It stands for the Subscription, the InstallPlan and the CSV of OLM v0, and owns all that is below it.',
    kinds: ['ClusterExtension'],
    cell: [2, 0],
    parent: 'v1-catalog',
    expected: true,
  },
  'v1-installer': {
    title: 'Installer account',
    sentence: 'The ServiceAccount with whose rights OLM v1 writes the bundle. An admin creates it, or olmscope does.',
    kinds: [],
    cell: [4, 0],
    parent: 'extension',
  },
  'v1-deployment': {
    title: 'Deployment',
    sentence: 'Runs the operator. OLM v1 creates it from the bundle, and does not check that it becomes ready.',
    kinds: ['Deployment'],
    cell: [0, 1],
    parent: 'extension',
    expected: true,
  },
  'v1-pods': {
    title: 'Pod',
    sentence: 'The operator’s running process, which reconciles its custom resources.',
    kinds: ['Pod'],
    cell: [0, 2],
    parent: 'v1-deployment',
    expected: true,
  },
  'v1-service-account': {
    title: 'ServiceAccount',
    sentence: 'The identity under which the operator calls the API server. It is not the installer account.',
    kinds: ['ServiceAccount'],
    cell: [1, 1],
    parent: 'extension',
  },
  'v1-bindings': {
    title: 'Role bindings',
    sentence: 'Each grants a role to the operator’s ServiceAccount. OLM v1 creates them along with the roles.',
    kinds: ['ClusterRoleBinding', 'RoleBinding'],
    cell: [2, 1],
    parent: 'extension',
  },
  'v1-roles': {
    title: 'Roles',
    sentence: 'What the operator may do. OLM v1 turns even the bundle’s namespace permissions into ClusterRoles.',
    kinds: ['ClusterRole', 'Role'],
    cell: [2, 2],
    parent: 'v1-bindings',
  },
  'v1-bundled': {
    title: 'Other objects',
    sentence: 'Further objects that the bundle ships, or that OLM v1 creates for its webhooks.',
    kinds: ['Service', 'ConfigMap'],
    cell: [3, 1],
    parent: 'extension',
  },
  'v1-apis': {
    title: 'CRDs',
    sentence:
      'The kinds that the operator adds. Deleting the ClusterExtension deletes them, and every resource of them.',
    kinds: ['CustomResourceDefinition'],
    cell: [4, 1],
    parent: 'extension',
  },
};

export const PARTS: Record<Part, PartInfo> = { ...OPERATOR_PARTS, ...EXTENSION_PARTS };
