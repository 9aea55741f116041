import type { CatalogFilter, ClusterExtension } from '@/lib/base/kube/olm-v1';
import { eligibleBundles } from '@/lib/resolver/v1/resolve';
import { reachableVersions } from '@/lib/resolver/v1/route';
import { extensionForecast, extensionMarkers, packageOfExtension } from '@/lib/state/extension-graph';
import type { ExtensionModel } from '@/lib/state/extensions';
import type { AdmittedRange, GraphMarker } from '@/lib/state/overlays';
import type { WindowStatus } from '@/lib/state/window';

export interface ExtensionView {
  extension: ClusterExtension;
  filter: CatalogFilter;
  installed?: string;
  /** The versions that edges lead to from the installed one. */
  reachable: string[];
  /** What OLM v1 does next, or why that is unknown. */
  outlook: string;
  /** The ClusterCatalog whose package the graph shows. */
  catalog?: string;
  window: WindowStatus;
  graph: { markers: GraphMarker[]; admitted?: AdmittedRange };
}

export function viewExtension(model: ExtensionModel, window: WindowStatus): ExtensionView {
  const { extension, filter, catalogs, installed } = model;
  const shown = packageOfExtension(model);
  return {
    extension,
    filter,
    installed: installed?.version,
    reachable: installed ? reachableVersions(filter, catalogs, installed) : [],
    outlook: extensionForecast(model).message,
    catalog: shown?.catalog,
    window,
    graph: {
      markers: extensionMarkers(model),
      admitted:
        shown && filter.version
          ? { range: filter.version, bundles: eligibleBundles(filter, shown.pkg).map(({ name }) => name) }
          : undefined,
    },
  };
}
