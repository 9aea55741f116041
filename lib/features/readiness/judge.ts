import { findingsOf, runChecks, uncheckedOf, type CheckResult, type Unchecked } from '@/lib/base/check/check';
import { isError, type Finding } from '@/lib/base/check/finding';
import { countOf, listOf } from '@/lib/base/text/words';
import {
  compareReleases,
  formatRelease,
  lastPatchOf,
  releaseOf,
  releaseBefore,
  type ClusterUpgrade,
} from '@/lib/base/versions/releases';
import { checkMinKubeVersion } from '@/lib/state/min-kube-version';
import { checks } from './checks';
import maxOpenShiftVersion from './checks/max-openshift-version';
import minKubeVersion from './checks/min-kube-version';
import nextCatalog from './checks/next-catalog';
import removedApi, { LAST_REMOVAL } from './checks/removed-api';
import type { Candidate } from './facts';
import type { OperatorVersion } from './operator-version';
import { catalogTitle, type OperatorReadiness, type Readiness } from './views';

function check(
  candidate: Candidate,
  version: OperatorVersion | undefined,
  upgrade: ClusterUpgrade,
  chosen = checks,
): CheckResult[] {
  const { namespace, name } = candidate;
  const subject = { namespace, name, package: candidate.package, bundle: version?.name };
  return runChecks(chosen, { subject, candidate, version, upgrade });
}

/** What the target has against one version of an operator. */
export function errorsAgainst(
  candidate: Candidate,
  version: OperatorVersion | undefined,
  upgrade: ClusterUpgrade,
): Finding[] {
  return findingsOf(check(candidate, version, upgrade)).filter(isError);
}

function needsNewerCluster(candidate: Candidate, version: OperatorVersion, upgrade: ClusterUpgrade): Finding[] {
  return findingsOf(check(candidate, version, upgrade, [minKubeVersion]));
}

function judgeOperator(candidate: Candidate, upgrade: ClusterUpgrade): OperatorReadiness {
  const { namespace, name, generation, installed, unread, route, routeEnd } = candidate;
  const errors = errorsAgainst(candidate, installed, upgrade);
  const result: OperatorReadiness = {
    ...{ namespace, name, package: candidate.package, generation, installed: installed?.version ?? null },
    ...{ verdict: 'ready', clearedBy: null, route: [], afterCluster: null },
    ...{ findings: errors, notes: [], unchecked: [] },
  };
  if (!installed)
    return errors.length > 0 ? { ...result, verdict: 'blocked' } : { ...result, notes: ['Nothing is installed yet.'] };

  const versions = [installed, ...route];
  const newerAt = versions.findIndex((version) => needsNewerCluster(candidate, version, upgrade).length > 0);
  const needsNewer = newerAt < 0 ? [] : needsNewerCluster(candidate, versions[newerAt]!, upgrade);
  // OLM v1 never reads the minimum, so it stops no extension's route.
  const waiting = generation === 'v0' ? versions[newerAt] : undefined;
  const reachable = waiting ? versions.slice(0, Math.max(1, newerAt)) : versions;
  const clearAt = reachable.findIndex((version) => errorsAgainst(candidate, version, upgrade).length === 0);
  const clear = reachable[clearAt];
  if (!clear) {
    const isKnown = waiting !== undefined || routeEnd.isKnown;
    const noWay = route.length > 0 ? `No version on its route, up to ${route.at(-1)!.version}, clears this. ` : '';
    const notes = isKnown ? waysOut(candidate, upgrade, waiting) : [];
    const advice = isKnown ? (notes[0] ?? 'Ask its publisher for a version that does, or uninstall it.') : undefined;
    return {
      ...result,
      verdict: isKnown ? 'blocked' : 'unknown',
      findings: [...errors.map((each) => ({ ...each, advice: advice ?? each.advice })), ...(waiting ? needsNewer : [])],
      routeEnd: waiting ? undefined : noWay + routeEnd.message,
      notes,
    };
  }
  const unchecked = uncheckedOf(check(candidate, clear, upgrade));
  if (unread && clear === installed) {
    const gap = { rule: (upgrade.openShift ? maxOpenShiftVersion : removedApi).rule, reason: unread };
    return { ...result, verdict: 'unknown', routeEnd: unread, unchecked: [gap] };
  }

  const [unsafe] = reachable.slice(clearAt).flatMap((version) => errorsAgainst(candidate, version, upgrade));
  const onlyInNext = candidate.inNextCatalog?.(reachable.at(-1)).leadsTo;
  const later = waiting ?? (newerAt > clearAt ? versions[newerAt] : undefined);
  const isAfter = later && checkMinKubeVersion(later.minKubeVersion, lastPatchOf(upgrade.kubernetes)) !== 'unmet';
  const advice = `Upgrade it to ${clear.version} before the cluster.`;
  return {
    ...result,
    ...(clear !== installed && {
      verdict: 'upgrade-first',
      clearedBy: clear.version,
      route: versions.slice(1, clearAt + 1).map(({ version }) => version),
    }),
    afterCluster: isAfter ? later.version : (onlyInNext ?? null),
    findings: [
      ...errors.map((each) => ({ ...each, advice })),
      ...(isAfter || (!waiting && newerAt <= clearAt) ? needsNewer : []),
    ],
    notes: [
      ...(clear === installed ? [] : candidate.notes),
      ...(waiting ? [] : needsNewer.map(({ summary }) => summary)),
      ...(unsafe ? [`Do not go further than you must before the cluster's upgrade. ${unsafe.summary}`] : []),
      ...(waiting && !isAfter
        ? [`${waiting.version} needs Kubernetes ${waiting.minKubeVersion}, which is newer than ${upgrade.title}.`]
        : []),
      ...(onlyInNext && !isAfter ? [`The next catalog leads on to ${onlyInNext}.`] : []),
    ],
    unchecked,
  };
}

function waysOut(candidate: Candidate, upgrade: ClusterUpgrade, waiting: OperatorVersion | undefined): string[] {
  const isClear = (version: OperatorVersion): boolean =>
    errorsAgainst({ ...candidate, inNextCatalog: undefined }, version, upgrade).length === 0;
  const mustWait = (version: OperatorVersion): boolean => needsNewerCluster(candidate, version, upgrade).length > 0;
  const needed = releaseOf(waiting?.minKubeVersion);
  const isOnTheWay = needed && compareReleases(needed, upgrade.kubernetes) < 0;
  const channels = candidate.installed && !isClear(candidate.installed) ? (candidate.otherChannels?.() ?? []) : [];
  return [
    ...(isOnTheWay
      ? [`Take the cluster to Kubernetes ${waiting!.minKubeVersion} first, and check again from there.`]
      : []),
    ...channels.flatMap(({ channel, route }) => {
      const found = route.find((version) => mustWait(version) || isClear(version));
      return found && !mustWait(found)
        ? `Channel ${channel} leads to ${found.version}. Switch to it, and check again.`
        : [];
    }),
  ];
}

const VERDICT_ORDER: OperatorReadiness['verdict'][] = ['blocked', 'unknown', 'upgrade-first', 'ready'];

/** `candidates` are by namespace and name. Within a namespace, the operator whose plan comes first is listed first. */
export function judgeCluster(candidates: Candidate[], upgrade: ClusterUpgrade, unswapped: string[]): Readiness {
  const namespaces = new Map(candidates.map(({ namespace }, at) => [namespace, at]));
  const operators = candidates
    .map((candidate) => {
      const judged = judgeOperator(candidate, upgrade);
      const plan = candidate.planOf?.get(candidate.route[judged.route.length - 1]?.name ?? '') ?? 0;
      const rank = [
        VERDICT_ORDER.indexOf(judged.verdict),
        Number(judged.verdict === 'ready' && !judged.afterCluster),
        namespaces.get(judged.namespace)!,
        plan,
      ];
      return { judged, rank };
    })
    .sort((a, b) => a.rank.map((value, at) => value - b.rank[at]!).find(Boolean) ?? 0)
    .map(({ judged }) => judged);
  const running = releaseOf(upgrade.from);
  const start = `Kubernetes ${formatRelease(releaseBefore(upgrade))}`;
  const assumed = (rule: { rule: string }, reason: string | false | undefined): Unchecked[] =>
    reason ? [{ rule: rule.rule, reason, isOutOfReach: true }] : [];
  return {
    target: upgrade.title,
    ready: operators.every(({ verdict }) => verdict === 'ready'),
    operators,
    unchecked: [
      ...assumed(
        minKubeVersion,
        running
          ? compareReleases(running, upgrade.kubernetes) >= 0 &&
              `The cluster runs Kubernetes ${formatRelease(running)} already. This judges an upgrade from ${start}.`
          : `The cluster's own version is unknown, so it is taken to be ${start}, the release before the target.`,
      ),
      ...assumed(
        nextCatalog,
        unswapped.length > 0 &&
          `No next contents were given for ${countOf(unswapped.length, 'catalog')} (${listOf(unswapped.map(catalogTitle))}), so nothing says that the packages, channels and edges remain after the upgrade.`,
      ),
      ...assumed(
        removedApi,
        compareReleases(upgrade.kubernetes, LAST_REMOVAL) > 0 &&
          `olmscope knows of no API removal after Kubernetes ${formatRelease(LAST_REMOVAL)}. Check the target's release notes.`,
      ),
    ],
  };
}
