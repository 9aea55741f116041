import { useQuery } from '@tanstack/react-query';
import { request, useApiUrl } from '@/components/data/api';
import { useUrlParam } from '@/components/data/url-state';
import type { Catalog, CatalogPackage } from '@/lib/catalog/model';
import type { Linted } from '@/lib/features/lint/lint';
import type { CatalogChoice } from '@/lib/features/workbench/views';

interface ManifestLint {
  linted?: Linted;
  /** Why there is no result yet. */
  note?: string;
}

/** The checks of one package's manifests. The server runs them, unless the catalog was dropped on the page. */
export function useManifestLint(
  { key, origin }: CatalogChoice,
  catalog: Catalog,
  pkg: CatalogPackage | undefined,
  isEdited: boolean,
): ManifestLint {
  const [release] = useUrlParam('release');
  const url = useApiUrl()('lint/bundles', { catalog: key, package: pkg?.name, release });
  const isOnServer = origin !== 'dropped';
  const inBrowser = async (): Promise<Linted> =>
    (await import('@/lib/features/lint/manifests/lint-manifests')).lintManifests(pkg!, { catalog, others: [] });
  const { data, error } = useQuery({
    queryKey: [url],
    queryFn: () => (isOnServer ? request(url) : inBrowser()),
    meta: { live: isOnServer ? 'catalogs' : 'never' },
    enabled: pkg !== undefined,
    networkMode: 'always',
  });
  if (!pkg) return { note: "Choose a package to check its bundles' manifests too, where they are at hand." };
  if (isEdited) return { note: "The bundles' manifests are not checked in a what-if." };
  if (error) return { note: `The bundles' manifests were not checked. ${error.message}` };
  return data ? { linted: data } : { note: "Checking the bundles' manifests…" };
}
