import { join } from 'shlex';
import { toYaml } from '@/lib/base/documents/yaml';
import { fullResourceName, type ObjectRef } from '@/lib/base/kube/resources';
import type { Step } from './change';

/** A kubectl command about one object, safe to paste into a POSIX shell whatever its names hold. */
export function kubectl(
  verb: string,
  { type, namespace, name }: ObjectRef,
  flags: string[] = [],
  context?: string,
): string {
  // Behind the resource, a name that starts with a dash cannot pass for a flag.
  const object = `${fullResourceName(type)}/${name}`;
  return join(['kubectl', ...contextFlag(context), verb, object, ...(namespace ? ['-n', namespace] : []), ...flags]);
}

export function commandOf(step: Step, context?: string): string {
  if (step.action === 'delete') return kubectl('delete', step.target, step.orphan ? ['--cascade=orphan'] : [], context);
  if (step.action === 'patch') {
    const { target, patch, until } = step;
    const write = kubectl('patch', target, ['--type', 'merge', '-p', JSON.stringify(patch)], context);
    if (!until) return write;
    const flags = [`--for=jsonpath={.${until.path.join('.')}}=${until.value}`, '--timeout=5m'];
    return `${write}\n${kubectl('wait', target, flags, context)}`;
  }
  // The quoted delimiter turns off expansion. No line of a YAML mapping is a bare word, so none can end the text early.
  return `${join(['kubectl', ...contextFlag(context), step.action, '-f', '-'])} <<'EOF'\n${toYaml(step.object)}EOF`;
}

function contextFlag(context: string | undefined): string[] {
  return context ? [`--context=${context}`] : [];
}
