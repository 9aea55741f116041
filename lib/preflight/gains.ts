import { OPERATOR } from './held-rules';
import type { PermissionChange } from './permissions';
import type { BundleChanges } from './review';

export function permissionKey({ verb, resource, group, resourceNames, namespaces, holder }: PermissionChange): string {
  const what = `${verb} ${resource}${group ? `.${group}` : ''}${resourceNames ? ` named ${resourceNames.join(', ')}` : ''}`;
  return `${what}, ${namespaces ? `in ${namespaces.join(', ')}` : 'cluster-wide'}${holder === OPERATOR ? '' : `, for ${holder}`}`;
}

/** All that a rollout adds, one phrase each. A plan with a phrase that an earlier review lacked gains something unseen. */
export function gainKeys({ bundles }: { bundles: BundleChanges[] }): string[] {
  return [...new Set(bundles.flatMap(gainsOf))];
}

function gainsOf({ move, permissions, crds, workloads }: BundleChanges): string[] {
  const added = (workloads.known ? workloads.value : []).filter(
    ({ topic, after }) => after !== undefined && ['Webhook', 'API service', 'Dependency'].includes(topic),
  );
  return [
    ...(move.replaces ? [] : [`operator: ${move.package ?? move.csv}`]),
    ...permissions.gained.map((grant) => `permission: ${permissionKey(grant)}`),
    ...crds.flatMap(({ change, name }) => (change === 'added' ? `CRD: ${name}` : [])),
    ...added.map(
      ({ topic, name, after }) =>
        `${topic.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}: ${name}${topic === 'Webhook' ? ` ${after}` : ''}`,
    ),
  ];
}
