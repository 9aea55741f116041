import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { deflateSync, inflateSync } from 'node:zlib';
import { valueAt } from '@/lib/base/documents/paths';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { trueCondition } from '@/lib/base/kube/objects';
import { CLUSTER_CATALOGS, type ClusterCatalog } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Catalog } from '@/lib/catalog/model';
import { getNamed, naming, patienceSeconds, type Cluster } from '@/server/sources/cluster';
import { findValue, keepValue } from './disk-cache';
import type { ReadOptions } from './grpc/read-registry';

const SERVICE_URL = /^https:\/\/([a-z0-9-]+)\.([a-z0-9-]+)\.svc(?:\.cluster\.local\.?)?(?::(\d{1,5}))?\/catalogs\//;
const PIECE_BYTES = 4 * 2 ** 20;
const MAX_BYTES = 2 ** 30;
const MAX_LINE_BYTES = 128 * 2 ** 20;
const NEWLINE = 10;
const RETRY_STEP_MS = 10;

interface Served {
  lastModified?: string;
  catalog: Catalog;
}

/** Reads ClusterCatalogs from catalogd through the API server's service proxy, so the user's own rights apply. */
export class CatalogdReader {
  private readonly held = new Map<string, Served & { keys: unknown[] }>();

  constructor(private readonly cluster: Cluster) {}

  async read(name: string, { signal, onProgress }: ReadOptions = {}): Promise<Catalog> {
    const object = await getNamed(this.cluster, { type: CLUSTER_CATALOGS, name });
    const service = serviceOf(object);
    if (!this.cluster.proxyGet) throw new Failure('unknown', 'This source cannot reach catalogd.');
    // catalogd answers "not modified" only through the API server, so what is kept needs the same right as the rest.
    const keys = ['catalogd', object.metadata.uid, valueAt(object, ['status', 'resolvedSource', 'image', 'ref'])];
    const held = this.held.get(name);
    const earlier = isDeepStrictEqual(held?.keys, keys) ? held : findValue<Served>(keys);
    const ifModifiedSince = earlier?.lastModified;
    const path = `/catalogs/${encodeURIComponent(name)}/api/v1/all`;
    const reply = await naming(
      { verb: 'get', type: RESOURCES.services, subresource: 'proxy', namespace: service.namespace },
      fromLeader(() => this.cluster.proxyGet!(service, path, { ifModifiedSince, signal })),
    ).catch((error) => {
      if (isFailure(error, 'forbidden', 'unauthorized') || signal?.aborted) throw error;
      throw new Failure('unavailable', `catalogd does not give ClusterCatalog ${name}: ${messageOf(error)}`);
    });
    if (reply.notModified && earlier) return earlier.catalog;
    if (reply.notModified) throw new Failure('unavailable', `catalogd gave no contents for ClusterCatalog ${name}.`);
    const catalog = await catalogOfStream(`ClusterCatalog ${name}`, reply.body, onProgress);
    const served = { lastModified: reply.lastModified, catalog };
    this.held.set(name, { ...served, keys });
    // Manifests are read from the stream again when they are wanted, which JSON cannot hold.
    if (served.lastModified && !catalog.manifestReader) await keepValue(keys, served);
    return catalog;
  }
}

/**
 * A replica of catalogd that is not the leader answers 404 for a catalog that is served, and its callers are expected to
 * ask again. While a new leader fills its cache, every replica does.
 */
async function fromLeader<Reply>(ask: () => Promise<Reply>): Promise<Reply> {
  const deadline = Date.now() + (patienceSeconds() * 1000) / 3;
  for (let attempt = 0; ; attempt++) {
    try {
      return await ask();
    } catch (error) {
      if (!isFailure(error, 'not-found')) throw error;
      if (Date.now() > deadline)
        throw new Failure(
          'unavailable',
          `No replica had it in ${attempt + 1} tries, so a new leader may still be starting. ${error.message}`,
        );
    }
    await delay(attempt * RETRY_STEP_MS);
  }
}

/** Only a Service of this cluster is followed, whatever the status says. */
function serviceOf({ metadata, status }: ClusterCatalog): { namespace: string; name: string; port: number } {
  const base = status?.urls?.base;
  if (!base || !trueCondition(status?.conditions, 'Serving')) {
    throw new Failure('unavailable', `ClusterCatalog ${metadata.name} is not served.`);
  }
  const [, name, namespace, port = 443] = SERVICE_URL.exec(base) ?? [];
  if (name && namespace) return { namespace, name, port: Number(port) };
  throw new Failure(
    'invalid',
    `The address of ClusterCatalog ${metadata.name}, ${base}, names no Service of this cluster, so it is not followed.`,
  );
}

/**
 * Parses JSON Lines as they arrive, a piece at a time, each piece standing for one file. The loader reads a file again
 * for a bundle's manifests, so the pieces that hold any are kept, compressed.
 */
async function catalogOfStream(
  name: string,
  body: AsyncIterable<Uint8Array>,
  onProgress: ReadOptions['onProgress'],
): Promise<Catalog> {
  const { loadCatalog, requireContents } = await import('@/lib/catalog/files/load');
  const pieces = piecesOf(name, body);
  const kept = new Map<string, Buffer | undefined>();
  let lines = 0;
  const read = async (path: string): Promise<string> => {
    const held = kept.get(path);
    if (kept.has(path)) return held ? inflateSync(held).toString() : '';
    const piece = (await pieces.next()).value ?? Buffer.alloc(0);
    kept.set(path, piece.includes('"olm.bundle.object"') ? deflateSync(piece, { level: 1 }) : undefined);
    for (let at = piece.indexOf(NEWLINE); at >= 0; at = piece.indexOf(NEWLINE, at + 1)) lines++;
    onProgress?.(lines);
    return piece.toString();
  };
  const paths = Array.from({ length: MAX_BYTES / PIECE_BYTES + 1 }, (_, at) => `${String(at).padStart(4, '0')}.json`);
  try {
    const catalog = await loadCatalog({ name, paths, read, label: () => name });
    // catalogd may serve an empty catalog, but text that holds only faults is something else.
    if (catalog.reading?.findings.length) requireContents(catalog, name);
    return catalog;
  } finally {
    await pieces.return(undefined);
  }
}

/** Whole lines, at least `PIECE_BYTES` at a time until the last piece. */
async function* piecesOf(name: string, body: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer, undefined> {
  let [chunks, held, total] = [[] as Uint8Array[], 0, 0];
  try {
    for await (const chunk of body) {
      total += chunk.length;
      if (total > MAX_BYTES || held > MAX_LINE_BYTES) {
        const limit = total > MAX_BYTES ? `${MAX_BYTES / 2 ** 20} MiB` : `${MAX_LINE_BYTES / 2 ** 20} MiB for one line`;
        throw new Failure('too-large', `${name} is over the limit of ${limit}.`);
      }
      const end = chunk.lastIndexOf(NEWLINE) + 1;
      if (end === 0 || held + end < PIECE_BYTES) {
        chunks.push(chunk);
        held += chunk.length;
        continue;
      }
      yield Buffer.concat([...chunks, chunk.subarray(0, end)]);
      [chunks, held] = [[chunk.subarray(end)], chunk.length - end];
    }
  } catch (error) {
    if (isFailure(error, 'too-large')) throw error;
    throw new Failure('unavailable', `The contents of ${name} broke off: ${messageOf(error)}`);
  }
  yield Buffer.concat(chunks);
}
