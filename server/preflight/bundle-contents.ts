import { createHash } from 'node:crypto';
import { known, type Fact } from '@/lib/base/check/fact';
import { groupBy } from '@/lib/base/group-by';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { findBundle, findPackage } from '@/lib/catalog/model';
import type { BundleContents } from '@/lib/preflight/rollout';
import type { UnpackedBundle } from '@/lib/preflight/steps';
import { findManifest } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import { findCsv } from '@/lib/state/csv';
import type { Session } from '@/server/session/session';
import { readBundle, readSteps } from './bundles';

export interface BundleAddress {
  /** The bundle's name, which is its CSV's. */
  csv: string;
  package?: string;
  catalog?: CatalogId;
  /** Where it runs, or would. */
  namespace?: string;
}

/** A bundle's manifests: from a plan, from OLM's unpacked ConfigMap, or else from the catalog, `--with` or its image. */
export async function findBundleContents(session: Session, address: BundleAddress): Promise<BundleContents> {
  const { csv, catalog: id, namespace } = address;
  const state = await session.state();
  const contents = id && (await session.catalog(id, { wait: true }));
  const catalog = contents?.status === 'ready' ? contents.catalog : undefined;
  const pkg = catalog && findPackage(catalog, address.package);
  const bundle = pkg && findBundle(pkg, csv);
  const channels = (id && findManifest(state, id, address.package)?.status?.channels) || [];
  const description =
    bundle?.csv ??
    findCsv(state, namespace, csv)?.spec ??
    channels.find(({ currentCSV }) => currentCSV === csv)?.currentCSVDesc;

  const found =
    (await fromPlans(session, state, address)) ??
    (id && bundle?.image ? await fromConfigMap(session, id, bundle.image) : undefined) ??
    (await session.bundles.manifests({ packageName: address.package, name: csv }, catalog));
  return {
    objects: found.known ? known(found.value.objects) : found,
    gap: (found.known && found.value.problems.slice(0, 3).join(' ')) || undefined,
    description,
    requires: bundle?.requires,
    version: bundle?.version,
  };
}

const csvStepsByName = memoize((plans: InstallPlan[]) =>
  groupBy(
    plans.flatMap((plan) =>
      (plan.status?.plan ?? []).flatMap(({ resource }) =>
        resource?.kind === 'ClusterServiceVersion' ? { plan, resource } : [],
      ),
    ),
    ({ resource }) => resource.name,
  ),
);

/** Only a plan of this very namespace counts: whoever may write one elsewhere can give a bundle's name to anything. */
async function fromPlans(
  session: Session,
  state: ClusterState,
  { csv, catalog, namespace }: BundleAddress,
): Promise<Fact<UnpackedBundle> | undefined> {
  for (const { plan, resource } of csvStepsByName(inNamespace(state.installPlans, namespace)).get(csv) ?? []) {
    const source = catalogKey({ namespace: resource.sourceNamespace ?? '', name: resource.sourceName ?? '' });
    if (catalog && source !== catalogKey(catalog)) continue;
    const shipped = (await readSteps(session, plan)).filter(
      (step) => step.csv === csv && step.kind !== 'Subscription' && ['bundle', 'inline'].includes(step.origin),
    );
    const objects = shipped.flatMap(({ manifest }) => (manifest.known ? [manifest.value] : []));
    if (objects.length === shipped.length) return known({ objects, problems: [] });
  }
  return undefined;
}

/** OLM names the ConfigMap after the image, and keeps it in the catalog's namespace. It is empty until its Job has run. */
async function fromConfigMap(
  session: Session,
  catalog: CatalogId,
  image: string,
): Promise<Fact<UnpackedBundle> | undefined> {
  const name = createHash('sha256').update(image).digest('hex').slice(0, 63);
  const unpacked = await readBundle(session, { namespace: catalog.namespace, name }, { ahead: true });
  return unpacked.known && unpacked.value.objects.length > 0 ? unpacked : undefined;
}
