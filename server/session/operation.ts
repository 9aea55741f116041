import type * as z from 'zod';
import type { Change } from '@/lib/changes/change';
import type { Session } from './session';

interface Declaration<Name extends string, Schema extends z.ZodType, Reply> {
  /** Its route under `/api/`, and what the browser's hooks call it. */
  name: Name;
  about: string;
  input: Schema;
  /** Gives JSON, or a `Response` of its own. */
  run(session: Session, input: z.output<Schema>, request: Request): Reply | Promise<Reply>;
}

/** One thing that olmscope can be asked, or told to do. `server/operations/table.ts` lists them all. */
export interface Operation<
  Kind extends 'read' | 'action' | 'change' = 'read' | 'action' | 'change',
  Name extends string = string,
  Schema extends z.ZodType = z.ZodType,
  Reply = unknown,
> extends Declaration<Name, Schema, Reply> {
  kind: Kind;
}

/** A GET, whose input is the query. Its reply is reused until the cluster changes. */
export function read<Name extends string, Schema extends z.ZodType, Reply>(
  declared: Declaration<Name, Schema, Reply>,
): Operation<'read', Name, Schema, Reply> {
  return { kind: 'read', ...declared };
}

/** A POST, whose input is JSON. */
export function action<Name extends string, Schema extends z.ZodType, Reply>(
  declared: Declaration<Name, Schema, Reply>,
): Operation<'action', Name, Schema, Reply> {
  return { kind: 'action', ...declared };
}

/** `run` only builds the change. It is built again for each preview, dry run and write, and must match the one shown. */
export function change<Name extends `changes/${string}`, Schema extends z.ZodType>(
  declared: Declaration<Name, Schema, Change>,
): Operation<'change', Name, Schema, Change> {
  return { kind: 'change', ...declared };
}
