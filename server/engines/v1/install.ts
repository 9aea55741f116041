import { Failure } from '@/lib/base/errors';
import type { CatalogFilter } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { findBundle } from '@/lib/catalog/model';
import type { Change } from '@/lib/changes/change';
import { extensionManifest, onlyCatalog } from '@/lib/changes/v1/extension';
import { installerAccountName } from '@/lib/changes/v1/installer';
import {
  afterInstallSteps,
  installExtensionChange,
  type ExtensionInstall,
  type ExtensionInstallView,
} from '@/lib/features/install/extension';
import type { ExtensionInstallRequest } from '@/lib/features/install/request';
import { shippedCrds } from '@/lib/preflight/review';
import { INSTALLER_LABEL } from '@/lib/preflight/v1/installer';
import { admittedVersions, channelNames, explainFailure } from '@/lib/resolver/v1/explain';
import { packagesFor, resolveExtension } from '@/lib/resolver/v1/resolve';
import { followExtension } from '@/lib/resolver/v1/route';
import { rangeRefusal } from '@/lib/resolver/v1/version-range';
import type { ClusterState } from '@/lib/state/cluster-state';
import { availableCatalogs, catalogGap, extensionsIn, findExtension } from '@/lib/state/extensions';
import { freshSession, readObject } from '@/server/preflight/reads';
import { wantsInstaller } from '@/server/preflight/v1/installer';
import { reviewExtension } from '@/server/preflight/v1/review-extension';
import { checkNewcomer } from '@/server/session/crd-ownership';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';

/** The selector keeps another catalog from tying with this one, or from blocking the extension while it is down. */
function filterOf({ package: packageName, version, channel, catalog }: ExtensionInstallRequest): CatalogFilter {
  return {
    packageName,
    ...(version && { version }),
    ...(channel && { channels: [channel] }),
    selector: onlyCatalog(catalog),
  };
}

/** Without a version it pins what OLM v1 would pick, so that no upgrade comes unapproved. */
function withRange(state: ClusterState, request: ExtensionInstallRequest): ExtensionInstallRequest {
  const [filter, catalogs] = [filterOf({ ...request, version: undefined }), availableCatalogs(state)];
  const named = packagesFor(filter, catalogs).flatMap(({ pkg }) => findBundle(pkg, request.version) ?? [])[0];
  if (request.version) return { ...request, version: named?.version ?? request.version };
  const picked = resolveExtension(filter, catalogs);
  return { ...request, version: picked.outcome === 'unknown' ? undefined : picked.choice?.bundle.version };
}

/** The install, or why the choices so far would install nothing. */
async function prepare(
  session: Session,
  state: ClusterState,
  request: ExtensionInstallRequest,
  fresh: boolean,
): Promise<ExtensionInstall | string> {
  const { name, into: namespace, version } = request;
  const filter = filterOf(request);
  if (extensionsIn(state).status === 'not-served') return 'OLM v1 is not installed on this cluster.';
  if (findExtension(state, name)) return `There is a ClusterExtension ${name} already. Choose another name.`;
  const badRange = version && rangeRefusal(version);
  if (badRange) return `"${version}" is no version or range that OLM v1 accepts: ${badRange}.`;
  const gap = catalogGap(state, filter);
  if (gap) return gap;
  const catalogs = availableCatalogs(state);
  const { hops, end } = followExtension(filter, catalogs);
  if (end.outcome === 'unknown') return end.reason;
  if (end.outcome === 'failed')
    return Object.values(explainFailure(filter, catalogs, hops.at(-1)?.bundle, end)).join(' ');
  const account = (await wantsInstaller(session)) ? (request.account ?? installerAccountName(name)) : undefined;
  const namesake =
    account &&
    !request.account &&
    (await readObject(session, { type: RESOURCES.serviceAccounts, namespace, name: account }));
  if (namesake && namesake.known && namesake.value && namesake.value.metadata.labels?.[INSTALLER_LABEL] !== name) {
    return `Service account ${account} exists in ${namespace}, and whoever uses it would get the installer's rights. Choose another name for the extension, or name that account yourself.`;
  }
  const [preflight, home] = await Promise.all([
    reviewExtension(fresh ? freshSession(session) : session, { name, namespace, account, hops }),
    readObject(session, { type: RESOURCES.namespaces, name: namespace }),
  ]);
  const bundles = hops.map(({ pkg, bundle: { csv, provides } }) => ({ package: pkg.name, csv, provides }));
  const shipped = shippedCrds(preflight.bundles);
  const { obstacles } = await checkNewcomer(
    session,
    { generation: 'v1', namespace, name },
    { bundles, shipped },
    { fresh },
  );
  if (obstacles.length > 0) return obstacles.join(' ');
  if (home.known && home.value?.metadata.deletionTimestamp) return `Namespace ${namespace} is being deleted.`;
  return {
    extension: extensionManifest(name, namespace, filter, account),
    version: hops.at(-1)!.bundle.version,
    preflight,
    createsNamespace: home.known && !home.value,
    generatesInstaller: Boolean(account && !request.account),
    adopts: request.adopt,
  };
}

export async function extensionInstallView(
  session: Session,
  request: ExtensionInstallRequest,
): Promise<ExtensionInstallView> {
  const state = await stateWithClusterCatalogs(session);
  const [filter, catalogs] = [filterOf({ ...request, version: undefined }), availableCatalogs(state)];
  const ranged = withRange(state, request);
  const install = await prepare(session, state, ranged, false);
  const choices = {
    range: ranged.version,
    versions: admittedVersions(filter, catalogs),
    channels: channelNames(filter, catalogs),
    wantsInstaller: await wantsInstaller(session),
  };
  if (typeof install === 'string') return { ...choices, problem: install, hops: [], leftovers: [] };
  const leftovers = install.preflight.conflicts
    .filter(({ owner }) => !owner)
    .map(({ object }) => `${object.kind} ${object.metadata.name}`);
  return { ...choices, version: install.version, hops: afterInstallSteps(install).bundles, leftovers };
}

export async function buildExtensionInstall(session: Session, request: ExtensionInstallRequest): Promise<Change> {
  const state = await stateWithClusterCatalogs(session);
  const install = await prepare(session, state, withRange(state, request), true);
  if (typeof install === 'string') throw new Failure('invalid', install);
  return installExtensionChange(install);
}
