import { statSync } from 'node:fs';
import path from 'node:path';
import { readDocuments } from '@/lib/base/documents/parse';
import { Failure, isFailure } from '@/lib/base/errors';
import { isRecord } from '@/lib/base/kube/objects';
import { findManifests, manifestsAmong, type Declared, type Manifests } from '@/lib/features/pins/manifests';
import { diskTree } from '@/server/catalogs/disk-tree';
import { nameOfInput, readText, type InputFile } from '@/server/sources/read-text';
import { renderKustomization } from './kustomize';
import { KUSTOMIZATION_FILE } from './remote-bases';

const MANIFEST_FILE = /\.(ya?ml|json)(\.(go)?tm?pl)?$/i;
const HIDDEN = /(^|\/)\./;

export interface Repository {
  /** What is applied together: the plain files are one set, and each kustomization is another. */
  sets: Declared[][];
  /** Templates, which cannot be checked by their nature. */
  skipped: Manifests['skipped'];
  /** Kustomizations that should have rendered, and did not. */
  failed: Manifests['skipped'];
}

/** OLM's objects in files, folders, kustomizations and standard input. Other kinds are passed over. */
export async function readRepository(locations: InputFile[], { allowRemote = false } = {}): Promise<Repository> {
  const plain: Manifests[] = [];
  const rendered: Manifests[] = [];
  const failed: Repository['failed'] = [];
  for (const location of locations) {
    const { files, kustomizations } = await sourcesIn(location);
    let documents = 0;
    for (const file of files) {
      plain.push(findManifests(await readText(file), nameOfInput(file)));
      documents += plain.at(-1)!.documents;
    }
    for (const folder of kustomizations) {
      const objects = await renderKustomization(folder, allowRemote).catch((error: unknown) => {
        if (!isFailure(error, 'invalid')) throw error;
        failed.push({ file: folder, reason: `${folder} was not checked. ${error.message}` });
      });
      if (objects) rendered.push(manifestsAmong(objects, folder));
    }
    // A failed `kustomize build` in a pipe prints nothing, and that must not pass for a clean set.
    if (documents + kustomizations.length === 0) {
      throw new Failure('invalid', `There are no manifests in ${nameOfInput(location)}.`);
    }
  }
  return {
    sets: [plain.flatMap(({ declared }) => declared), ...rendered.map(({ declared }) => declared)],
    skipped: [...plain, ...rendered].flatMap(({ skipped }) => skipped),
    failed,
  };
}

async function sourcesIn(location: InputFile): Promise<{ files: InputFile[]; kustomizations: string[] }> {
  if (typeof location === 'object') return { files: [location], kustomizations: [] };
  const tree = diskTree(location);
  if (location === '-' || !statSync(location).isDirectory()) {
    return isKustomization(location)
      ? { files: [], kustomizations: [path.dirname(location)] }
      : { files: [location], kustomizations: [] };
  }
  const paths = tree.paths.filter((file) => !HIDDEN.test(file));
  const kustomizations = new Map<string, Record<string, unknown>>();
  for (const file of paths.filter(isKustomization)) {
    const [document] = readDocuments(await tree.read(file));
    const fields = isRecord(document?.value) ? document.value : {};
    // Flux has a Kustomization of its own, which is an object to apply.
    if (!String(fields.apiVersion).includes('fluxcd.io')) kustomizations.set(path.posix.dirname(file), fields);
  }
  if (kustomizations.has('.')) return { files: [], kustomizations: [location] };

  // A base or a component is checked as the overlays that use it leave it.
  const used = new Set(
    [...kustomizations].flatMap(([folder, { resources, bases, components }]) =>
      [resources, bases, components].flat().map((target) => path.posix.join(folder, String(target), '.')),
    ),
  );
  const roots = [...kustomizations].filter(([folder, { kind }]) => kind !== 'Component' && !used.has(folder));
  const isClaimed = (file: string): boolean =>
    file !== '.' && (kustomizations.has(file) || isClaimed(path.posix.dirname(file)));
  return {
    files: paths
      .filter((file) => MANIFEST_FILE.test(file) && !isClaimed(file))
      .map((file) => path.join(location, file)),
    kustomizations: roots.map(([folder]) => path.join(location, folder)),
  };
}

function isKustomization(file: string): boolean {
  return KUSTOMIZATION_FILE.test(path.basename(file));
}
