import { LRUCache } from 'lru-cache';
import { contentLine, type SourceDocument } from '@/lib/base/documents/document';
import { readDocuments } from '@/lib/base/documents/parse';
import { listAt, valueAt } from '@/lib/base/documents/paths';
import { isKubeObject, isRecord, type KubeObject } from '@/lib/base/kube/objects';
import { sanitize } from '@/lib/base/kube/sanitize';
import { memoize } from '@/lib/base/memoize';

/** What a bundle installs. */
export interface BundleManifests {
  /** The CSV, its CRDs and the rest, with the values of Secrets removed. */
  objects: KubeObject[];
  /** The files that could not be read. With any, `objects` is incomplete. */
  problems: string[];
  /** Where each object is written, for a bundle folder. */
  places?: Map<KubeObject, { file: string; line: number }>;
}

export type FoundManifests = { known: true; value: BundleManifests } | { known: false; reason: string };

/** All that is known of a bundle which is looked for. */
export interface WantedBundle {
  packageName?: string;
  name?: string;
  version?: string;
  image?: string;
}

/** Manifests are large and seldom wanted, so a catalog keeps only the way to read them. */
export interface ManifestReader {
  (): Promise<BundleManifests>;
  /** Parsing takes most of the time, and with this another thread can do it. */
  unparsed(): Promise<UnparsedManifests>;
}

/** A bundle folder's files and why some could not be read, or the text of an `olm.bundle` blob. */
export type UnparsedManifests =
  { files: { name: string; text: string }[]; unread: string[] } | { blob: string; bundle: string; file: string };

/** OLM goes by a manifest's kind: it takes one with no `apiVersion`, and any Secret for a core one. */
export function asManifest(value: unknown): KubeObject | undefined {
  return isRecord(value) ? manifestOf(value) : undefined;
}

const manifestOf = memoize((value: Record<string, unknown>): KubeObject | undefined => {
  const object = { ...value, apiVersion: value.apiVersion ?? '' };
  if (!isKubeObject(object)) return undefined;
  const { apiVersion, kind } = object;
  return kind === 'Secret' ? { ...sanitize({ ...object, apiVersion: 'v1' }), apiVersion } : sanitize(object);
});

const crdFiles = new LRUCache<string, SourceDocument[]>({
  maxSize: 16 * 2 ** 20,
  sizeCalculation: (_, text) => text.length,
  ttl: 60_000,
  ttlAutopurge: true,
});

/**
 * `readDocuments`, for a file that may be a bundle's. CRDs are most of a bundle, and seldom change from one version to
 * the next. So the same text gives the same objects, and all that is memoized on them is done once.
 */
export function* readManifestFile(text: string): Generator<SourceDocument> {
  const kept = crdFiles.get(text);
  if (kept) return yield* kept;
  let crds: SourceDocument[] | undefined = [];
  for (const document of readDocuments(text)) {
    if (document.value === null || valueAt(document.value, ['kind']) === 'CustomResourceDefinition')
      crds?.push(document);
    else crds = undefined;
    yield document;
  }
  if (crds?.length) crdFiles.set(text, crds);
}

/** A file that cannot be read spoils no other. */
export function parseManifests(files: { name: string; text: string }[]): Required<BundleManifests> {
  const manifests: Required<BundleManifests> = { objects: [], problems: [], places: new Map() };
  for (const { name, text } of files) {
    for (const document of readManifestFile(text)) {
      const { value, problem } = document;
      // A parser's message can quote the text, and so a Secret's values.
      const cause = problem && (/\bSecret\b/.test(text) ? 'it is not valid YAML or JSON' : problem.message);
      if (problem) manifests.problems.push(`${name}, line ${problem.line}: ${cause}.`);
      const object = asManifest(value);
      if (!object) continue;
      manifests.objects.push(object);
      manifests.places.set(object, { file: name, line: contentLine(document) });
    }
  }
  return manifests;
}

/** The images of a CSV's containers and init containers, which `opm render` adds to its related images. */
export function deploymentImages(csv: unknown): string[] {
  const images = listAt(csv, 'spec', 'install', 'spec', 'deployments')
    .map((deployment) => valueAt(deployment, ['spec', 'template', 'spec']))
    .flatMap((pod) => [...listAt(pod, 'containers'), ...listAt(pod, 'initContainers')])
    .map((container) => valueAt(container, ['image']));
  return [...new Set(images.filter((image): image is string => typeof image === 'string' && image !== ''))];
}
