import * as z from 'zod';
import type { Part } from '@/lib/state/operator-objects/member';

/** What the cluster says about the operator that the lab follows. */
export interface LabFacts {
  /** Absent once it is uninstalled. */
  operator?: {
    isManual: boolean;
    hasApprovedPlan: boolean;
    /** The CSV that has Succeeded. */
    running?: string;
    startingCsv?: string;
    /** Whether OLM has a newer version for it than the one that runs. */
    hasUpgrade: boolean;
    /** Whether OLM approved its first plan by itself. */
    wasAutomatic: boolean;
    /** An Automatic Subscription beside it, whose plan waits all the same. */
    holdsBack?: string;
  };
  /** What its instances in the trainee's namespace own directly: by instance and object, the object's uid. */
  owned: Record<string, string>;
}

/** A Subscription that a person made, as opposed to one that OLM made for a dependency. */
export interface LabSubscription {
  namespace: string;
  name: string;
  package?: string;
}

/** The sandbox keeps this package for the lab, so any Subscription to it is the trainee's. */
export const SANDBOX_PACKAGE = 'lantern-operator';

/** The screen that the trainee has open. */
export interface Visit {
  screen: 'package' | 'summary' | 'map' | 'uninstall' | 'leftovers' | 'other';
  /** The node that is open on the map. */
  part?: string;
}

export const TRACKS = {
  own: ['find', 'subscribe', 'approve', 'phases', 'map', 'create', 'heal', 'upgrade', 'neighbour', 'uninstall'],
  installed: ['find', 'history', 'map', 'create', 'heal', 'preview'],
} as const;

export type Track = keyof typeof TRACKS;
export type LabStep = (typeof TRACKS)[Track][number];

/** What there is to find on the map, and the nodes that show it. */
export const MAP_FINDS: Record<string, Part[]> = {
  'its CRDs': ['apis'],
  'its roles': ['api-roles', 'roles', 'cluster-roles'],
  'where it runs': ['deployment', 'pods'],
  'what it watches': ['group', 'copies'],
};

/** An uninstall erases the evidence for earlier steps, so what has been seen is remembered. */
export const labProgress = z.object({
  operator: z.object({ namespace: z.string(), name: z.string() }).optional(),
  /** The Subscriptions that have been seen, as `NAMESPACE/NAME`. One that is not among them is the trainee's. */
  known: z.array(z.string()).optional(),
  /** The install form of the package that was opened last. */
  installForm: z.string().optional(),
  done: z.array(z.string()).default([]),
  skipped: z.array(z.string()).default([]),
  /** Steps that the trainee's choices left nothing to do for, each with the reason. */
  passedOver: z.record(z.string(), z.string()).default({}),
  partsOpened: z.array(z.string()).default([]),
  firstCsv: z.string().optional(),
  firstUids: z.record(z.string(), z.string()).default({}),
});

export type LabProgress = z.infer<typeof labProgress>;

export const NO_PROGRESS = labProgress.parse({});

export function currentStep(track: Track, { done, skipped, passedOver }: LabProgress): LabStep | undefined {
  return TRACKS[track].find((step) => !done.includes(step) && !skipped.includes(step) && !(step in passedOver));
}

/** Begins again with another operator, or with none. What was learnt about the catalog still counts. */
export function following(before: LabProgress, operator: LabProgress['operator']): LabProgress {
  const { known, installForm, done } = before;
  return { ...NO_PROGRESS, known, installForm, operator, done: done.filter((step) => step === 'find') };
}

/**
 * Finds the trainee's operator in the cluster, however and wherever it was installed. A second install of the same
 * package takes over from the first. `subscriptions` is oldest first.
 */
export function noticeInstall(before: LabProgress, subscriptions: LabSubscription[], isSandbox: boolean): LabProgress {
  const keyOf = ({ namespace, name }: LabSubscription): string => `${namespace}/${name}`;
  const known = new Set(
    before.known ?? subscriptions.filter((each) => !isSandbox || each.package !== SANDBOX_PACKAGE).map(keyOf),
  );
  const { operator } = before;
  const followed = operator && subscriptions.find((each) => keyOf(each) === keyOf(operator));
  const added = subscriptions.findLast(
    (each) => !known.has(keyOf(each)) && each !== followed && (!followed || each.package === followed.package),
  );
  const isAtTheEnd = ['uninstall', undefined].includes(currentStep('own', before));
  const next = added && !isAtTheEnd ? following(before, { namespace: added.namespace, name: added.name }) : before;
  return { ...next, known: subscriptions.map(keyOf) };
}

/** What is left to skip depends on how the operator was installed, and is remembered past its uninstall. */
function passedOverFor(operator: NonNullable<LabFacts['operator']>, firstCsv?: string): LabProgress['passedOver'] {
  return {
    ...(operator.wasAutomatic && { approve: 'You chose Automatic approval, so OLM approved the plan by itself.' }),
    ...(operator.running === firstCsv &&
      !operator.hasUpgrade && { upgrade: 'You installed the newest version, so there is no upgrade to approve.' }),
  };
}

/** `facts` is absent while no operator is followed, and while the cluster cannot be read. */
export function advance(
  track: Track,
  before: LabProgress,
  facts: LabFacts | undefined,
  { screen, part }: Visit,
): LabProgress {
  const { operator, owned = {} } = facts ?? {};
  const isGoneEarly =
    facts && !operator && before.firstCsv && !['uninstall', undefined].includes(currentStep(track, before));
  if (isGoneEarly) return following(before, undefined);
  const firstCsv = before.firstCsv ?? operator?.startingCsv ?? operator?.running;
  const firstUids = { ...owned, ...before.firstUids };
  const opened = screen === 'map' && part && operator ? [part] : [];
  const partsOpened = [...new Set([...before.partsOpened, ...opened])];
  const reached: Record<LabStep, unknown> = {
    find: screen === 'package' || (track === 'own' && operator),
    subscribe: operator,
    approve: operator?.hasApprovedPlan && !operator.wasAutomatic,
    phases: operator?.running,
    history: operator && screen === 'summary',
    map: Object.values(MAP_FINDS).every((parts) => parts.some((wanted) => partsOpened.includes(wanted))),
    create: Object.keys(owned).length > 0,
    heal: Object.entries(owned).some(([key, uid]) => firstUids[key] !== uid),
    upgrade: operator?.running && operator.running !== firstCsv,
    neighbour: operator?.holdsBack,
    uninstall: facts && !operator && firstCsv && screen === 'leftovers',
    preview: operator && screen === 'uninstall',
  };
  const done = Object.entries(reached).flatMap(([step, isReached]) => (isReached ? step : []));
  const passedOver = operator ? passedOverFor(operator, firstCsv) : before.passedOver;
  return { ...before, firstCsv, firstUids, partsOpened, passedOver, done: [...new Set([...before.done, ...done])] };
}
