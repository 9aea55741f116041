import { sharedWhileRunning, WeakTable } from '@/lib/base/memoize';
import type { FileTree } from '@/lib/catalog/files/file-tree';
import { loadCatalog, readingProblems, requireContents, type LoadOptions } from '@/lib/catalog/files/load';
import { parseImageReference, type ImageReference } from '@/lib/catalog/image-reference';
import type { Catalog } from '@/lib/catalog/model';
import { diskTree } from './disk-tree';
import type { PrintLine } from './images/image-tree';

const MAX_PROBLEMS_SHOWN = 20;

const pulled = new WeakTable<string, Catalog>();
const readOnce = sharedWhileRunning<ReadCatalog>();

export interface ReadSettings extends LoadOptions {
  report?: PrintLine;
  /** Its faults are the result, so files with nothing but faults are no reason to stop. */
  toLint?: boolean;
}

export interface ReadCatalog {
  catalog: Catalog;
  /** What was passed over. */
  problems: string[];
}

/** Reads any `CATALOG` but one of the cluster, forgivingly. */
export async function readCatalogAt(location: string, settings: ReadSettings = {}): Promise<ReadCatalog> {
  if (location.startsWith('grpc://')) {
    const { readRegistryAt } = await import('./grpc/read-registry');
    return { catalog: await readRegistryAt(location.slice('grpc://'.length).replace(/\/$/, '')), problems: [] };
  }
  if (!location.startsWith('docker://')) return readCatalogFiles(location, settings);
  const { imageTree } = await import('./images/image-tree');
  return readTree(await imageTree(parseImageReference(location.slice('docker://'.length)), settings.report), settings);
}

/** Reads an image that a cluster or a catalog names. Sessions that ask for the same one share a copy of it. */
export async function readPulledImage(image: ImageReference, report?: PrintLine): Promise<Catalog> {
  const tree = await (await import('./images/image-tree')).imageTree(image, report);
  const key = `${tree.name} ${tree.cacheFolder}`;
  const catalog = pulled.get(key) ?? (await readOnce(key, () => readTree(tree, {}))).catalog;
  return pulled.share(key, catalog);
}

/** Reads a file, a folder or `-`. */
export async function readCatalogFiles(location: string, settings: ReadSettings = {}): Promise<ReadCatalog> {
  return readTree(diskTree(location), settings);
}

/** Reads what `--with` names. */
export async function readOtherCatalog(location: string, settings: ReadSettings): Promise<Catalog> {
  const { catalog, problems } = await readCatalogAt(location, { ...settings, keepSpareBundles: true });
  for (const line of passedOver(problems)) settings.report?.(line);
  return catalog;
}

export function passedOver(problems: string[]): string[] {
  const lines = problems.slice(0, MAX_PROBLEMS_SHOWN).map((problem) => `Passed over: ${problem}`);
  return lines.length < problems.length ? [...lines, `olmscope lint lists all ${problems.length} such faults.`] : lines;
}

async function readTree(tree: FileTree, settings: ReadSettings): Promise<ReadCatalog> {
  const catalog = await loadCatalog(tree, settings);
  requireContents(catalog, tree.name, { toShow: !settings.toLint, withFlags: true });
  return { catalog, problems: readingProblems(catalog) };
}
