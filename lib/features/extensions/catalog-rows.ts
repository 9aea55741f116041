import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { countOf } from '@/lib/base/text/words';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { clusterCatalogsIn, isEnabled, isServing, progressFailure } from '@/lib/state/extensions';

export interface ClusterCatalogRow {
  name: string;
  status: 'serving' | 'outdated' | 'not-served' | 'unavailable';
  detail: string;
  /** Where no extension exists, a ClusterCatalog is read only on request. `detail` says why packages are `missing`. */
  packages: 'listed' | 'on-request' | 'missing';
}

export function clusterCatalogRows(state: ClusterState): ClusterCatalogRow[] {
  return clusterCatalogsIn(state).items.map((catalog) => {
    const { name } = catalog.metadata;
    const failure = progressFailure(catalog)?.message;
    const contents = state.catalogs[catalogKey(clusterCatalogId(name))];
    const packages =
      contents?.status === 'ready' ? 'listed' : !contents && isServing(catalog) ? 'on-request' : 'missing';
    const row = (status: ClusterCatalogRow['status'], detail: string): ClusterCatalogRow => ({
      name,
      status,
      detail,
      packages,
    });
    if (!isEnabled(catalog)) return row('unavailable', 'It is set to Unavailable, so OLM v1 passes over it.');
    if (!isServing(catalog)) return row('not-served', failure ?? 'catalogd has not unpacked it yet.');
    const status = failure ? 'outdated' : 'serving';
    if (contents?.status === 'unavailable') return row(status, contents.reason);
    if (contents?.status === 'loading') return row(status, 'Its packages are being read.');
    const size = contents ? ` · ${countOf(contents.catalog.packages.length, 'package')}` : '';
    return row(status, failure ?? `Priority ${catalog.spec?.priority ?? 0}${size}`);
  });
}
