import { outOfReach, unknown } from '@/lib/base/check/fact';
import type { ClusterCatalog, ClusterExtension } from '@/lib/base/kube/olm-v1';
import { findChannel } from '@/lib/catalog/model';
import type { Installed } from '@/lib/catalog/next-hop';
import { channelNames, explainFailure } from '@/lib/resolver/v1/explain';
import type { AvailableCatalog } from '@/lib/resolver/v1/resolve';
import { followExtension } from '@/lib/resolver/v1/route';
import { rangeRefusal } from '@/lib/resolver/v1/version-range';
import { CATALOG_NAME_LABEL, installedOf, isEnabled } from '@/lib/state/extensions';
import { factsOfManifest, isUsable, type ManifestFacts, type ResolverFault } from './facts';
import { ofKind, type Declared } from './manifests';

export interface ExtensionSetting {
  catalogs: AvailableCatalog[];
  /** A cluster's own. Without them, only a declared ClusterCatalog has labels beyond its name. */
  live?: ClusterExtension[];
}

/** The facts of OLM v1's objects among those that are applied together. An extension's `version` is its pin. */
export function factsOfExtensions(declared: Declared[], { catalogs, live }: ExtensionSetting): ManifestFacts[] {
  const clusterCatalogs = ofKind<ClusterCatalog>(declared, 'ClusterCatalog');
  const described = new Map(clusterCatalogs.map(({ object }) => [object.metadata.name, object]));
  const available = catalogs.flatMap((catalog) => {
    const object = described.get(catalog.name);
    if (!object) return catalog;
    return isEnabled(object)
      ? { ...catalog, priority: object.spec?.priority ?? 0, labels: { ...catalog.labels, ...object.metadata.labels } }
      : [];
  });
  const areLabelsKnown = live !== undefined || catalogs.every(({ name }) => described.has(name));
  const extensions = ofKind<ClusterExtension>(declared, 'ClusterExtension');
  const everyone = [
    ...(live ?? []).filter((each) => !extensions.some(({ object }) => object.metadata.name === each.metadata.name)),
    ...extensions.map(({ object }) => object),
  ];
  const factsOfExtension = (manifest: Declared<ClusterExtension>): ManifestFacts => {
    const { name } = manifest.object.metadata;
    const counterpart = live?.find(({ metadata }) => metadata.name === name);
    const installed = counterpart && installedOf(counterpart);
    const facts = { ...factsOfManifest(manifest), installed: installed?.version };
    return {
      ...facts,
      extensions: everyone.filter(({ metadata }) => metadata.name !== name),
      ...(isUsable(facts, 'spec.source') && resolve(manifest.object, available, areLabelsKnown, installed)),
    };
  };
  return [...extensions.map(factsOfExtension), ...clusterCatalogs.map(factsOfManifest)];
}

function resolve(
  { spec }: ClusterExtension,
  catalogs: AvailableCatalog[],
  areLabelsKnown: boolean,
  installed: Installed | undefined,
): Partial<ManifestFacts> {
  const written = spec?.source?.catalog ?? {};
  const refusal = written.version && rangeRefusal(written.version);
  if (refusal) {
    const summary = `The API server would refuse the version "${written.version}": ${refusal}.`;
    return { obstacles: [{ rule: 'invalid-version', summary }] };
  }
  const { matchLabels, matchExpressions } = written.selector ?? {};
  const keys = [...Object.keys(matchLabels ?? {}), ...(matchExpressions ?? []).map(({ key }) => key)];
  const ignoresSelector = !areLabelsKnown && keys.some((key) => key !== CATALOG_NAME_LABEL);
  const channels = written.channels ?? [];
  const filter = { ...written, channels, ...(ignoresSelector && { selector: undefined }) };
  const obstacles: ResolverFault[] = [];
  if (ignoresSelector) {
    const reason = 'Its selector was not checked: the labels of the ClusterCatalogs are not known here.';
    obstacles.push({ rule: 'ambiguous-catalog', ...outOfReach(reason) });
  }

  const { hops, end, endless } = followExtension(filter, catalogs, installed);
  if (end.outcome === 'unknown') return { obstacles: [{ rule: 'pin-unreachable', ...unknown(end.reason) }] };
  if (end.outcome === 'failed') {
    if (!(ignoresSelector && end.cause === 'ambiguous-catalog'))
      obstacles.push({ rule: end.cause, ...explainFailure(filter, catalogs, hops.at(-1)?.bundle ?? installed, end) });
    return { obstacles };
  }
  const { pkg, bundle } = end.choice;
  if (endless) {
    const summary = 'The edges lead back to an earlier version, so OLM v1 never settles.';
    obstacles.push({ rule: 'pin-unreachable', summary });
  }
  for (const name of channels.filter((each) => !channelNames(filter, catalogs).includes(each)))
    obstacles.push({
      rule: 'unknown-channel',
      severity: 'warning',
      summary: `Package ${pkg.name} has no channel ${name}.`,
    });
  return {
    pkg,
    channels: channels.flatMap((name) => findChannel(pkg, name) ?? []),
    bundles: hops.length > 0 ? hops.map((hop) => hop.bundle) : [bundle],
    obstacles,
  };
}
