import type { Gvk } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, OperatorGroup } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { matchesSelector } from '@/lib/base/kube/selectors';
import { apisOf, isCopy } from '@/lib/state/csv';
import { ALL_NAMESPACES, missingModes, targetsOf } from '@/lib/state/install-modes';
import { withConditions, type Controller } from './controller';
import { hashOf, manifest, ownerLabels } from './ownership';
import type { World } from './world';

const PROVIDED_APIS = 'olm.providedAPIs';
const ACCESS_LEVELS = ['admin', 'edit', 'view'] as const;

const apiName = ({ kind, version, group }: Gvk): string => `${kind}.${version}.${group}`;
const apisProvidedBy = ({ spec }: ClusterServiceVersion): string[] => apisOf(spec, 'owned').map(apiName);
const apisListedBy = ({ metadata }: OperatorGroup): string[] => metadata.annotations?.[PROVIDED_APIS]?.split(',') ?? [];

export function aggregationLabel(api: Gvk, level: string): string {
  return `olm.opgroup.permissions/aggregate-to-${hashOf(apiName(api), 16)}-${level}`;
}

export const operatorGroups: Controller<OperatorGroup> = {
  type: RESOURCES.operatorGroups,
  async reconcile(world, group) {
    const { namespace, name } = group.metadata;
    const crowded = world.in(RESOURCES.operatorGroups, namespace).length > 1;
    const message = 'Multiple OperatorGroup found in the same namespace';
    const condition = { type: 'MultipleOperatorGroup', status: 'True', reason: 'MultipleOperatorGroupsFound', message };
    const updated = await world.setStatus(RESOURCES.operatorGroups, group, {
      namespaces: resolveTargets(world, group),
      conditions: withConditions(world, group.status?.conditions, [condition.type], crowded ? [condition] : []),
      lastUpdated: group.status?.lastUpdated ?? world.timestamp(),
    });

    const members = world
      .in(RESOURCES.csvs, namespace)
      .filter((csv) => !isCopy(csv) && csv.metadata.annotations?.['olm.operatorGroup'] === name)
      .filter(({ status }) => status?.phase && !MEMBERSHIP_REASONS.includes(status.reason ?? ''));
    const annotations = { [PROVIDED_APIS]: [...new Set(members.flatMap(apisProvidedBy))].sort().join(',') };
    await world.patch(RESOURCES.operatorGroups, updated, { metadata: { annotations } });

    for (const level of ACCESS_LEVELS) {
      const clusterRoleSelectors = members
        .flatMap(({ spec }) => apisOf(spec, 'owned'))
        .map((api) => ({ matchLabels: { [aggregationLabel(api, level)]: 'true' } }));
      const roleName = `olm.og.${name}.${level}-${hashOf(`${namespace}/${name}/${level}`, 38)}`;
      const body = { aggregationRule: clusterRoleSelectors.length > 0 ? { clusterRoleSelectors } : null };
      const role = manifest(RESOURCES.clusterRoles, { name: roleName, labels: ownerLabels(group) }, body);
      await world.ensure(RESOURCES.clusterRoles, role);
    }
  },
};

function resolveTargets(world: World, { spec, ...group }: OperatorGroup): string[] {
  const selected = (): string[] =>
    world
      .all(RESOURCES.namespaces)
      .filter(({ metadata }) => matchesSelector(spec?.selector ?? {}, metadata.labels))
      .map(({ metadata }) => metadata.name);
  return targetsOf({ ...group, spec, status: undefined }) ?? selected();
}

export const MEMBERSHIP_REASONS = [
  'NoOperatorGroup',
  'TooManyOperatorGroups',
  'NoTargetNamespaces',
  'UnsupportedOperatorGroup',
  'InterOperatorGroupOwnerConflict',
];

const UNSUPPORTED = {
  OwnNamespace: 'own namespace',
  SingleNamespace: 'one namespace',
  MultiNamespace: 'several namespaces',
  AllNamespaces: 'all namespaces',
};

/** Why a CSV cannot belong to its namespace's OperatorGroup, in OLM's words. */
export function membershipFailure(
  world: World,
  csv: ClusterServiceVersion,
): [reason: string, message: string] | undefined {
  const { namespace = '' } = csv.metadata;
  const [group, ...others] = world.in(RESOURCES.operatorGroups, namespace);
  if (!group) return ['NoOperatorGroup', 'csv in namespace with no operatorgroups'];
  if (others.length > 0) {
    return [
      'TooManyOperatorGroups',
      "csv created in namespace with multiple operatorgroups, can't pick one automatically",
    ];
  }
  const targets = targetsOf(group) ?? [];
  if (targets.length === 0)
    return ['NoTargetNamespaces', 'no targetNamespaces are matched operatorgroups namespace selection'];
  const [mode] = missingModes(csv.spec?.installModes, targets, namespace);
  if (mode) {
    return [
      'UnsupportedOperatorGroup',
      `${mode} InstallModeType not supported, cannot configure to watch ${UNSUPPORTED[mode]}`,
    ];
  }
  const claimed = apisProvidedBy(csv).filter((api) => !apisListedBy(group).includes(api));
  const hasRival = world
    .all(RESOURCES.operatorGroups)
    .some(
      (other) => other !== group && apisListedBy(other).some((api) => claimed.includes(api)) && overlap(group, other),
    );
  return hasRival
    ? ['InterOperatorGroupOwnerConflict', 'intersecting operatorgroups provide the same apis']
    : undefined;
}

function overlap(a: OperatorGroup, b: OperatorGroup): boolean {
  const reach = (group: OperatorGroup): string[] => [group.metadata.namespace ?? '', ...(targetsOf(group) ?? [])];
  return [...reach(a), ...reach(b)].includes(ALL_NAMESPACES) || reach(a).some((name) => reach(b).includes(name));
}

/** The namespaces that a member CSV watches, as OLM has noted them on it. */
export function notedTargetsOf({ metadata }: ClusterServiceVersion): string[] {
  return metadata.annotations?.['olm.targetNamespaces']?.split(',') ?? [];
}

export function watches(csv: ClusterServiceVersion, namespace: string | undefined): boolean {
  return notedTargetsOf(csv).some((target) => target === ALL_NAMESPACES || target === namespace);
}
