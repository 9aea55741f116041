import type * as z from 'zod';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';

/** All that olmscope stores in a cluster. Released names keep their meaning for good. */
export const ANNOTATIONS = {
  pin: 'olmscope/pin',
  hold: 'olmscope/hold',
  heldBy: 'olmscope/held-by',
  heldAt: 'olmscope/held-at',
  approvedBy: 'olmscope/approved-by',
  approvedAt: 'olmscope/approved-at',
  approvalReason: 'olmscope/approval-reason',
  /** The change ticket that an approval refers to. */
  ticket: 'olmscope/ticket',
  /** Why a plan was approved outside its maintenance window. */
  windowOverride: 'olmscope/window-override',
  /** The findings that an approval accepted, one a line. */
  acknowledged: 'olmscope/acknowledged',
  /** On a ClusterExtension: the version that its approval note is about. */
  approvedVersion: 'olmscope/approved-version',
  /** On a ClusterExtension: the version that ran when that was approved. */
  approvedFrom: 'olmscope/approved-from',
  /** On a ClusterExtension: the version for which its CRD safety check was turned off. */
  crdSafetyOffFor: 'olmscope/crd-safety-off-for',
  /** On a plan, while a server upgrades its operator hop by hop: where to, so that a later one can offer to resume. */
  upgradingTo: 'olmscope/upgrading-to',
  movingToV1: 'olmscope/moving-to-v1',
  /** On a Subscription: the CSV that a reinstall created it to bring back. */
  reinstalls: 'olmscope/reinstalls',
  /** On an OperatorGroup, while a reinstall has deleted a Subscription and not yet created it again. */
  reinstalling: 'olmscope/reinstalling',
  /** On an approval's Event, which outlives the plan: what the plan moved. */
  moves: 'olmscope/moves',
  /** Changing it makes OLM resolve the namespace again. */
  nudgedAt: 'olmscope/nudged-at',
} as const;

/** What olmscope stored as JSON. Whoever may edit the object can write anything there, which then counts as nothing. */
export function jsonIn<T>(text: string | undefined, schema: z.ZodType<T>): T | undefined {
  try {
    return text === undefined ? undefined : schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

export function pinOf({ metadata }: Subscription): string | undefined {
  const pin = metadata.annotations?.[ANNOTATIONS.pin];
  return pin === undefined ? undefined : String(pin).trim();
}

export function isHeld({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[ANNOTATIONS.hold] !== undefined;
}

/** An object's annotations may hold 256 KiB in all. */
const MAX_ACKNOWLEDGED = 100;

/** What someone wrote on a plan. Anyone who may patch the plan can edit it, so it is no audit record. */
export interface Note {
  by?: string;
  at?: string;
  reason?: string;
  ticket?: string;
  windowOverride?: string;
  /** The ids of the findings that were accepted, and the rules that were allowed to go unchecked. */
  acknowledged?: string[];
}

export function holdOf(plan: KubeObject): Note | undefined {
  if (!isHeld(plan)) return undefined;
  const { annotations = {} } = plan.metadata;
  return {
    by: annotations[ANNOTATIONS.heldBy],
    at: annotations[ANNOTATIONS.heldAt],
    reason: annotations[ANNOTATIONS.hold],
  };
}

/** Reads a plan, or the Event that repeats its annotations. */
export function approvalOf({ metadata: { annotations = {} } }: KubeObject): Note | undefined {
  const [by, at] = [annotations[ANNOTATIONS.approvedBy], annotations[ANNOTATIONS.approvedAt]];
  if (!by && !at) return undefined;
  const [ticket, windowOverride] = [annotations[ANNOTATIONS.ticket], annotations[ANNOTATIONS.windowOverride]];
  const acknowledged = annotations[ANNOTATIONS.acknowledged]?.split('\n');
  return { by, at, reason: annotations[ANNOTATIONS.approvalReason], ticket, windowOverride, acknowledged };
}

/** The annotations that go with an approval, in the same patch. A null clears what an earlier attempt left. */
export function approvalAnnotations(note: Note): Record<string, string | null> {
  const { by, at, reason, ticket, windowOverride, acknowledged } = note;
  return {
    [ANNOTATIONS.approvedBy]: by ?? null,
    [ANNOTATIONS.approvedAt]: at ?? null,
    [ANNOTATIONS.approvalReason]: reason || null,
    [ANNOTATIONS.ticket]: ticket || null,
    [ANNOTATIONS.windowOverride]: windowOverride || null,
    [ANNOTATIONS.acknowledged]: acknowledged?.slice(0, MAX_ACKNOWLEDGED).join('\n') || null,
  };
}

/** With an empty note, it ends the hold. */
export function holdPatch({ reason, by, at }: Note): Record<string, unknown> {
  const annotations = {
    [ANNOTATIONS.hold]: reason ?? null,
    [ANNOTATIONS.heldBy]: by ?? null,
    [ANNOTATIONS.heldAt]: at ?? null,
  };
  return { metadata: { annotations } };
}
