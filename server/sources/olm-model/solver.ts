import { apiVersionOf } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { findBundle, findPackage, type Bundle } from '@/lib/catalog/model';
import type { Requirement } from '@/lib/catalog/properties';
import { describeRequirement } from '@/lib/catalog/requirements';
import { forecast } from '@/lib/resolver/v0/forecast';
import type { SubscriptionInput } from '@/lib/resolver/v0/input';
import type { BundleRef, Conflict, ConflictKind, ResolvedBundle } from '@/lib/resolver/v0/result';
import { contentsOf } from '@/lib/state/catalogs';
import { catalogIdOfKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import { resolverInputNow } from '@/lib/state/resolver-input';

/** A bundle to install. A new dependency has no Subscription yet. */
export interface ChosenBundle {
  catalog: CatalogId;
  packageName: string;
  channel: string;
  bundle: Bundle;
  subscription?: Subscription;
  replaces?: string;
}

export type Solution = { choices: ChosenBundle[] } | { reason: string; message: string };

const prevented = (message: string): Solution => ({ reason: 'ErrorPreventedResolution', message });

/** The resolver's next plan, or its failure in OLM's own words. Where chance decides, the first alternative wins. */
export function solve(state: ClusterState, namespace: string): Solution {
  const input = resolverInputNow(state, namespace);
  const down = input.catalogs.find(({ contents }) => !contents);
  if (down) {
    const cause = 'failed to list bundles: rpc error: code = Unavailable desc = connection refused';
    return prevented(`error using catalogsource ${down.key}: ${cause}`);
  }

  const { steps, alternatives, conflicts, outcome, ending } = forecast(input);
  const [conflict] = steps.length > 0 ? [] : conflicts;
  if (conflict?.kind === 'broken-channel' || conflict?.kind === 'invalid-requirement') {
    return prevented(conflict.brokenChannel?.error ?? conflict.message);
  }
  if (conflict) {
    const clauses = clausesOf(conflict, namespace, input.subscriptions).sort().join(', ');
    return { reason: 'ConstraintsNotSatisfiable', message: `constraints not satisfiable: ${clauses}` };
  }
  if (outcome === 'unknown' && steps.length === 0) return prevented(ending);

  const position = (planned: ResolvedBundle): number =>
    planned.isNewDependency
      ? input.subscriptions.length
      : input.subscriptions.findIndex(({ name }) => name === planned.subscription);
  const plan = (steps[0] ?? alternatives[0] ?? []).toSorted((a, b) => position(a) - position(b));
  return {
    choices: plan.map((planned) => {
      const catalog = catalogIdOfKey(planned.catalog);
      return {
        catalog,
        packageName: planned.package,
        channel: planned.channel,
        bundle: findBundle(findPackage(contentsOf(state, catalog)!, planned.package)!, planned.bundle)!,
        subscription: planned.isNewDependency
          ? undefined
          : findObject(state.subscriptions, namespace, planned.subscription),
        replaces: planned.replaces?.name,
      };
    }),
  };
}

function clausesOf(conflict: Conflict, namespace: string, subscriptions: SubscriptionInput[]): string[] {
  const idOf = ({ catalog, channel, bundle }: BundleRef): string =>
    catalog ? [...catalog.split('/').reverse(), channel, bundle].join('/') : `@existing/${namespace}//${bundle}`;
  const joined = (ids: string[], word: string): string => `${ids.slice(0, -1).join(', ')} ${word} ${ids.at(-1)}`;
  return [
    ...conflict.subscriptions.flatMap(({ name, accepts }) => {
      const ids = accepts.map(idOf);
      const absence = absenceClause(
        conflict.kind,
        subscriptions.find((subscription) => subscription.name === name)!,
      );
      const wanted = ids.length > 1 ? `at least one of ${joined(ids, 'or')}` : ids[0];
      return [`subscription ${name} exists`, absence ?? `subscription ${name} requires ${wanted}`];
    }),
    ...conflict.orphans.map(
      ({ bundle }) => `clusterserviceversion ${bundle} exists and is not referenced by a subscription`,
    ),
    ...conflict.requirements.flatMap(({ requirement, requiredBy }) =>
      requiredBy.map(({ bundle }) => `bundle ${bundle} requires an operator ${wordsFor(requirement)}`),
    ),
    ...conflict.clashes.map(({ api, bundles, package: name }) => {
      const shared = api ? `provide ${api.kind} (${apiVersionOf(api)})` : `originate from package ${name}`;
      return `${joined(bundles.map(idOf).sort(), 'and')} ${shared}`;
    }),
    ...conflict.deprecated.map((ref) => `bundle ${idOf(ref)} is deprecated`),
  ];
}

function absenceClause(kind: ConflictKind, subscription: SubscriptionInput): string | undefined {
  const catalog = catalogIdOfKey(subscription.catalog);
  const channel = `in channel ${subscription.channel ?? ''} of package ${subscription.package}`;
  const places: Partial<Record<ConflictKind, string>> = {
    'unknown-catalog': `from catalog ${catalog.name} in namespace ${catalog.namespace}`,
    'unknown-package': `in package ${subscription.package} in the catalog`,
    'unknown-channel': `${channel} in the catalog`,
    'unknown-starting-csv': `with name ${subscription.startingCsv} ${channel} in the catalog`,
  };
  return places[kind] && `no operators found ${places[kind]} referenced by subscription ${subscription.name}`;
}

function wordsFor(requirement: Requirement): string {
  if (requirement.type === 'package') {
    return `with package: ${requirement.packageName} and with version in range: ${requirement.versionRange}`;
  }
  if (requirement.type !== 'gvk') return `with ${describeRequirement(requirement)}`;
  return `providing an API with group: ${requirement.group}, version: ${requirement.version}, kind: ${requirement.kind}`;
}
