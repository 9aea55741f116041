import { readDocuments } from '@/lib/base/documents/parse';
import { Failure, isFailure } from '@/lib/base/errors';
import {
  parseManifests,
  type BundleManifests,
  type ManifestReader,
  type UnparsedManifests,
} from '@/lib/catalog/manifests';
import { BUNDLE } from './blob-shapes';
import { conformProperties } from './blobs';
import { encodedObjectsOf } from './bundle-blob';
import { decodeObject } from './csv-manifest';
import type { FileTree } from './file-tree';
import { conform } from './shape';

/** Reads a bundle's manifests from its files once more, when they are asked for. */
export class ManifestRereader {
  /** Bundles are usually asked for in a row, and one file may hold thousands. */
  private latest?: WeakRef<{ path: string; text: string }>;

  constructor(private readonly tree: FileTree) {}

  /** For the `olm.bundle.object` properties of the blob that lies between two positions of a file. */
  ofBlob(path: string, start: number, end: number, bundle: string): ManifestReader {
    return manifestReaderOf(async () => {
      const cached = this.latest?.deref();
      const file = cached?.path === path ? cached : { path, text: await this.tree.read(path) };
      this.latest = new WeakRef(file);
      return { blob: file.text.slice(start, end), bundle, file: this.tree.label(path) };
    });
  }

  ofFiles(paths: string[]): ManifestReader {
    return manifestReaderOf(async () => {
      const files: { name: string; text: string }[] = [];
      const unread: string[] = [];
      for (const path of paths) {
        try {
          files.push({ name: this.tree.label(path), text: await this.tree.read(path) });
        } catch (error) {
          if (!isFailure(error)) throw error;
          unread.push(error.message);
        }
      }
      return { files, unread };
    });
  }
}

export function manifestReaderOf(unparsed: ManifestReader['unparsed']): ManifestReader {
  return Object.assign(async () => parse(await unparsed()), { unparsed });
}

function parse(unparsed: UnparsedManifests): BundleManifests {
  if ('files' in unparsed) {
    const manifests = parseManifests(unparsed.files);
    return { ...manifests, problems: [...unparsed.unread, ...manifests.problems] };
  }
  const { bundle, file } = unparsed;
  const blob = [...readDocuments(unparsed.blob)]
    .map((document) => conform(BUNDLE, document, 'value', []))
    .find(({ name }) => name === bundle);
  if (!blob) throw new Failure('conflict', `${file} has changed since it was read.`);
  conformProperties(blob, []);
  const files = encodedObjectsOf(blob).map((data, at) => ({
    name: `olm.bundle.object ${at + 1} of ${bundle}`,
    text: decodeObject(data),
  }));
  const { objects, problems } = parseManifests(files);
  return { objects, problems };
}
