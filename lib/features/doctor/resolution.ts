import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import type { CatalogSource, Subscription } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { compareText } from '@/lib/base/text/words';
import { forecast } from '@/lib/resolver/v0/forecast';
import type { Conflict, ConflictKind } from '@/lib/resolver/v0/result';
import { catalogNamespacesFor, isCatalogReady, subscribedCatalog } from '@/lib/state/catalogs';
import { findObject, inNamespace, isKnown, type Collection } from '@/lib/state/collection';
import { findCsv, installedCsv } from '@/lib/state/csv';
import { hasChannel, hasEntry, hasPackage } from './catalog-entries';
import type { Claim } from './claims';
import type { NamespaceExam } from './exam';

/** Whether OLM can see the subscribed catalog from this namespace; `undefined` where that cannot be told. */
export function seesCatalog(exam: NamespaceExam, subscription: Subscription): boolean | undefined {
  const { state, namespace } = exam;
  const catalog = subscribedCatalog(subscription);
  const inSight = catalogNamespacesFor(state, namespace).includes(catalog.namespace);
  if (state.globalNamespace !== undefined && !inSight) return false;
  const sources = sourcesFor(exam, catalog.namespace);
  if (findObject(sources, catalog.namespace, catalog.name)) return inSight || undefined;
  // With no sign of the global namespace, this may be a snapshot of one namespace, which leaves its catalogs out.
  const covered = inSight || inNamespace(sources, catalog.namespace).length > 0;
  return covered && isKnown(sources, catalog.namespace) ? false : undefined;
}

/** A collection that holds the CatalogSources of a namespace, even of one that this namespace cannot see. */
export function sourcesFor(exam: NamespaceExam, namespace: string): Collection<CatalogSource> {
  const inSight = catalogNamespacesFor(exam.state, exam.namespace).includes(namespace);
  return (inSight ? exam.state : exam.wholeCluster()).catalogSources;
}

/** What stops OLM from resolving the namespace now, by the resolver's own reasoning. */
export function currentConflicts(exam: NamespaceExam, ...kinds: ConflictKind[]): Conflict[] {
  const { steps, conflicts } = exam.model.forecast;
  if (steps.length > 0 || conflicts.length === 0) return [];
  // In a stuck upgrade the old CSV is in the way too, but that is a symptom of whatever the upgrade is stuck on.
  const isMidUpgrade = ({ orphans }: Conflict): boolean => orphans.some(({ bundle }) => isSubscribed(exam, bundle));
  return conflicts.filter((conflict) => kinds.includes(conflict.kind) && !isMidUpgrade(conflict));
}

export function isSubscribed(exam: NamespaceExam, csvName: string): boolean {
  return exam.csvs.some((csv) => csv.metadata.name === csvName && exam.subscribersOf(csv).length > 0);
}

/** Whether the resolver finds a way, or all that is installed can stay as it is, which needs no catalog to tell. */
function canResolve({ model, state, subscriptions }: NamespaceExam): boolean {
  const { steps, outcome } = model.forecast;
  if (steps.length > 0 || outcome !== 'unknown') return steps.length > 0 || outcome !== 'conflict';
  const isAllInstalled = subscriptions.every((subscription) => installedCsv(state, subscription));
  return isAllInstalled && forecast({ subscriptions: [], csvs: model.input.csvs, catalogs: [] }).outcome === 'settled';
}

/** Conditions outlive their cause. A claim is refuted when what exists now contradicts it. */
function isRefuted(exam: NamespaceExam, claim: Claim): boolean {
  const { state, namespace } = exam;
  if (claim.kind === 'conflict' || claim.kind === 'requires') return canResolve(exam);
  if (claim.kind === 'catalog-error') {
    const sources = sourcesFor(exam, claim.namespace);
    const source = findObject(sources, claim.namespace, claim.name);
    return source ? isCatalogReady(source) : isKnown(sources, claim.namespace);
  }
  if (claim.kind === 'unreferenced-csv') {
    const isReferenced = exam.subscriptions.some(({ status }) => status?.installedCSV === claim.name);
    return isReferenced || (isKnown(state.csvs, namespace) && !findCsv(state, namespace, claim.name));
  }

  const subscription = exam.subscriptions.find(({ metadata }) => metadata.name === claim.name);
  if (!subscription) return true;
  const { spec = {} } = subscription;
  switch (claim.kind) {
    case 'no-catalog': {
      const catalog = subscribedCatalog(subscription);
      const isEdited = claim.value !== `${catalog.name} in namespace ${catalog.namespace}`;
      return isEdited || (seesCatalog(exam, subscription) === true && hasPackage(state, subscription) === true);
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
export function isOutdated(exam: NamespaceExam, claims: Claim[]): boolean {
  const catalogErrors = claims.filter(({ kind }) => kind === 'catalog-error');
  if (catalogErrors.length > 0) return catalogErrors.every((claim) => isRefuted(exam, claim));
  // The resolver takes an upgrade under way as finished, so it says nothing about the old CSV's clash with the new.
  const isAboutCsv = claims.some(({ kind }) => kind === 'unreferenced-csv');
  return claims.some((claim) => !(isAboutCsv && claim.kind === 'conflict') && isRefuted(exam, claim));
}

/** OLM's resolution errors that nothing contradicts. */
export const currentErrors = memoize((exam: NamespaceExam) =>
  exam.resolutionErrors.filter(({ claims }) => !isOutdated(exam, claims)),
);

/** Whether anything, by the resolver or by OLM's word, stops the namespace from resolving. */
export function isUnresolved(exam: NamespaceExam): boolean {
  return exam.model.forecast.conflicts.length > 0 || currentErrors(exam).length > 0;
}

/** The claims of one kind, in errors that nothing contradicts. */
export function currentClaims<Kind extends Claim['kind']>(exam: NamespaceExam, kind: Kind): (Claim & { kind: Kind })[] {
  return currentErrors(exam).flatMap(({ claims }) =>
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
  exam: NamespaceExam,
  kind: keyof typeof CLAIM_OF_CONFLICT,
  { metadata }: Subscription,
): boolean {
  const named = [
    ...currentConflicts(exam, kind).flatMap(({ subscriptions }) => subscriptions),
    ...currentClaims(exam, CLAIM_OF_CONFLICT[kind]),
  ];
  return named.some(({ name }) => name === metadata.name);
}

/** The Subscriptions of a conflict, the one to blame first: one that is not installed, and of those the latest. */
export function byBlame(exam: NamespaceExam, named: { name: string }[]): Subscription[] {
  const isInstalled = (subscription: Subscription): number => Number(exam.csvsOf(subscription).length > 0);
  return exam.subscriptions
    .filter(({ metadata }) => named.some(({ name }) => name === metadata.name))
    .reverse()
    .sort(
      (a, b) =>
        isInstalled(a) - isInstalled(b) ||
        compareText(b.metadata.creationTimestamp ?? '', a.metadata.creationTimestamp ?? ''),
    );
}

/** The Subscriptions that OLM's error names, by blame. Older releases name none, and then all are suspects. */
export function blamedByOlm(exam: NamespaceExam): Subscription[] {
  const named = currentClaims(exam, 'subscription-exists');
  return byBlame(exam, named.length > 0 ? named : exam.subscriptions.map(({ metadata }) => metadata));
}

/** OLM's message is read for a cause only where the resolver could not reason. */
export function hasNoForecast({ model: { forecast } }: NamespaceExam): boolean {
  return forecast.outcome === 'unknown' && forecast.steps.length === 0;
}

/** OLM's current error for the namespace, quoted from the culprit where it carries it. */
export function resolutionEvidence(exam: NamespaceExam, culprit?: Subscription): Evidence[] {
  return currentErrors(exam).map(({ message, carriers }) =>
    evidenceOn(carriers.find((carrier) => carrier === culprit) ?? carriers[0]!, 'ResolutionFailed', message),
  );
}
