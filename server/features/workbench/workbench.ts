import { Failure } from '@/lib/base/errors';
import { keyOf } from '@/lib/base/kube/objects';
import { CLUSTER_CATALOG_NAMESPACE, clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { memoize } from '@/lib/base/memoize';
import { atRelease } from '@/lib/catalog/at-release';
import { readingProblems } from '@/lib/catalog/files/load';
import type { Catalog } from '@/lib/catalog/model';
import { extensionInputs, type ExtensionInputs } from '@/lib/features/workbench/diff/extensions';
import { subscribersIn, type Subscribers } from '@/lib/features/workbench/diff/subscribers';
import type { BenchCatalog, CatalogChoice, CatalogChoices } from '@/lib/features/workbench/views';
import { authorFilesOf, type AuthorFiles } from '@/lib/features/workbench/what-if/author-files';
import { namespaceInputs } from '@/lib/state/catalog-swap';
import { catalogIdOf, catalogOfManifest, isCatalogReady } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { findObject, freshnessOf } from '@/lib/state/collection';
import { clusterCatalogsIn, isServing } from '@/lib/state/extensions';
import { stateOfOwners } from '@/server/session/crd-ownership';
import type { Session } from '@/server/session/session';
import { FILES_NAMESPACE } from '@/server/session/supplied-catalogs';

/** Someone who may not list CatalogSources still learns of catalogs from their packages. */
function catalogIds(state: ClusterState): Map<string, CatalogId> {
  const ids = [
    ...state.catalogSources.items.map(catalogIdOf),
    ...state.packageManifests.items.map(catalogOfManifest),
    ...clusterCatalogsIn(state)
      .items.filter(isServing)
      .map(({ metadata }) => clusterCatalogId(metadata.name)),
  ];
  return new Map(ids.map((id) => [catalogKey(id), id]));
}

export async function catalogChoices(session: Session): Promise<CatalogChoices> {
  const state = await session.state();
  const choices = [...catalogIds(state)].map(([key, { namespace, name }]): CatalogChoice => {
    if (namespace === FILES_NAMESPACE) return { key, label: name, origin: 'command line' };
    if (namespace === CLUSTER_CATALOG_NAMESPACE) {
      const { spec } = findObject(clusterCatalogsIn(state), undefined, name)!;
      return { key, label: name, origin: 'cluster', image: spec?.source?.image?.ref };
    }
    const image = findObject(state.catalogSources, namespace, name)?.spec?.image;
    return { key, label: key, origin: session.info.kind === 'catalogs' ? 'command line' : 'cluster', image };
  });
  // The page opens the first one, which should not be a catalog that is down.
  const down = new Set(state.catalogSources.items.filter((source) => !isCatalogReady(source)).map(keyOf));
  const rank = ({ origin, key }: CatalogChoice): number => (origin === 'cluster' ? 1 + Number(down.has(key)) : 0);
  return { choices: choices.sort((a, b) => rank(a) - rank(b)), freshness: freshnessOf(state.catalogSources) };
}

const withoutDescriptions = memoize(({ packages, reading, unreadPackages }: Catalog): Catalog => ({
  packages: packages.map(({ description, icon, bundles, ...pkg }) => ({
    ...pkg,
    bundles: bundles.map(({ csv, ...bundle }) => bundle),
  })),
  reading,
  unreadPackages,
}));

/** The key only picks among the session's own catalogs: it is never a path or an address. */
async function requireCatalog(session: Session, key: string): Promise<CatalogId> {
  const id = catalogIds(await session.state()).get(key);
  if (!id) throw new Failure('not-found', `There is no catalog ${key} that you can see.`);
  return id;
}

export async function authorFiles(
  session: Session,
  key: string,
  release: string | undefined,
  packageName: string,
): Promise<{ files?: AuthorFiles }> {
  const contents = await session.catalog(await requireCatalog(session, key));
  return contents.status === 'ready'
    ? { files: await authorFilesOf(await atRelease(contents.catalog, release), packageName) }
    : {};
}

export async function benchCatalog(session: Session, key: string, release?: string): Promise<BenchCatalog> {
  const id = await requireCatalog(session, key);
  const contents = await session.catalog(id);
  if (contents.status !== 'ready') return contents;
  const findings = new Set(readingProblems(contents.catalog));
  const stale = session.catalogProblems(id).find((problem) => !findings.has(problem));
  return { status: 'ready', catalog: withoutDescriptions(await atRelease(contents.catalog, release)), stale };
}

/** The page has each catalog's contents already, and they would be repeated for every namespace. */
export async function readSubscribers(
  session: Session,
  namespace: string | undefined,
): Promise<Subscribers & ExtensionInputs> {
  const { namespaces, gap } = namespaceInputs(await session.state(), namespace);
  const bare = namespaces?.map(({ input, ...rest }) => ({
    ...rest,
    input: { ...input, catalogs: input.catalogs.map(({ contents, ...catalog }) => catalog) },
  }));
  return {
    subscribers: namespaces?.flatMap(subscribersIn),
    namespaces: bare,
    gap,
    ...extensionInputs(await stateOfOwners(session), namespace),
  };
}
