import pLimit from 'p-limit';
import { messageOf } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import { bundlesWithImage, type BundleInCatalog } from '@/lib/catalog/find-bundle';
import { splitImageReference } from '@/lib/catalog/image-reference';
import { bundlesByVersion } from '@/lib/catalog/labels';
import { findBundle, findPackage, type Catalog } from '@/lib/catalog/model';
import type { ReadBundle } from './bundle-blob';
import { nameOf } from './file-tree';
import type { FolderBundle } from './manifest-folders';
import type { TemplateFile, TemplateImage } from './template-files';

export interface TemplateBundle extends ReadBundle {
  packageName: string;
}

/** Where a template's bundles may be, in the order in which they are tried. */
export interface BundleSources {
  folders: FolderBundle[];
  others: Catalog[];
  /** Those of the repository's rendered catalogs that hold some of these images. */
  rendered: (packages: string[], images: string[], release?: string) => Promise<Catalog[]>;
  pull?: (image: string) => Promise<Catalog>;
}

const CONCURRENT_PULLS = 6;

/** A tag cannot hold `+`, so tools write `_` for it. */
const versionIn = (tag: string): string => tag.replace(/^v(?=\d)/, '').replace('_', '+');
export const versionOfImage = (image: string): string => versionIn(splitImageReference(image).tag ?? '');
const stemOf = (name: string): string => nameOf(name).replace(/(-operator)?(-bundle)?$/, '');
const sole = <T>(items: T[] | undefined): T | undefined => (items?.length === 1 ? items[0] : undefined);

const foldersByPackage = memoize((folders: FolderBundle[]) => groupBy(folders, ({ packageName }) => packageName));
const indexed = memoize((bundles: FolderBundle[]) => ({
  byFolder: groupBy(bundles, ({ root }) => versionIn(nameOf(root))),
  byVersion: groupBy(bundles, ({ version, csv }) => (csv.spec?.release ? `${version}-${csv.spec.release}` : version)),
  byName: groupBy(bundles, ({ entry }) => entry.name),
}));

/** A basic template declares its packages. A semver template has one, which only its bundles can tell. */
export function packagesOf(
  template: TemplateFile,
  { folders, others }: BundleSources,
  nearby: FolderBundle[],
): string[] {
  if (!template.channelKinds) return template.packages;
  const exact = template.images.flatMap(({ image }) => bundlesWithImage(others, image))[0];
  if (exact) return [exact.pkg.name];
  const namesIn = (bundles: FolderBundle[]): string[] =>
    [...foldersByPackage(bundles).keys()].filter((name) => name !== undefined);
  const given = others.flatMap(({ packages }) => packages);
  const stem = stemOf(splitImageReference(template.images[0]?.image ?? '').name);
  const alike = [...new Set([...namesIn(folders), ...given.map(({ name }) => name)])].filter(
    (name) => stemOf(name) === stem,
  );
  const fromFolders = given.filter(({ bundles }) => bundles.every(({ image }) => !image));
  const name = sole(namesIn(nearby)) ?? sole(alike) ?? sole(fromFolders)?.name;
  return name === undefined ? [] : [name];
}

/** By image, each bundle of a template, or why it was not found. `catalogs` are those that were looked in. */
export async function findTemplateBundles(
  { images, channelKinds }: TemplateFile,
  packages: string[],
  sources: BundleSources,
  release: string | undefined,
): Promise<{ results: Map<string, TemplateBundle | string>; catalogs: Catalog[] }> {
  const wanted = [...groupBy(images, ({ image }) => image).values()].map(([first]) => first!);
  const atHand = new Map(wanted.map((each) => [each.image, findAtHand(each, packages, sources)]));
  // What was rendered of a semver template also shows how its opm links versions.
  const sought = wanted
    .map(({ image }) => image)
    .filter((image) => channelKinds || typeof atHand.get(image) === 'string');
  const repository = nameOf(splitImageReference(sought[0] ?? '').name);
  const names = packages.length > 0 ? packages : [...new Set([repository, repository.replace(/-bundle$/, '')])];
  const catalogs = [...sources.others, ...(await sources.rendered(names, sought, release))];
  const results = await pLimit(CONCURRENT_PULLS).map(wanted, async (each) => {
    let result = atHand.get(each.image)!;
    if (typeof result === 'string') result = findAtHand(each, packages, { ...sources, others: catalogs });
    if (typeof result === 'string' && sources.pull) result = await pullBundle(each.image, sources.pull);
    return [each.image, result] as const;
  });
  return { results: new Map(results), catalogs };
}

function findAtHand(wanted: TemplateImage, declared: string[], sources: BundleSources): TemplateBundle | string {
  const { name: repository, tag } = splitImageReference(wanted.image);
  // Of a template's several packages, the image's name may tell which is meant.
  const alike = sole(declared.filter((name) => stemOf(name) === stemOf(repository)));
  const packages = alike ? [alike] : declared;
  const version = tag && versionIn(tag);
  const { folders, others } = sources;
  const candidates = packages.flatMap((name) => inFolders(foldersByPackage(folders).get(name) ?? [], wanted, version));
  const beside = sole(candidates);
  if (beside) return { ...beside.read(), packageName: beside.packageName! };
  const [exact] = bundlesWithImage(others, wanted.image);
  const elsewhere = exact ?? others.flatMap((catalog) => sole(inCatalog(catalog, packages, wanted, version)) ?? [])[0];
  if (elsewhere) {
    const found = fromCatalog(elsewhere);
    // The catalog says what the image is, and its folder has the manifests that a catalog mostly lacks.
    const folder = folderNamed(found.packageName, found.bundle.name, folders);
    return { ...found, manifests: folder?.read().manifests ?? found.manifests };
  }
  if (candidates.length > 1) return `${candidates.length} bundle folders match its tag.`;
  if (!version) return 'It has no tag by which to find its folder, and no rendered catalog at hand holds it.';
  if (packages.length === 0) return 'Nothing at hand says which package it belongs to.';
  const places = others.length > 0 ? 'beside the template, nor in the other catalogs' : 'beside the template';
  return `There is no version ${version} of package ${listOf(packages)} in the folders ${places}.`;
}

async function pullBundle(image: string, pull: NonNullable<BundleSources['pull']>): Promise<TemplateBundle | string> {
  try {
    const catalog = await pull(image);
    const pulled = sole(catalog.packages.flatMap((pkg) => pkg.bundles.map((bundle) => ({ catalog, pkg, bundle }))));
    return pulled ? fromCatalog(pulled) : 'Its image does not hold exactly one bundle.';
  } catch (error) {
    return messageOf(error);
  }
}

/** The bundle that a channel's entry names. Nothing says which image it has. */
export function findNamedBundle(
  packageName: string,
  name: string,
  { folders, others }: BundleSources,
): ReadBundle | undefined {
  const folder = folderNamed(packageName, name, folders);
  if (folder) return folder.read();
  const [elsewhere] = others.flatMap((catalog) => inCatalog(catalog, [packageName], { name }));
  if (!elsewhere) return undefined;
  const { bundle, ...rest } = fromCatalog(elsewhere);
  const relatedImages = bundle.relatedImages?.filter((image) => image !== bundle.image);
  return { ...rest, bundle: { ...bundle, image: undefined, relatedImages } };
}

function folderNamed(packageName: string, name: string, folders: FolderBundle[]): FolderBundle | undefined {
  return sole(inFolders(foldersByPackage(folders).get(packageName) ?? [], { name }));
}

function inFolders(bundles: FolderBundle[], { name }: { name?: string }, version = ''): FolderBundle[] {
  const { byFolder, byVersion, byName } = indexed(bundles);
  const tagged = version ? (byFolder.get(version) ?? byVersion.get(version)) : undefined;
  // opm ignores a name beside the image, so one that is out of date must not win over the tag.
  return tagged ?? (name ? byName.get(name) : undefined) ?? [];
}

function inCatalog(
  catalog: Catalog,
  packages: string[],
  { name }: { name?: string },
  version?: string,
): BundleInCatalog[] {
  return packages
    .flatMap((packageName) => findPackage(catalog, packageName) ?? [])
    .flatMap((pkg) => {
      const named = findBundle(pkg, name);
      const bundles = (version && bundlesByVersion(pkg).get(version)) || (named ? [named] : []);
      return bundles.filter(({ isUnread }) => !isUnread).map((bundle) => ({ catalog, pkg, bundle }));
    });
}

/** A deprecation is the other catalog's word, and no part of the bundle. */
function fromCatalog({ catalog, pkg, bundle: { deprecation, ...bundle } }: BundleInCatalog): TemplateBundle {
  return { packageName: pkg.name, bundle, icon: pkg.icon, manifests: catalog.manifestReader?.(pkg.name, bundle.name) };
}
