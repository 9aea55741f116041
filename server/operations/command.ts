import type * as z from 'zod';
import { gapsIn, type Unchecked } from '@/lib/base/check/check';
import type { Catalog } from '@/lib/catalog/model';
import type { BundleFinder } from '@/server/catalogs/bundle-finder';
import type { SessionUse } from '@/server/session/cached-session';
import type { Session } from '@/server/session/session';
import type { CatalogFlag } from '@/server/session/supplied-catalogs';

export interface SessionNeeds extends Pick<SessionUse, 'packages'> {
  /** Catalogs alone will do, with no cluster. */
  catalogsSuffice?: boolean;
  /** False where the source need not show `--namespace`. */
  needsNamespace?: boolean;
  /** It follows the cluster, so it outlasts a read that fails and may wait for a namespace to fill. */
  follows?: boolean;
}

export interface CatalogNeeds {
  /** The first catalog is to be linted: its faults are the result, and no reason to stop or to warn. */
  lint?: boolean;
  /** Opens the cluster even if no catalog comes from it. */
  cluster?: boolean;
}

export interface ReadCatalogs {
  catalogs: Catalog[];
  /** For each, the key of the cluster's catalog that it is, or stands for. */
  keys: (string | undefined)[];
  bundles: BundleFinder;
  session?: Session;
}

/**
 * Whoever runs a command: a terminal, or a program over HTTP. A command reaches the world through this alone, so that
 * over HTTP a name only ever picks among what the server already has.
 */
export interface Caller {
  /** The caller's own machine, whose files it may name. */
  isLocal: boolean;
  /** Whether a cluster was asked for, and is not merely the kubeconfig's default. */
  namesCluster: boolean;
  /** What `--catalog` and `--cluster-catalog` name. */
  namedCatalogs(): CatalogFlag[];
  /** It fails without a cluster that answers, and where the source shows no trace of `--namespace`. */
  session(needs?: SessionNeeds): Promise<Session>;
  /** The session of a `CLUSTER` argument. `isBare` leaves out the other `SOURCE` flags. */
  cluster(name: string, options?: { isBare?: boolean }): Promise<Session>;
  /** Reads `CATALOG` arguments. A cluster is contacted only where one of them, or `needs`, calls for it. */
  catalogs(locations: string[], needs?: CatalogNeeds): Promise<ReadCatalogs>;
  /** A message for a person, out of the way of the output. */
  say(message: string): void;
  /** Output that cannot wait for the answer. */
  print(lines: string[]): void;
  /** Resolves with what a person types. Absent where nobody is there to ask. */
  ask?(question: string): Promise<string>;
  /** Aborts when the caller leaves. Once it is asked for, Ctrl-C no longer ends the process. */
  stopSignal(): AbortSignal;
}

export interface CommandResult<Reply = unknown> {
  /** The JSON. */
  reply?: Reply;
  /** What is printed without `--json`, a line each. */
  text?(): string[];
  /** A standard's own JSON, which is printed in place of both. */
  standardJson?: unknown;
  /** Said after the output. */
  notes?: string[];
  fails?: boolean;
  /** The checks that could not look. `--allow-unchecked` accepts them by rule. */
  unchecked?: Unchecked[];
  /** What else could not be seen, as a sentence. No flag accepts it. */
  incomplete?: string;
}

/** What every command's input holds beside its own fields. */
export interface CommonInput {
  namespace?: string;
  json?: boolean;
  allowUnchecked?: string[];
}

/** An operation that is also a command. Its flags, help, route under `/api/v1/` and OpenAPI entry come from this. */
export interface Command<Input extends z.ZodObject = z.ZodObject, Reply = unknown> {
  example?: string;
  /** Each field is one of those in `fields.ts`. */
  input: Input;
  /** The documented JSON. A reply may have more fields. */
  reply?: z.ZodObject;
  /** False for one that takes no `SOURCE` flags. */
  hasSource?: false;
  /** False for one with no route: it runs on and on, or writes files. */
  hasRoute?: false;
  /** It changes the cluster, so its route is a POST. */
  writes?: true;
  /** Its route takes `catalog`, as the command takes `--catalog`. */
  namesCatalogs?: true;
  /** The rules that `--allow-unchecked` may name. */
  uncheckedRules?: readonly string[];
  run(caller: Caller, input: z.output<Input> & CommonInput): Promise<CommandResult<Reply>>;
}

export function command<Input extends z.ZodObject, Schema extends z.ZodObject, Reply extends z.input<Schema>>(
  declared: Command<Input, Reply> & { reply?: Schema },
): Command<Input, Reply> {
  return declared;
}

export interface Conclusion {
  status: 0 | 1 | 2;
  /** What could not be seen, and was not accepted. */
  incomplete: string[];
  /** The rules that `--allow-unchecked` would have to name. */
  openRules: string[];
  /** The reply, which says so where it is incomplete. */
  json: unknown;
}

/** A known failure gives 1. Otherwise anything that could not be seen gives 2. */
export function conclude(answer: CommandResult, { allowUnchecked }: CommonInput, failedReads?: string): Conclusion {
  const gaps = new Map(gapsIn(answer.unchecked ?? [], allowUnchecked).map(({ rule, reason }) => [rule, reason]));
  const incomplete = [
    ...[...gaps].map(([rule, reason]) => `Not checked, ${rule}: ${reason}`),
    ...[answer.incomplete, failedReads].filter((sentence) => sentence !== undefined),
  ];
  return {
    status: answer.fails ? 1 : incomplete.length > 0 ? 2 : 0,
    incomplete,
    openRules: [...gaps.keys()],
    json: incomplete.length > 0 ? { ...(answer.reply as object), incomplete } : answer.reply,
  };
}
