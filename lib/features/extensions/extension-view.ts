import { eligibleBundles } from '@/lib/resolver/v1/resolve';
import { reachableVersions } from '@/lib/resolver/v1/route';
import { extensionForecast, extensionMarkers, packageOfExtension } from '@/lib/state/extension-graph';
import type { ExtensionModel } from '@/lib/state/extensions';
import type { WindowStatus } from '@/lib/state/window';
import type { ExtensionView } from './views';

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
