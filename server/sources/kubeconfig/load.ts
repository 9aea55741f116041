import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { parseDocuments } from '@/lib/base/documents/parse';
import { Failure } from '@/lib/base/errors';
import { readText } from '@/server/sources/read-text';

const entries = <Key extends string>(key: Key) =>
  z
    .array(z.looseObject({ name: z.coerce.string(), [key]: z.looseObject({}).nullish() }))
    .nullish()
    .transform((list) =>
      (list ?? []).map((entry) => ({ name: entry.name as string, settings: { ...(entry[key] as object) } })),
    );

const FILE = z.object({
  'current-context': z.coerce.string().nullish(),
  clusters: entries('cluster'),
  users: entries('user'),
  contexts: entries('context'),
});

export type KubeconfigEntry = Record<string, unknown>;

/** Several files merged as kubectl does it: the first to define a name wins. */
export interface Kubeconfig {
  files: string[];
  currentContext?: string;
  clusters: Map<string, KubeconfigEntry>;
  users: Map<string, KubeconfigEntry>;
  contexts: Map<string, KubeconfigEntry>;
  /** The file that defines each user. */
  userFiles: Map<string, string>;
}

/** The client's own loader is not used: it refuses a repeated name, and falls back to a server that nobody named. */
export async function loadKubeconfig(explicitFile?: string): Promise<Kubeconfig | undefined> {
  const files = explicitFile ? [explicitFile] : defaultFiles();
  if (files.length === 0) return undefined;
  const merged: Kubeconfig = {
    files,
    clusters: new Map(),
    users: new Map(),
    contexts: new Map(),
    userFiles: new Map(),
  };
  for (const file of files) {
    const parsed = FILE.safeParse(parseDocuments(await readText(file), file)[0] ?? {});
    if (!parsed.success) throw new Failure('invalid', `${file} is not a kubeconfig:\n${z.prettifyError(parsed.error)}`);
    merged.currentContext ||= parsed.data['current-context'] ?? undefined;
    for (const section of ['clusters', 'users', 'contexts'] as const) {
      for (const { name, settings } of parsed.data[section]) {
        if (merged[section].has(name)) continue;
        merged[section].set(name, withAbsolutePaths(settings, path.dirname(file)));
        if (section === 'users') merged.userFiles.set(name, file);
      }
    }
  }
  return merged;
}

function defaultFiles(): string[] {
  const listed = (process.env.KUBECONFIG ?? '').split(path.delimiter).filter(Boolean);
  if (listed.length === 0) return [path.join(homedir(), '.kube', 'config')].filter((file) => existsSync(file));
  const existing = listed.filter((file) => existsSync(file));
  if (existing.length === 0) throw new Failure('invalid', `KUBECONFIG names no file that exists: ${listed.join(', ')}`);
  return existing;
}

function withAbsolutePaths(settings: KubeconfigEntry, folder: string): KubeconfigEntry {
  const resolved = { ...settings };
  for (const key of ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile']) {
    const file = settings[key];
    if (typeof file === 'string' && file) resolved[key] = path.resolve(folder, file);
  }
  const exec = settings.exec as { command?: string } | undefined;
  // A bare command is looked up on PATH.
  if (exec?.command?.includes(path.sep)) resolved.exec = { ...exec, command: path.resolve(folder, exec.command) };
  return resolved;
}
