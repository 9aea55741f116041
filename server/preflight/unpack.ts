import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { parseDocuments } from '@/lib/base/documents/parse';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import type { ConfigMap } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import { asManifest } from '@/lib/catalog/manifests';
import type { UnpackedBundle } from '@/lib/preflight/steps';

const MIB = 2 ** 20;
const MAX_FILE_BYTES = 16 * MIB;
const MAX_BUNDLE_BYTES = 64 * MIB;

/** Reads the ConfigMap into which OLM unpacked a bundle image. A file that cannot be read spoils no other. */
export async function unpackBundle({ metadata, data, binaryData }: ConfigMap): Promise<UnpackedBundle> {
  const isCompressed = metadata.annotations?.['olm.contentEncoding'] === 'gzip+base64';
  const bundle: UnpackedBundle = { objects: [], problems: [] };
  let size = 0;
  for (const [file, content] of Object.entries((isCompressed ? binaryData : data) ?? {})) {
    try {
      if (size > MAX_BUNDLE_BYTES) {
        throw new Failure('too-large', `${file} lies past the limit of ${MAX_BUNDLE_BYTES / MIB} MiB for a bundle.`);
      }
      const text = isCompressed ? await decompress(file, content) : content;
      size += text.length;
      bundle.objects = bundle.objects.concat(parseManifests(file, text));
    } catch (error) {
      bundle.problems.push(messageOf(error));
    }
  }
  return bundle;
}

/** One layer of base64 is the API's, and the other is OLM's. */
async function decompress(file: string, content: string): Promise<string> {
  try {
    const compressed = Buffer.from(Buffer.from(content, 'base64').toString('latin1'), 'base64');
    return new TextDecoder().decode(await promisify(gunzip)(compressed, { maxOutputLength: MAX_FILE_BYTES }));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') {
      throw new Failure('too-large', `${file} decompresses to more than the limit of ${MAX_FILE_BYTES / MIB} MiB.`);
    }
    throw new Failure('invalid', `${file} is not valid gzip: ${messageOf(error)}.`);
  }
}

function parseManifests(file: string, text: string): KubeObject[] {
  try {
    return parseDocuments(text, file).flatMap((value) => asManifest(value) ?? []);
  } catch (error) {
    // A parser's message can quote the text, and so a Secret's values.
    if (isFailure(error) && !/\bSecret\b/.test(text)) throw error;
    throw new Failure('invalid', `${file} is not valid YAML or JSON.`);
  }
}
