import type { Fact } from '@/lib/base/check/fact';
import { groupBy } from '@/lib/base/group-by';
import type { CatalogSource } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOGS, type ClusterCatalog } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Catalog } from '@/lib/catalog/model';
import { isPinnedByDigest, managerWarning } from '@/lib/changes/catalog-source';
import type { Change } from '@/lib/changes/change';
import { patchStep } from '@/lib/changes/steps';
import { routeOf, type SubscriptionRoute } from '@/lib/resolver/v0/route';
import { isManual } from '@/lib/state/approval-mode';
import { catalogIdOf } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { modelAfter, namespaceModels } from '@/lib/state/namespace-model';

/** What a catalog's new image does to one operator. */
export interface Fate {
  kind: 'stranded' | 'unknown' | 'upgrades' | 'offered' | 'blocked' | 'stays';
  namespace: string;
  /** Its package, or its ClusterExtension. */
  name: string;
  /** The installed version. */
  from?: string;
  /** The version at which it ends or, where it is stranded or unknown, why. */
  outcome: string;
}

export function stateServing(state: ClusterState, id: CatalogId, catalog: Catalog): ClusterState {
  return { ...state, catalogs: { ...state.catalogs, [catalogKey(id)]: { status: 'ready', catalog } } };
}

/** Every namespace that sees the catalog counts, since it may draw dependencies from it. */
export function fatesOfSubscriptions(state: ClusterState, source: CatalogSource, catalog: Catalog): Fate[] {
  const served = stateServing(state, catalogIdOf(source), catalog);
  const ready = { ...source, status: { connectionState: { lastObservedState: 'READY' } } };
  const endOf = ({ hops }: SubscriptionRoute): string | undefined => hops.at(-1)?.version;
  return namespaceModels(state)
    .filter(({ subscriptions, catalogSources }) => subscriptions.length > 0 && catalogSources.includes(source))
    .flatMap(({ namespace, subscriptions, csvs, forecast: before }) => {
      const { forecast: after, obstacle } = modelAfter(served, namespace, { apply: [ready] });
      const moving = obstacle ? 'blocked' : subscriptions.some(isManual) ? 'offered' : 'upgrades';
      return subscriptions.flatMap(({ metadata: { name }, spec, status }): Fate[] => {
        const [old, now] = [routeOf(before, name), routeOf(after, name)];
        const from = csvs.find(({ metadata }) => metadata.name === status?.installedCSV)?.spec?.version;
        const fate = (kind: Fate['kind'], outcome: string): Fate[] => [
          { kind, namespace, name: spec?.name ?? name, from, outcome },
        ];
        if (now.end === 'unknown' || now.end === 'ambiguous') return fate('unknown', now.message);
        if (now.end !== 'head' && now.end !== old.end) return fate('stranded', now.message);
        const end = endOf(now);
        if (end === endOf(old)) return [];
        return end ? fate(moving, end) : fate('stays', endOf(old)!);
      });
    });
}

const MAX_NAMED = 50;

/** Worst first. */
const WORDS: Record<
  Fate['kind'],
  { tally: [one: string, many: string]; sentence(who: string, outcome: string): string }
> = {
  stranded: {
    tally: ['operator is stranded', 'operators are stranded'],
    sentence: (who, why) => `${who} is stranded. ${why}`,
  },
  unknown: {
    tally: ['operator cannot be forecast', 'operators cannot be forecast'],
    sentence: (who, why) => `What becomes of ${who} is not known. ${why}`,
  },
  upgrades: {
    tally: ['operator upgrades without approval', 'operators upgrade without approval'],
    sentence: (who, to) => `${who} goes to ${to}, without approval.`,
  },
  offered: {
    tally: ['operator is offered another version', 'operators are offered another version'],
    sentence: (who, to) => `${who} can then go to ${to}, once that is approved.`,
  },
  blocked: {
    tally: ['operator would move but is blocked', 'operators would move but are blocked'],
    sentence: (who, to) => `${who} would go to ${to}, but another problem stops OLM in that namespace.`,
  },
  stays: {
    tally: ['operator loses its upgrade', 'operators lose their upgrade'],
    sentence: (who, was) => `${who} is no longer offered ${was}.`,
  },
};

/** The answer in one sentence, and then one for each set of operators that fare alike. */
function describeFates(fates: Fate[]): string[] {
  const kinds = Object.entries(WORDS).flatMap(([kind, words]) => {
    const alike = fates.filter((fate) => fate.kind === kind);
    return alike.length > 0 ? { ...words, alike } : [];
  });
  const tally = kinds.map(({ alike, tally }) => countOf(alike.length, ...tally));
  const sentences = kinds.flatMap(({ alike, sentence }) =>
    [...groupBy(alike, ({ name, from, outcome }) => JSON.stringify([name, from, outcome])).values()].map((same) => {
      const { name, from, outcome } = same[0]!;
      const namespaces = same.map(({ namespace }) => namespace);
      return sentence(`${name}${from ? ` ${from}` : ''} in ${listOf(namespaces, MAX_NAMED)}`, outcome);
    }),
  );
  return [`With the new image, ${listOf(tally) || 'no operator upgrades, and none is stranded'}.`, ...sentences];
}

/** `fates` is unknown where the new image could not be read. */
export function imageChange(
  id: CatalogId,
  catalog: CatalogSource | ClusterCatalog,
  image: string,
  fates: Fact<Fate[]>,
): Change {
  const { name } = id;
  const isDoubtful = !fates.known || fates.value.some(({ kind }) => kind === 'stranded' || kind === 'unknown');
  const forecast = fates.known
    ? describeFates(fates.value)
    : [`The new catalog could not be read, so who upgrades and who is stranded is not known. ${fates.reason}`];
  const write =
    catalog.kind === CLUSTER_CATALOGS.kind
      ? writeToClusterCatalog(catalog as ClusterCatalog, image)
      : writeToCatalogSource(catalog as CatalogSource, image);
  return {
    title: `Change the image of catalog ${name}`,
    ...write,
    consequences: [
      ...forecast,
      ...write.consequences,
      'Going back to the old image does not take an operator back to its old version.',
      ...managerWarning(catalog),
    ],
    confirmByTyping: isDoubtful ? name : undefined,
    expected: [{ kind: 'catalog-ready', words: `Catalog ${name} serves the new image.`, ...id, image }],
  };
}

type Write = Required<Pick<Change, 'steps' | 'consequences'>>;

const stepWords = (name: string, old: string | undefined, image: string): string =>
  `Make ${name} serve ${image}, in place of ${old}.`;

function writeToCatalogSource(source: CatalogSource, image: string): Write {
  const words = stepWords(source.metadata.name, source.spec?.image, image);
  return {
    steps: [patchStep(RESOURCES.catalogSources, source, { spec: { image } }, words)],
    consequences: [
      'OLM replaces its Pod. Until the new one is ready, it installs and upgrades nothing in the namespaces that see it.',
    ],
  };
}

function writeToClusterCatalog(catalog: ClusterCatalog, image: string): Write {
  const old = catalog.spec?.source?.image;
  // The API server refuses a poll interval beside a digest.
  const stopsPolling = isPinnedByDigest(image) && old?.pollIntervalMinutes !== undefined;
  const patch = { spec: { source: { image: { ref: image, ...(stopsPolling && { pollIntervalMinutes: null }) } } } };
  return {
    steps: [patchStep(CLUSTER_CATALOGS, catalog, patch, stepWords(catalog.metadata.name, old?.ref, image))],
    consequences: stopsPolling ? ['A digest cannot change, so the catalog is no longer polled.'] : [],
  };
}
