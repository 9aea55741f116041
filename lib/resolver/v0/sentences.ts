import { groupBy } from '@/lib/base/group-by';
import { countOf, listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import type { Requirement } from '@/lib/catalog/properties';
import { describeRequirement } from '@/lib/catalog/requirements';
import type { BlockedHop, BundleRef, Conflict, ResolvedBundle } from './result';

type Cause = Omit<Conflict, 'message'>;

const MAX_VERSIONS_NAMED = 4;

export function describeBundle(ref: BundleRef): string {
  return ref.package ? `${ref.package} ${ref.version || ref.bundle}` : ref.bundle;
}

/** Such as "anvil 1.0.0 → 1.2.0", or "anvil 1.2.0" for a first install. */
export function describePlanned(planned: ResolvedBundle): string {
  const { replaces } = planned;
  return replaces
    ? `${planned.package} ${replaces.version || replaces.name} → ${planned.version || planned.bundle}`
    : describeBundle(planned);
}

/** Such as "anvil 1.0.0 and 1.2.0". */
function describeBundles(refs: BundleRef[]): string {
  const packages = [...groupBy(refs, (ref) => ref.package ?? ref.bundle).values()].map((same) => {
    const versions = [...new Set(same.map((ref) => ref.version || ref.bundle))].sort(compareVersionText);
    if (versions.length === 1) return describeBundle(same[0]!);
    const some = versions.length > MAX_VERSIONS_NAMED ? `${versions[0]} to ${versions.at(-1)}` : listOf(versions);
    return `${same[0]!.package} ${some}`;
  });
  return listOf(packages);
}

const areSeveral = (refs: BundleRef[]): boolean => new Set(refs.map(({ bundle }) => bundle)).size > 1;

/** `about` is the package that the sentence has already named. */
function describeWanted(requirement: Requirement, about?: string): string {
  if (requirement.type === 'cel' && requirement.failureMessage)
    return `a bundle that passes its CEL rule ("${requirement.failureMessage}")`;
  if (requirement.type === 'cel') return `a bundle that passes ${describeRequirement(requirement)}`;
  if (requirement.type !== 'package') return describeRequirement(requirement);
  const { packageName, versionRange } = requirement;
  return packageName === about ? versionRange : `${packageName} ${versionRange}`;
}

function clausesOf(cause: Cause, subject?: { name: string; package: string }): string[] {
  const { requirements, clashes, orphans, deprecated } = cause;
  const apiClashes = clashes.filter(({ api }) => api);
  const named = [
    ...requirements.flatMap(({ requiredBy }) => requiredBy),
    ...apiClashes.flatMap(({ bundles }) => bundles),
  ];
  const isContested = (name: string | undefined): boolean => clashes.some((clash) => clash.package === name);
  const limited = cause.subscriptions.filter(
    (subscription) =>
      subscription.name !== subject?.name &&
      isContested(subscription.package) &&
      !(subject && named.some((ref) => ref.package === subscription.package)),
  );
  const ranges = requirements.filter(({ requirement }) => requirement.type === 'package');
  return [
    ...requirements.map(({ requirement, requiredBy, isMissing }) => {
      const verb = areSeveral(requiredBy) ? 'require' : 'requires';
      const wanted = describeWanted(requirement, ranges.length === 1 ? subject?.package : undefined);
      return `${describeBundles(requiredBy)} ${verb} ${wanted}${isMissing ? ', which no visible catalog provides' : ''}`;
    }),
    ...limited.map(({ name, accepts }) => {
      const isAmbiguous = cause.kind === 'duplicate-subscription' || clashes.some(hasTwins);
      const origin = accepts.find(({ catalog }) => catalog);
      const from = isAmbiguous && origin ? ` from channel ${origin.channel} of ${origin.catalog}` : '';
      return `Subscription ${name} accepts only ${describeBundles(accepts)}${from}`;
    }),
    ...orphans
      .filter((orphan) => !subject || !named.includes(orphan))
      .map(({ bundle }) => `CSV ${bundle} has no Subscription, so it must stay`),
    ...apiClashes.map(({ api, bundles }) => {
      const provided = describeRequirement({ type: 'gvk', ...api! });
      return `${provided} may have only one provider, and ${describeBundles(bundles)} provide it`;
    }),
    ...(requirements.length === 0 && apiClashes.length === 0
      ? clashes.map((clash) => `a namespace can hold only one bundle of ${clash.package ?? 'a package'}`)
      : []),
    ...(deprecated.length > 0
      ? [`OLM never installs ${describeBundles(deprecated)}, which the catalog marks olm.deprecated`]
      : []),
  ];
}

/** One bundle in two channels or catalogs is two options, and a sentence must then say which. */
function hasTwins({ bundles }: Conflict['clashes'][number]): boolean {
  return new Set(bundles.map(({ bundle }) => bundle)).size < bundles.length;
}

export function conflictMessage(cause: Cause): string {
  const names = cause.subscriptions.map(({ name }) => name);
  const who =
    names.length > 1
      ? `Subscriptions ${listOf(names)} cannot be resolved together`
      : `${names.length === 1 ? `Subscription ${names[0]}` : 'The namespace'} cannot be resolved`;
  return `${who}: ${clausesOf(cause).join('; ') || 'its channel has no bundle to install'}.`;
}

export function blockedMessage({ subscription, from, to, instead, cause }: Omit<BlockedHop, 'message'>): string {
  const result = instead
    ? `gets ${instead.version} instead of ${to.version}`
    : `stays at ${from?.version || from?.name}`;
  return `${to.package} ${result}, because ${clausesOf(cause, { name: subscription, package: to.package }).join('; ')}.`;
}

export function describePlan(plan: ResolvedBundle[]): string {
  return plan.length > 0 ? listOf(plan.map(describePlanned), 8) : 'nothing';
}

/** Where the steps take each package. */
export function stepsMessage(steps: ResolvedBundle[][]): string {
  const journeys = [...groupBy(steps.flat(), (planned) => planned.package).values()].map((hops) =>
    describePlanned({ ...hops.at(-1)!, replaces: hops[0]!.replaces }),
  );
  return `In ${countOf(steps.length, 'plan')}, OLM installs ${listOf(journeys, 8)}.`;
}

export function alternativesMessage(alternatives: ResolvedBundle[][]): string {
  const key = ({ bundle, channel, catalog }: BundleRef): string => [bundle, channel, catalog].join('\n');
  const same = groupBy(alternatives.flat(), key);
  const differing = alternatives.map((plan) => plan.filter((one) => same.get(key(one))!.length < alternatives.length));
  const origins = groupBy([...same.values()], ([planned]) => planned!.bundle);
  const describe = (planned: ResolvedBundle): string =>
    origins.get(planned.bundle)!.length > 1
      ? `${describePlanned(planned)} from channel ${planned.channel} of ${planned.catalog}`
      : describePlanned(planned);
  const choices = differing.slice(0, 4).map((plan) => listOf(plan.map(describe)) || 'none of these');
  const more = differing.length > choices.length ? `; or one of ${differing.length - choices.length} more` : '';
  return `OLM takes the Subscriptions in a random order, so the next plan depends on chance. It may hold ${choices.join('; or ')}${more}.`;
}
