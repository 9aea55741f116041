import type { Permission } from '@/lib/base/kube/access';
import type { CatalogFilter, ClusterExtension } from '@/lib/base/kube/olm-v1';
import type { Headline } from '@/lib/preflight/headline';
import type { BundleReview } from '@/lib/preflight/review';
import type { Note } from '@/lib/state/annotations';
import type { AdmittedRange, GraphMarker } from '@/lib/state/overlays';
import type { WindowStatus } from '@/lib/state/window';

/** An extension that only its `version` keeps from a newer one. */
export interface WaitingExtension {
  name: string;
  namespace: string;
  uid: string;
  generation: number;
  from: string;
  to: string;
  /** The range that approving replaces with a pin. Absent where it is a pin already. */
  range?: string;
  hold?: Note;
  window: WindowStatus;
  headline: Headline;
  /** Why one click is not enough, so that the change is shown first. */
  needsPreview: boolean;
  permission: Permission;
}

export interface WaitingExtensionsView {
  extensions: WaitingExtension[];
  /** Why extensions may be missing. */
  gaps: string[];
}

export interface ExtensionReviewView {
  hops: BundleReview[];
  deletedCrds: string[];
  /** Why there is nothing to review. */
  reason?: string;
}

/** What only an extension has. Its `OperatorView` has the rest. */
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

export interface ApprovalOutcome {
  outcome: 'approved' | 'refused' | 'uncertain';
  message: string;
}
