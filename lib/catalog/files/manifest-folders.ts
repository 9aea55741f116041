import { readDocuments } from '@/lib/base/documents/parse';
import { groupBy } from '@/lib/base/group-by';
import { compareVersionText, parseVersion } from '@/lib/base/versions/version';
import { deploymentImages } from '@/lib/catalog/manifests';
import type { ChannelEntry } from '@/lib/catalog/model';
import { PROPERTY_LIST, type BundleBlob } from './blob-shapes';
import { conformProperties } from './blobs';
import { readBundleBlob, type ReadBundle } from './bundle-blob';
import type { CatalogBuilder } from './catalog-builder';
import type { CsvManifest } from './csv-manifest';
import { folderOf, nameOf, type FileTree } from './file-tree';
import { nearest, type BundleAnnotations, type CsvFile, type ManifestFiles, type PackageFile } from './manifest-files';
import { ManifestRereader } from './reread-manifests';
import { conform } from './shape';

/** A bundle's own word on its edges, before any channel holds it. */
interface Candidate {
  entry: ChannelEntry;
  version: string;
}

export interface FolderBundle extends CsvFile, Candidate {
  packageName?: string;
  /** The folder that holds `manifests/` and `metadata/`, or in package manifests the CSV. */
  root: string;
  annotations?: BundleAnnotations;
  packageFile?: PackageFile;
  read(): ReadBundle;
}

interface DerivedPackage {
  channels: Map<string, ChannelEntry[]>;
  defaultChannel: string;
}

/** Hidden files, notes and editors' backups. */
const NO_MANIFEST = /^\.|\.(md|txt|bak|orig)$|~$/i;
const MODES = ['replaces', 'semver', 'semver-skippatch'];

/** Every bundle among the files, but for the stray copies inside a bundle's folder. */
export function folderBundlesOf(files: ManifestFiles, tree: FileTree, describe: boolean): FolderBundle[] {
  const rereader = new ManifestRereader(tree);
  const pathsByFolder = groupBy(
    tree.paths.filter((path) => !NO_MANIFEST.test(nameOf(path))),
    folderOf,
  );
  return withoutNestedCopies(
    files.csvs.map((file): FolderBundle => {
      const { csv, folder } = file;
      const { metadata = {}, spec = {} } = csv;
      const annotations = files.annotations.get(folderOf(folder));
      const packageFile = nearest(files.packages, folder);
      const packageName = annotations?.packageName ?? packageFile?.packageName;
      const declared = (annotations && files.properties.get(folderOf(folder))) ?? [];
      const skipRange = metadata.annotations?.['olm.skipRange'];
      return {
        ...{ ...file, packageName, annotations, packageFile },
        root: annotations ? folderOf(folder) : folder,
        entry: { name: metadata.name ?? '', replaces: spec.replaces, skips: spec.skips, skipRange },
        version: spec.version ?? '',
        read: () => ({
          ...readBundleBlob({ ...toBlob(packageName ?? '', csv, declared), image: tree.image }, csv, describe),
          manifests: rereader.ofFiles(pathsByFolder.get(folder) ?? []),
        }),
      };
    }),
  );
}

/** A bundle inside another's folder counts only where no folder above or beside has its name. */
function withoutNestedCopies(all: FolderBundle[]): FolderBundle[] {
  const roots = new Map(all.filter(({ annotations }) => annotations).map(({ root }) => [root, true]));
  const isNested = ({ root }: FolderBundle): boolean => root !== '' && nearest(roots, folderOf(root)) === true;
  const keyOf = ({ packageName, entry }: FolderBundle): string => `${packageName}/${entry.name}`;
  const kept = all.filter((bundle) => !isNested(bundle));
  const names = new Set(kept.map(keyOf));
  for (const bundle of all.filter(isNested).sort((a, b) => a.root.length - b.root.length)) {
    if (bundle.annotations && !names.has(keyOf(bundle))) kept.push(bundle);
    names.add(keyOf(bundle));
  }
  return kept;
}

/** Derives packages and channels as operator-registry's SQLite tooling does. */
export function addManifestFolders(builder: CatalogBuilder, files: ManifestFiles, all: FolderBundle[]): void {
  for (const [name, bundles] of groupBy(all, ({ packageName }) => packageName)) {
    if (name) addPackage(builder, files, name, bundles);
    for (const { place, entry } of name ? [] : bundles) {
      const message = `Nothing says which package ${entry.name} belongs to.`;
      const advice = 'Add metadata/annotations.yaml beside its manifests folder, or a package manifest above it.';
      builder.report('unknown-package', place, message, { advice, isAbsence: true });
    }
  }
}

/** Adds the bundles that the builder lacks, in no channel. */
export function addSpareBundles(builder: CatalogBuilder, bundles: FolderBundle[]): void {
  for (const { packageName, entry, place, read } of bundles) {
    if (!packageName || builder.has(packageName, entry.name)) continue;
    if (!builder.has(packageName)) builder.addPackage({ name: packageName }, place);
    builder.addReadBundle(packageName, read(), place);
  }
}

function addPackage(builder: CatalogBuilder, files: ManifestFiles, name: string, found: FolderBundle[]): void {
  const bundles = found.toSorted((a, b) => compareVersionText(a.version, b.version));
  const candidates = new Map(bundles.map((bundle) => [bundle.entry.name, bundle]));
  const newest = bundles.at(-1)!;
  const packageFile = newest.annotations ? undefined : newest.packageFile;
  const { channels, defaultChannel } = packageFile
    ? deriveFromPackageFile(packageFile, candidates)
    : deriveFromAnnotations(bundles, candidates, updateMode(builder, files, newest));

  const { place } = packageFile ?? newest;
  const soleChannel = channels.size === 1 ? [...channels.keys()][0] : undefined;
  const chosenDefault = packageFile ? defaultChannel || soleChannel : (soleChannel ?? defaultChannel);
  builder.addPackage({ name, defaultChannel: chosenDefault }, place);
  for (const [channel, entries] of channels) {
    builder.addChannel({ package: name, name: channel, entries }, place, (entry) => candidates.get(entry)?.place);
  }
  for (const bundle of bundles) {
    builder.addReadBundle(name, bundle.read(), bundle.place);
    const { replaces, name: bundleName } = bundle.entry;
    if (packageFile && replaces && !candidates.has(replaces)) {
      const message = `${bundleName} replaces ${replaces}, which is not here. In package manifests, opm rejects that.`;
      const about = { package: name, bundle: bundleName, ...bundle.place };
      builder.report('missing-bundle', about, message, { isAbsence: true });
    }
  }
}

function updateMode(builder: CatalogBuilder, files: ManifestFiles, { folder }: FolderBundle): string {
  const setting = nearest(files.operators, folder);
  const mode = setting?.updateGraph?.replace(/-mode$/, '') || 'replaces';
  if (MODES.includes(mode)) return mode;
  const message = `updateGraph is ${setting!.updateGraph}, which is no known mode. The graph shown follows replaces.`;
  builder.report('invalid-type', setting!.place, message, { advice: 'Use replaces-mode or semver-mode.' });
  return 'replaces';
}

function deriveFromPackageFile(file: PackageFile, candidates: Map<string, Candidate>): DerivedPackage {
  const channels = (file.channels ?? []).map(
    ({ name = '', currentCSV = '' }) => [name, entriesBelow(currentCSV, candidates)] as const,
  );
  return { channels: new Map(channels), defaultChannel: file.defaultChannel ?? '' };
}

function deriveFromAnnotations(
  ascending: FolderBundle[],
  candidates: Map<string, Candidate>,
  mode: string,
): DerivedPackage {
  const declarations = ascending.flatMap((bundle) =>
    [...new Set(bundle.annotations?.channels)].map((channel) => ({ channel, ...bundle })),
  );
  const channels = new Map<string, ChannelEntry[]>();
  for (const [name, members] of groupBy(declarations, ({ channel }) => channel)) {
    const head = members.at(-1)!.entry.name;
    channels.set(
      name,
      mode === 'replaces' ? entriesBelow(head, candidates) : entriesByVersion(members, mode !== 'semver'),
    );
  }
  const naming = ascending.findLast(({ annotations }) => annotations?.defaultChannel);
  return { channels, defaultChannel: naming?.annotations?.defaultChannel ?? '' };
}

/** The head, its `replaces` chain and the bundles that those skip, whatever channels they declare. Oldest first. */
function entriesBelow(head: string, candidates: Map<string, Candidate>): ChannelEntry[] {
  const chain = new Set<ChannelEntry>();
  let entry: ChannelEntry | undefined = candidates.get(head)?.entry ?? { name: head };
  for (; entry && !chain.has(entry); entry = candidates.get(entry.replaces ?? '')?.entry) chain.add(entry);
  const members = [...chain].flatMap((link) => [
    link,
    ...(link.skips ?? []).flatMap((name) => candidates.get(name)?.entry ?? []).filter((other) => !chain.has(other)),
  ]);
  return [...new Set(members)].reverse();
}

/** Each bundle replaces the one before it in `ascending`, and keeps only its skipRange. With `skipPatches` it also skips its minor's lower patches. */
function entriesByVersion(ascending: Candidate[], skipPatches: boolean): ChannelEntry[] {
  if (!skipPatches) {
    return ascending.map(({ entry }, index) => ({
      ...entry,
      skips: undefined,
      replaces: ascending[index - 1]?.entry.name,
    }));
  }
  const minors = [...groupBy(ascending, ({ version }) => parseVersion(version)?.core.slice(0, 2).join()).values()];
  return minors.flatMap((patches, index) => {
    const lower = patches.slice(0, -1).map(({ entry }) => ({ ...entry, skips: undefined, replaces: undefined }));
    const { entry } = patches.at(-1)!;
    const skips = lower.map(({ name }) => name);
    return [...lower, { ...entry, replaces: minors[index - 1]?.at(-1)!.entry.name, skips }];
  });
}

/** What `opm render` makes of a bundle folder. */
function toBlob(packageName: string, csv: CsvManifest, declared: NonNullable<BundleBlob['properties']>): BundleBlob {
  const { metadata = {}, spec = {} } = csv;
  const apis = (side: 'owned' | 'required', type: string) =>
    [
      ...(spec.customresourcedefinitions?.[side] ?? []).map((crd) => ({
        ...crd,
        group: crd.name?.replace(/^[^.]*\./, ''),
      })),
      ...(spec.apiservicedefinitions?.[side] ?? []),
    ].map(({ group, version, kind }) => ({ type, value: { group, kind, version } }));
  const annotated = readDocuments(metadata.annotations?.['olm.properties'] ?? '').next().value?.value;
  const properties = [
    ...apis('owned', 'olm.gvk'),
    ...apis('required', 'olm.gvk.required'),
    ...conform(PROPERTY_LIST, [annotated], 0, []),
    ...declared,
    { type: 'olm.package', value: { packageName, version: spec.version, release: spec.release } },
  ];
  const images = new Set([...(spec.relatedImages ?? []).map(({ image }) => image), ...deploymentImages(csv)]);
  const relatedImages = [...images].map((image) => ({ image }));
  const blob = { package: packageName, name: metadata.name, properties, relatedImages };
  conformProperties(blob, []);
  return blob;
}
