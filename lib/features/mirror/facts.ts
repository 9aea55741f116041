import { checksOf, type Found } from '@/lib/base/check/check';
import type { Unknown } from '@/lib/base/check/fact';
import type { Severity } from '@/lib/base/check/finding';
import type { Catalog } from '@/lib/catalog/model';
import type { Replaced } from '@/lib/state/catalog-swap';
import type { ImageSetCatalog, ImageSet } from './image-set';

/** A whole catalog, as it is before the filter. */
export interface SourceCatalog extends Replaced {
  /** What its user calls it: `NAMESPACE/NAME` for a CatalogSource, and else its name. */
  label: string;
  image?: string;
}

/** What one of an image set's catalogs becomes. */
export interface Mirror {
  filter: ImageSetCatalog;
  source: SourceCatalog;
  catalog: Catalog;
}

/** What oc-mirror's filter or OLM's resolver ran into, by the rule that reports it. */
export type MirrorFault = { rule: string } & (Found | Unknown);

/** Notes a fault in the filter of one package. */
export type Report = (
  rule: string,
  summary: string,
  more?: { channel?: string; advice?: string; severity?: Severity },
) => void;

export interface MirrorFacts {
  imageSet: ImageSet;
  /** One for each part of the image set whose catalog was given. */
  mirrors: Mirror[];
  faults: MirrorFault[];
  /** With a cluster, the bundles that OLM would install from the mirror. */
  needed?: Set<string>;
}

export const mirrorCheck = checksOf<MirrorFacts>();

export function faultsUnder(rule: string, { faults }: MirrorFacts): MirrorFault[] {
  return faults.filter((fault) => fault.rule === rule);
}
