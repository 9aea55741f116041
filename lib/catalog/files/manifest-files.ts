import type { FilePlace } from '@/lib/catalog/model';
import { normalRelease } from '@/lib/catalog/templates/choice';
import { PROPERTY_LIST, type BundleBlob } from './blob-shapes';
import { readCsvManifest, type CsvManifest } from './csv-manifest';
import { folderOf, nameOf } from './file-tree';
import { conform, bool, list, struct, text, textMap } from './shape';
import type { TemplateFile } from './template-files';

const ANNOTATION = 'operators.operatorframework.io.bundle.';

const PACKAGE_MANIFEST = struct({
  packageName: text,
  defaultChannel: text,
  channels: list(struct({ name: text, currentCSV: text })),
});

const CI_FILE = struct({
  updateGraph: text,
  fbc: struct({ enabled: bool, catalog_mapping: list(struct({ template_name: text, catalog_names: list(text) })) }),
});

/** An operator folder's `ci.yaml`. */
export interface OperatorSettings {
  folder: string;
  place: FilePlace;
  updateGraph?: string;
  usesTemplates: boolean;
  /** The name of each OpenShift release's template. */
  catalogMapping: Map<string, string>;
}

export type PackageFile = ReturnType<typeof PACKAGE_MANIFEST> & { place: FilePlace };
type Properties = NonNullable<BundleBlob['properties']>;

export interface CsvFile {
  csv: CsvManifest;
  folder: string;
  place: FilePlace;
}

export interface BundleAnnotations {
  packageName: string;
  channels: string[];
  defaultChannel: string;
}

/** The documents of templates, and of bundle and package-manifest folders, each known by its content. Maps go by folder. */
export class ManifestFiles {
  readonly csvs: CsvFile[] = [];
  readonly packages = new Map<string, PackageFile>();
  readonly annotations = new Map<string, BundleAnnotations>();
  readonly properties = new Map<string, Properties>();
  readonly operators = new Map<string, OperatorSettings>();
  readonly templates: TemplateFile[] = [];

  add(path: string, document: Record<string, unknown>, place: FilePlace): void {
    const folder = folderOf(path);
    const csv = readCsvManifest(document);
    if (csv) this.csvs.push({ csv, folder, place });
    else if (nameOf(folder) === 'metadata') this.addMetadata(folderOf(folder), document);
    else if (document.packageName && document.channels) {
      this.packages.set(folder, { ...conform(PACKAGE_MANIFEST, [document], 0, []), place });
    } else if (/^ci\.ya?ml$/.test(nameOf(path))) {
      const { updateGraph, fbc } = conform(CI_FILE, [document], 0, []);
      const mapping = (fbc?.catalog_mapping ?? []).flatMap(
        ({ template_name: name = '', catalog_names: releases = [] }) =>
          releases.map((release) => [normalRelease(release), name] as const),
      );
      const usesTemplates = Boolean(fbc?.enabled);
      this.operators.set(folder, { folder, place, updateGraph, usesTemplates, catalogMapping: new Map(mapping) });
    }
  }

  private addMetadata(bundleFolder: string, document: Record<string, unknown>): void {
    const annotations = conform(textMap, document, 'annotations', []);
    const packageName = annotations[`${ANNOTATION}package.v1`];
    if (packageName) {
      const channels = (annotations[`${ANNOTATION}channels.v1`] ?? '').split(',').filter(Boolean);
      const defaultChannel = annotations[`${ANNOTATION}channel.default.v1`] ?? '';
      this.annotations.set(bundleFolder, { packageName, channels, defaultChannel });
    }
    this.properties.set(bundleFolder, [
      ...(this.properties.get(bundleFolder) ?? []),
      ...conform(PROPERTY_LIST, document, 'dependencies', []).map(toRequirement),
      ...conform(PROPERTY_LIST, document, 'properties', []),
    ]);
  }
}

const PACKAGE_DEPENDENCY = struct({ packageName: text, version: text });

function toRequirement(dependency: Properties[number]): Properties[number] {
  const { type, value } = dependency;
  if (type === 'olm.gvk' || type === 'olm.label') return { type: `${type}.required`, value };
  if (type !== 'olm.package') return dependency;
  const { packageName, version } = conform(PACKAGE_DEPENDENCY, dependency, 'value', []);
  return { type: 'olm.package.required', value: { packageName, versionRange: version } };
}

/** The entry for this folder, or the nearest above it. */
export function nearest<T>(byFolder: Map<string, T>, folder: string): T | undefined {
  return byFolder.get(folder) ?? (folder ? nearest(byFolder, folderOf(folder)) : undefined);
}
