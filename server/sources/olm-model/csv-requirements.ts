import { trueCondition } from '@/lib/base/kube/objects';
import type { ApiDescription, ClusterServiceVersion as Csv, RequirementStatus } from '@/lib/base/kube/olm';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { checkMinKubeVersion } from '@/lib/state/min-kube-version';
import { grantedAccountsOf } from './bundle-rbac';
import { hasOwnerUid } from './ownership';
import type { World } from './world';

/** A plan leaves this annotation, with a hash after it, on each CRD that it writes for a CSV. */
export const INSTALLED_ALONGSIDE = 'operatorframework.io/installed-alongside-';

export async function checkRequirements(world: World, csv: Csv): Promise<{ met: boolean; rows: RequirementStatus[] }> {
  const { owned = [], required = [] } = csv.spec?.customresourcedefinitions ?? {};
  const rows = [
    // A running operator has passed this check, and need not cost a request at every step.
    ...(csv.status?.phase === 'Succeeded' ? [] : await kubeVersionRows(world, csv)),
    ...owned.map((api) => crdRow(world, api, csv)),
    ...required.map((api) => crdRow(world, api)),
    ...grantedAccountsOf(csv).map((name) => serviceAccountRow(world, csv, name)),
  ];
  return { met: rows.every(({ status }) => status === 'Present'), rows };
}

/** Why the running operator forbids its own replacement. An admin's override decides alone. */
export function upgradeBlocker(world: World, { metadata }: Csv): string | undefined {
  const { spec, status } = world.find(RESOURCES.operatorConditions, metadata.namespace, metadata.name) ?? {};
  const override = spec?.overrides?.find(({ type }) => type === 'Upgradeable');
  const verdict = override ?? status?.conditions?.find(({ type }) => type === 'Upgradeable');
  const blocks = override ? override.status !== 'True' : verdict?.status === 'False';
  return blocks ? `the operator is not upgradeable: ${verdict?.message}` : undefined;
}

function row({ group, version, kind }: ResourceType, name: string, status: string, message: string): RequirementStatus {
  return { group, version, kind, name, status, message };
}

async function kubeVersionRows(world: World, { metadata, spec }: Csv): Promise<RequirementStatus[]> {
  const minimum = spec?.minKubeVersion?.replace(/^v/, '');
  if (!minimum) return [];
  const server = (await world.surroundings.cluster.kubernetesVersion()).replace(/^v/, '');
  const [status, message] =
    checkMinKubeVersion(minimum, server) !== 'met'
      ? [
          'PresentNotSatisfied',
          `CSV version requirement not met: minKubeVersion (${minimum}) > server version (${server})`,
        ]
      : ['Present', `CSV minKubeVersion (${minimum}) less than server version (v${server})`];
  return [row(RESOURCES.csvs, metadata.name, status, message)];
}

function crdRow(world: World, { name = '', version }: ApiDescription, owner?: Csv): RequirementStatus {
  const verdict = (status: string, message: string): RequirementStatus => row(RESOURCES.crds, name, status, message);
  const crd = world.find(RESOURCES.crds, undefined, name);
  if (!crd) return verdict('NotPresent', 'CRD is not present');
  const alongside = Object.entries(crd.metadata.annotations ?? {})
    .filter(([key]) => key.startsWith(INSTALLED_ALONGSIDE))
    .map(([, csv]) => csv);
  const isAlongside = (csvName?: string): boolean => alongside.includes(`${owner?.metadata.namespace}/${csvName}`);
  if (isAlongside(owner?.spec?.replaces) && !isAlongside(owner?.metadata.name)) {
    return verdict('PresentNotSatisfied', `CRD installed alongside other CSV(s): ${owner?.spec?.replaces}`);
  }
  if (!crd.spec?.versions?.some((candidate) => candidate.name === version && candidate.served)) {
    return verdict('NotPresent', 'CRD version not served');
  }
  return trueCondition(crd.status?.conditions, 'Established')
    ? verdict('Present', 'CRD is present and Established condition is true')
    : verdict('PresentNotAvailable', 'CRD is present but the Established condition is False (not available)');
}

function serviceAccountRow(world: World, csv: Csv, name: string): RequirementStatus {
  const type = RESOURCES.serviceAccounts;
  const account = world.find(type, csv.metadata.namespace, name);
  if (!account) return row(type, name, 'NotPresent', 'Service account does not exist');
  return account.metadata.ownerReferences?.length && !hasOwnerUid(account, csv)
    ? row(type, name, 'PresentNotSatisfied', 'Service account is owned by another ClusterServiceVersion')
    : row(type, name, 'Present', '');
}
