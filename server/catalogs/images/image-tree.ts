import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { sharedWhileRunning } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import type { FileTree } from '@/lib/catalog/files/file-tree';
import { formatImageReference, type ImageReference } from '@/lib/catalog/image-reference';
import { findCached, readPacked, type CacheEntry } from '../disk-cache';
import { fetchManifest, type Manifest } from './image-manifest';
import { pullSourcesOf, type PullSource } from './registries-conf';
import { ImageRepository } from './repository';

const MAX_LINKS = 16;
const PROGRESS_MS = 2000;

/** Takes a line of progress now and then, while layers are downloaded. */
export type PrintLine = (line: string) => void;

export interface ImageTree extends FileTree {
  /** It is named after the digest, so it tells whether a tag has moved. */
  cacheFolder: string;
}

const downloadOnce = sharedWhileRunning<CacheEntry>();

/** The files of a catalog image or a bundle image. A tag is looked up every time; a cached digest needs no registry. */
export async function imageTree(image: ImageReference, report?: PrintLine): Promise<ImageTree> {
  const { digest, entry } = await obtain(image, report);
  return treeOf(entry, formatImageReference(image), async () => (await obtain({ ...image, digest }, report)).entry);
}

interface Pulled {
  digest: string;
  entry: CacheEntry;
}

async function obtain(image: ImageReference, report?: PrintLine): Promise<Pulled> {
  const entry = image.digest && findCached(image.digest);
  if (entry) return { digest: image.digest!, entry };
  const faults: unknown[] = [];
  for (const source of await pullSourcesOf(image)) {
    try {
      return await pull(source, report);
    } catch (error) {
      faults.push(error);
    }
  }
  const last = faults.at(-1);
  const message = `The image ${formatImageReference(image)} cannot be read. ${faults.map(messageOf).join(' ')}`;
  throw new Failure(isFailure(last) ? last.kind : 'unavailable', message);
}

async function pull({ image, isInsecure, isBlocked }: PullSource, report?: PrintLine): Promise<Pulled> {
  if (isBlocked) throw new Failure('forbidden', `registries.conf blocks ${image.name}.`);
  const repository = new ImageRepository(image, isInsecure);
  const manifest = await fetchManifest(repository, image.digest ?? image.tag ?? 'latest');
  const { digest } = manifest;
  const entry = findCached(digest) ?? (await downloadOnce(digest, () => download(image, repository, manifest, report)));
  return { digest, entry };
}

async function download(
  image: ImageReference,
  repository: ImageRepository,
  manifest: Manifest,
  report?: PrintLine,
): Promise<CacheEntry> {
  const mebibytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(1);
  let reportedAt = 0;
  const { unpackImage } = await import('./unpack-image');
  return unpackImage(repository, manifest, (bytes, total) => {
    if (Date.now() - reportedAt < PROGRESS_MS) return;
    reportedAt = Date.now();
    report?.(`Pulling ${formatImageReference(image)}: ${mebibytes(bytes)} of ${mebibytes(total)} MiB`);
  });
}

function treeOf(image: CacheEntry, reference: string, pullAgain: () => Promise<CacheEntry>): ImageTree {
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
    async read(file) {
      let packed = files.get(prefix + file);
      for (let links = 0; packed && 'link' in packed && links < MAX_LINKS; links++) packed = files.get(packed.link);
      if (!packed || 'link' in packed) throw new Failure('invalid', 'it links to no file of the catalog');
      // One digest always unpacks to the same pack, so the file's place holds in the new one.
      const bytes = readPacked(image, packed) ?? readPacked(await pullAgain().catch(unavailable), packed);
      if (bytes) return legacyHookDecode(bytes);
      throw new Failure('unavailable', `${label(file)} does not stay as it was written in the cache, ${image.folder}.`);
    },
  };
}

/** A file that is `invalid` would be blamed on the catalog. */
function unavailable(error: unknown): never {
  throw new Failure('unavailable', `Its copy in the cache is damaged or gone. ${messageOf(error)}`);
}
