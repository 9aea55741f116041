import type { Deployment } from '@/lib/base/kube/builtin';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import type { Catalog } from '@/lib/catalog/model';
import { explainFailure } from '@/lib/resolver/v1/explain';
import {
  eligibleBundles,
  isSameVersion,
  packagesFor,
  resolveExtension,
  type AvailableCatalog,
} from '@/lib/resolver/v1/resolve';
import { followExtension } from '@/lib/resolver/v1/route';
import { catalogKey } from '@/lib/state/cluster-state';
import { packageOfExtension } from '@/lib/state/extension-graph';
import { installedBundle, type ExtensionModel } from '@/lib/state/extensions';
import { maximaInAnnotations } from '@/lib/state/max-openshift';
import type { Candidate } from './facts';
import { versionOfBundle, type OperatorVersion } from './operator-version';

/** A ClusterExtension. Its route is where OLM v1 would take it with no `version` set. */
export function candidateOfExtension(
  model: ExtensionModel,
  deployments: Deployment[],
  next: Map<string, Catalog>,
): Candidate {
  const { namespace, name, filter, catalogs, installed, resolution, hold } = model;
  const { hops, end } = followExtension({ ...filter, version: undefined }, catalogs, installed);
  const bundle = installedBundle(model);
  const holder = packageOfExtension(model)?.catalog;
  // OLM v1 copies the CSV's annotations to the Pod template, which still has them once a catalog has dropped the bundle.
  const annotations = deployments[0]?.spec?.template?.metadata?.annotations;
  const listed = bundle && holder ? versionOfBundle(bundle, clusterCatalogId(holder), 'v1') : undefined;
  const applied = maximaInAnnotations(annotations);
  const running = installed && {
    ...installed,
    requires: [],
    ...listed,
    // OLM v1 never reads it, so the version that runs is not waiting for a newer cluster.
    minKubeVersion: undefined,
    // The Pod template has what OpenShift itself reads, with a value that is given twice still twice.
    maxOpenShift: applied.length > 0 ? applied : (listed?.maxOpenShift ?? []),
  };
  const gap = resolution.outcome === 'unknown' ? resolution.reason : end.outcome === 'unknown' ? end.reason : undefined;
  const last = hops.at(-1)?.bundle ?? installed;
  const swapped = catalogs.map((each): AvailableCatalog => {
    const catalog = next.get(catalogKey(clusterCatalogId(each.name)));
    return catalog ? { ...each, contents: { status: 'ready', catalog } } : each;
  });
  return {
    ...{ namespace, name, package: filter.packageName ?? name, generation: 'v1', installed: running },
    unread:
      installed && !listed && deployments.length === 0
        ? `Neither a catalog nor a Deployment says what ${installed.version} asks of the cluster. ${gap ?? ''}`.trim()
        : undefined,
    route: installed ? hops.map((hop) => versionOfBundle(hop.bundle, clusterCatalogId(hop.catalog), 'v1')) : [],
    routeEnd: {
      isKnown: gap === undefined,
      message:
        gap ??
        (end.outcome === 'failed'
          ? explainFailure({ ...filter, version: undefined }, catalogs, last, end).summary
          : `No edge leads on from ${last?.version}.`),
    },
    inNextCatalog: swapped.some((each, at) => each !== catalogs[at])
      ? (version) => lookUp(model, swapped, version)
      : undefined,
    notes: [
      ...(filter.version ? [`Its version is "${filter.version}", which Upgrade to here raises.`] : []),
      ...(hold ? [`Its upgrades are held: ${hold.reason}`] : []),
    ],
  };
}

function lookUp(
  { filter, catalogs, installed }: ExtensionModel,
  next: AvailableCatalog[],
  at: OperatorVersion | undefined,
): { lacks?: string; leadsTo?: string } {
  // A version further on is reached by raising the pin, and is then judged under that pin.
  const staysInRange =
    !at ||
    (installed && isSameVersion(at, installed)) ||
    packagesFor(filter, catalogs).some(({ pkg }) =>
      eligibleBundles(filter, pkg).some((bundle) => isSameVersion(bundle, at)),
    );
  const asked = staysInRange ? filter : { ...filter, version: at.version };
  const result = resolveExtension(asked, next, at);
  const today = resolveExtension(asked, catalogs, at);
  // A fault that it has today as well is the doctor's business.
  if (result.outcome === 'failed' && !(today.outcome === 'failed' && today.cause === result.cause))
    return {
      lacks: `OLM v1 would pick nothing from the next catalog. ${explainFailure(asked, next, at, result).summary}`,
    };
  const onward = at && followExtension({ ...filter, version: undefined }, next, at).hops[0]?.bundle;
  const isKnownToday =
    onward &&
    packagesFor(filter, catalogs).some(({ pkg }) => pkg.bundles.some((bundle) => isSameVersion(bundle, onward)));
  return { leadsTo: isKnownToday ? undefined : onward?.version };
}
