import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { parseDocuments } from '@/lib/base/documents/parse';
import { Failure } from '@/lib/base/errors';
import { keyOf, type KubeObject } from '@/lib/base/kube/objects';
import type { CatalogId } from '@/lib/state/cluster-state';
import { readText } from '@/server/sources/read-text';
import { CATALOGS_FOLDER, INDEX_FILE, OBJECTS_FILE, SNAPSHOT_INDEX, type SnapshotIndex } from './format';
import { filesInArchive, filesInFolder } from './gather-files';
import { GATHER_FOLDERS } from './gather-layout';
import { objectsInText } from './object-files';
import type { SnapshotFacts } from './snapshot-cluster';

export interface Snapshot {
  objects: KubeObject[];
  /** Present in what `olmscope snapshot` wrote. */
  index?: SnapshotIndex;
  facts?: SnapshotFacts;
}

export function catalogFileOf(folder: string, { namespace, name }: CatalogId): string {
  return path.join(folder, CATALOGS_FOLDER, namespace, `${name}.json`);
}

/** Reads what kubectl printed (a file, or a folder of them), what `olmscope snapshot` wrote, or a must-gather. */
export async function readSnapshot(location: string): Promise<Snapshot> {
  const stats = await stat(location).catch(() => undefined);
  const snapshot = await (stats?.isDirectory() ? readFolder(location) : readFile(location, stats?.isFile() ?? false));
  if (snapshot.index || snapshot.objects.length > 0) return snapshot;
  const expected = 'A snapshot is what kubectl get … -o json prints, or a must-gather.';
  throw new Failure('invalid', `${location} holds no Kubernetes objects. ${expected}`);
}

async function readFolder(folder: string): Promise<Snapshot> {
  if (existsSync(path.join(folder, INDEX_FILE))) {
    const index = await readIndex(path.join(folder, INDEX_FILE));
    return { index, facts: index, objects: await readObjects([path.join(folder, OBJECTS_FILE)]) };
  }
  const names = await readdir(folder);
  const files = names.filter((name) => /^[^.].*\.(json|ya?ml)$/i.test(name)).sort();
  const readFiles = async (): Promise<Snapshot> => ({
    objects: await readObjects(files.map((name) => path.join(folder, name))),
  });
  const readGathered = async (): Promise<Snapshot | undefined> =>
    (await import('./gather')).readGather(filesInFolder(folder), folder);
  // A gather has stray files at its top, and a folder of kubectl's output may have an unrelated gather somewhere inside.
  if (names.some((name) => GATHER_FOLDERS.includes(name))) return (await readGathered()) ?? readFiles();
  const plain = await readFiles().catch(async (error) => (await readGathered()) ?? Promise.reject(error));
  return plain.objects.length > 0 ? plain : ((await readGathered()) ?? plain);
}

async function readFile(file: string, isRegular: boolean): Promise<Snapshot> {
  if (/\.(zip|xz|bz2|zst|7z|rar)$/i.test(file) && isRegular) {
    throw new Failure('invalid', `${file} is not a .tar or .tar.gz. Unpack it, and give the folder.`);
  }
  const archive = isRegular ? await filesInArchive(file) : undefined;
  if (!archive) return { objects: await readObjects([file]) };
  const gather = await (await import('./gather')).readGather(archive, file);
  if (gather) return gather;
  throw new Failure('invalid', `${file} is an archive that holds no must-gather. Unpack it, and give what was inside.`);
}

async function readIndex(file: string): Promise<SnapshotIndex> {
  const parsed = SNAPSHOT_INDEX.safeParse(parseDocuments(await readText(file), file)[0]);
  if (!parsed.success) throw new Failure('invalid', `${file} cannot be read:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

async function readObjects(files: string[]): Promise<KubeObject[]> {
  const objects = new Map<string, KubeObject>();
  for (const file of files) {
    for (const item of objectsInText(await readText(file), file)) {
      const catalog = item.kind === 'PackageManifest' ? item.metadata.labels?.catalog : '';
      const key = `${item.apiVersion} ${item.kind} ${keyOf(item)} ${catalog}`;
      const earlier = objects.get(key);
      if (earlier && earlier.metadata.resourceVersion !== item.metadata.resourceVersion) {
        const versions = `${item.kind} ${keyOf(item)} appears in two versions`;
        throw new Failure(
          'invalid',
          `${file}: ${versions}, so ${files.length > 1 ? 'the folder' : 'it'} holds more than one snapshot.`,
        );
      }
      objects.set(key, item);
    }
  }
  return [...objects.values()];
}
