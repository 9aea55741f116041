import { readDocuments } from '@/lib/base/documents/parse';
import { isRecord } from '@/lib/base/kube/objects';
import type { CsvDescription } from '@/lib/base/kube/olm';
import type { CatalogPackage } from '@/lib/catalog/model';
import { API_SERVICES, CRDS, ICON, RELATED_IMAGES, SUMMARY_FIELDS, type CSV_METADATA } from './blob-shapes';
import { conform, list, struct, text, textMap } from './shape';

const CSV = struct({
  metadata: struct({ name: text, annotations: textMap, labels: textMap }),
  spec: struct({
    ...SUMMARY_FIELDS,
    version: text,
    release: text,
    replaces: text,
    skips: list(text),
    icon: list(ICON),
    relatedImages: RELATED_IMAGES,
    customresourcedefinitions: CRDS,
    apiservicedefinitions: API_SERVICES,
  }),
});

export type CsvManifest = ReturnType<typeof CSV>;
export type CsvMetadata = ReturnType<typeof CSV_METADATA>;

/** A CSV with every field that is read here in its expected type; nothing for any other document. */
export function readCsvManifest(document: unknown): CsvManifest | undefined {
  return isRecord(document) && document.kind === 'ClusterServiceVersion' ? conform(CSV, [document], 0, []) : undefined;
}

export function decodeObject(data: string): string {
  const binary = atob(data);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new TextDecoder().decode(bytes);
}

/** The CSV among a bundle's `olm.bundle.object` manifests. */
export function findCsvObject(objects: string[]): CsvManifest | undefined {
  for (const data of objects) {
    if (!atob(data).includes('ClusterServiceVersion')) continue;
    const csv = readCsvManifest(readDocuments(decodeObject(data)).next().value?.value);
    if (csv) return csv;
  }
  return undefined;
}

export function metadataOfCsv({ metadata, spec = {} }: CsvManifest): CsvMetadata {
  return {
    ...summaryOf(spec),
    annotations: metadata?.annotations,
    labels: metadata?.labels,
    crdDescriptions: spec.customresourcedefinitions,
    apiServiceDefinitions: spec.apiservicedefinitions,
  };
}

export function describeCsv(metadata: CsvMetadata, version: string): CsvDescription {
  return {
    ...summaryOf(metadata),
    version,
    annotations: metadata.annotations,
    labels: metadata.labels,
    customresourcedefinitions: metadata.crdDescriptions,
    apiservicedefinitions: metadata.apiServiceDefinitions,
  } as CsvDescription;
}

function summaryOf(fields: object): object {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => Object.hasOwn(SUMMARY_FIELDS, name)));
}

export function usableIcon(icon: ReturnType<typeof ICON> | undefined): CatalogPackage['icon'] {
  return icon?.base64data ? { base64data: icon.base64data, mediatype: icon.mediatype ?? '' } : undefined;
}
