import type { EdgeKind } from '@/lib/catalog/next-hop';
import type { Requirement } from '@/lib/catalog/properties';
import type { Gvk } from '@/lib/base/kube/objects';

/** An entry of a catalog's channel or, with no `catalog`, an installed CSV. */
export interface BundleRef {
  bundle: string;
  version: string;
  /** Absent for a CSV that records none and has no Subscription. */
  package?: string;
  channel?: string;
  /** `NAMESPACE/NAME`. */
  catalog?: string;
}

/** One bundle of an InstallPlan. */
export interface ResolvedBundle extends Required<BundleRef> {
  /** The Subscription that it belongs to. For a new dependency, the one that OLM creates. */
  subscription: string;
  isNewDependency: boolean;
  /** Absent on a first install. */
  replaces?: { name: string; version: string };
  via: EdgeKind[];
  /** The bundles, planned or staying, with a requirement that this one meets. */
  requiredBy: (BundleRef & { requirement: Requirement })[];
}

export type ConflictKind =
  | 'unknown-catalog'
  | 'unknown-package'
  | 'unknown-channel'
  | 'unknown-starting-csv'
  /** OLM cannot order a subscribed channel, or that of a possible dependency. */
  | 'broken-channel'
  /** A bundle that OLM considers has a range or an `olm.constraint` that it cannot parse. */
  | 'invalid-requirement'
  | 'missing-dependency'
  | 'deprecated'
  /** A CSV that no Subscription names must stay, and is in the way. */
  | 'orphan'
  | 'duplicate-subscription'
  /** A required range leaves out the version that the package must have for another reason. */
  | 'range'
  /** Two versions of one package are needed, other than by a range. */
  | 'same-package'
  | 'same-api';

/** A set of demands that cannot all be met, and that can once any one of them is taken away. */
export interface Conflict {
  kind: ConflictKind;
  /** Each with the bundles that would satisfy it, best first. */
  subscriptions: { name: string; package: string; accepts: BundleRef[] }[];
  /** CSVs that no Subscription names. */
  orphans: BundleRef[];
  /** `isMissing`: nothing installed or in a visible catalog meets it. */
  requirements: { requirement: Requirement; requiredBy: BundleRef[]; isMissing: boolean }[];
  /** Bundles that exclude each other, by being of one package or by providing one API. */
  clashes: { package?: string; api?: Gvk; bundles: BundleRef[] }[];
  /** Bundles that would have served, but have the property `olm.deprecated`. */
  deprecated: BundleRef[];
  /** For `broken-channel`, with OLM's own words. */
  brokenChannel?: { catalog: string; package: string; channel: string; error: string };
  /** A whole sentence. */
  message: string;
}

/** A bundle that a Subscription prefers, and that OLM passes over without a word. */
export interface BlockedHop {
  subscription: string;
  /** The index in `steps` of the plan that leaves it out; `steps.length` where the namespace has settled. */
  step: number;
  from?: { name: string; version: string };
  to: Required<BundleRef>;
  /** What the Subscription gets in that plan. Absent where it stays. */
  instead?: BundleRef;
  /** The other Subscriptions, and the CSVs without one, that block it. Empty where its own requirements do. */
  heldBy: string[];
  cause: Conflict;
  /** Such as "bellows stays at 1.0.0, because anvil 1.2.0 requires <2.0.0." */
  message: string;
}

export type Outcome = 'settled' | 'conflict' | 'ambiguous' | 'endless' | 'unknown';

/** The plans that OLM writes, if each is approved and succeeds. Plain JSON. */
export interface Forecast {
  /** How the steps end. */
  outcome: Outcome;
  /** One InstallPlan each, sorted by package. */
  steps: ResolvedBundle[][];
  /** For `ambiguous`: each plan that may follow the steps. An empty one means that nothing moves. */
  alternatives: ResolvedBundle[][];
  /** For `conflict`: each independent cause. */
  conflicts: Conflict[];
  blocked: BlockedHop[];
  /** Where each Subscription stands after the steps, the generated ones included. */
  subscriptions: SubscriptionEnd[];
  /** Why the steps end there, in whole sentences. Empty where every Subscription simply arrives. */
  ending: string;
  /** The steps and their ending, in whole sentences. */
  explanation: string;
}

export interface SubscriptionEnd {
  name: string;
  package: string;
  installed?: { name: string; version: string };
  /** `head` and `dead-end` mean that its channel offers nothing further. Otherwise the namespace's outcome stops it. */
  end: 'head' | 'dead-end' | 'held-back' | Exclude<Outcome, 'settled'>;
}
