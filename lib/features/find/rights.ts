import { groupBy } from '@/lib/base/group-by';
import type { PolicyRule, Role, RoleBinding } from '@/lib/base/kube/builtin';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { serviceAccountsOf } from '@/lib/preflight/derived-objects';
import { grantsBeyond } from '@/lib/preflight/grants';
import { rulesOfCsv } from '@/lib/preflight/held-rules';
import { apisOf } from '@/lib/state/csv';
import type { Access } from './query';

export interface RolesAndBindings {
  roles: Role[];
  bindings: RoleBinding[];
}

/** One rule that an operator holds. */
export interface HeldRule {
  rule: PolicyRule;
  /** Absent where it holds across the cluster. */
  namespaces?: string[];
  /** "its CSV", or a role such as "ClusterRole view". */
  from: string;
}

const roleKey = (kind = '', name = '', namespace = ''): string => `${kind} ${kind === 'Role' ? namespace : ''} ${name}`;

/** What a CSV asks for, and what any other binding gives its service accounts. */
export function heldRulesIn({ roles, bindings }: RolesAndBindings): (csv: ClusterServiceVersion) => HeldRule[] {
  const byKey = new Map(roles.map((role) => [roleKey(role.kind, role.metadata.name, role.metadata.namespace), role]));
  const bySubject = groupBy(
    bindings.flatMap((binding) => (binding.subjects ?? []).map((subject) => ({ binding, subject }))),
    ({ binding, subject: { kind, name, namespace = binding.metadata.namespace } }) =>
      kind === 'ServiceAccount' ? `system:serviceaccount:${namespace}:${name}` : name,
  );
  return (csv) => {
    const { namespace = '', annotations } = csv.metadata;
    const targets = annotations?.['olm.targetNamespaces']?.split(',') ?? [namespace];
    const declared = rulesOfCsv(csv, namespace, targets).flatMap(({ rules, namespaces }) =>
      rules.map((rule) => ({ rule, namespaces, from: 'its CSV' })),
    );
    const identities = [
      ...[...serviceAccountsOf(csv)].map((account) => `system:serviceaccount:${namespace}:${account}`),
      ...[`system:serviceaccounts:${namespace}`, 'system:serviceaccounts', 'system:authenticated'],
    ];
    const bound = identities
      .flatMap((identity) => bySubject.get(identity) ?? [])
      .flatMap(({ binding: { roleRef, metadata } }) =>
        (byKey.get(roleKey(roleRef?.kind, roleRef?.name, metadata.namespace))?.rules ?? []).map((rule) => ({
          rule,
          namespaces: metadata.namespace ? [metadata.namespace] : undefined,
          from: `${roleRef?.kind} ${roleRef?.name}`,
        })),
      );
    return [...declared, ...bound.filter((held) => !isForOwnCertificate(held))];
  };
}

/** OLM lets each operator with a webhook or an API service read its serving certificate, by a Role of the same name. */
function isForOwnCertificate({ rule, from }: HeldRule): boolean {
  return from.endsWith('-cert') && from === `Role ${rule.resourceNames?.join()}`;
}

/** The API groups that a resource without one stands for. Kubernetes' own come first, as with kubectl. */
export function apiGroupsMeantBy(
  { resource, group }: Access,
  csvs: ClusterServiceVersion[],
  held: HeldRule[],
): string[] {
  if (group !== undefined) return [group];
  const [plural = ''] = resource.split('/');
  const builtIn = Object.values(RESOURCES).find((type) => type.plural === plural);
  if (builtIn) return [builtIn.group];
  const owned = csvs.flatMap(({ spec }) => apisOf(spec, 'owned')).filter(({ name }) => name?.startsWith(`${plural}.`));
  const named = held.filter(({ rule }) => rule.resources?.some((each) => each.split('/')[0] === plural));
  return [...new Set([...owned.map((api) => api.group), ...named.flatMap(({ rule }) => rule.apiGroups ?? [])])];
}

/** Picks the widest rule that grants the access. One that names its objects counts, and says so. */
export function grantFinder({ verb, resource }: Access, groups: string[]): (held: HeldRule[]) => HeldRule | undefined {
  const isUrl = resource.startsWith('/');
  const wanted: PolicyRule[] = isUrl
    ? [{ verbs: [verb], nonResourceURLs: [resource] }]
    : [...groups, '*'].map((group) => ({ verbs: [verb], apiGroups: [group], resources: [resource] }));
  const verdicts = new Map<string, boolean>();
  const grants = ({ rule, namespaces }: HeldRule): boolean => {
    if (isUrl && namespaces) return false;
    const rules = [{ ...rule, resourceNames: undefined }];
    const key = JSON.stringify(rules);
    if (!verdicts.has(key)) verdicts.set(key, grantsBeyond([{ rules: wanted }], [{ rules }]).length < wanted.length);
    return verdicts.get(key)!;
  };
  const narrowness = ({ rule, namespaces }: HeldRule): number =>
    (rule.resourceNames?.length ? 2 : 0) + (namespaces ? 1 : 0);
  return (held) => held.filter(grants).sort((a, b) => narrowness(a) - narrowness(b))[0];
}

export function describeGrant({ verb, resource }: Access, { rule, namespaces, from }: HeldRule): string {
  const where = namespaces ? `in ${listOf(namespaces)}` : 'across the cluster';
  const only = rule.resourceNames?.length ? `, but only ${listOf(rule.resourceNames)}` : '';
  const fields = (['apiGroups', 'resources', 'nonResourceURLs', 'verbs'] as const).flatMap((field) =>
    rule[field] ? `${field} [${rule[field].map((item) => item || '""').join(', ')}]` : [],
  );
  return `Can ${verb} ${resource} ${where}${only}, by a rule of ${from}: ${fields.join(' ')}.`;
}
