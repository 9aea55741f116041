import type { Command } from './command';

/** The operations that are commands, in the order of the help. Each is loaded by itself, so none pays for another. */
export const COMMANDS = {
  status: () => import('./commands/status'),
  forecast: () => import('./commands/forecast'),
  doctor: () => import('./commands/doctor'),
  plans: () => import('./commands/plans'),
  review: () => import('./commands/review'),
  extensions: () => import('./commands/extensions'),
  readiness: () => import('./commands/readiness'),
  compare: () => import('./commands/compare'),
  find: () => import('./commands/find'),
  history: () => import('./commands/history'),
  watch: () => import('./commands/watch'),
  snapshot: () => import('./commands/snapshot'),
  approve: () => import('./commands/approve'),
  upgrade: () => import('./commands/upgrade'),
  hold: () => import('./commands/hold'),
  release: () => import('./commands/release'),
  repair: () => import('./commands/repair'),
  'go-back': () => import('./commands/go-back'),
  install: () => import('./commands/install'),
  uninstall: () => import('./commands/uninstall'),
  'migrate check': () => import('./commands/migrate-check'),
  'migrate apply': () => import('./commands/migrate-apply'),
  'pins approve': () => import('./commands/pins-approve'),
  'pins check': () => import('./commands/pins-check'),
  'pins export': () => import('./commands/pins-export'),
  'mirror plan': () => import('./commands/mirror-plan'),
  'mirror check': () => import('./commands/mirror-check'),
  graph: () => import('./commands/graph'),
  route: () => import('./commands/route'),
  lint: () => import('./commands/lint'),
  diff: () => import('./commands/diff'),
  crds: () => import('./commands/crds'),
  rules: () => import('./commands/rules'),
} satisfies Record<string, () => Promise<unknown>>;

export const COMMAND_GROUPS: Record<string, string> = {
  migrate: 'move operators from OLM v0 to v1',
  pins: 'keep operators at the versions that their olmscope/pin annotations name',
  mirror: 'plan and check the mirror of a disconnected cluster',
};

export type CommandName = keyof typeof COMMANDS;

export async function loadCommand(name: CommandName): Promise<Command> {
  return (await COMMANDS[name]()).default as Command;
}
