import * as z from 'zod';
import type { KubeObject } from '@/lib/base/kube/objects';
import { ANNOTATIONS, jsonIn } from './annotations';
import { WINDOW_ANNOTATION } from './window';

const name = z.string().min(1).max(253);

const MOVE = z.object({
  /** The Subscription's name. */
  operator: name,
  package: name,
  bundle: name,
  version: name,
  channel: name.optional(),
  /** Its maintenance window and its hold, which the ClusterExtension takes over. */
  annotations: z
    .partialRecord(z.enum([WINDOW_ANNOTATION, ANNOTATIONS.hold, ANNOTATIONS.heldBy, ANNOTATIONS.heldAt]), z.string())
    .optional(),
});

/** What a move to OLM v1 notes on its namespace, so that it can be finished once the Subscription and the CSV are gone. */
export type MoveRecord = z.infer<typeof MOVE>;

export function unfinishedMoveOf(namespace: KubeObject | undefined): MoveRecord | undefined {
  return jsonIn(namespace?.metadata.annotations?.[ANNOTATIONS.movingToV1], MOVE);
}
