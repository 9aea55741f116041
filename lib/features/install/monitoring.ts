import type { Role, RoleBinding } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Step } from '@/lib/changes/change';
import { createStep, manifestOf, patchStep } from '@/lib/changes/steps';
import type { InstallRequest } from './request';
import type { InstallSelection } from './selection';

export const MONITORING_LABEL = 'openshift.io/cluster-monitoring';

const PROMETHEUS = { kind: 'ServiceAccount', name: 'prometheus-k8s', namespace: 'openshift-monitoring' };

/**
 * Whether OpenShift's own Prometheus is to scrape the namespace; nothing where that is not on offer. As in its console,
 * only `openshift-` namespaces qualify, and only Red Hat's operators may ask for it by default.
 */
export function monitoringFor(
  { description }: InstallSelection,
  namespace: string,
  request: InstallRequest,
): boolean | undefined {
  const says = (key: string): boolean => description?.annotations?.[key] === 'true';
  if (!says('operatorframework.io/cluster-monitoring') || !namespace.startsWith('openshift-')) return undefined;
  if (request.monitoring) return request.monitoring === 'on';
  return says('console.openshift.io/operator-monitoring-default') && /Red Hat/.test(description?.provider?.name ?? '');
}

/** A new namespace gets the label as it is created. One that has it is taken to be set up. */
export function monitoringSteps(namespace: string, existing: KubeObject | undefined): Step[] {
  if (existing?.metadata.labels?.[MONITORING_LABEL] === 'true') return [];
  const patch = { metadata: { labels: { [MONITORING_LABEL]: 'true' } } };
  const metadata = { name: `${namespace}-prometheus`, namespace };
  const role: Role = {
    ...manifestOf(RESOURCES.roles, metadata),
    rules: [{ apiGroups: [''], resources: ['services', 'endpoints', 'pods'], verbs: ['get', 'list', 'watch'] }],
  };
  const roleRef = { apiGroup: RESOURCES.roles.group, kind: role.kind, name: metadata.name };
  const binding: RoleBinding = { ...manifestOf(RESOURCES.roleBindings, metadata), roleRef, subjects: [PROMETHEUS] };
  return [
    ...(existing
      ? [patchStep(RESOURCES.namespaces, existing, patch, `Label namespace ${namespace} with ${MONITORING_LABEL}.`)]
      : []),
    createStep(RESOURCES.roles, role, `Create Role ${metadata.name}, which may read its Services, Endpoints and Pods.`),
    createStep(RESOURCES.roleBindings, binding, "Give that Role to the cluster's Prometheus."),
  ];
}
