import * as z from 'zod';
import type { Install } from '@/lib/features/catalog/installs';
import type { PackageView } from '@/lib/features/catalog/package-view';
import type { CatalogPage } from '@/lib/features/catalog/search';
import { post, read } from './endpoint';

/** A package is identified by its catalog's namespace, its catalog and its name. */
const packageQuery = z
  .object({
    catalogNamespace: z.string().min(1),
    catalog: z.string().min(1),
    package: z.string().min(1),
    release: z.string().optional(),
  })
  .transform(({ catalogNamespace: namespace, catalog, package: name, release }) => ({
    id: { namespace, name: catalog },
    name,
    release,
  }));

export const refreshCatalogs = post<void>()(
  'catalogs/refresh',
  'Reads PackageManifests and catalogs again',
  z.object({}),
);

export const getPackageIcon = read<Response>()('packages/icon', "A package's icon, as an image", packageQuery);

export const getPackageInstalls = read<Install[]>()('packages/installs', 'Where a package is installed', packageQuery);

export const searchPackages = read<CatalogPage>()(
  'packages/search',
  'One page of the packages that match a query',
  z.object({ query: z.string().default(''), page: z.coerce.number().int().min(0).default(0) }),
);

export const getSubscribedPackage = read<Install>()(
  'packages/subscribed',
  "A Subscription's place on its package's graph",
  z.object({ namespace: z.string(), name: z.string() }),
);

export const getPackage = read<PackageView>()('packages/view', 'A package, with its channels and edges', packageQuery);
