import type { Catalog } from '@/lib/catalog/model';
import type { BundleProperties } from '@/lib/catalog/properties';

/** All that OLM's resolver looks at in one namespace. It is never mutated: an edit makes a new one. */
export interface ResolverInput {
  subscriptions: SubscriptionInput[];
  csvs: CsvInput[];
  /** Only those that the namespace can see. */
  catalogs: CatalogInput[];
  /** The OperatorGroup's `upgradeStrategy` is `TechPreviewUnsafeFailForward`. */
  failForward?: boolean;
}

export interface SubscriptionInput {
  name: string;
  package: string;
  /** `NAMESPACE/NAME`. */
  catalog: string;
  channel?: string;
  startingCsv?: string;
  /** Counts only while a CSV of that name exists. */
  installedCsv?: string;
}

export interface CsvInput extends BundleProperties {
  name: string;
  version: string;
  phase?: string;
  replaces?: string;
}

export interface CatalogInput {
  /** `NAMESPACE/NAME`. */
  key: string;
  priority?: number;
  /** In the resolved namespace itself, and so preferred to a global catalog of the same priority. */
  isLocal?: boolean;
  /** Absent where it cannot be read. An answer that depends on it is then `unknown`. */
  contents?: Catalog;
  unreadReason?: string;
}
