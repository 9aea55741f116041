import { valueAt } from '@/lib/base/documents/paths';
import { isRecord, type KubeObject } from '@/lib/base/kube/objects';
import { compareText } from '@/lib/base/text/words';

const roleRef = ['roleRef.kind', 'roleRef.name'];

/** What the API server never lets an update change, among the kinds that OLM installs. */
const IMMUTABLE = new Map<string, (existing: KubeObject, planned: KubeObject) => string[]>([
  ['CustomResourceDefinition', () => ['spec.scope', 'spec.names.kind']],
  ['RoleBinding', () => roleRef],
  ['ClusterRoleBinding', () => roleRef],
  ['PriorityClass', () => ['value', 'preemptionPolicy']],
  ['ConfigMap', (existing) => (valueAt(existing, ['immutable']) ? ['immutable', 'data', 'binaryData'] : [])],
  // An update that leaves the address out keeps it.
  ['Service', (_, planned) => (valueAt(planned, ['spec', 'clusterIP']) ? ['spec.clusterIP'] : [])],
]);
const DEFAULTS: Record<string, unknown> = { preemptionPolicy: 'PreemptLowerPriority', 'spec.scope': 'Namespaced' };

/** Whether it matters to this object what it overwrites. */
export function mayMeetImmutableField(planned: KubeObject): boolean {
  return (IMMUTABLE.get(planned.kind)?.({ ...planned, immutable: true } as KubeObject, planned).length ?? 0) > 0;
}

/** Each change that the API server would refuse, such as "spec.scope from Namespaced to Cluster". */
export function immutableChanges(existing: KubeObject, planned: KubeObject): string[] {
  return (IMMUTABLE.get(planned.kind)?.(existing, planned) ?? []).flatMap((path) => {
    const [before, after] = [existing, planned].map((object) => {
      const value = valueAt(object, path.split('.'));
      return path in DEFAULTS ? value || DEFAULTS[path] : value;
    });
    if (canonical(before) === canonical(after)) return [];
    return isRecord(before) || isRecord(after) ? path : `${path} from ${before ?? 'nothing'} to ${after ?? 'nothing'}`;
  });
}

function canonical(value: unknown): string {
  return JSON.stringify(isRecord(value) ? Object.entries(value).sort(([a], [b]) => compareText(a, b)) : (value ?? []));
}
