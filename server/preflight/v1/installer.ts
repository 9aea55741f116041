import { known, unknown, type Fact } from '@/lib/base/check/fact';
import { valueAt } from '@/lib/base/documents/paths';
import { isFailure } from '@/lib/base/errors';
import type { Role, RoleBinding } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { fullResourceName, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import type { Grant } from '@/lib/preflight/grants';
import type { AppliedObject } from '@/lib/preflight/v1/applied-objects';
import { INSTALLER_LABEL, installerRoleName, type Installer } from '@/lib/preflight/v1/installer';
import { installerRights, missingRights, rulesHeldBy } from '@/lib/preflight/v1/installer-rights';
import type { Session } from '@/server/session/session';
import { readCrd } from '../crds';
import { itemsOf } from '../reads';

/** Later releases of OLM v1 install with their own rights, and their CRD no longer requires `serviceAccount`. */
export async function wantsInstaller(session: Session): Promise<boolean> {
  const crd = await readCrd(session, fullResourceName(CLUSTER_EXTENSIONS));
  const version = crd.known
    ? crd.value?.spec?.versions?.find(({ name }) => name === CLUSTER_EXTENSIONS.version)
    : undefined;
  const required = valueAt(version?.schema?.openAPIV3Schema, ['properties', 'spec', 'required']);
  // Naming an account is harmless where it is ignored, so that is the answer in doubt.
  return !Array.isArray(required) || required.includes('serviceAccount');
}

interface InstallerRequest {
  name: string;
  namespace: string;
  account: string;
  /** That of the `Platform`. */
  objectSets?: string;
}

/** `installed` are the objects that the account must still be able to replace and delete. */
export async function readInstaller(
  session: Session,
  { name, namespace, account, objectSets }: InstallerRequest,
  objects: Fact<AppliedObject[]>,
  installed: AppliedObject[],
): Promise<Installer> {
  const list = async <T extends KubeObject>(type: ResourceType<T>, within?: string): Promise<Fact<T[]>> =>
    itemsOf(await session.watched(type, { namespace: within }), within);
  const homes = [
    ...new Set([namespace, ...(objects.known ? objects.value : []).flatMap((each) => each.namespace ?? [])]),
  ];
  const [accounts, ...lists] = await Promise.all([
    list(RESOURCES.serviceAccounts, namespace),
    list(RESOURCES.clusterRoles),
    list(RESOURCES.clusterRoleBindings),
    ...homes.flatMap((home) => [list(RESOURCES.roles, home), list(RESOURCES.roleBindings, home)]),
  ]);
  const rbac = lists.flatMap((fact): KubeObject[] => (fact.known ? fact.value : []));
  const held = rulesHeldBy(namespace, account, {
    roles: rbac.filter(({ kind }) => kind.endsWith('Role')) as Role[],
    bindings: rbac.filter(({ kind }) => kind.endsWith('Binding')) as RoleBinding[],
  });
  const [unread] = lists.flatMap((fact) => (fact.known ? [] : [fact]));
  const missing = (): Fact<Grant[]> => {
    if (!objects.known) return objects;
    try {
      const lacking = missingRights(installerRights(name, objects.value, objectSets), held);
      return lacking.length > 0 && unread ? unread : known(lacking);
    } catch (error) {
      if (isFailure(error, 'too-large')) return unknown(error.message);
      throw error;
    }
  };
  const replaced = installed.map(({ rules, roleRef, ...ref }) => ref);
  return {
    namespace,
    account,
    exists: accounts.known ? known(accounts.value.some(({ metadata }) => metadata.name === account)) : accounts,
    needs: objects.known ? known(installerRights(name, [...replaced, ...objects.value], objectSets)) : objects,
    missing: missing(),
    generated: rbac.filter(
      ({ metadata }) => metadata.name === installerRoleName(name) && metadata.labels?.[INSTALLER_LABEL] === name,
    ),
  };
}
