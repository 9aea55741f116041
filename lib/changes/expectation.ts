import * as z from 'zod';
import type { KubeObject, ObjectId } from '@/lib/base/kube/objects';
import { refOf, type ResourceType } from '@/lib/base/kube/resources';

const name = z.string().min(1).max(253);
const words = z.string().max(2000);

export const resourceType = z.object({
  group: z.string().max(253),
  version: name,
  kind: name,
  plural: name,
  namespaced: z.boolean(),
});

const target = z.object({
  type: resourceType,
  namespace: name.optional(),
  name,
});

/** What should come of a change. It is plain data, so that any replica of the server can follow it. */
export const expectation = z.discriminatedUnion('kind', [
  /** `notUid` is a CSV of the same name that the change deletes. */
  z.object({ kind: z.literal('operator-runs'), words, namespace: name, csv: name, notUid: name.optional() }),
  z.object({ kind: z.literal('plan-waits'), words, namespace: name, csv: name }),
  z.object({ kind: z.literal('operator-gone'), words, namespace: name, package: name.optional(), csvs: z.array(name) }),
  z.object({ kind: z.literal('catalog-ready'), words, namespace: name, name, image: words.optional() }),
  z.object({ kind: z.literal('gone'), words, target, uid: name.optional() }),
  z.object({ kind: z.literal('condition'), words, target, condition: name }),
  z.object({
    kind: z.literal('problem-gone'),
    words,
    namespace: name.optional(),
    cause: name,
    object: z.object({ kind: name, namespace: name.optional(), name }),
  }),
  z.object({ kind: z.literal('extension-runs'), words, name, version: name.optional() }),
]);

export type Expectation = z.infer<typeof expectation>;
export type ExpectationOf<Kind extends Expectation['kind']> = Extract<Expectation, { kind: Kind }>;

/** What the cluster shows of one expectation. No status is final: OLM retries, and a running operator can fail. */
export interface SeenOutcome {
  status: 'met' | 'pending' | 'needs-approval' | 'failed' | 'unknown';
  happened: string;
  /** Where to look. For `needs-approval` it is the plan. */
  object?: ObjectId;
}

export function operatorRuns(namespace: string, csv: string, notUid?: string): Expectation {
  return { kind: 'operator-runs', words: `${csv} runs in ${namespace}.`, namespace, csv, notUid };
}

export function planWaits(namespace: string, csv: string): Expectation {
  return { kind: 'plan-waits', words: `A plan for ${csv} waits for approval in ${namespace}.`, namespace, csv };
}

export function objectGone(type: ResourceType, object: KubeObject): Expectation {
  const { name, uid } = object.metadata;
  return { kind: 'gone', words: `${type.kind} ${name} is gone.`, target: refOf(type, object), uid };
}

/** A failure that was there before the change, word for word, is what the change has yet to repair. */
export function sinceChange(now: SeenOutcome, before: SeenOutcome | undefined): SeenOutcome {
  const isOld = now.status === 'failed' && before?.status === 'failed' && before.happened === now.happened;
  return isOld ? { ...now, status: 'pending', happened: `Unchanged so far. ${now.happened}` } : now;
}

const WORST_FIRST = ['failed', 'needs-approval', 'pending', 'unknown'] as const;

export function overallStatus(observations: SeenOutcome[]): SeenOutcome['status'] {
  return WORST_FIRST.find((status) => observations.some((each) => each.status === status)) ?? 'met';
}
