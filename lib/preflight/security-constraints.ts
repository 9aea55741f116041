import { unknown, type Fact } from '@/lib/base/check/fact';
import { valueAt } from '@/lib/base/documents/paths';
import type { Deployment, PodTemplate, PolicyRule, Role, RoleBinding } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { listOf } from '@/lib/base/text/words';
import { podOf } from './operator-pods';
import { podSecurityViolations } from './pod-security';
import type { PlannedBundle } from './rollout';
import { fails, passes, type Seen } from './upgrade-check';

export const OPENSHIFT_UIDS = 'openshift.io/sa.scc.uid-range';
const ANY = '*';
const STOCK_ROLE = 'system:openshift:scc:';

/** OpenShift admits a Pod under a security context constraint, but not in the namespaces that it needs to start. */
export function hasSecurityConstraints({ metadata: { name, labels, annotations } }: KubeObject): boolean {
  const isExempt =
    ['0', '1'].includes(labels?.['openshift.io/run-level'] ?? '') ||
    /^(default|kube-system|kube-public|openshift|openshift-infra|openshift-node)$/.test(name);
  return annotations?.[OPENSHIFT_UIDS] !== undefined && !isExempt;
}

export function accountOf({ spec }: PodTemplate): string {
  return String(spec?.serviceAccountName || valueAt(spec, ['serviceAccount']) || 'default');
}

/**
 * A dry run also counts the constraints of the person who asks, and an administrator may use any. `admittedBy` is what
 * OpenShift says of the Pod's account alone, as it is today: a constraint's name, or nothing.
 */
export function judgeSecurityConstraints(
  deployment: Deployment,
  bundle: PlannedBundle,
  admittedBy: Fact<string | undefined>,
  running: PodTemplate[],
): Seen {
  const pod = podOf(deployment);
  const [account, thePod] = [accountOf(pod), `the Pod of Deployment ${deployment.metadata.name}`];
  const brought = [...grantedBy(bundle.next, account), ...boundBy(bundle, account)];
  if (brought.includes(ANY) || brought.includes('privileged'))
    return passes('The bundle lets its Pod use the security context constraint privileged.');
  const before = grantedBy(bundle.current, account);
  const isLost = (name: string): boolean => (before.includes(name) || before.includes(ANY)) && !brought.includes(name);

  if (!admittedBy.known) {
    const tolerated = before.some(isLost) ? [] : running.flatMap(privilegesOf);
    return privilegesOf(pod).every((privilege) => tolerated.includes(privilege))
      ? passes('Its Pod needs no security context constraint that is new here.')
      : unknown(`Whether a security context constraint admits ${thePod} is unknown. ${admittedBy.reason}`);
  }
  const { value: name } = admittedBy;
  if (name && (!isLost(name) || privilegesOf(pod).length === 0))
    return passes(`The security context constraint ${name} admits its Pod.`);
  if (name)
    return unknown(`The security context constraint ${name} admits ${thePod}, but the new bundle no longer grants it.`);
  if (brought.length > 0)
    return unknown(
      `No security context constraint admits ${thePod} yet. Whether ${listOf(brought)}, which the bundle grants, will do so is unknown.`,
    );
  return fails(
    'no security context constraint admits its Pod',
    `No security context constraint that service account ${account} may use admits ${thePod}, and the bundle grants it none.`,
  );
}

/** What `restricted-v2`, which every account may use, does not allow. */
function privilegesOf(pod: PodTemplate): string[] {
  const containers = [...(pod.spec?.initContainers ?? []), ...(pod.spec?.containers ?? [])];
  const settings = [pod.spec, ...containers].flatMap((each) => {
    const at = (...path: string[]): unknown => valueAt(each, ['securityContext', ...path]);
    return [
      ...['runAsUser', 'fsGroup'].flatMap((field) => (at(field) === undefined ? [] : `${field} ${at(field)}`)),
      ...[at('capabilities', 'add') ?? []].flat().flatMap((name) => (name === 'NET_BIND_SERVICE' ? [] : String(name))),
      ...(at('allowPrivilegeEscalation') === true ? ['allowPrivilegeEscalation'] : []),
    ];
  });
  return [...podSecurityViolations(pod, 'baseline'), ...settings];
}

function constraintsIn(rules: PolicyRule[] = []): string[] {
  const has = (list: string[] | undefined, wanted: string): boolean =>
    Boolean(list?.includes(wanted) || list?.includes(ANY));
  return rules.flatMap(({ apiGroups, resources, verbs, resourceNames }) =>
    has(apiGroups, 'security.openshift.io') && has(resources, 'securitycontextconstraints') && has(verbs, 'use')
      ? resourceNames?.length
        ? resourceNames
        : ANY
      : [],
  );
}

function grantedBy(csv: Fact<ClusterServiceVersion | undefined>, account: string): string[] {
  const { permissions = [], clusterPermissions = [] } = (csv.known && csv.value?.spec?.install?.spec) || {};
  return [...permissions, ...clusterPermissions].flatMap(({ serviceAccountName, rules }) =>
    serviceAccountName === account ? constraintsIn(rules) : [],
  );
}

/** Through the bundle's own bindings, or a constraint of its own that names the account. */
function boundBy({ steps, namespace }: PlannedBundle, account: string): string[] {
  const shipped = steps.flatMap(({ manifest, origin }) => (manifest.known && origin !== 'csv' ? manifest.value : []));
  return shipped.flatMap((object) => {
    const users = [valueAt(object, ['users'])].flat();
    if (users.includes(`system:serviceaccount:${namespace}:${account}`)) return object.metadata.name;
    const { roleRef, subjects } = object as RoleBinding;
    if (!roleRef || !subjects?.some(({ kind, name }) => kind === 'ServiceAccount' && name === account)) return [];
    if (roleRef.name === 'cluster-admin') return ANY;
    if (roleRef.name.startsWith(STOCK_ROLE)) return roleRef.name.slice(STOCK_ROLE.length);
    const role = shipped.find(({ kind, metadata }) => kind === roleRef.kind && metadata.name === roleRef.name);
    return constraintsIn((role as Role | undefined)?.rules);
  });
}
