import { findingsOf, runChecks } from '@/lib/base/check/check';
import { isError } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { OperatorGroup, Subscription } from '@/lib/base/kube/olm';
import { findBundle, findChannel, findPackage } from '@/lib/catalog/model';
import type { CatalogInput, ResolverInput } from '@/lib/resolver/v0/input';
import { ANNOTATIONS, pinOf } from '@/lib/state/annotations';
import { excludesGlobal, subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { namespaceModel, type NamespaceModel } from '@/lib/state/namespace-model';
import { startOf } from '@/lib/state/pin-route';
import { subscriptionInput } from '@/lib/state/resolver-input';
import duplicateSubscription from './checks/duplicate-subscription';
import unknownNames from './checks/unknown-names';
import { factsOfManifest, isUsable, type ManifestFacts, type NamespaceFacts } from './facts';
import { ofKind, type Declared } from './manifests';
import { resolveNamespace } from './resolution';

export interface SubscriptionSetting {
  /** The catalogs that a namespace with these Subscriptions sees. */
  catalogsOf: (namespace: string, subscriptions: Subscription[]) => CatalogInput[];
  /** The namespace whose catalogs all others see or, where that is not known, the usual ones. */
  globalNamespaces: string[];
  /** With a cluster, routes start from what it has installed. */
  cluster?: ClusterState;
  mayGetGroup?: boolean;
}

const nameOf = ({ metadata }: KubeObject): string => metadata.name;

/** The facts of OLM v0's objects among those that are applied together. Each namespaced one has its namespace. */
export function factsOfSubscriptions(declared: Declared[], setting: SubscriptionSetting): ManifestFacts[] {
  const { cluster, mayGetGroup = false } = setting;
  const byNamespace = groupBy(declared, ({ object }) =>
    object.kind === 'Namespace' ? nameOf(object) : (object.metadata.namespace ?? ''),
  );
  return [...byNamespace].flatMap(([name, objects]) => {
    const all = ofKind<Subscription>(objects, 'Subscription');
    const groups = ofKind<OperatorGroup>(objects, 'OperatorGroup');
    const live = cluster && all.length + groups.length > 0 ? namespaceModel(cluster, name) : undefined;
    const everyGroup = [...(live?.operatorGroups ?? []).map((object) => ({ object, file: '' })), ...groups];
    const namespace: NamespaceFacts = {
      name,
      object: ofKind(objects, 'Namespace').at(-1)?.object,
      groups: [...new Map(everyGroup.map((each) => [nameOf(each.object), each])).values()],
      areGroupsRead: cluster !== undefined && isKnown(cluster.operatorGroups, name),
      mayGetGroup,
    };

    // Copies of one Subscription, as for several clusters, are alternatives: each round takes the next of each.
    const copies = [...groupBy(all, ({ object }) => nameOf(object)).values()];
    const rounds = copies.reduce((most, { length }) => Math.max(most, length), 0);
    return [
      ...Array.from({ length: rounds }).flatMap((_, round) => {
        const together = copies.map((same) => same[round] ?? same[0]!);
        return factsInNamespace(together, namespace, live, setting).filter((_, at) => round < copies[at]!.length);
      }),
      ...groups.map((group, at) => ({ ...factsOfManifest(group), ...(all.length + at === 0 && { namespace }) })),
      ...ofKind(objects, 'CatalogSource').map(factsOfManifest),
    ];
  });
}

function factsInNamespace(
  manifests: Declared<Subscription>[],
  namespace: NamespaceFacts,
  live: NamespaceModel | undefined,
  { catalogsOf, globalNamespaces }: SubscriptionSetting,
): ManifestFacts[] {
  const declared = manifests.map(({ object }) => object);
  const undeclared = (live?.subscriptions ?? []).filter(
    (each) => !declared.some((other) => nameOf(other) === nameOf(each) || other.spec?.name === each.spec?.name),
  );
  const isCutOff = namespace.groups.some(({ object }) => excludesGlobal(object));
  const whyHidden = (subscription: Subscription): string | undefined => {
    const home = subscribedCatalog(subscription).namespace;
    if (home === namespace.name) return undefined;
    if (isCutOff) return 'its OperatorGroup excludes the global catalogs';
    return globalNamespaces.includes(home)
      ? undefined
      : `OLM looks only in ${namespace.name} and in the global namespace, ${globalNamespaces.join(' or ')}`;
  };
  const alone = manifests.map(factsOfManifest);
  const hasSource = (at: number): boolean => isUsable(alone[at]!, 'spec.name', 'spec.source', 'spec.sourceNamespace');
  const catalogs = catalogsOf(
    namespace.name,
    declared.filter((each, at) => hasSource(at) && !whyHidden(each)),
  ).filter(({ isLocal }) => isLocal || !isCutOff);

  const members = declared.map((object, at) => {
    // By package, since the Subscription in git may have another name than the one in the cluster.
    const counterpart = live?.subscriptions.find((each) => each.spec?.name === object.spec?.name);
    const installed = counterpart && startOf(live!.input, nameOf(counterpart));
    const input = { ...subscriptionInput(object), installedCsv: installed?.name };
    const hidden = hasSource(at) ? whyHidden(object) : undefined;
    const contents = hidden ? undefined : catalogs.find(({ key }) => key === input.catalog)?.contents;
    const catalog = hasSource(at) ? { key: input.catalog, contents, hidden } : undefined;
    const pkg = catalog?.contents && findPackage(catalog.contents, input.package);
    const facts: ManifestFacts = {
      ...alone[at]!,
      namespace,
      subscription: { object, neighbours: declared.toSpliced(at, 1), counterpart, undeclared, catalog },
      pkg,
      channels: [pkg && findChannel(pkg, input.channel)].filter((channel) => channel !== undefined),
      installed: installed?.version,
    };
    const isResolvable =
      pkg !== undefined &&
      isUsable(facts, 'spec.channel', 'spec.startingCSV', ANNOTATIONS.pin) &&
      !findingsOf(runChecks([...unknownNames, duplicateSubscription], facts)).some(isError);
    return { facts, input, isResolvable };
  });

  const input: ResolverInput = {
    ...(live?.input ?? { csvs: [] }),
    catalogs,
    subscriptions: [
      ...members.filter(({ isResolvable }) => isResolvable).map((member) => member.input),
      ...(live?.input.subscriptions ?? []).filter(({ name }) => undeclared.some((each) => nameOf(each) === name)),
    ],
  };
  const pins = [...declared, ...undeclared].map(
    (each) => [nameOf(each), { package: each.spec?.name ?? '', pin: pinOf(each) }] as const,
  );
  const resolutions = resolveNamespace(input, new Map(pins));

  return members.map(({ facts, input: { name, installedCsv } }, at) => {
    const { pkg } = facts;
    const { obstacles = [], hops = [] } = resolutions.get(name) ?? {};
    const pinned = pkg?.bundles.find(({ version }) => version === pinOf(declared[at]!));
    const names = hops.length > 0 ? hops.map(({ bundle }) => bundle) : [pinned?.name ?? installedCsv];
    return { ...facts, obstacles, bundles: names.flatMap((each) => (pkg && findBundle(pkg, each)) ?? []) };
  });
}
