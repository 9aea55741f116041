import { execFile, type ExecFileException } from 'node:child_process';
import { readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { MAX_FILE_BYTES } from '@/lib/base/documents/document';
import { parseDocuments } from '@/lib/base/documents/parse';
import { Failure } from '@/lib/base/errors';
import { listOf } from '@/lib/base/text/words';
import { mappingOf, mappingsIn } from '@/lib/features/pins/wrappers';
import { documentsWithin, generatePolicies } from './policy-generator';
import { KUSTOMIZATION_FILE, remoteBases } from './remote-bases';

const RENDERERS = [
  ['kubectl', 'kustomize'],
  ['kustomize', 'build'],
] as const;
const TIMEOUT_SECONDS = 120;
/** A kustomization with no other fields changes nothing that is checked, but for the namespace. */
const PLAIN_FIELDS = /^(apiVersion|kind|metadata|generators|resources|namespace|labels|commonLabels|sortOptions)$/;

/** The objects that a folder's kustomization gives. It fails as `invalid` where that does not render. */
export async function renderKustomization(folder: string, allowRemote: boolean): Promise<unknown[]> {
  return (await withPolicyGenerators(folder, allowRemote, [])) ?? runKustomize(folder, allowRemote);
}

/** Nothing unless it is a plain kustomization that has a PolicyGenerator, itself or through a base. */
async function withPolicyGenerators(
  folder: string,
  allowRemote: boolean,
  outer: string[],
): Promise<unknown[] | undefined> {
  const file = readdirSync(folder).find((name) => KUSTOMIZATION_FILE.test(name));
  const within = [...outer, realpathSync(folder)];
  if (!file || new Set(within).size < within.length) return undefined;
  const fields = mappingOf((await documentsWithin(folder, file))[0]);
  if (!Object.keys(fields).every((name) => PLAIN_FIELDS.test(name))) return undefined;
  const textsIn = (list: unknown): string[] => (Array.isArray(list) ? list.map(String) : []);
  const isFolder = (name: string): boolean | undefined =>
    statSync(path.join(folder, name), { throwIfNoEntry: false })?.isDirectory();

  const generators: Record<string, unknown>[] = [];
  for (const entry of textsIn(fields.generators)) {
    const isInline = /[\n{]/.test(entry);
    if (!isInline && isFolder(entry) !== false) return undefined;
    generators.push(...mappingsIn(isInline ? parseDocuments(entry, folder) : await documentsWithin(folder, entry)));
  }
  if (generators.some(({ kind }) => kind !== 'PolicyGenerator')) return undefined;
  const resources = textsIn(fields.resources);
  const bases = new Map<string, unknown[] | undefined>();
  for (const name of resources.filter(isFolder))
    bases.set(name, await withPolicyGenerators(path.join(folder, name), allowRemote, within));
  if (generators.length === 0 && ![...bases.values()].some(Boolean)) return undefined;

  const render = (base: string): Promise<unknown[]> => runKustomize(base, allowRemote);
  const objects: unknown[][] = [];
  for (const name of resources)
    objects.push(
      bases.get(name) ?? (await (bases.has(name) ? render(path.join(folder, name)) : documentsWithin(folder, name))),
    );
  for (const generator of generators) objects.push(await generatePolicies(generator, folder, render));
  const { namespace } = fields;
  return mappingsIn(objects.flat()).map((object) =>
    namespace && !/^(Namespace|Cluster)/.test(String(object.kind))
      ? { ...object, metadata: { ...mappingOf(object.metadata), namespace } }
      : object,
  );
}

async function runKustomize(folder: string, allowRemote: boolean): Promise<unknown[]> {
  const remote = allowRemote ? [] : await remoteBases(folder);
  if (remote.length > 0)
    throw new Failure('invalid', `It would fetch ${listOf(remote)}. To let it, give --allow-remote.`);
  for (const [program, command] of RENDERERS) {
    try {
      const limits = { maxBuffer: MAX_FILE_BYTES, timeout: TIMEOUT_SECONDS * 1000 };
      const { stdout } = await promisify(execFile)(program, [command, path.resolve(folder)], limits);
      return parseDocuments(stdout, folder);
    } catch (error) {
      const { code, killed, stderr, message } = error as ExecFileException;
      if (code === 'ENOENT') continue;
      const cause = killed ? `it ran past the limit of ${TIMEOUT_SECONDS} seconds.` : stderr?.trim() || message;
      throw new Failure('invalid', `${program} ${command} failed: ${cause.replace(/\s+/g, ' ')}`);
    }
  }
  throw new Failure(
    'unavailable',
    `${folder} is a kustomization, and neither kubectl nor kustomize is on the PATH to render it. Install one, or pass the rendered manifests.`,
  );
}
