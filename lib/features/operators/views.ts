import type { ObjectId } from '@/lib/base/kube/objects';
import type { Freshness } from '@/lib/state/collection';
import type { OperatorRow } from '@/lib/state/operator-row';
import type { PlansToCome } from './plans-to-come';

export interface OperatorListView {
  subscriptions: Freshness;
  csvs: Freshness;
  extensions?: Freshness;
  /** Those that match, on the page that was asked for. */
  operators: OperatorRow[];
  page: number;
  matching: number;
  /** `total` and `states` count the rows before any search or choice of state. */
  total: number;
  states: Partial<Record<OperatorRow['state']['kind'], number>>;
  /** Set where the namespace that was asked for is forbidden or does not exist, and so is not known to be empty. */
  unseen?: string;
}

export interface OperatorView {
  row: OperatorRow;
  provider?: string;
  /** Absent with no Subscription. */
  forecast?: PlansToCome;
  objects: ObjectId[];
  /** The OperatorGroup that its CSV names. That of a copy is in another namespace, which may be closed to the viewer. */
  group?: ObjectId;
  plan?: {
    name: string;
    phase?: string;
    steps: { csv?: string; kind?: string; name?: string; status?: string }[];
  };
  plans: Freshness;
}

export interface CopiesView {
  freshness: Freshness;
  namespaces: string[];
}
