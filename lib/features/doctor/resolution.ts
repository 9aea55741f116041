import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import { trueCondition } from '@/lib/base/kube/objects';
import type { CatalogSource, Subscription } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import { forecast } from '@/lib/resolver/v0/forecast';
import type { Conflict, ConflictKind, ResolvedBundle } from '@/lib/resolver/v0/result';
import { routeOf } from '@/lib/resolver/v0/route';
import { catalogNamespacesFor, isCatalogReady, subscribedCatalog } from '@/lib/state/catalogs';
import { findObject, inNamespace, isKnown, type Collection } from '@/lib/state/collection';
import { installedCsv } from '@/lib/state/csv';
import { hasChannel, hasEntry, hasPackage, isAtListedHead } from './catalog-entries';
import type { DoctorFault } from './check';
import { isReferencedOrGone, type Claim } from './claims';
import type { CatalogComplaint, OlmNamespaceFacts } from './facts';
import { listNames } from './finding';

/** Whether OLM can see the subscribed catalog from this namespace; `undefined` where that cannot be told. */
export function seesCatalog(facts: OlmNamespaceFacts, subscription: Subscription): boolean | undefined {
  const { state, namespace } = facts;
  const catalog = subscribedCatalog(subscription);
  const inSight = catalogNamespacesFor(state, namespace).includes(catalog.namespace);
  if (state.globalNamespace !== undefined && !inSight) return false;
  const sources = sourcesFor(facts, catalog.namespace);
  if (findObject(sources, catalog.namespace, catalog.name)) return inSight || undefined;
  // With no sign of the global namespace, this may be a snapshot of one namespace, which leaves its catalogs out.
  const covered = inSight || inNamespace(sources, catalog.namespace).length > 0;
  return covered && isKnown(sources, catalog.namespace) ? false : undefined;
}

/** A collection that holds the CatalogSources of a namespace, even of one that this namespace cannot see. */
export function sourcesFor(facts: OlmNamespaceFacts, namespace: string): Collection<CatalogSource> {
  const inSight = catalogNamespacesFor(facts.state, facts.namespace).includes(namespace);
  return (inSight ? facts.state : facts.wholeCluster()).catalogSources;
}

/** What stops OLM from resolving the namespace now, by the resolver's own reasoning. */
export function currentConflicts(facts: OlmNamespaceFacts, ...kinds: ConflictKind[]): Conflict[] {
  const { steps, conflicts } = facts.model.forecast;
  if (steps.length > 0 || conflicts.length === 0) return [];
  // In a stuck upgrade the old CSV is in the way too, but that is a symptom of whatever the upgrade is stuck on.
  const isSymptom = ({ orphans }: Conflict): boolean => orphans.some(({ bundle }) => isSubscribed(facts, bundle));
  return conflicts.filter((conflict) => kinds.includes(conflict.kind) && !isSymptom(conflict));
}

function isSubscribed(facts: OlmNamespaceFacts, csvName: string): boolean {
  return facts.csvs.some((csv) => csv.metadata.name === csvName && facts.subscribersOf(csv).length > 0);
}

/** Whether the resolver finds a way, or all that is installed can stay as it is, which needs no catalog to tell. */
function canResolve({ model, state, subscriptions }: OlmNamespaceFacts): boolean {
  const { steps, outcome } = model.forecast;
  if (steps.length > 0 || outcome !== 'unknown') return steps.length > 0 || outcome !== 'conflict';
  const isAllInstalled = subscriptions.every((subscription) => installedCsv(state, subscription));
  return isAllInstalled && forecast({ subscriptions: [], csvs: model.input.csvs, catalogs: [] }).outcome === 'settled';
}

/** Conditions outlive their cause. A claim is refuted when what exists now contradicts it. */
function isRefuted(facts: OlmNamespaceFacts, claim: Claim): boolean {
  const { state, namespace } = facts;
  if (claim.kind === 'conflict' || claim.kind === 'requires') return canResolve(facts);
  if (claim.kind === 'catalog-error') {
    const sources = sourcesFor(facts, claim.namespace);
    const source = findObject(sources, claim.namespace, claim.name);
    return source ? isCatalogReady(source) : isKnown(sources, claim.namespace);
  }
  if (claim.kind === 'unreferenced-csv') {
    const csvs = isKnown(state.csvs, namespace) ? inNamespace(state.csvs, namespace) : undefined;
    return isReferencedOrGone(claim.name, facts.subscriptions, csvs);
  }

  const subscription = facts.subscriptions.find(({ metadata }) => metadata.name === claim.name);
  if (!subscription) return !facts.isExcerpt;
  const { spec = {} } = subscription;
  switch (claim.kind) {
    case 'no-catalog': {
      const catalog = subscribedCatalog(subscription);
      const isEdited = claim.value !== `${catalog.name} in namespace ${catalog.namespace}`;
      return isEdited || (seesCatalog(facts, subscription) === true && hasPackage(state, subscription) === true);
    }
    case 'no-package':
      return claim.value !== spec.name || hasPackage(state, subscription) === true;
    case 'no-channel':
      return claim.value !== spec.channel || hasChannel(state, subscription) === true;
    case 'no-starting-csv':
      return claim.value !== spec.startingCSV || hasEntry(state, subscription, claim.value) === true;
    default:
      return false;
  }
}

/** The solver names only clauses that are needed for the conflict, so one that is refuted undoes them all. */
export function isOutdated(facts: OlmNamespaceFacts, claims: Claim[]): boolean {
  const catalogErrors = claims.filter(({ kind }) => kind === 'catalog-error');
  if (catalogErrors.length > 0) return catalogErrors.every((claim) => isRefuted(facts, claim));
  // The resolver takes an upgrade under way as finished, so it says nothing about the old CSV's clash with the new.
  const isAboutCsv = claims.some(({ kind }) => kind === 'unreferenced-csv');
  return claims.some((claim) => !(isAboutCsv && claim.kind === 'conflict') && isRefuted(facts, claim));
}

/** OLM's resolution errors that nothing contradicts. */
export const currentErrors = memoize((facts: OlmNamespaceFacts) =>
  facts.resolutionErrors.filter(({ claims }) => !isOutdated(facts, claims)),
);

/** The claims of one kind, in errors that nothing contradicts. */
export function currentClaims<Kind extends Claim['kind']>(
  facts: OlmNamespaceFacts,
  kind: Kind,
): (Claim & { kind: Kind })[] {
  return currentErrors(facts).flatMap(({ claims }) =>
    claims.filter((claim): claim is Claim & { kind: Kind } => claim.kind === kind),
  );
}

const CLAIM_OF_CONFLICT = {
  'unknown-catalog': 'no-catalog',
  'unknown-package': 'no-package',
  'unknown-channel': 'no-channel',
  'unknown-starting-csv': 'no-starting-csv',
} as const;

/** Whether the resolver finds this fault in the Subscription or, where a catalog cannot be read, OLM reports it. */
export function isAtFault(
  facts: OlmNamespaceFacts,
  kind: keyof typeof CLAIM_OF_CONFLICT,
  { metadata }: Subscription,
): boolean {
  const named = [
    ...currentConflicts(facts, kind).flatMap(({ subscriptions }) => subscriptions),
    ...currentClaims(facts, CLAIM_OF_CONFLICT[kind]),
  ];
  return named.some(({ name }) => name === metadata.name);
}

/** The Subscriptions of a conflict, the one to blame first: one that is not installed, and of those the latest. */
export function byBlame(facts: OlmNamespaceFacts, named: { name: string }[]): Subscription[] {
  const isInstalled = (subscription: Subscription): number => Number(facts.csvsOf(subscription).length > 0);
  return facts.subscriptions
    .filter(({ metadata }) => named.some(({ name }) => name === metadata.name))
    .reverse()
    .sort(
      (a, b) =>
        isInstalled(a) - isInstalled(b) ||
        compareText(b.metadata.creationTimestamp ?? '', a.metadata.creationTimestamp ?? ''),
    );
}

/** The Subscriptions that OLM's error names, by blame. Older releases name none, and then all are suspects. */
export function blamedByOlm(facts: OlmNamespaceFacts): Subscription[] {
  const named = currentClaims(facts, 'subscription-exists');
  return byBlame(facts, named.length > 0 ? named : facts.subscriptions.map(({ metadata }) => metadata));
}

/** OLM's message is read for a cause only where the resolver could not reason. */
export function hasNoForecast({ model: { forecast } }: OlmNamespaceFacts): boolean {
  return forecast.outcome === 'unknown' && forecast.steps.length === 0;
}

/** OLM's current error for the namespace, quoted from the culprit where it carries it. */
export function resolutionEvidence(facts: OlmNamespaceFacts, culprit?: Subscription): Evidence[] {
  return currentErrors(facts).map(({ message, carriers }) =>
    evidenceOn(carriers.find((carrier) => carrier === culprit) ?? carriers[0]!, 'ResolutionFailed', message),
  );
}

/** Whether OLM owes this Subscription a plan that it has not written; `undefined` where that cannot be told. */
export function awaitsPlan(facts: OlmNamespaceFacts, subscription: Subscription): boolean | undefined {
  const { state, namespace } = facts;
  const { installedCSV, currentCSV, installPlanRef } = subscription.status ?? {};
  if (currentCSV && currentCSV !== installedCSV) {
    const hasPlan = facts.plans.some(({ spec }) => spec?.clusterServiceVersionNames?.includes(currentCSV));
    return isKnown(state.installPlans, namespace) ? !hasPlan : !installPlanRef;
  }
  if (!installedCSV) return true;
  const { steps, outcome } = facts.model.forecast;
  if (steps.length > 0 || outcome === 'settled') return nextBundle(facts, subscription) !== undefined;
  return isAtListedHead(state, subscription) ? false : undefined;
}

/** What the next plan of the namespace brings this Subscription. */
export function nextBundle({ model }: OlmNamespaceFacts, { metadata }: Subscription): ResolvedBundle | undefined {
  return model.forecast.steps[0]?.find(({ subscription }) => subscription === metadata.name);
}

/** The route of an installed operator that is short of the head, and that no plan to come will move. */
export function routeAtRest(
  facts: OlmNamespaceFacts,
  subscription: Subscription,
): ReturnType<typeof routeOf> | undefined {
  const { end } = facts.model.forecast.subscriptions.find(({ name }) => name === subscription.metadata.name) ?? {};
  if ((end !== 'held-back' && end !== 'dead-end') || !installedCsv(facts.state, subscription)) return undefined;
  const route = routeOf(facts.model.forecast, subscription.metadata.name);
  return route.hops.length === 0 ? route : undefined;
}

/** Whether a Subscription has a CSV beside the one that it calls installed. */
export function isMidUpgrade(facts: OlmNamespaceFacts, subscription: Subscription): boolean {
  return facts.csvsOf(subscription).some(({ metadata }) => metadata.name !== subscription.status?.installedCSV);
}

/** Where the CSV cannot be read: whether its name makes it a version of the subscribed operator. */
export function isNamedLike(csvName: string, { spec, status }: Subscription): boolean {
  const stem = (name: string): string => name.replace(/[.-]v?\d+\.\d.*$/, '');
  return [spec?.name, status?.installedCSV].some((name) => name && stem(name) === stem(csvName));
}

/** What a Subscription says of its own catalog. It counts only where the CatalogSource cannot be read. */
export function targetedCatalog(
  facts: OlmNamespaceFacts,
  subscription: Subscription,
  state: 'missing' | 'unhealthy',
): Evidence | undefined {
  const { namespace, name } = subscribedCatalog(subscription);
  const { message } = trueCondition(subscription.status?.conditions, 'CatalogSourcesUnhealthy') ?? {};
  if (message !== `targeted catalogsource ${namespace}/${name} ${state}`) return undefined;
  const isReadable =
    findObject(sourcesFor(facts, namespace), namespace, name) || seesCatalog(facts, subscription) === false;
  return isReadable ? undefined : evidenceOn(subscription, 'CatalogSourcesUnhealthy', message);
}

export function catalogComplaints(facts: OlmNamespaceFacts): CatalogComplaint[] {
  const { namespace, subscriptions } = facts;
  return [
    ...currentClaims(facts, 'catalog-error').map((claim) => ({
      catalog: { namespace: claim.namespace, name: claim.name },
      namespace,
      evidence: resolutionEvidence(facts),
    })),
    ...subscriptions.flatMap((subscription) => {
      const evidence = targetedCatalog(facts, subscription, 'unhealthy');
      return evidence ? { catalog: subscribedCatalog(subscription), namespace, evidence: [evidence] } : [];
    }),
  ];
}

/** OLM writes one error on every Subscription of a namespace, so the one at fault need not be among those that were saved. */
export function aboutNeighbour(facts: OlmNamespaceFacts, name: string, summary: string): DoctorFault {
  return {
    subject: { kind: 'Subscription', namespace: facts.namespace, name },
    summary: `${summary} That stops ${listNames(facts.subscriptions)} too, since OLM resolves a namespace as one.`,
    evidence: resolutionEvidence(facts),
    advice: `Correct Subscription ${name}, or delete it. It is not among these objects: if it is gone already, change any annotation on ${listNames(facts.subscriptions)}, and OLM resolves again.`,
  };
}

/** The claims of one kind that are about a Subscription which is not there to look at. */
export function neighbourClaims<Kind extends Claim['kind']>(
  facts: OlmNamespaceFacts,
  kind: Kind,
): (Claim & { kind: Kind })[] {
  return currentClaims(facts, kind).filter(
    ({ name }) => !facts.subscriptions.some(({ metadata }) => metadata.name === name),
  );
}
