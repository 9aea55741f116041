import { apiVersionOf, type Gvk } from '@/lib/base/kube/objects';
import { countOf, listOf } from '@/lib/base/text/words';
import {
  compareReleases,
  formatRelease,
  lastPatchOf,
  releaseOf,
  startOf,
  type ClusterUpgrade,
  type Release,
} from '@/lib/base/versions/releases';
import { maximumAgainst } from '@/lib/state/max-openshift';
import { checkMinKubeVersion } from '@/lib/state/min-kube-version';
import type { OperatorVersion } from './operator-version';
import { LAST_REMOVAL, removalOf, removesApis } from './removed-apis';
import { catalogTitle, type OperatorReadiness, type Readiness } from './views';

/** An operator of either generation, and where today's catalogs take it. */
export interface Candidate extends Pick<OperatorReadiness, 'namespace' | 'name' | 'package' | 'generation' | 'notes'> {
  installed?: OperatorVersion;
  /** Why what the installed version asks for is unknown. */
  unread?: string;
  route: OperatorVersion[];
  routeEnd: { isKnown: boolean; message: string };
  /** Where the package's other channels lead from the installed version. */
  otherChannels?: () => { channel: string; route: OperatorVersion[] }[];
  /** What the next catalog holds for a version, or with none for a first install. Absent where none was given. */
  inNextCatalog?: (version: OperatorVersion | undefined) => { lacks?: string; leadsTo?: string };
  /** By bundle: the index of the plan that brings it, which orders the operators of one namespace. */
  planOf?: Map<string, number>;
}

/** What the target has against one version of an operator. */
export function reasonsAgainst(candidate: Candidate, version: OperatorVersion, upgrade: ClusterUpgrade): string[] {
  const maximum = upgrade.openShift && maximumAgainst(version.maxOpenShift, upgrade.openShift, candidate.generation);
  const removed = (verb: string, apis: Gvk[], after: Release): string[] =>
    apis.flatMap((api) => {
      const release = removalOf(api);
      const counts =
        release && compareReleases(release, after) > 0 && compareReleases(release, upgrade.kubernetes) <= 0;
      return counts
        ? `${verb} ${api.kind} (${apiVersionOf(api)}), which Kubernetes ${formatRelease(release)} removes`
        : [];
    });
  // What an installed bundle shipped before an earlier removal has survived it, as an object of the newer API.
  const shippedAfter: Release = version === candidate.installed && upgrade.from ? startOf(upgrade) : [1, 0];
  const faults = [
    ...(maximum ? [maximum] : []),
    ...removed('requires', version.requires, [1, 0]),
    ...removed('ships', version.ships?.known ? version.ships.value : [], shippedAfter),
  ];
  const lacks = candidate.inNextCatalog?.(version).lacks;
  return [...[...new Set(faults)].map((fault) => `${version.version} ${fault}.`), ...(lacks ? [lacks] : [])];
}

/** Whether what the installed bundle ships can change its verdict. */
export function manifestsMatter(upgrade: ClusterUpgrade): boolean {
  return removesApis(upgrade.from ? startOf(upgrade) : [1, 0], upgrade.kubernetes);
}

function needsNewerCluster({ minKubeVersion }: OperatorVersion, upgrade: ClusterUpgrade): boolean {
  const start = startOf(upgrade);
  const isRunning = compareReleases(releaseOf(upgrade.from) ?? [0, 0], start) === 0;
  return checkMinKubeVersion(minKubeVersion, isRunning ? upgrade.from : lastPatchOf(start)) === 'unmet';
}

function fitsTarget({ minKubeVersion }: OperatorVersion, upgrade: ClusterUpgrade): boolean {
  return checkMinKubeVersion(minKubeVersion, lastPatchOf(upgrade.kubernetes)) !== 'unmet';
}

export function judgeOperator(candidate: Candidate, upgrade: ClusterUpgrade): OperatorReadiness {
  const { namespace, name, generation, installed, unread, route, routeEnd } = candidate;
  const result: OperatorReadiness = {
    ...{ namespace, name, package: candidate.package, generation, installed: installed?.version ?? null },
    ...{ verdict: 'ready', clearedBy: null, route: [], afterCluster: null },
    ...{ reasons: [], notes: [], notChecked: [] },
  };
  if (!installed) {
    const lacks = candidate.inNextCatalog?.(undefined).lacks;
    if (unread) return { ...result, verdict: 'unknown', reasons: [unread] };
    return lacks
      ? { ...result, verdict: 'blocked', reasons: [lacks] }
      : { ...result, notes: ['Nothing is installed yet.'] };
  }

  const versions = [installed, ...route];
  const reasons = reasonsAgainst(candidate, installed, upgrade);
  const waitsAt = versions.findIndex((version) => needsNewerCluster(version, upgrade));
  const waiting = versions[waitsAt];
  const needsNewer =
    waiting &&
    `${waiting.version} needs Kubernetes ${waiting.minKubeVersion}, so the cluster must be upgraded before it is installed.${generation === 'v1' ? ' OLM v1 does not check that, so keep the range below it.' : ''}`;
  const reachable = waiting ? versions.slice(0, Math.max(1, waitsAt)) : versions;
  const clearAt = reachable.findIndex((version) => reasonsAgainst(candidate, version, upgrade).length === 0);
  const clear = reachable[clearAt];
  if (!clear) {
    const isKnown = waiting !== undefined || routeEnd.isKnown;
    const noWay = route.length > 0 ? `No version on its route, up to ${route.at(-1)!.version}, clears this. ` : '';
    return {
      ...result,
      verdict: isKnown ? 'blocked' : 'unknown',
      reasons: [...reasons, needsNewer ?? noWay + routeEnd.message],
      notes: isKnown ? waysOut(candidate, upgrade, waiting) : [],
    };
  }
  if (unread && clear === installed) return { ...result, verdict: 'unknown', reasons: [unread] };

  const unsafe = reachable.slice(clearAt).flatMap((version) => reasonsAgainst(candidate, version, upgrade))[0];
  const onlyInNext = candidate.inNextCatalog?.(reachable.at(-1)).leadsTo;
  const unreadManifests = clear.ships?.known === false ? clear.ships.reason : clear.unreadFiles;
  const isAfter = waiting && fitsTarget(waiting, upgrade);
  return {
    ...result,
    ...(clear !== installed && {
      verdict: 'upgrade-first',
      clearedBy: clear.version,
      route: versions.slice(1, clearAt + 1).map(({ version }) => version),
    }),
    afterCluster: isAfter ? waiting.version : (onlyInNext ?? null),
    reasons: [...reasons, ...(isAfter ? [needsNewer!] : [])],
    notes: [
      ...(clear === installed ? [] : candidate.notes),
      ...(unsafe ? [`Do not go further than you must before the cluster's upgrade. ${unsafe}`] : []),
      ...(waiting && !isAfter
        ? [`${waiting.version} needs Kubernetes ${waiting.minKubeVersion}, which is newer than ${upgrade.title}.`]
        : []),
      ...(onlyInNext && !isAfter ? [`The next catalog leads on to ${onlyInNext}.`] : []),
    ],
    notChecked: unreadManifests ? [`Whether ${clear.version} ships a removed API. ${unreadManifests}`] : [],
  };
}

function waysOut(candidate: Candidate, upgrade: ClusterUpgrade, waiting: OperatorVersion | undefined): string[] {
  const isClear = (version: OperatorVersion): boolean =>
    reasonsAgainst({ ...candidate, inNextCatalog: undefined }, version, upgrade).length === 0;
  const needed = releaseOf(waiting?.minKubeVersion);
  const isOnTheWay = needed && compareReleases(needed, upgrade.kubernetes) < 0;
  const channels = candidate.installed && !isClear(candidate.installed) ? (candidate.otherChannels?.() ?? []) : [];
  return [
    ...(isOnTheWay
      ? [`Take the cluster to Kubernetes ${waiting!.minKubeVersion} first, and check again from there.`]
      : []),
    ...channels.flatMap(({ channel, route }) => {
      const found = route.find((version) => needsNewerCluster(version, upgrade) || isClear(version));
      return found && !needsNewerCluster(found, upgrade)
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
  const start = `Kubernetes ${formatRelease(startOf(upgrade))}`;
  return {
    target: upgrade.title,
    ready: operators.every(({ verdict }) => verdict === 'ready'),
    operators,
    notChecked: [
      ...(running
        ? []
        : [`The cluster's own version is unknown, so it is taken to be ${start}, the release before the target.`]),
      ...(running && compareReleases(running, upgrade.kubernetes) >= 0
        ? [`The cluster runs Kubernetes ${formatRelease(running)} already. This judges an upgrade from ${start}.`]
        : []),
      ...(unswapped.length > 0
        ? [
            `No next contents were given for ${countOf(unswapped.length, 'catalog')} (${listOf(unswapped.map(catalogTitle))}), so nothing says that the packages, channels and edges remain after the upgrade.`,
          ]
        : []),
      ...(compareReleases(upgrade.kubernetes, LAST_REMOVAL) > 0
        ? [
            `olmscope knows of no API removal after Kubernetes ${formatRelease(LAST_REMOVAL)}. Check the target's release notes.`,
          ]
        : []),
    ],
  };
}
