import type * as z from 'zod';
import type { Change } from '@/lib/changes/change';
import type { CommandLine } from '@/lib/changes/command-line';
import { recordedOf } from '@/lib/changes/record';
import type { ClusterState } from '@/lib/state/cluster-state';
import type { CommandName } from './commands';
import type { Changes } from './table';

type Equivalent = [command: CommandName, flags?: CommandLine['flags']] | undefined;

const COMMAND_OF: { [Name in keyof Changes]?: (input: z.output<Changes[Name]['input']>) => Equivalent } = {
  'changes/go-back': () => ['go-back'],
  'changes/move-to-v1': () => ['migrate apply'],
  'changes/uninstall': ({ operands, crds }) => ['uninstall', { 'delete-operands': operands, 'delete-crds': crds }],
  'changes/repair': ({ finding, repair }) => ['repair', { rule: finding.split('/')[0], repair }],
  'changes/install': ({ catalog, channel, version, approval, mode, targets, labels, annotations, monitoring }) =>
    labels || annotations || monitoring
      ? undefined
      : ['install', { olm: 'v0', 'from-catalog': catalog, channel, version, approval, mode, targets }],
  'changes/install-extension': ({ catalog, name, package: packageName, channel, version, account, adopt }) =>
    name === packageName
      ? ['install', { olm: 'v1', 'from-catalog': catalog, channel, version, account, adopt }]
      : undefined,
};

/** The command that does what a dialog's change does, where there is one. */
export function commandOfChange(
  state: ClusterState,
  name: string,
  input: unknown,
  change: Change,
): CommandLine | undefined {
  const [recorded] = change.steps.length > 0 ? recordedOf(state, change) : [];
  if (!recorded?.package) return undefined;
  const { action, reason, namespace } = recorded;
  const [command, flags] =
    action === 'hold' || action === 'release'
      ? [action, { reason }]
      : (COMMAND_OF[name as keyof Changes]?.(input as never) ?? []);
  return command ? { command, flags: { namespace, package: recorded.package, ...flags } } : undefined;
}
