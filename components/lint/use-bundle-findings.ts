'use client';

import { useQuery } from '@tanstack/react-query';
import { request, useApiUrl } from '@/components/data/api';
import { useUrlParam } from '@/components/data/url-state';
import type { Finding } from '@/lib/catalog/finding';
import type { Catalog, CatalogPackage } from '@/lib/catalog/model';
import type { CatalogChoice } from '@/lib/features/workbench/views';

interface BundleFindings {
  findings?: Finding[];
  /** Why there are none yet. */
  note?: string;
}

/** The preflight along one package's edges. The server runs it, unless the catalog was dropped on the page. */
export function useBundleFindings(
  { key, origin }: CatalogChoice,
  { manifestReader }: Catalog,
  pkg: CatalogPackage | undefined,
  isEdited: boolean,
): BundleFindings {
  const [release] = useUrlParam('release');
  const url = useApiUrl()('lint/bundles', { catalog: key, package: pkg?.name, release });
  const isOnServer = origin !== 'dropped';
  const { data, error } = useQuery({
    queryKey: [url],
    queryFn: () => (isOnServer ? request(url) : findingsInBrowser(manifestReader, pkg!)),
    meta: { live: isOnServer ? 'catalogs' : 'never' },
    enabled: pkg !== undefined,
    networkMode: 'always',
  });
  if (!pkg) return { note: "Choose a package to check its bundles' manifests too, where they are at hand." };
  if (isEdited) return { note: "The bundles' manifests are not checked in a what-if." };
  if (error) return { note: `The bundles' manifests were not checked. ${error.message}` };
  return data ? { findings: data } : { note: "Checking the bundles' manifests…" };
}

async function findingsInBrowser(readerOf: Catalog['manifestReader'], pkg: CatalogPackage): Promise<Finding[]> {
  if (!readerOf) return [];
  const { bundleFindings } = await import('@/lib/features/lint/bundle-rules');
  return bundleFindings(pkg, async ({ name }) => {
    const read = readerOf(pkg.name, name);
    return read ? { known: true, value: await read() } : { known: false, reason: 'Its folder was not dropped.' };
  });
}
