import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { compareText } from '@/lib/base/text/words';
import type { FileTree } from '@/lib/catalog/files/file-tree';
import { formatImageReference, type ImageReference } from '@/lib/catalog/image-reference';
import { findCached, readPacked, type CachedImage } from './image-cache';
import { fetchManifest, type Manifest } from './image-manifest';
import { ImageRepository } from './repository';

const MAX_LINKS = 16;
const PROGRESS_MS = 2000;

/** Takes a line of progress now and then, while layers are downloaded. */
export type PrintLine = (line: string) => void;

export interface ImageTree extends FileTree {
  /** It is named after the digest, so it tells whether a tag has moved. */
  cacheFolder: string;
}

/** By digest, so that those who ask for one image at once share its download. */
const downloads = new Map<string, Promise<CachedImage>>();

/** The files of a catalog image or a bundle image. A tag is looked up every time; a cached digest needs no registry. */
export async function imageTree(image: ImageReference, report?: PrintLine): Promise<ImageTree> {
  const reference = formatImageReference(image);
  try {
    return treeOf((image.digest && findCached(image.digest)) || (await pull(image, report)), reference);
  } catch (error) {
    throw new Failure(
      isFailure(error) ? error.kind : 'unavailable',
      `The image ${reference} cannot be read. ${messageOf(error)}`,
    );
  }
}

async function pull(image: ImageReference, report?: PrintLine): Promise<CachedImage> {
  const repository = new ImageRepository(image);
  const manifest = await fetchManifest(repository, image.digest ?? image.tag ?? 'latest');
  const { digest } = manifest;
  const cached = findCached(digest);
  if (cached) return cached;
  if (!downloads.has(digest)) {
    downloads.set(
      digest,
      download(image, repository, manifest, report).finally(() => downloads.delete(digest)),
    );
  }
  return downloads.get(digest)!;
}

async function download(
  image: ImageReference,
  repository: ImageRepository,
  manifest: Manifest,
  report?: PrintLine,
): Promise<CachedImage> {
  const mebibytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(1);
  let reportedAt = 0;
  const { unpackImage } = await import('./unpack-image');
  return unpackImage(repository, manifest, (bytes, total) => {
    if (Date.now() - reportedAt < PROGRESS_MS) return;
    reportedAt = Date.now();
    report?.(`Pulling ${formatImageReference(image)}: ${mebibytes(bytes)} of ${mebibytes(total)} MiB`);
  });
}

function treeOf(image: CachedImage, reference: string): ImageTree {
  const files = new Map(image.files);
  const prefix = image.configs ? `${image.configs}/` : '';
  const label = (file: string): string => `docker://${reference}/${prefix}${file}`;
  return {
    name: `docker://${reference}`,
    cacheFolder: image.folder,
    image: image.configs === undefined ? reference : undefined,
    paths: [...files.keys()]
      .flatMap((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : []))
      .sort(compareText),
    label,
    read(file) {
      let packed = files.get(prefix + file);
      for (let links = 0; packed && 'link' in packed && links < MAX_LINKS; links++) packed = files.get(packed.link);
      if (!packed || 'link' in packed) throw new Failure('invalid', 'it links to no file of the catalog');
      try {
        return legacyHookDecode(readPacked(image, packed.offset, packed.size));
      } catch (error) {
        throw new Failure('unavailable', `${label(file)} has left the image cache: ${messageOf(error)}.`);
      }
    },
  };
}
