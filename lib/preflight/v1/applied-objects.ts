import type { PolicyRule, Role, RoleBinding } from '@/lib/base/kube/builtin';
import { gvkOf, type Gvk, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, CsvPermission } from '@/lib/base/kube/olm';
import { RESOURCES, type ObjectRef, type ResourceType } from '@/lib/base/kube/resources';

/** An object that OLM v1 writes for a bundle. */
export interface AppliedObject extends ObjectRef {
  /** For a role. */
  rules?: PolicyRule[];
  /** For a binding. */
  roleRef?: RoleBinding['roleRef'];
}

export interface Placement {
  namespace: string;
  watchNamespace?: string;
  /** Whether cert-manager issues a webhook's certificate. OpenShift's service CA needs no objects. */
  usesCertManager: boolean;
  /** Adds the names that OpenShift 4.18 gives generated roles. The next release renames them, so both are needed. */
  withFirstNames?: boolean;
  /** SHA-224 of a text, in hexadecimal. */
  sha224: (text: string) => string;
}

const READ_NAMESPACES: PolicyRule = { verbs: ['get', 'list', 'watch'], apiGroups: [''], resources: ['namespaces'] };
const CLUSTER_SCOPED = /^(Cluster|Console|CustomResourceDefinition$|PriorityClass$)/;
const MAX_NAME_LENGTH = 63;

/** A bundle may hold only a few kinds, and all of them have regular plurals. */
function typeOf({ group, version, kind }: Gvk): ResourceType {
  const plural = `${kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie')}s`;
  return { group, version, kind, plural, namespaced: !CLUSTER_SCOPED.test(kind) };
}

export const CERTIFICATES = typeOf({ group: 'cert-manager.io', version: 'v1', kind: 'Certificate' });
const ISSUERS = typeOf({ ...CERTIFICATES, kind: 'Issuer' });
const WEBHOOK_TYPES = new Map<string, ResourceType>([
  ['ValidatingAdmissionWebhook', RESOURCES.validatingWebhooks],
  ['MutatingAdmissionWebhook', RESOURCES.mutatingWebhooks],
]);

export function csvIn(objects: KubeObject[]): ClusterServiceVersion | undefined {
  return objects.find(({ kind }) => kind === RESOURCES.csvs.kind) as ClusterServiceVersion | undefined;
}

/** The bundle with its CSV's permissions as OLM v1 grants them: namespace permissions apply everywhere, and read namespaces. */
export function withV1Permissions(objects: KubeObject[], watchNamespace?: string): KubeObject[] {
  const csv = csvIn(objects);
  const install = csv?.spec?.install;
  if (!install?.spec?.permissions?.length || watchNamespace) return objects;
  const { permissions, clusterPermissions = [] } = install.spec;
  const promoted = permissions.map((each) => ({ ...each, rules: [...(each.rules ?? []), READ_NAMESPACES] }));
  const spec = { ...install.spec, permissions: [], clusterPermissions: [...clusterPermissions, ...promoted] };
  return objects.map((object) =>
    object === csv ? { ...csv, spec: { ...csv.spec, install: { ...install, spec } } } : object,
  );
}

/** Mirrors operator-controller's registry+v1 generators, as far as names, kinds and rules go. */
export function appliedObjects(bundle: KubeObject[], placement: Placement): AppliedObject[] {
  const objects = withV1Permissions(bundle, placement.watchNamespace);
  const csv = csvIn(objects);
  const at = (type: ResourceType, name: string): ObjectRef => ({
    type,
    name,
    namespace: type.namespaced ? placement.namespace : undefined,
  });
  const shipped = objects
    .filter((object) => object !== csv)
    .map((object: Role & RoleBinding) => ({
      ...at(typeOf(gvkOf(object)), object.metadata.name),
      rules: object.rules,
      roleRef: object.roleRef,
    }));
  const { deployments = [], permissions = [], clusterPermissions = [] } = csv?.spec?.install?.spec ?? {};
  const accounts = new Set([...permissions, ...clusterPermissions].map((each) => each.serviceAccountName || 'default'));
  accounts.delete('default');
  const rbac = (
    each: CsvPermission,
    role: ResourceType,
    binding: ResourceType,
    namespace?: string,
  ): AppliedObject[] => {
    const name = withSuffix(`${csv!.metadata.name}-${each.serviceAccountName || 'default'}`, hashOf(each, placement));
    return [
      { type: role, name, namespace, rules: each.rules },
      { type: binding, name, namespace, roleRef: { kind: role.kind, name } },
    ];
  };
  // That release makes namespace permissions cluster-wide without the rule for namespaces, so their hash differs.
  const isRenamed = placement.withFirstNames && !placement.watchNamespace;
  const unextended = (isRenamed && csvIn(bundle)?.spec?.install?.spec?.permissions) || [];
  const webhooks = (csv?.spec?.webhookdefinitions ?? []) as {
    type?: string;
    generateName?: string;
    deploymentName?: string;
  }[];
  const serving = [...new Set(webhooks.map(({ deploymentName = '' }) => deploymentName))].flatMap((deployment) => {
    const service = withSuffix(deployment.replaceAll('.', '-'), 'service');
    const certificate = withSuffix(service, 'cert');
    const issued = [at(CERTIFICATES, certificate), at(ISSUERS, withSuffix(certificate, 'selfsigned-issuer'))];
    return [at(RESOURCES.services, service), ...(placement.usesCertManager ? issued : [])];
  });
  return [
    ...shipped,
    ...[...accounts].map((name) => at(RESOURCES.serviceAccounts, name)),
    ...clusterPermissions.flatMap((each) => rbac(each, RESOURCES.clusterRoles, RESOURCES.clusterRoleBindings)),
    ...unextended.flatMap((each) => rbac(each, RESOURCES.clusterRoles, RESOURCES.clusterRoleBindings)),
    ...permissions.flatMap((each) => rbac(each, RESOURCES.roles, RESOURCES.roleBindings, placement.watchNamespace)),
    ...deployments.map(({ name }) => at(RESOURCES.deployments, name)),
    ...webhooks.flatMap(({ type = '', generateName = '' }) =>
      WEBHOOK_TYPES.has(type) ? [at(WEBHOOK_TYPES.get(type)!, generateName.replace(/-$/, ''))] : [],
    ),
    ...serving,
  ];
}

function withSuffix(base: string, suffix: string): string {
  const isLong = base.length + suffix.length > MAX_NAME_LENGTH;
  return `${isLong ? base.slice(0, MAX_NAME_LENGTH - suffix.length - 1) : base}-${suffix}`;
}

/** operator-controller's `DeepHashObject`: the permission as Go encodes it, hashed, in base 36. */
function hashOf({ serviceAccountName = '', rules }: CsvPermission, { sha224 }: Placement): string {
  const unlessEmpty = (list: string[] | undefined): string[] | undefined => (list?.length ? list : undefined);
  const encoded = rules?.map(({ verbs, apiGroups, resources, resourceNames, nonResourceURLs }) => ({
    verbs: verbs ?? null,
    apiGroups: unlessEmpty(apiGroups),
    resources: unlessEmpty(resources),
    resourceNames: unlessEmpty(resourceNames),
    nonResourceURLs: unlessEmpty(nonResourceURLs),
  }));
  const json = JSON.stringify({ serviceAccountName, rules: encoded ?? null });
  const escaped = json.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
  return BigInt(`0x${sha224(`${escaped}\n`)}`).toString(36);
}
