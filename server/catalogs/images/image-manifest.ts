import { createHash, type Hash } from 'node:crypto';
import { jsonItemsIn } from '@/lib/base/documents/document';
import { valueAt } from '@/lib/base/documents/paths';
import { Failure } from '@/lib/base/errors';
import { isRecord } from '@/lib/base/kube/objects';
import { isDigest } from '@/lib/catalog/image-reference';
import type { ImageRepository } from './repository';
import { readBody } from './transport';

export interface BlobDescriptor {
  mediaType: string;
  digest: string;
  size: number;
}

export interface ImageContents {
  labels: Record<string, unknown>;
  /** Lowest first. */
  layers: BlobDescriptor[];
}

/** An index or an image's manifest. */
export interface Manifest {
  digest: string;
  fields: Record<string, unknown>;
}

const MAX_JSON_BYTES = 4 * 2 ** 20;
const MAX_INDEX_DEPTH = 3;
const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');

export function hashFor(digest: string): Hash {
  return createHash(digest.slice(0, digest.indexOf(':')));
}

export function verifyDigest(hash: Hash, digest: string): void {
  if (digest.endsWith(`:${hash.digest('hex')}`)) return;
  throw new Failure('invalid', `What the registry sent for ${digest} does not match that digest.`);
}

/** By a tag or a digest. */
export async function fetchManifest(repository: ImageRepository, reference: string): Promise<Manifest> {
  const response = await repository.get(`manifests/${reference}`, { accept: MANIFEST_TYPES });
  const bytes = await readBody(response, 'Its manifest', MAX_JSON_BYTES);
  const fields = parseObject(bytes, 'Its manifest');
  // Checked first, because such a manifest's digest leaves out its signatures.
  if (fields.schemaVersion === 1) {
    throw new Failure(
      'invalid',
      'It has a Docker schema 1 manifest, which is obsolete. Push it again with a current tool.',
    );
  }
  const stated = [reference, response.headers['docker-content-digest']].find(isDigest);
  if (stated) verifyDigest(hashFor(stated).update(bytes), stated);
  return { digest: stated ?? `sha256:${createHash('sha256').update(bytes).digest('hex')}`, fields };
}

export async function fetchContents(
  repository: ImageRepository,
  { fields }: Manifest,
  depth = 0,
): Promise<ImageContents> {
  if (Array.isArray(fields.manifests)) {
    if (depth >= MAX_INDEX_DEPTH)
      throw new Failure('too-large', `Its indexes nest past the limit of ${MAX_INDEX_DEPTH}.`);
    return fetchContents(
      repository,
      await fetchManifest(repository, choosePlatform(fields.manifests).digest),
      depth + 1,
    );
  }
  if (!Array.isArray(fields.layers)) throw new Failure('invalid', 'Its manifest lists neither layers nor platforms.');
  const { digest } = toDescriptor(fields.config);
  const bytes = await readBody(await repository.get(`blobs/${digest}`), 'Its configuration', MAX_JSON_BYTES);
  verifyDigest(hashFor(digest).update(bytes), digest);
  const labels = valueAt(parseObject(bytes, 'Its configuration'), ['config', 'Labels']);
  return { labels: isRecord(labels) ? labels : {}, layers: fields.layers.map(toDescriptor) };
}

/** The same on every machine, as in opm. Attestations are listed with the system `unknown`. */
function choosePlatform(manifests: unknown[]): BlobDescriptor {
  const linux = manifests.filter((each) => (valueAt(each, ['platform', 'os']) ?? 'linux') === 'linux');
  const chosen = linux.find((each) => valueAt(each, ['platform', 'architecture']) === 'amd64') ?? linux[0];
  if (!chosen) throw new Failure('invalid', 'Its index lists no image for Linux.');
  return toDescriptor(chosen);
}

function toDescriptor(value: unknown): BlobDescriptor {
  const { mediaType, digest, size } = isRecord(value) ? value : ({} as Record<string, unknown>);
  if (isDigest(digest) && typeof size === 'number' && size >= 0) return { mediaType: String(mediaType), digest, size };
  throw new Failure('invalid', 'Its manifest has an entry with no valid digest or size.');
}

function parseObject(bytes: Buffer, what: string): Record<string, unknown> {
  const [value] = jsonItemsIn(bytes.toString());
  if (isRecord(value)) return value;
  throw new Failure('invalid', `${what} is not a JSON object. The host may not be an image registry.`);
}
