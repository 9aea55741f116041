import type { KubeObject } from '@/lib/base/kube/objects';
import type { Catalog, CatalogPackage, Channel, ChannelEntry } from '@/lib/catalog/model';
import { nextPracticeImage, PRACTICE_CATALOG_IMAGE } from '@/lib/features/catalog-sources/practice-image';
import { LESSONS_CATALOG } from '@/lib/features/lab/course';
import { REGISTRY_PORT } from '@/server/sources/olm-model/catalog-sources';
import { GLOBAL_NAMESPACE, type Registry } from '@/server/sources/olm-model/registry';
import { bundleManifests } from './bundle-manifests';
import { EXTENSION_RECIPES, EXTENSIONS_CATALOG } from './extension-recipes';
import { LAB_RECIPES, V1_LESSONS } from './lab-recipes';
import { csvNameOf, groupOf, packageNameOf, type Recipe, type Traits } from './recipe';
import { ADDED, COMMUNITY, CURATED, inNextRelease } from './recipes';

export const SANDBOX_CATALOGS = {
  'curated-operators': { displayName: 'Curated Operators', recipes: CURATED },
  'community-operators': { displayName: 'Community Operators', recipes: COMMUNITY },
};

export const catalogImage = (name: string): string => `registry.example/catalogs/${name}:latest`;

/** The invented catalogs and their bundles. */
export function sandboxRegistry(): Registry {
  const bundles = new Map<string, KubeObject[]>();
  const build = (name: string, recipes: Recipe[]): Catalog => ({
    packages: recipes.map((recipe) => packageFrom(recipe, name, bundles)),
  });
  const byImage = new Map(
    Object.entries(SANDBOX_CATALOGS).map(([name, { recipes }]) => [catalogImage(name), build(name, recipes)]),
  );
  byImage.set(PRACTICE_CATALOG_IMAGE, build('added', ADDED));
  byImage.set(catalogImage(EXTENSIONS_CATALOG), build(EXTENSIONS_CATALOG, EXTENSION_RECIPES));
  for (const [name, recipes] of Object.entries({
    'curated-operators': CURATED,
    [EXTENSIONS_CATALOG]: EXTENSION_RECIPES,
  }))
    byImage.set(nextPracticeImage(catalogImage(name))!, build(name, recipes.map(inNextRelease)));
  const { v1: ofV1, ...ofV0 } = LAB_RECIPES;
  byImage.set(catalogImage(LESSONS_CATALOG), build(LESSONS_CATALOG, Object.values(ofV0).flat()));
  byImage.set(catalogImage(V1_LESSONS), build(V1_LESSONS, ofV1!));
  const byAddress = new Map(
    Object.keys(SANDBOX_CATALOGS).map((name) => [
      `${name}.${GLOBAL_NAMESPACE}.svc:${REGISTRY_PORT}`,
      byImage.get(catalogImage(name)),
    ]),
  );
  return {
    catalog: ({ spec }) => (spec?.image ? byImage.get(spec.image) : byAddress.get(spec?.address ?? '')),
    manifests: (image) => bundles.get(image),
  };
}

/** The package of an invented operator. Its bundles' manifests are added to `images`. */
export function packageFrom(recipe: Recipe, catalog: string, images: Map<string, KubeObject[]>): CatalogPackage {
  let traits: Traits = {};
  const bundles = Object.entries(recipe.versions).map(([version, changes]) => {
    traits = { ...traits, ...changes };
    const image = `registry.example/${catalog}/${recipe.name}-bundle:${version}`;
    const manifests = bundleManifests(recipe, version, traits);
    images.set(image, manifests);
    const [{ metadata, spec }] = manifests;
    const { install, ...described } = spec ?? {};
    return {
      name: metadata.name,
      version,
      image,
      provides: (traits.apiVersions ?? ['v1']).map((api) => ({
        group: groupOf(recipe),
        version: api,
        kind: recipe.kind,
      })),
      requires: traits.requires ?? [],
      deprecation: recipe.deprecated?.[version],
      csv: { ...described, annotations: metadata.annotations },
    };
  });
  const channels = Object.entries(recipe.channels ?? { stable: Object.keys(recipe.versions) }).map(([name, entries]) =>
    channelFrom(recipe, name, entries),
  );
  return {
    name: packageNameOf(recipe.name),
    defaultChannel: channels[0]!.name,
    channels,
    bundles,
    icon: iconOf(recipe),
  };
}

function channelFrom(recipe: Recipe, name: string, listed: (string | ChannelEntry)[]): Channel {
  const short = listed.map((entry): ChannelEntry => (typeof entry === 'string' ? { name: entry } : entry));
  const csvName = (version: string): string => csvNameOf(recipe.name, version);
  const entries = short.map(({ name: version, replaces, skips, skipRange }, index) => {
    const replaced = replaces ?? short[index - 1]?.name;
    return { name: csvName(version), replaces: replaced && csvName(replaced), skips: skips?.map(csvName), skipRange };
  });
  return { name, entries, deprecation: recipe.deprecated?.[name] };
}

function iconOf({ icon: [colour, path] }: Recipe): CatalogPackage['icon'] {
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-4 -4 32 32"><rect x="-4" y="-4" width="32" height="32" rx="7" fill="${colour}"/>` +
    `<path d="${path}" fill="none" stroke="#fff" stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round"/></svg>`;
  return { base64data: btoa(svg), mediatype: 'image/svg+xml' };
}
