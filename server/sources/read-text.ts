import { createReadStream, readFileSync, statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { refuseLargeFile } from '@/lib/base/documents/document';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';

const WORTH_RELEASING = 2 ** 20;

/** A path, `-` for standard input, or a text that was sent over HTTP. */
export type InputFile = string | { name: string; text: string };

export function nameOfInput(file: InputFile): string {
  return typeof file === 'object' ? file.name : file === '-' ? 'standard input' : file;
}

export async function readText(file: InputFile): Promise<string> {
  if (typeof file === 'object') return file.text;
  const name = file === '-' ? 'Standard input' : file;
  try {
    const stats = file === '-' ? undefined : statSync(file);
    if (stats?.isFile()) {
      refuseLargeFile(name, stats.size);
      return decodeAndRelease(readFileSync(file));
    }
    return decodeAndRelease(await readStream(stats ? createReadStream(file) : process.stdin, name));
  } catch (error) {
    throw isFailure(error) ? error : new Failure('invalid', `${name} cannot be read: ${messageOf(error)}`);
  }
}

/** Left alone, a large file's bytes would stay in memory beside its text until the next full garbage collection. */
function decodeAndRelease(bytes: Buffer<ArrayBuffer>): string {
  const text = legacyHookDecode(bytes);
  if (bytes.length < WORTH_RELEASING) return text;
  // Node 20 has no `ArrayBuffer.transfer`, but it frees at once what is sent through a closed port.
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(undefined, [bytes.buffer]);
  return text;
}

async function readStream(stream: Readable, name: string): Promise<Buffer<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    refuseLargeFile(name, size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
