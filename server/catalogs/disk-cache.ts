import { createHash } from 'node:crypto';
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs';
import { mkdir, mkdtemp, open, rename, rm, writeFile, type FileHandle } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { Failure, messageOf } from '@/lib/base/errors';

/** Where a file's bytes lie in the pack, or the path that it links to. */
export type PackedFile = PackedBytes | { link: string };

export interface PackedBytes {
  offset: number;
  size: number;
  /** Their CRC-32. */
  checksum: number;
}

export interface PackIndex {
  /** The folder of a catalog image's files. A bundle image has none. */
  configs?: string;
  files: [path: string, packed: PackedFile][];
  bytes: number;
}

export interface CacheEntry extends PackIndex {
  folder: string;
}

const MAX_CACHE_BYTES = 8 * 2 ** 30;
const PARTIAL = 'partial-';
const VALUE = 'value';
const DAY_MS = 24 * 3600_000;
/** Most values are of one version of an object, and are never asked for once that has changed. */
const VALUE_KEPT_MS = 7 * DAY_MS;
/** A catalog's bundles are pulled by the thousand, and each pruning looks at every entry. */
const PRUNE_EVERY_MS = 60_000;

let prunedAt = 0;

function cacheRoot(): string {
  const { OLMSCOPE_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return path.join(
    OLMSCOPE_CACHE_DIR || path.join(XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'olmscope'),
    'images',
  );
}

const folderFor = (digest: string): string => path.join(cacheRoot(), digest.replace(':', '-'));
const packIn = (folder: string): string => path.join(folder, 'pack');
const indexIn = (folder: string): string => path.join(folder, 'index.json');

/** An entry that is damaged counts as absent, and the next pull replaces it. */
export function findCached(digest: string): CacheEntry | undefined {
  const folder = folderFor(digest);
  try {
    const { checksum, ...index }: PackIndex & { checksum: number } = JSON.parse(readFileSync(indexIn(folder), 'utf8'));
    if (checksum !== crc32(JSON.stringify(index))) return undefined;
    if (statSync(packIn(folder)).size !== index.bytes) return undefined;
    utimesSync(folder, new Date(), new Date());
    return { ...index, folder };
  } catch {
    return undefined;
  }
}

/** An entry appears whole or not at all, so several processes can share the cache. */
export async function addToCache(digest: string, fill: (pack: FileHandle) => Promise<PackIndex>): Promise<CacheEntry> {
  const root = cacheRoot();
  const partial = await mkdir(root, { recursive: true, mode: 0o700 })
    .then(() => mkdtemp(path.join(root, PARTIAL)))
    .catch((error) => {
      throw new Failure(
        'invalid',
        `The cache cannot be written: ${messageOf(error)}. Set OLMSCOPE_CACHE_DIR to a folder that can.`,
      );
    });
  try {
    const pack = await open(packIn(partial), 'a');
    const index = await fill(pack).finally(() => pack.close());
    await writeFile(indexIn(partial), JSON.stringify({ ...index, checksum: crc32(JSON.stringify(index)) }));
    const folder = folderFor(digest);
    if (existsSync(folder) && !findCached(digest)) await rm(folder, { recursive: true, force: true });
    await rename(partial, folder).catch((error) => {
      if (!findCached(digest)) throw error;
    });
    await prune(root);
    return { ...index, folder };
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

/** Nothing where the bytes are gone or are not those that were written. The whole entry then leaves the cache. */
export function readPacked({ folder }: CacheEntry, { offset, size, checksum }: PackedBytes): Buffer | undefined {
  const bytes = Buffer.allocUnsafe(size);
  let pack: number | undefined;
  try {
    pack = openSync(packIn(folder), 'r');
    if (readSync(pack, bytes, 0, size, offset) === size && crc32(bytes) === checksum) return bytes;
    rmSync(indexIn(folder), { force: true });
  } catch {
    // Another process has pruned it, or is replacing it.
  } finally {
    if (pack !== undefined) closeSync(pack);
  }
  return undefined;
}

/**
 * What `keepValue` kept under these keys, if it is still whole. The caller must first make sure that its user may read
 * the original.
 */
export function findValue<Value>(keys: unknown[]): Value | undefined {
  const entry = findCached(digestOfKeys(keys));
  const [[, packed] = []] = entry?.files ?? [];
  const bytes = entry && packed && !('link' in packed) ? readPacked(entry, packed) : undefined;
  return bytes && JSON.parse(bytes.toString());
}

/** It only saves time, so a cache that cannot be written is no failure. */
export async function keepValue(keys: unknown[], value: object): Promise<void> {
  await addToCache(digestOfKeys(keys), async (pack) => {
    const bytes = Buffer.from(JSON.stringify(value));
    await pack.appendFile(bytes);
    return { files: [['value.json', { offset: 0, size: bytes.length, checksum: crc32(bytes) }]], bytes: bytes.length };
  }).catch(() => undefined);
}

/** Another build may work a value out differently. */
function digestOfKeys(keys: unknown[]): string {
  return `${VALUE}:${createHash('sha256')
    .update(JSON.stringify([process.env.OLMSCOPE_BUILD, ...keys]))
    .digest('hex')}`;
}

/** Drops the entries that were used longest ago, and what killed processes left behind. */
async function prune(root: string): Promise<void> {
  if (Date.now() - prunedAt < PRUNE_EVERY_MS) return;
  prunedAt = Date.now();
  const stat = (file: string): { size: number; mtimeMs: number } =>
    statSync(file, { throwIfNoEntry: false }) ?? { size: 0, mtimeMs: 0 };
  const entries = readdirSync(root)
    .filter((name) => /^(sha\d+|value|partial)-/.test(name))
    .map((name) => ({ name, folder: path.join(root, name), usedAt: stat(path.join(root, name)).mtimeMs }))
    .sort((a, b) => b.usedAt - a.usedAt);
  let total = 0;
  for (const { name, folder, usedAt } of entries) {
    const isSurplus = name.startsWith(PARTIAL)
      ? Date.now() - usedAt > DAY_MS
      : (name.startsWith(VALUE) && Date.now() - usedAt > VALUE_KEPT_MS) ||
        (total += stat(packIn(folder)).size) > MAX_CACHE_BYTES;
    if (isSurplus) await rm(folder, { recursive: true, force: true });
  }
}
