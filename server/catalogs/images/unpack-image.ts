import { Failure } from '@/lib/base/errors';
import { addToCache, type CacheEntry } from '../disk-cache';
import { fetchContents, type Manifest } from './image-manifest';
import { LayerDownload } from './layer-download';
import { LayerStack, refuseLargeImage, withinImage } from './layers';
import type { ImageRepository } from './repository';

const CONFIGS_LABEL = 'operators.operatorframework.io.index.configs.v1';
const DATABASE_LABEL = 'operators.operatorframework.io.index.database.v1';
const USUAL_CONFIGS = 'configs';
const BUNDLE_FOLDERS = ['manifests', 'metadata'];

export type DownloadProgress = (bytes: number, total: number) => void;

/** Downloads an image's layers, and caches its catalog or bundle files. */
export async function unpackImage(
  repository: ImageRepository,
  manifest: Manifest,
  onProgress?: DownloadProgress,
): Promise<CacheEntry> {
  const { labels, layers } = await fetchContents(repository, manifest);
  const labelled = typeof labels[CONFIGS_LABEL] === 'string' ? withinImage(labels[CONFIGS_LABEL]) : undefined;
  if (labelled === undefined && labels[DATABASE_LABEL]) {
    const advice =
      'Convert it with opm migrate IMAGE FOLDER, or read it while it runs, as grpc://HOST:PORT or cluster:NAMESPACE/NAME.';
    throw new Failure('invalid', `It is an old SQLite index, not a file-based catalog. ${advice}`);
  }
  const total = refuseLargeImage(layers);
  return addToCache(manifest.digest, async (pack) => {
    const stack = new LayerStack(labelled === undefined ? [USUAL_CONFIGS, ...BUNDLE_FOLDERS] : [labelled], pack);
    let done = 0;
    onProgress?.(done, total);
    for (const layer of layers) {
      const download = new LayerDownload(repository, layer, (count) => onProgress?.((done += count), total));
      await stack.apply(layer, download).finally(() => download.close());
    }
    const files = [...stack.files];
    const has = (folder: string): boolean => files.some(([file]) => file.startsWith(`${folder}/`));
    const isBundle = labelled === undefined && BUNDLE_FOLDERS.every(has);
    if (labelled === undefined && !isBundle && !has(USUAL_CONFIGS)) {
      const lacks = `it has no label ${CONFIGS_LABEL}, no /configs, and no /manifests with /metadata`;
      throw new Failure('invalid', `It is neither a catalog image nor a bundle image: ${lacks}.`);
    }
    return { configs: isBundle ? undefined : (labelled ?? USUAL_CONFIGS), files, bytes: stack.packedBytes };
  });
}
