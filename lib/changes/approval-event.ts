import type { KubeEvent } from '@/lib/base/kube/builtin';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { ANNOTATIONS, approvalAnnotations, type Note } from '@/lib/state/annotations';
import { describeMove, type Move } from '@/lib/state/plan';

export function approvalEvent(
  { apiVersion, kind, metadata }: InstallPlan,
  moves: Move[],
  note: Note & { at: string },
): KubeEvent {
  const { name, namespace, uid } = metadata;
  const moved = moves.map(describeMove).join(', ');
  const annotations = Object.entries({ ...approvalAnnotations(note), [ANNOTATIONS.moves]: moved });
  const second = note.at.replace(/\.\d+Z$/, 'Z');
  const message = [
    `${note.by ?? 'Someone'} approved ${moved}`,
    note.ticket && ` under ${note.ticket}`,
    note.windowOverride && `, overriding its maintenance window (${note.windowOverride})`,
    note.reason && note.reason !== note.windowOverride && `: ${note.reason}`,
  ];
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: {
      name: `${name}.${Date.parse(note.at).toString(16)}`,
      namespace,
      annotations: Object.fromEntries(annotations.filter((entry): entry is [string, string] => entry[1] !== null)),
    },
    involvedObject: { apiVersion, kind, namespace, name, uid },
    type: 'Normal',
    reason: 'Approved',
    message: message.filter(Boolean).join('').slice(0, 1000),
    source: { component: 'olmscope' },
    count: 1,
    firstTimestamp: second,
    lastTimestamp: second,
  };
}
