import type { Readable } from 'node:stream';
import { Failure, isFailure } from '@/lib/base/errors';
import { hashFor, verifyDigest, type BlobDescriptor } from './image-manifest';
import type { ImageRepository } from './repository';

/** As in containers/image, a download that breaks is resumed once, and again whenever it has gained this much since. */
const WORTH_RESUMING = 2 ** 20;

/** A layer's bytes, checked against its size and digest. A reader that gives up does not end it. */
export class LayerDownload implements AsyncIterable<Buffer> {
  private readonly chunks = this.verified();
  private latest?: Promise<IteratorResult<Buffer>>;
  private peeked?: Buffer;
  private blob?: Readable;
  private isClosed = false;

  constructor(
    private readonly repository: ImageRepository,
    private readonly layer: BlobDescriptor,
    private readonly onBytes: (count: number) => void,
  ) {}

  /** Its first bytes, which the reader still gets. */
  async peek(count: number): Promise<Buffer> {
    this.peeked ??= Buffer.alloc(0);
    while (this.peeked.length < count) {
      const { done, value } = await this.chunks.next();
      if (done) break;
      this.peeked = Buffer.concat([this.peeked, value]);
    }
    return this.peeked;
  }

  [Symbol.asyncIterator](): AsyncIterator<Buffer> {
    return {
      next: () => {
        const value = this.peeked;
        this.peeked = undefined;
        return value?.length ? Promise.resolve({ value }) : (this.latest = this.chunks.next());
      },
    };
  }

  /** Reads what is left, and rejects if the layer is not what its manifest says. */
  async finish(): Promise<void> {
    let step = await this.latest;
    while (!step?.done) step = await this.chunks.next();
  }

  close(): void {
    this.isClosed = true;
    this.blob?.destroy();
  }

  private async *verified(): AsyncGenerator<Buffer> {
    const { digest, size } = this.layer;
    const hash = hashFor(digest);
    let [received, resumedAt] = [0, -Infinity];
    const brokeOff = (why: string): Failure =>
      new Failure(
        'unreachable',
        `The download of its layer ${digest} broke off after ${received} of ${size} bytes: ${why}`,
      );
    do {
      const blob = (this.blob = await this.repository.get(`blobs/${digest}`, { from: received }));
      if (received > 0 && blob.statusCode !== 206)
        throw brokeOff('the registry closed the connection, and cannot resume.');
      try {
        for await (const chunk of blob) {
          if ((received += chunk.length) > size) {
            throw new Failure('invalid', `What the registry sent for ${digest} is longer than its manifest says.`);
          }
          hash.update(chunk);
          this.onBytes(chunk.length);
          yield chunk;
        }
        break;
      } catch (error) {
        if (isFailure(error)) throw error.kind === 'unreachable' ? brokeOff(error.message) : error;
        if (this.isClosed || received - resumedAt < WORTH_RESUMING)
          throw brokeOff('the registry closed the connection.');
        resumedAt = received;
      }
    } while (received < size);
    verifyDigest(hash, digest);
  }
}
