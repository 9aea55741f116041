import * as z from 'zod';
import type { KubeObject } from '@/lib/base/kube/objects';
import { ANNOTATIONS } from './annotations';

const name = z.string().min(1).max(253);

const MOVE = z.object({
  /** The Subscription's name. */
  operator: name,
  package: name,
  bundle: name,
  version: name,
  channel: name.optional(),
});

/** What a move to OLM v1 notes on its namespace, so that it can be finished once the Subscription and the CSV are gone. */
export type MoveRecord = z.infer<typeof MOVE>;

export function unfinishedMoveOf(namespace: KubeObject | undefined): MoveRecord | undefined {
  try {
    return MOVE.safeParse(JSON.parse(namespace?.metadata.annotations?.[ANNOTATIONS.movingToV1] ?? 'null')).data;
  } catch {
    // Whoever may annotate the namespace can write anything there.
    return undefined;
  }
}
