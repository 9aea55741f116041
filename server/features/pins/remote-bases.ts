import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { readDocuments } from '@/lib/base/documents/parse';
import { isRecord } from '@/lib/base/kube/objects';
import { readText } from '@/server/sources/read-text';

export const KUSTOMIZATION_FILE = /^(kustomization\.ya?ml|Kustomization)$/;

/** What kustomize takes for a URL or a git repository. A generator's file may have `KEY=` before it. */
const REMOTE = /^(?:[^=/]+=)?((?:[a-z][a-z\d+.-]*:\/\/|git::|[\w.-]+@[\w.-]+[:/]|github\.com[:/]).*)$/i;
/** Each names a folder with a kustomization of its own, or a file. */
const BASES = ['resources', 'bases', 'components'];
/** Each holds the settings of a plugin, or names their file or folder. */
const PLUGINS = ['generators', 'transformers', 'validators'];
const FILES = ['crds', 'configurations', 'patches', 'patchesstrategicmerge', 'path', 'paths', 'files', 'env', 'envs'];

/** The addresses that kustomize would fetch from, to render this folder. It has no switch that forbids that. */
export async function remoteBases(folder: string): Promise<string[]> {
  const found = new Set<string>();
  const seen = new Set<string>();

  async function visit(location: string, holdsPlugins: boolean): Promise<void> {
    const stats = statSync(location, { throwIfNoEntry: false });
    const key = `${stats?.dev} ${stats?.ino} ${holdsPlugins}`;
    if (!stats || seen.has(key)) return;
    seen.add(key);
    const [home, files] = stats.isDirectory()
      ? [location, readdirSync(location).filter((name) => KUSTOMIZATION_FILE.test(name))]
      : [path.dirname(location), holdsPlugins ? [path.basename(location)] : []];
    for (const file of files) await scan(await readText(path.join(home, file)), home, holdsPlugins);
  }

  async function scan(text: string, home: string, holdsPlugins: boolean): Promise<void> {
    for (const [field, value] of [...readDocuments(text)].flatMap((document) => [...textsIn(document.value, '')])) {
      if (![...BASES, ...PLUGINS, ...FILES].includes(field)) continue;
      const address = REMOTE.exec(value.trim())?.[1];
      if (address) found.add(address);
      else if (PLUGINS.includes(field) && /[\n{]/.test(value)) await scan(value, home, true);
      else if (!FILES.includes(field)) await visit(path.resolve(home, value), holdsPlugins || PLUGINS.includes(field));
    }
  }

  await visit(folder, false);
  return [...found];
}

/** Each string, with the name of its field in lower case, since kustomize reads those in any case. */
function* textsIn(value: unknown, field: string): Generator<[string, string]> {
  if (typeof value === 'string') yield [field, value];
  else if (Array.isArray(value)) for (const item of value) yield* textsIn(item, field);
  else if (isRecord(value)) for (const [key, child] of Object.entries(value)) yield* textsIn(child, key.toLowerCase());
}
