import type { Readable } from 'node:stream';
import { Failure } from '@/lib/base/errors';
import { hashFor, verifyDigest, type BlobDescriptor } from './image-manifest';

/** A layer's bytes, checked against its size and digest. A reader that gives up does not end it. */
export class LayerDownload implements AsyncIterable<Buffer> {
  private readonly chunks: AsyncGenerator<Buffer>;
  private latest: Promise<IteratorResult<Buffer>> | undefined;

  constructor(blob: Readable, layer: BlobDescriptor, onBytes: (count: number) => void) {
    this.chunks = verified(blob, layer, onBytes);
  }

  [Symbol.asyncIterator](): AsyncIterator<Buffer> {
    return { next: () => (this.latest = this.chunks.next()) };
  }

  /** Reads what is left, and rejects if the layer is not what its manifest says. */
  async finish(): Promise<void> {
    let step = await this.latest;
    while (!step?.done) step = await this.chunks.next();
  }
}

async function* verified(
  blob: Readable,
  { digest, size }: BlobDescriptor,
  onBytes: (count: number) => void,
): AsyncGenerator<Buffer> {
  const hash = hashFor(digest);
  let received = 0;
  for await (const chunk of blob) {
    if ((received += chunk.length) > size) {
      throw new Failure('invalid', `What the registry sent for ${digest} is longer than its manifest says.`);
    }
    hash.update(chunk);
    onBytes(chunk.length);
    yield chunk;
  }
  verifyDigest(hash, digest);
}
