import type { KubeObject } from '@/lib/base/kube/objects';
import type { Catalog } from '@/lib/catalog/model';
import type { SourceInfo } from '@/lib/state/source-info';
import type { BundleFinder } from '@/server/catalogs/bundle-finder';
import type { Cluster } from '@/server/sources/cluster';
import type { CatalogReader } from './catalog-store';
import type { SuppliedCatalog } from './supplied-catalogs';

/** All that differs between a live cluster, a snapshot, the sandbox and catalogs alone. */
export interface Source {
  info: SourceInfo;
  cluster: Cluster;
  readCatalog: CatalogReader;
  supplied: SuppliedCatalog[];
  /** What `--with` gave. */
  others?: Catalog[];
  /** The sandbox's own registry. */
  bundleObjects?: (image: string) => KubeObject[] | undefined;
  catalogInImage?: (image: string) => Promise<Catalog>;
  /** Set by `withOptions`. */
  bundles?: BundleFinder;
  /** Only the sandbox can go back to how it began. */
  reset?: (lab?: string) => Promise<void>;
  close?: () => void;
}
