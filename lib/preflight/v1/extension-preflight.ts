import { listOf } from '@/lib/base/text/words';
import { dataLossIn } from '../data-loss';
import type { BundleReview } from '../judge';
import type { OtherOwners } from '../other-owners';
import type { Cause, ExtensionCause } from '../predictions/causes';
import { stopsOlm, type Check } from '../predictions/predict';
import type { Installer } from './installer';
import type { Conflict } from './ownership';

export type HopCheck = Check<Cause | ExtensionCause>;
export type HopReview = BundleReview<Cause | ExtensionCause>;

/** What OLM v1 would do to an extension, hop by hop. */
export interface ExtensionPreflight {
  hops: HopReview[];
  /** Absent where the cluster's OLM v1 uses no installer account. */
  installer?: Installer;
  conflicts: Conflict[];
  /** Why `conflicts` may be incomplete. */
  conflictsNotChecked?: string;
  /** The CRDs that a hop no longer ships. OLM v1 deletes them, where v0 leaves them. */
  deletedCrds: string[];
  otherOwners: OtherOwners;
}

export function allChecks({ hops }: Pick<ExtensionPreflight, 'hops'>): HopCheck[] {
  return hops.flatMap(({ checks }) => checks);
}

/** For `fails`, the checks on which OLM v1 fails. */
export function checksOf(preflight: Pick<ExtensionPreflight, 'hops'>, outcome: HopCheck['outcome']): HopCheck[] {
  return allChecks(preflight).filter((check) => (outcome === 'fails' ? stopsOlm(check) : check.outcome === outcome));
}

export function causesOf(
  preflight: Pick<ExtensionPreflight, 'hops'>,
  outcome: HopCheck['outcome'],
): HopCheck['cause'][] {
  return [...new Set(checksOf(preflight, outcome).map(({ cause }) => cause))];
}

/** The same, without the checks whose cause a change removes. */
export function withoutChecks(preflight: ExtensionPreflight, causes: HopCheck['cause'][]): ExtensionPreflight {
  const kept = (hop: HopReview): HopCheck[] => hop.checks.filter(({ cause }) => !causes.includes(cause));
  return { ...preflight, hops: preflight.hops.map((hop) => ({ ...hop, checks: kept(hop) })) };
}

export const INSTALLER_CAUSES: HopCheck['cause'][] = ['installer-missing', 'install-forbidden'];

/** The hops that are predicted to fail, and the CRDs that go, for a change's consequences. */
export function describeDangers({ hops, deletedCrds, otherOwners }: ExtensionPreflight): string[] {
  const failures = hops.flatMap((hop) =>
    checksOf({ hops: [hop] }, 'fails').map(
      ({ messages }) => `${hop.move.to} is predicted to fail. ${messages.join(' ')}`,
    ),
  );
  const deletion = `OLM v1 deletes ${listOf(deletedCrds, Infinity)}, which the new version no longer ships, and every resource of that kind.`;
  return [
    ...(deletedCrds.length > 0 ? [deletion] : []),
    ...otherOwners.affects.map(({ reason }) => reason),
    ...failures,
  ];
}

export function describeUnchecked(preflight: ExtensionPreflight): string[] {
  const unread = preflight.hops.flatMap(({ move, unread }) => (unread ? (move.to ?? move.csv) : []));
  const isBlind = preflight.hops.some(({ permissions }) => permissions.notChecked.length > 0);
  const unchecked = [...(isBlind ? ['permissions'] : []), ...causesOf(preflight, 'not-checked')];
  const isUntold =
    preflight.hops.some(({ move }) => move.from) && !dataLossIn(allChecks(preflight))?.uncheckedCrds.length;
  const stake = `The manifests of ${listOf(unread)} were not read. If it drops a CRD, OLM v1 deletes that CRD and every resource of it.`;
  return [
    ...(isUntold && unread.length > 0 ? [stake] : []),
    ...new Set(allChecks(preflight).flatMap(({ isOff, messages }) => (isOff ? messages.join(' ') : []))),
    ...preflight.otherOwners.affectsNotChecked,
    ...(unchecked.length > 0 ? [`Not checked: ${listOf(unchecked, Infinity)}.`] : []),
  ];
}
