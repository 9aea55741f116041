import { known, unknown, type Fact } from '@/lib/base/check/fact';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { compareOpenShift, formatRelease, type Release } from '@/lib/base/versions/releases';
import { OWNER_NAME_LABEL } from '@/lib/state/extension-objects';
import type { OwnershipConflict } from './ownership';

/** What makes one cluster's OLM v1 differ from another's. */
export interface V1Platform {
  /** Known as `undefined` where the cluster does not run OpenShift. */
  openShift: Fact<Release | undefined>;
  /** Set where the Boxcutter runtime installs, in place of Helm: the resource of the objects that own what it installs. */
  objectSets?: string;
}

const FIRST_WITH_WEBHOOKS: Release = [4, 21];
export const FIRST_RELEASE: Release = [4, 18];

/** It names generated roles by another hash, and refuses a changed description. An unknown release may be that one. */
export function mayBeFirstRelease({ openShift }: V1Platform): boolean {
  return !openShift.known || (openShift.value !== undefined && compareOpenShift(openShift.value, FIRST_RELEASE) <= 0);
}

/** Why this cluster's OLM v1 refuses the CSV's webhooks, if it does. */
export function webhookRefusal(
  { openShift }: V1Platform,
  csv: Fact<ClusterServiceVersion | undefined>,
): Fact<string[]> {
  if (csv.known && !csv.value?.spec?.webhookdefinitions?.length) return known([]);
  const rule = `OLM v1 refuses a bundle with webhooks before OpenShift ${formatRelease(FIRST_WITH_WEBHOOKS)}`;
  if (!openShift.known) return unknown(`${rule}, and the cluster's release cannot be read. ${openShift.reason}`);
  if (!openShift.value || compareOpenShift(openShift.value, FIRST_WITH_WEBHOOKS) >= 0) return known([]);
  return csv.known
    ? known([`The bundle has webhooks. ${rule}, and this cluster runs ${formatRelease(openShift.value)}.`])
    : unknown(`${rule}, and whether this one has any is unknown. ${csv.reason}`);
}

/** Boxcutter knows its own objects without Helm's marks, and no mark makes it take over another. */
export function conflictsOn(
  { objectSets }: V1Platform,
  extension: string,
  conflicts: OwnershipConflict[],
): OwnershipConflict[] {
  if (!objectSets) return conflicts;
  const isOwn = ({ object: { metadata } }: OwnershipConflict): unknown =>
    metadata.labels?.[OWNER_NAME_LABEL] === extension && metadata.ownerReferences?.length;
  const owner = "nothing, and this cluster's OLM v1 has the Boxcutter runtime, which adopts no object";
  return conflicts.filter((each) => !isOwn(each)).map((each) => ({ ...each, owner: each.owner ?? owner }));
}
