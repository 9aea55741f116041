import type { Command } from './command';

/** The operations that are commands, in the order of the help. Each is loaded by itself, so none pays for another, and the help for none. */
export const COMMANDS = {
  status: {
    about: "list the operators, with each one's head, hops behind, next risk and last change",
    load: () => import('./commands/status'),
  },
  forecast: {
    about: 'show the plans that OLM will write in each namespace; exits 1 on a conflict',
    load: () => import('./commands/forecast'),
  },
  doctor: {
    about: 'say why operators are stuck, and how to repair them; exits 1 on any error',
    load: () => import('./commands/doctor'),
  },
  plans: {
    about: 'review the InstallPlans that wait for approval; exits 1 if one is predicted to fail',
    load: () => import('./commands/plans'),
  },
  review: {
    about: "review every hop of an operator's upgrade; exits 1 if one is predicted to fail",
    load: () => import('./commands/review'),
  },
  extensions: {
    about: 'say what OLM v1 picks for each ClusterExtension, and review its next version; exits 1 if one fails or will',
    load: () => import('./commands/extensions'),
  },
  readiness: {
    about:
      'say what blocks an upgrade of the cluster, and in what order to upgrade; exits 1 if an operator is not ready',
    load: () => import('./commands/readiness'),
  },
  compare: {
    about: "compare clusters' operators and versions; exits 1 if they differ",
    load: () => import('./commands/compare'),
  },
  find: {
    about: 'find operators and packages by name, CRD, image or permission',
    load: () => import('./commands/find'),
  },
  history: {
    about: 'list who approved or changed what, when, and under which ticket',
    load: () => import('./commands/history'),
  },
  watch: {
    about:
      'print a line of JSON when a plan starts to wait, someone makes a change, a problem appears or clears, or an upgrade ends',
    load: () => import('./commands/watch'),
  },
  snapshot: { about: "record OLM's objects and catalogs, for --snapshot", load: () => import('./commands/snapshot') },
  approve: {
    about: 'review the upgrade or install that waits for an operator, approve it, and wait until it runs',
    load: () => import('./commands/approve'),
  },
  upgrade: {
    about: "review an operator's whole route to a version, and approve it hop by hop; it stops at the first surprise",
    load: () => import('./commands/upgrade'),
  },
  hold: {
    about: "hold an operator's upgrades, so that olmscope approves none of them",
    load: () => import('./commands/hold'),
  },
  release: { about: "end the hold on an operator's upgrades", load: () => import('./commands/release') },
  repair: { about: "apply the doctor's repair for what stops an operator", load: () => import('./commands/repair') },
  'go-back': {
    about: 'take an operator back to the version from which it was last upgraded',
    load: () => import('./commands/go-back'),
  },
  install: {
    about: 'install an operator from a catalog, into --namespace or the one that it suggests',
    load: () => import('./commands/install'),
  },
  uninstall: {
    about: 'uninstall an operator; its CRDs and their resources stay unless a flag says otherwise',
    load: () => import('./commands/uninstall'),
  },
  'migrate check': {
    about: 'say whether each v0 operator can move to OLM v1; exits 1 if one is blocked',
    load: () => import('./commands/migrate-check'),
  },
  'migrate apply': {
    about: 'move an operator from OLM v0 to v1, or finish such a move',
    load: () => import('./commands/migrate-apply'),
  },
  'pins approve': {
    about: 'approve the plans that lead to each pin, hop by hop, and no others',
    load: () => import('./commands/pins-approve'),
  },
  'pins check': {
    about: 'check Subscriptions, their pins and ClusterExtensions in git against catalogs',
    load: () => import('./commands/pins-check'),
  },
  'pins export': {
    about: 'print what the cluster runs now as pinned manifests',
    load: () => import('./commands/pins-export'),
  },
  'mirror plan': {
    about: 'print the least that takes every operator to its pin or head; exits 1 if a route is missing',
    load: () => import('./commands/mirror-plan'),
  },
  'mirror check': {
    about: "apply an ImageSetConfiguration's filter as oc-mirror does, and check the result; exits 1 on errors",
    load: () => import('./commands/mirror-check'),
  },
  graph: {
    about: "show each channel's head and next hops, or export the upgrade graph",
    load: () => import('./commands/graph'),
  },
  route: {
    about: 'show the hops that OLM takes from one version to another; exits 1 where there is no way',
    load: () => import('./commands/route'),
  },
  lint: {
    about: 'report all that opm validate rejects, and what it misses; exits 1 on errors',
    load: () => import('./commands/lint'),
  },
  diff: {
    about: 'compare two catalogs, and with a cluster their Subscriptions; exits 1 if a version is stranded',
    load: () => import('./commands/diff'),
  },
  crds: {
    about: "compare CRDs as OLM v1's upgrade safety check does; exits 1 if one is unsafe",
    load: () => import('./commands/crds'),
  },
  rules: { about: 'list every check, and the commands that run it', load: () => import('./commands/rules') },
} satisfies Record<string, { about: string; load(): Promise<unknown> }>;

export const COMMAND_GROUPS: Record<string, string> = {
  migrate: 'move operators from OLM v0 to v1',
  pins: 'keep operators at the versions that their olmscope/pin annotations name',
  mirror: 'plan and check the mirror of a disconnected cluster',
};

export type CommandName = keyof typeof COMMANDS;

export async function loadCommand(name: CommandName): Promise<Command> {
  return (await COMMANDS[name].load()).default as Command;
}
