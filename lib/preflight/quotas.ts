import { valueAt } from '@/lib/base/documents/paths';
import type { Container, LimitRange, PodTemplate, ResourceQuota } from '@/lib/base/kube/builtin';

/** A quota on one of these refuses any container that does not state it. */
const COMPUTE_RESOURCES = ['requests.cpu', 'requests.memory', 'limits.cpu', 'limits.memory'];

/** A quota's `cpu` and `memory` mean the requests. */
const fullName = (resource: string): string =>
  ['cpu', 'memory'].includes(resource) ? `requests.${resource}` : resource;

/** What a container asks for. A missing request takes the container's limit, and then the namespace's defaults. */
function amountOf(container: Container, resource: string, ranges: LimitRange[]): unknown {
  const [side = '', name = ''] = resource.split('.');
  const defaults = ranges.flatMap(({ spec }) => spec?.limits ?? []).filter(({ type }) => type === 'Container');
  return [
    valueAt(container, ['resources', side, name]),
    valueAt(container, ['resources', 'limits', name]),
    ...defaults.map((each) => (side === 'requests' ? each.defaultRequest?.[name] : undefined) ?? each.default?.[name]),
  ].find((amount) => amount !== undefined);
}

export function unstatedResources({ spec }: PodTemplate, ranges: LimitRange[]): string[] {
  if (valueAt(spec, ['resources'])) return [];
  const containers = [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
  return COMPUTE_RESOURCES.filter((resource) =>
    containers.some((each) => amountOf(each, resource, ranges) === undefined),
  );
}

/** Whether a quota counts an operator's Pod, which has no deadline. Undefined for a scope that is not modelled. */
export function quotaApplies({ spec }: ResourceQuota): boolean | undefined {
  const scopes = spec?.scopes ?? [];
  if (scopes.includes('Terminating')) return false;
  return spec?.scopeSelector || scopes.some((scope) => scope !== 'NotTerminating') ? undefined : true;
}

export function demandedResources({ spec }: ResourceQuota): string[] {
  return Object.keys(spec?.hard ?? {}).map(fullName);
}

/** The resources of which a quota has too little left for one more such Pod. */
export function exceededResources({ spec, status }: ResourceQuota, pod: PodTemplate, ranges: LimitRange[]): string[] {
  const needed = (resource: string): number => {
    if (resource === 'pods' || resource === 'count/pods') return 1;
    if (!COMPUTE_RESOURCES.includes(resource)) return 0;
    const amounts = (containers: Container[] = []): number[] =>
      containers.map((each) => parseQuantity(amountOf(each, resource, ranges)));
    const together = amounts(pod.spec?.containers).reduce((sum, amount) => sum + amount, 0);
    return Math.max(together, ...amounts(pod.spec?.initContainers));
  };
  return Object.entries(spec?.hard ?? {}).flatMap(([resource, hard]) => {
    const amount = needed(fullName(resource));
    return amount > 0 && parseQuantity(status?.used?.[resource]) + amount > parseQuantity(hard) + 1e-6 ? resource : [];
  });
}

function parseQuantity(quantity: unknown): number {
  const [, number, prefix = '', binary] = /^(.*?)(?:([mkKMGTPE])(i)?)?$/.exec(String(quantity ?? 0)) ?? [];
  const power = prefix === 'm' ? -1 : ' KMGTPE'.indexOf(prefix.toUpperCase() || ' ');
  return Number(number) * (binary ? 1024 : 1000) ** power;
}
