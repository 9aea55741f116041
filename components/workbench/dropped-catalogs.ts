import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { useSyncExternalStore } from 'react';
import { refuseLargeFile } from '@/lib/base/documents/document';
import { Failure, messageOf } from '@/lib/base/errors';
import { compareText, countOf } from '@/lib/base/text/words';
import { nameOf, refuseManyFiles } from '@/lib/catalog/files/file-tree';
import { loadCatalog, requireContents } from '@/lib/catalog/files/load';
import type { Catalog } from '@/lib/catalog/model';

/** No `NAMESPACE/NAME` holds a colon. */
export const DROPPED = 'dropped:';

/** By path. */
type Files = Map<string, File>;

export interface OpenedFiles {
  files: Files;
  /** Lists them as they are now. A browser allows that for what was dropped, and not for what was picked. */
  listAgain?: () => Promise<Files>;
}

export interface DroppedCatalog extends OpenedFiles {
  catalog: Catalog;
  /** Where its template looked for bundles. */
  others: Catalog[];
  readAt: Date;
  /** Why the files, which have changed, could not be read again. */
  stale?: string;
}

const NONE = new Map<string, DroppedCatalog>();
let dropped = NONE;
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function keep(key: string, entry: DroppedCatalog): void {
  dropped = new Map(dropped).set(key, entry);
  listeners.forEach((listener) => listener());
}

/** By key. They live in this tab until it is reloaded, and never reach the server. */
export function useDroppedCatalogs(): Map<string, DroppedCatalog> {
  return useSyncExternalStore(
    subscribe,
    () => dropped,
    () => NONE,
  );
}

function nameOfFiles(files: Files): string {
  const tops = new Set([...files.keys()].map((path) => path.split('/')[0]!));
  return tops.size === 1 ? [...tops][0]! : countOf(files.size, 'file');
}

async function readDropped(opened: OpenedFiles, others: Catalog[]): Promise<DroppedCatalog> {
  const { files } = opened;
  const [name, paths, readAt] = [nameOfFiles(files), [...files.keys()].sort(compareText), new Date()];
  refuseManyFiles(name, paths.length);
  const read = async (path: string): Promise<string> => {
    refuseLargeFile(path, files.get(path)!.size);
    const bytes = await files
      .get(path)!
      .arrayBuffer()
      .catch((error) => {
        throw new Failure('invalid', `${nameOf(path)} cannot be read: ${messageOf(error)}`);
      });
    return legacyHookDecode(bytes);
  };
  const catalog = await loadCatalog({ name, paths, read, label: (path) => path }, { describe: false, others });
  requireContents(catalog, name, { toShow: false });
  return { ...opened, catalog, others, readAt };
}

/** Reads files as one catalog, and resolves with its key. A template may take its bundles from `shown`. */
export async function addDroppedCatalog(opened: OpenedFiles, shown?: Catalog): Promise<string> {
  const earlier = [...dropped.values()].map(({ catalog }) => catalog);
  const entry = await readDropped(opened, [...(shown ? [shown] : []), ...earlier]);
  // An old and a new catalog.yaml must both stay, to be compared.
  const name = nameOfFiles(opened.files);
  let key = DROPPED + name;
  for (let copy = 2; dropped.has(key); copy++) key = `${DROPPED}${name} (${copy})`;
  keep(key, entry);
  return key;
}

/** Reads other files under the same key. The first reading stays, so that the edits can be compared with it. */
export async function replaceDroppedCatalog(key: string, opened: OpenedFiles): Promise<void> {
  const old = dropped.get(key)!;
  const entry = await readDropped(opened, old.others);
  const firstKey = `${key} (as first read)`;
  if (!dropped.has(firstKey)) keep(firstKey, { ...old, listAgain: undefined, stale: undefined });
  keep(key, entry);
}

function areSameFiles(old: Files, now: Files): boolean {
  const isSame = ([path, { size, lastModified }]: [string, File]): boolean =>
    old.get(path)?.size === size && old.get(path)!.lastModified === lastModified;
  return old.size === now.size && [...now].every(isSame);
}

/** Reads a catalog again if its files have changed. It never rejects. */
export async function followDroppedCatalog(key: string): Promise<void> {
  const old = dropped.get(key)!;
  let { files } = old;
  try {
    files = await old.listAgain!();
    if (!areSameFiles(old.files, files)) await replaceDroppedCatalog(key, { files, listAgain: old.listAgain });
  } catch (error) {
    // With no files listed, the next listing that succeeds counts as a change.
    const stale = messageOf(error);
    if (stale !== old.stale || files !== old.files)
      keep(key, { ...old, files: files === old.files ? new Map() : files, stale });
  }
}

export function filesOfPicker(list: FileList): OpenedFiles {
  return { files: new Map([...list].map((file) => [file.webkitRelativePath || file.name, file])) };
}

/** Must be called within the drop event, after which the browser empties the transfer. */
export async function filesOfDrop(transfer: DataTransfer): Promise<OpenedFiles> {
  const roots = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (roots.length === 0) return filesOfPicker(transfer.files);
  return { files: await filesUnder(roots), listAgain: () => filesUnder(roots) };
}

async function filesUnder(roots: FileSystemEntry[]): Promise<Files> {
  const entries = [...roots];
  const files: Files = new Map();
  for (const entry of entries) {
    refuseManyFiles('What was dropped', entries.length);
    if (entry.isFile) {
      files.set(
        entry.fullPath.slice(1),
        await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)),
      );
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const nextBatch = (): Promise<FileSystemEntry[]> => new Promise((done, fail) => reader.readEntries(done, fail));
    for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) entries.push(...batch);
  }
  return files;
}
