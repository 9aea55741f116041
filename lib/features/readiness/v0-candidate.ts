import { known } from '@/lib/base/check/fact';
import type { Gvk } from '@/lib/base/kube/objects';
import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { findBundle, findChannel, findPackage, type Catalog, type CatalogPackage } from '@/lib/catalog/model';
import { channelError, nextHop, walkUpgrades } from '@/lib/catalog/next-hop';
import type { ResolvedBundle } from '@/lib/resolver/v0/result';
import { routeOf } from '@/lib/resolver/v0/route';
import { pinOf } from '@/lib/state/annotations';
import { contentsOf, subscribedCatalog, subscribedPackage } from '@/lib/state/catalogs';
import { catalogIdOfKey, catalogKey } from '@/lib/state/cluster-state';
import { factsOfCsv } from '@/lib/state/csv';
import { forecastAfter, type InstalledOperator, type NamespaceModel } from '@/lib/state/namespace-model';
import type { Candidate } from './facts';
import { versionOfBundle, versionOfCsv, type OperatorVersion } from './operator-version';

/** An operator of OLM v0. Its route is its part of the namespace's forecast. `next` holds catalogs by `catalogKey`. */
export function candidateOfOperator(
  model: NamespaceModel,
  operator: InstalledOperator,
  next: Map<string, Catalog>,
): Candidate {
  const { namespace, name, subscription, csvs, plans } = operator;
  const catalog = subscription && subscribedCatalog(subscription);
  const [first, ...arriving] = csvs
    .filter((csv, at) => at === 0 || csv.status?.phase !== 'Failed')
    .map((csv) => versionOfCsv(csv, catalog));
  const shipped = first && kindsInPlans(plans.length > 0 ? plans : model.plans, first.name);
  const installed = first && { ...first, ships: shipped && known(shipped) };
  const common = { namespace, name, generation: 'v0' as const, installed };
  if (!subscription || !catalog) {
    const message = 'It has no Subscription, so OLM never upgrades it.';
    return {
      ...common,
      package: factsOfCsv(csvs[0]!).packageName ?? name,
      route: [],
      routeEnd: { isKnown: true, message },
      notes: [],
    };
  }

  const { hops, end, message } = routeOf(model.forecast, name);
  const nextCatalog = next.get(catalogKey(catalog));
  const pkg = subscribedPackage(model.state, subscription);
  const pin = pinOf(subscription);
  const neighbours = model.subscriptions.length > 1;
  return {
    ...common,
    package: subscription.spec?.name ?? name,
    route: installed ? [...arriving, ...versionsOf(model, hops)] : [],
    routeEnd: { isKnown: end !== 'unknown' && end !== 'ambiguous', message },
    planOf: new Map(hops.map(({ bundle, step }) => [bundle, step])),
    inNextCatalog: nextCatalog && ((version) => lookUp(nextCatalog, subscription, version, pkg)),
    otherChannels: () =>
      (installed && pkg ? pkg.channels : [])
        .filter((channel) => channel.name !== subscription.spec?.channel)
        .map(({ name: channel }) => {
          const switched = {
            ...subscription,
            kind: RESOURCES.subscriptions.kind,
            spec: { ...subscription.spec, channel },
          };
          const forecast = forecastAfter(model.state, namespace, { apply: [switched] });
          return { channel, route: versionsOf(model, routeOf(forecast, name).hops) };
        }),
    notes: [
      ...(model.obstacle ? [model.obstacle.message] : []),
      ...(pin ? [`It is pinned to ${pin}.`] : []),
      ...(neighbours ? [`A plan in ${namespace} also moves every other operator there that has an upgrade.`] : []),
    ],
  };
}

function versionsOf({ state }: NamespaceModel, hops: ResolvedBundle[]): OperatorVersion[] {
  return hops.map((hop) => {
    const id = catalogIdOfKey(hop.catalog);
    return versionOfBundle(findBundle(findPackage(contentsOf(state, id)!, hop.package)!, hop.bundle)!, id);
  });
}

/** A plan names the kind of each manifest even where the manifests themselves are gone. */
function kindsInPlans(plans: InstallPlan[], csv: string): Gvk[] | undefined {
  const kinds = plans.flatMap(({ status }) =>
    (status?.plan ?? []).flatMap(({ resolving, resource: { group = '', version = '', kind = '' } = {} }) =>
      resolving === csv ? [{ group, version, kind }] : [],
    ),
  );
  return kinds.length > 0 ? kinds : undefined;
}

function lookUp(
  catalog: Catalog,
  { spec }: Subscription,
  at: OperatorVersion | undefined,
  today: CatalogPackage | undefined,
): { lacks?: string; leadsTo?: string } {
  const pkg = findPackage(catalog, spec?.name);
  if (!pkg) return { lacks: `The next catalog has no package ${spec?.name}.` };
  const channel = spec?.channel || undefined;
  const reaches = (name: string | undefined): boolean => !at || walkUpgrades(pkg, name, at).end === 'head';
  const lacking = (what: string): { lacks: string } => {
    const others = pkg.channels.map(({ name }) => name).filter((name) => name !== channel && reaches(name));
    const leadOn = at ? `, which leads on from ${at.version}` : '';
    return {
      lacks:
        others.length > 0
          ? `${what} It has ${listOf(others)}${others.length > 1 ? leadOn.replace('leads', 'lead') : leadOn}.`
          : what,
    };
  };
  if (channel && !findChannel(pkg, channel)) return lacking(`The next catalog has no channel ${channel}.`);
  const error = channelError(pkg, channel);
  if (error) return lacking(`OLM cannot order the channel in the next catalog: ${error}.`);
  if (!at) return {};
  if (!reaches(channel))
    return lacking(
      `The next catalog has no edges from ${at.version} to the head of ${channel ? `channel ${channel}` : 'any channel'}.`,
    );
  const hop = nextHop(pkg, channel, at);
  return { leadsTo: today && hop && !findBundle(today, hop.bundle) ? hop.version : undefined };
}
