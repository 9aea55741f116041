import type { Subject } from '@/lib/base/check/finding';
import { readDocuments } from '@/lib/base/documents/parse';
import type { ManifestReader } from '@/lib/catalog/manifests';
import type { Bundle, CatalogFinding, CatalogPackage } from '@/lib/catalog/model';
import { readProperties, type Property } from '@/lib/catalog/properties';
import type { BundleBlob } from './blob-shapes';
import {
  decodeObject,
  describeCsv,
  findCsvObject,
  metadataOfCsv,
  usableIcon,
  type CsvManifest,
  type CsvMetadata,
} from './csv-manifest';
import { fileFault } from './file-fault';

export interface ReadBundle {
  bundle: Bundle;
  icon?: CatalogPackage['icon'];
  manifests?: ManifestReader;
}

function valuesOf<T>({ properties = [] }: BundleBlob, wanted: string): T[] {
  return properties.filter(({ type }) => type === wanted).map(({ value }) => (value ?? {}) as T);
}

export const encodedObjectsOf = (blob: BundleBlob): string[] =>
  valuesOf<{ data?: string }>(blob, 'olm.bundle.object').map(({ data = '' }) => data);

export function readBundleBlob(blob: BundleBlob, manifest: CsvManifest | undefined, describe: boolean): ReadBundle {
  const {
    version = '',
    release,
    provides,
    requires,
    labels,
    unselectable,
    otherProperties,
  } = readProperties((blob.properties ?? []) as Property[]);
  const bundle: Bundle = { name: blob.name ?? '', version, provides, requires };
  if (release) bundle.release = release;
  if (labels) bundle.labels = labels;
  if (unselectable) bundle.unselectable = true;
  if (otherProperties) bundle.otherProperties = otherProperties;
  if (blob.image) bundle.image = blob.image;
  const relatedImages = blob.relatedImages?.map(({ image }) => image ?? '').filter(Boolean);
  if (relatedImages?.length) bundle.relatedImages = relatedImages;

  const csv = manifest ?? findCsvObject(encodedObjectsOf(blob));
  const metadata = valuesOf<CsvMetadata>(blob, 'olm.csv.metadata')[0] ?? (csv && metadataOfCsv(csv));
  if (metadata) bundle.runsOn = runsOnOf(csv ? { installModes: [], ...metadata } : metadata);
  if (!describe) return { bundle };
  if (metadata) bundle.csv = describeCsv(metadata, version);
  return { bundle, icon: usableIcon(csv?.spec?.icon?.[0]) };
}

/** Metadata that was trimmed of its install modes says nothing of them, since OLM reads the CSV itself. */
function runsOnOf({ installModes, minKubeVersion }: CsvMetadata): Bundle['runsOn'] {
  const runsOn: Bundle['runsOn'] = installModes ? { installModes: [] } : {};
  const seen = new Set<string>();
  for (const { type = '', supported } of installModes ?? []) {
    if (seen.has(type)) runsOn.repeatedMode = type;
    else if (supported) runsOn.installModes!.push(type);
    seen.add(type);
  }
  if (minKubeVersion) runsOn.minKubeVersion = minKubeVersion;
  return runsOn;
}

/** The faults of an `olm.bundle` that the catalog model has no room for. */
export function* checkBundleBlob(blob: BundleBlob, about: Subject): Generator<CatalogFinding> {
  const { name = '' } = blob;
  const packages = valuesOf<{ packageName?: string }>(blob, 'olm.package');
  if (packages.length !== 1) {
    const message = `Bundle ${name} has ${packages.length} olm.package properties, and must have exactly one.`;
    yield fileFault('invalid-package-property', about, message);
  } else if ((packages[0]!.packageName ?? '') !== blob.package) {
    const named = JSON.stringify(packages[0]!.packageName ?? '');
    const message = `Bundle ${name} is in package ${blob.package}, but its olm.package property names ${named}.`;
    yield fileFault('invalid-package-property', about, message, { advice: 'Make package and packageName the same.' });
  }
  for (const { type } of blob.properties?.filter((property) => !('value' in property)) ?? []) {
    yield fileFault('invalid-property', about, `Property ${type} of ${name} has no value.`);
  }

  const objects = encodedObjectsOf(blob);
  if (!blob.image && objects.length === 0) yield fileFault('missing-image', about, `Bundle ${name} has no image.`);
  // opm takes a manifest that starts like JSON on trust.
  for (const data of objects.filter((object) => !atob(object.slice(0, 4)).startsWith('{'))) {
    const problem = readDocuments(decodeObject(data)).next().value?.problem;
    const message = `An olm.bundle.object of ${name} cannot be read: ${problem?.message}.`;
    if (problem)
      yield fileFault('invalid-property', about, message, { advice: 'Render the bundle again with opm render.' });
  }
  if (valuesOf(blob, 'olm.csv.metadata').length > 1) {
    const message = `Bundle ${name} has several olm.csv.metadata properties. opm validate passes that, but opm serve fails.`;
    yield fileFault('duplicate-csv-metadata', about, message);
  }
}
