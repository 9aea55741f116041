import type { CatalogFilter, ClusterExtension } from '@/lib/base/kube/olm-v1';
import type { BundleReview } from '@/lib/preflight/review';
import type { Note } from '@/lib/state/annotations';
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

export interface ClusterCatalogRow {
  name: string;
  status: 'serving' | 'outdated' | 'not-served' | 'unavailable';
  detail: string;
  /** Where no extension exists, a ClusterCatalog is read only on request. `detail` says why packages are `missing`. */
  packages: 'listed' | 'on-request' | 'missing';
}
