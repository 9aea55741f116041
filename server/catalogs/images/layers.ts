import type { FileHandle } from 'node:fs/promises';
import { posix } from 'node:path';
import { Duplex, PassThrough, Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { crc32, createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { refuseLargeFile } from '@/lib/base/documents/document';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { folderOf, nameOf, refuseManyFiles } from '@/lib/catalog/files/file-tree';
import type { PackedFile } from '../disk-cache';
import type { BlobDescriptor } from './image-manifest';
import type { LayerDownload } from './layer-download';

const GIB = 2 ** 30;
const MAX_LAYERS = 256;
const MAX_DOWNLOAD_BYTES = 8 * GIB;
const MAX_UNPACKED_BYTES = 16 * GIB;
const MAX_KEPT_BYTES = 4 * GIB;
const MAX_PATH_LENGTH = 4096;
const MAGIC_BYTES = 6;
const COMPRESSIONS = { gzip: '1f8b08', zstd: '28b52ffd', xz: 'fd377a585a00' };
const WHITEOUT = '.wh.';
const OPAQUE = '.wh..wh..opq';

interface TarHeader {
  name: string;
  type?: string | null;
  size?: number;
  linkname?: string | null;
}

/** What one layer does to those below it. */
interface LayerChanges {
  added: Map<string, PackedFile>;
  /** Paths that go, with all beneath them. */
  removed: Set<string>;
  /** Folders that lose what they held. */
  emptied: Set<string>;
  /** Folders, which take the place of a file of the same name. */
  folders: Set<string>;
}

function refuseOver(limit: number, bytes: number, what: string): void {
  if (bytes > limit) throw new Failure('too-large', `${what} over the limit of ${limit / GIB} GiB.`);
}

export function refuseLargeImage(layers: BlobDescriptor[]): number {
  if (layers.length > MAX_LAYERS) throw new Failure('too-large', `It has more than the limit of ${MAX_LAYERS} layers.`);
  const total = layers.reduce((sum, { size }) => sum + size, 0);
  refuseOver(MAX_DOWNLOAD_BYTES, total, 'Its layers are');
  return total;
}

/**
 * Applies layers, lowest first, and keeps the files under `roots`. Their bytes go one after another into `pack`, so no
 * name in an archive ever becomes a name on disk.
 */
export class LayerStack {
  readonly files = new Map<string, PackedFile>();
  packedBytes = 0;
  private unpackedBytes = 0;

  constructor(
    private readonly roots: string[],
    private readonly pack: FileHandle,
  ) {}

  async apply(layer: BlobDescriptor, download: LayerDownload): Promise<void> {
    const decompressor = decompressorFor(layer, await download.peek(MAGIC_BYTES));
    const changes: LayerChanges = { added: new Map(), removed: new Set(), emptied: new Set(), folders: new Set() };
    const archive = extract();
    const reading = (async (): Promise<void> => {
      for await (const entry of archive) {
        await this.take(entry.header, entry as AsyncIterable<Buffer>, changes);
        entry.resume();
      }
    })();
    try {
      const counted = Duplex.from((chunks: AsyncIterable<Buffer>) => this.counted(chunks));
      await Promise.all([
        reading,
        pipeline(Readable.from(download), decompressor, counted, archive as unknown as Writable),
      ]);
    } catch (error) {
      if (isFailure(error)) throw error;
      // Altered bytes break gzip long before their digest is known, and the digest is the better explanation.
      await download.finish();
      throw new Failure('invalid', `Its layer ${layer.digest} cannot be read: ${messageOf(error)}.`);
    }
    for (const file of this.files.keys()) if (isHidden(file, changes)) this.files.delete(file);
    for (const [file, packed] of changes.added) this.files.set(file, packed);
  }

  private async *counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      refuseOver(MAX_UNPACKED_BYTES, (this.unpackedBytes += chunk.length), 'Unpacked, it is');
      yield chunk;
    }
  }

  private async take(header: TarHeader, content: AsyncIterable<Buffer>, changes: LayerChanges): Promise<void> {
    const { type, size = 0, linkname } = header;
    refuseOver(MAX_UNPACKED_BYTES, size, 'Unpacked, it is');
    const file = withinImage(header.name);
    const [folder, name] = [folderOf(file), nameOf(file)];
    const affected =
      name === OPAQUE ? folder : name.startsWith(WHITEOUT) ? posix.join(folder, name.slice(WHITEOUT.length)) : file;
    if (!this.roots.some((root) => holds(root, affected) || holds(affected, root))) return;
    refuseManyFiles('It', this.files.size + changes.removed.size + changes.emptied.size + changes.folders.size);

    if (name === OPAQUE) return void changes.emptied.add(affected);
    if (type === 'directory' && affected === file) return void changes.folders.add(file);
    changes.removed.add(affected);
    if (affected !== file || !this.roots.some((root) => holds(root, file))) return;
    if (type === 'link') {
      const target = withinImage(linkname ?? '');
      changes.added.set(file, changes.added.get(target) ?? this.files.get(target) ?? { link: target });
    } else if (type === 'symlink') {
      changes.added.set(file, { link: posix.resolve('/', folder, linkname ?? '').slice(1) });
    } else if (type === 'file' || type === 'contiguous-file') {
      refuseLargeFile(`Its file /${file}`, size);
      refuseOver(MAX_KEPT_BYTES, this.packedBytes + size, 'Its catalog files are');
      const packed = { offset: this.packedBytes, size, checksum: 0 };
      changes.added.set(file, packed);
      this.packedBytes += size;
      for await (const chunk of content) {
        packed.checksum = crc32(chunk, packed.checksum);
        await this.pack.appendFile(chunk);
      }
    }
  }
}

/** It goes by the bytes, since some registries label a plain tar as gzip, and the other way round. */
function decompressorFor({ mediaType }: BlobDescriptor, start: Buffer): Duplex {
  const [compression] =
    Object.entries(COMPRESSIONS).find(([, magic]) => start.toString('hex', 0, MAGIC_BYTES).startsWith(magic)) ?? [];
  if (compression === 'gzip') return createGunzip({ chunkSize: 2 ** 20 });
  if (!compression && /(tar|gzip|zstd)$/.test(mediaType)) return new PassThrough();
  const what = compression ? `compressed with ${compression}` : `of type ${mediaType}`;
  const advice = compression ? ' Push it with --compression-format gzip.' : '';
  throw new Failure('invalid', `It has a layer ${what}, and only tar and gzip are read.${advice}`);
}

/** Relative to the image's root, which is the empty path. */
export function withinImage(name: string): string {
  if (name.length > MAX_PATH_LENGTH)
    throw new Failure('too-large', `It has a path over the limit of ${MAX_PATH_LENGTH} characters.`);
  const path = posix.normalize(name.replace(/^\/+/, '')).replace(/^\.\/?$|\/$/, '');
  if (holds('..', path)) throw new Failure('invalid', `It has the path ${name}, which leads out of the image.`);
  return path;
}

function holds(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

function isHidden(file: string, { removed, emptied, folders }: LayerChanges): boolean {
  if (folders.has(file)) return true;
  for (let path = file; path; path = folderOf(path)) if (removed.has(path) || emptied.has(folderOf(path))) return true;
  return false;
}
