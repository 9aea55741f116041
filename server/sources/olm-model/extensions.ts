import { isFailure } from '@/lib/base/errors';
import type { Condition, KubeObject } from '@/lib/base/kube/objects';
import {
  CLUSTER_CATALOGS,
  CLUSTER_EXTENSIONS,
  clusterCatalogId,
  type CatalogFilter,
  type ClusterCatalog,
  type ClusterExtension,
} from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { findBundle, type Catalog } from '@/lib/catalog/model';
import type { Installed } from '@/lib/catalog/next-hop';
import { csvIn } from '@/lib/preflight/v1/applied-objects';
import { compareCrds, describeCrdChange } from '@/lib/preflight/v1/crd-safety';
import { installerRights, missingRights, rulesHeldBy } from '@/lib/preflight/v1/installer-rights';
import type { FailedResolution } from '@/lib/resolver/v1/explain';
import { resolveExtension, type SelectedBundle } from '@/lib/resolver/v1/resolve';
import { unsupportedInCsv } from '@/lib/resolver/v1/unsupported';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { isAdoptedBy, ownedBy } from '@/lib/state/extension-objects';
import { availableCatalogs, CATALOG_NAME_LABEL, installedOf, isEnabled } from '@/lib/state/extensions';
import { withConditions, type Controller } from './controller';
import { releaseSecret, renderBundle, V1_NAMESPACE, type RenderedObject } from './extension-rendering';
import { manifest } from './ownership';
import type { Registry } from './registry';
import type { World } from './world';

/** A ClusterCatalog pulls its image from the same registry as a CatalogSource. */
export function contentsOfClusterCatalog(registry: Registry, { metadata, spec }: ClusterCatalog): Catalog | undefined {
  return registry.catalog(manifest(RESOURCES.catalogSources, metadata, { spec: { image: spec?.source?.image?.ref } }));
}

function report<T extends ClusterCatalog | ClusterExtension>(
  world: World,
  object: T,
  conditions: Condition[],
): Condition[] {
  const types = ['Serving', 'Installed', 'Progressing'];
  const merged = withConditions(world, object.status?.conditions, types, conditions);
  return merged.map((condition) => ({ ...condition, observedGeneration: object.metadata.generation }));
}

const progressing = (error: string | undefined, done: string): Condition => ({
  type: 'Progressing',
  status: 'True',
  reason: error ? 'Retrying' : 'Succeeded',
  message: error ?? done,
});

/** Stands in for catalogd. */
export const clusterCatalogs: Controller<ClusterCatalog> = {
  type: CLUSTER_CATALOGS,
  async reconcile(world, unlabelled) {
    const { name } = unlabelled.metadata;
    const catalog = await world.patch(CLUSTER_CATALOGS, unlabelled, {
      metadata: { labels: { [CATALOG_NAME_LABEL]: name } },
    });
    const ref = catalog.spec?.source?.image?.ref;
    const isMissing = isEnabled(catalog) && !contentsOfClusterCatalog(world.surroundings.registry, catalog);
    const isServed = isEnabled(catalog) && !isMissing;
    const serving = isServed
      ? { status: 'True', reason: 'Available', message: 'Serving desired content from resolved source' }
      : {
          status: 'False',
          reason: isMissing ? 'Unavailable' : 'UserSpecifiedUnavailable',
          message: 'No content is served',
        };
    const error = isMissing
      ? `source catalog content: error creating image source: reading manifest in ${ref}: manifest unknown`
      : undefined;
    await world.setStatus(CLUSTER_CATALOGS, catalog, {
      conditions: report(world, catalog, [
        { type: 'Serving', ...serving },
        progressing(error, 'Successfully unpacked and stored content'),
      ]),
      urls: isServed ? { base: `https://catalogd-service.${V1_NAMESPACE}.svc/catalogs/${name}` } : null,
      resolvedSource: isServed ? { image: { ref } } : null,
    });
  },
};

/** Stands in for operator-controller: one edge a step, with its messages, and with no look at the Pod. */
export const clusterExtensions: Controller<ClusterExtension> = {
  type: CLUSTER_EXTENSIONS,
  async reconcile(world, extension) {
    if (extension.metadata.deletionTimestamp) return;
    const outcome = await install(world, extension);
    const error = typeof outcome === 'string' ? outcome : undefined;
    const bundle =
      typeof outcome === 'string'
        ? installedOf(extension)
        : { name: outcome.bundle.name, version: outcome.bundle.version };
    const installed = bundle
      ? {
          type: 'Installed',
          status: 'True',
          reason: 'Succeeded',
          message: `Installed bundle ${bundle.name} successfully`,
        }
      : { type: 'Installed', status: 'False', reason: 'Failed', message: 'No bundle installed' };
    await world.setStatus(CLUSTER_EXTENSIONS, extension, {
      conditions: report(world, extension, [installed, progressing(error, 'Desired state reached')]),
      install: bundle && { bundle },
    });
  },
};

/** The bundle that it has installed, or OLM's message. */
async function install(world: World, extension: ClusterExtension): Promise<SelectedBundle | string> {
  const { namespace = '', serviceAccount, source } = extension.spec ?? {};
  const account = serviceAccount?.name ?? '';
  if (!world.find(RESOURCES.serviceAccounts, namespace, account)) {
    return `operation cannot proceed due to the following validation error(s): service account "${account}" not found in namespace "${namespace}"`;
  }
  const [filter, installed] = [source?.catalog ?? {}, installedOf(extension)];
  const resolution = resolveExtension(filter, availableCatalogs(stateOf(world)), installed);
  if (resolution.outcome === 'unknown') return resolution.reason;
  if (resolution.outcome === 'failed') return messageOf(filter, installed, resolution);

  const { bundle } = resolution.choice;
  const lead = `error for resolved bundle "${bundle.name}" with version "${bundle.version}"`;
  const manifests = world.surroundings.registry.manifests(bundle.image ?? '');
  if (!manifests) return `${lead}: error creating image source: reading manifest in ${bundle.image}: manifest unknown`;
  const [unsupported] = unsupportedInCsv(csvIn(manifests)?.spec ?? {});
  if (unsupported) return `${lead}: unsupported bundle: bundle ${unsupported.words}`;
  const rendered = renderBundle(extension, manifests);
  for (const { type } of rendered) await world.track(type);
  const current = findBundle(resolution.choice.pkg, installed?.name);
  const released = world.surroundings.registry.manifests(current?.image ?? '') ?? [];
  const refusal = refusalOf(world, extension, rendered, released);
  if (refusal) return `${lead}: ${refusal}`;
  for (const { type, name, object } of rendered) {
    const rejection = await world.ensure(type, object).then(
      () => undefined,
      (error) => (isFailure(error, 'invalid') ? error.message : Promise.reject(error)),
    );
    if (rejection) return `${lead}: cannot patch "${name}" with kind ${type.kind}: ${rejection}`;
  }
  await world.ensure(RESOURCES.secrets, releaseSecret(extension));
  for (const type of new Set(rendered.map((each) => each.type))) {
    for (const old of ownedBy(extension.metadata.name, world.all(type))) {
      if (!rendered.some((each) => each.type.kind === type.kind && each.name === old.metadata.name))
        await world.remove(type, old);
    }
  }
  return resolution.choice;
}

function stateOf(world: World): ClusterState {
  const items = world.all(CLUSTER_CATALOGS);
  const catalogs = items.flatMap((object) => {
    const catalog = contentsOfClusterCatalog(world.surroundings.registry, object);
    return catalog ? [[catalogKey(clusterCatalogId(object.metadata.name)), { status: 'ready', catalog }]] : [];
  });
  return { ...world.state(), clusterCatalogs: { status: 'ready', items }, catalogs: Object.fromEntries(catalogs) };
}

function refusalOf(
  world: World,
  { metadata, spec = {} }: ClusterExtension,
  rendered: RenderedObject[],
  released: KubeObject[],
): string | undefined {
  const { namespace: home = '', serviceAccount: { name: account = '' } = {} } = spec;
  const held = rulesHeldBy(home, account, {
    roles: [...world.all(RESOURCES.clusterRoles), ...world.all(RESOURCES.roles)],
    bindings: [...world.all(RESOURCES.clusterRoleBindings), ...world.all(RESOURCES.roleBindings)],
  });
  const [lacking] = missingRights(installerRights(metadata.name, rendered), held);
  if (lacking) {
    const { resource, verb, group } = lacking;
    return `${resource} is forbidden: User "system:serviceaccount:${home}:${account}" cannot ${verb} resource "${resource}" in API group "${group}"`;
  }
  for (const { type, namespace, name, object } of rendered) {
    const existing = world.find(type, namespace, name);
    if (!existing) continue;
    // Helm asks for its marks only on what is new to the release, and puts back those that OLM v0 has wiped.
    const isReleased = released.some((each) => each.kind === type.kind && each.metadata.name === name);
    if (!isReleased && !isAdoptedBy(metadata.name, home, existing)) {
      return `${type.kind} '${name}' already exists in namespace '${namespace ?? ''}' and cannot be managed by operator-controller`;
    }
    const isChecked =
      type.kind === RESOURCES.crds.kind && spec.install?.preflight?.crdUpgradeSafety?.enforcement !== 'None';
    const unsafe = isChecked ? compareCrds(existing as never, object as never).filter(({ v1Safe }) => !v1Safe) : [];
    if (unsafe.length > 0) return `validating upgrade for CRD "${name}": ${unsafe.map(describeCrdChange).join('\n')}`;
  }
  return undefined;
}

function messageOf(
  { packageName, version, channels }: CatalogFilter,
  installed: Installed | undefined,
  { cause, catalogs, choice }: FailedResolution,
): string {
  if (cause === 'catalog-unreachable') {
    return `error walking catalogs: error getting package "${packageName}" from catalog "${catalogs[0]}": catalog "${catalogs[0]}" is not being served`;
  }
  if (cause === 'invalid-version') return `desired version range "${version}" is invalid`;
  if (choice)
    return `validating bundle "${choice.bundle.name}": bundle "${choice.bundle.name}" has a dependency declared, which is currently not supported`;
  const isTie = cause === 'ambiguous-catalog';
  return [
    installed && `error upgrading from currently installed version "${installed.version}":`,
    `${isTie ? 'found bundles' : 'no bundles found'} for package "${packageName}"`,
    version && `matching version "${version}"`,
    channels?.length && `in channels [${channels.join(' ')}]`,
    isTie && `in multiple catalogs with the same priority [${catalogs.join(' ')}]`,
  ]
    .filter(Boolean)
    .join(' ');
}
