import { findingsOf } from '@/lib/base/check/check';
import type { Fact, Unknown } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Bundle } from '@/lib/catalog/model';
import { describeFailures, notCheckedIn, reasonsNotChecked, type Review } from '../review';
import type { Installer } from './installer';
import type { OwnershipConflict } from './ownership';
import type { V1Platform } from './platform';

/** What the checks need besides, where OLM v1 applies a bundle. */
export interface ExtensionFacts {
  /** The ClusterExtension's. */
  name: string;
  /** The bundle as its catalog lists it, and as it is shipped. */
  listed: Bundle;
  objects: Fact<KubeObject[]>;
  platform: V1Platform;
  watchNamespace?: string;
  skipsCrdSafety?: boolean;
  /** Absent where no bundle has a webhook, or there is no cluster. */
  hasCertificateProvider?: Fact<boolean>;
  /** With no cluster: the refusals that the installed bundle has too, so that whoever runs it has settings that meet them. */
  metBySettings?: string[];
  /** These two are about a whole route, and only its first bundle has them. */
  conflicts?: { found: OwnershipConflict[]; gap?: Unknown };
  installer?: Installer;
}

/** The review of an extension's hops, with what a change needs in order to clear the way. */
export interface ExtensionReview extends Review {
  /** Absent where the cluster's OLM v1 uses no installer account. */
  installer?: Installer;
  conflicts: OwnershipConflict[];
  /** The CRDs that a hop no longer ships. OLM v1 deletes them, where v0 leaves them. */
  deletedCrds: string[];
}

export const INSTALLER_RULES = ['installer-missing', 'install-forbidden'];

/** What the review found, for a change's consequences. A change lists lost data by itself. */
export function describeDangers({ bundles, checks }: Review): string[] {
  const others = findingsOf(checks).filter(({ stopsOlm, rule }) => !stopsOlm && rule !== 'data-loss');
  const failures = bundles.flatMap(({ move, checks: own }) => {
    const reasons = describeFailures(own);
    return reasons.length > 0 ? `${move.to} is predicted to fail. ${reasons.join(' ')}` : [];
  });
  return [...new Set(others.map(({ summary }) => summary)), ...failures];
}

export function describeUnchecked({ bundles, checks, dataLoss }: Review): string[] {
  const unread = bundles.flatMap(({ move, unread }) => (unread ? (move.to ?? move.csv) : []));
  const isUntold = bundles.some(({ move }) => move.from) && !dataLoss?.uncheckedCrds.length;
  const stake = `The manifests of ${listOf(unread)} were not read. If it drops a CRD, OLM v1 deletes that CRD and every resource of it.`;
  const unchecked = notCheckedIn(checks);
  const reasons = reasonsNotChecked(unchecked).slice(0, 3).join(' ');
  return [
    ...(isUntold && unread.length > 0 ? [stake] : []),
    ...(unchecked.length > 0 ? [`${countOf(unchecked.length, 'check')} could not run. ${reasons}`] : []),
  ];
}
