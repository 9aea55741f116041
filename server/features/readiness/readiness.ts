import { known } from '@/lib/base/check/fact';
import { Failure } from '@/lib/base/errors';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { compareText, listOf } from '@/lib/base/text/words';
import {
  clusterUpgrade,
  nextRelease,
  runningVersionOf,
  type ClusterUpgrade,
  type ClusterVersions,
} from '@/lib/base/versions/releases';
import type { Catalog } from '@/lib/catalog/model';
import { unreadFiles } from '@/lib/catalog/unread-files';
import { manifestsMatter } from '@/lib/features/readiness/checks/removed-api';
import type { Candidate } from '@/lib/features/readiness/facts';
import { errorsAgainst, judgeCluster } from '@/lib/features/readiness/judge';
import { withContents, type OperatorVersion } from '@/lib/features/readiness/operator-version';
import { candidateOfOperator } from '@/lib/features/readiness/v0-candidate';
import { candidateOfExtension } from '@/lib/features/readiness/v1-candidate';
import { catalogTitle, type Readiness, type ReadinessView } from '@/lib/features/readiness/views';
import { catalogIdOf, subscribedCatalog } from '@/lib/state/catalogs';
import { catalogIdOfKey, catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { packageOfExtension } from '@/lib/state/extension-graph';
import { ownedBy } from '@/lib/state/extension-objects';
import { availableCatalogs, extensionModels, extensionsIn } from '@/lib/state/extensions';
import { namespaceModels } from '@/lib/state/namespace-model';
import { findBundleContents } from '@/server/preflight/bundle-contents';
import { KEEP, remembered } from '@/server/preflight/reads';
import { requireEveryOperator, stateWithEveryCatalog, whyNoExtensions } from '@/server/session/every-operator';
import { extensionDeployments } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';

interface Question {
  openshift?: string;
  kubernetes?: string;
  namespace?: string;
}

/** `next` holds, by `catalogKey`, what a catalog serves once the cluster is upgraded. */
export async function checkReadiness(
  session: Session,
  question: Question,
  next: Map<string, Catalog>,
): Promise<Readiness> {
  const { namespace } = question;
  const upgrade = clusterUpgrade(question, await clusterVersions(session));
  const state = await stateWithEveryCatalog(session);
  requireEveryOperator(state, namespace);
  requireReplaceable(state, next);

  const deployments = await extensionDeployments(session, state);
  const found = [
    ...namespaceModels(state)
      .filter((model) => !namespace || model.namespace === namespace)
      .flatMap((model) => model.operators.map((operator) => candidateOfOperator(model, operator, next))),
    ...extensionModels(state, namespace).map((model) =>
      candidateOfExtension(model, ownedBy(model.name, deployments.items), next),
    ),
  ].sort((a, b) => compareText(a.namespace, b.namespace) || compareText(a.name, b.name));
  const candidates: Candidate[] = [];
  for (const candidate of found) candidates.push(await withManifests(session, candidate, upgrade));

  const readiness = judgeCluster(
    candidates,
    upgrade,
    followedCatalogs(state, namespace).filter((key) => !next.has(key)),
  );
  const reason = whyNoExtensions(state);
  const unlisted = reason
    ? [{ rule: 'not-checked', reason, isOutOfReach: extensionsIn(state).status === 'unknown' }]
    : [];
  return { ...readiness, unchecked: [...readiness.unchecked, ...unlisted] };
}

/** `next` pairs a catalog with the one whose contents it gets, as `KEY=KEY,KEY=KEY`. */
export async function readinessView(
  session: Session,
  { next = '', ...question }: Question & { next?: string },
): Promise<ReadinessView> {
  const { openshift, kubernetes, namespace } = question;
  const cluster = await clusterVersions(session);
  const wanted = (openshift ?? kubernetes) ? { openshift, kubernetes } : nextRelease(cluster);
  const contents = new Map<string, Catalog>();
  for (const [key = '', other = ''] of next
    .split(',')
    .filter(Boolean)
    .map((pair) => pair.split('='))) {
    const read = await session.catalog(catalogIdOfKey(other), { wait: true });
    if (read.status !== 'ready')
      throw new Failure(
        'unknown',
        `The next contents of ${catalogTitle(key)} cannot be read. ${read.status === 'unavailable' ? read.reason : ''}`,
      );
    contents.set(key, read.catalog);
  }
  const readiness =
    (wanted.openshift ?? wanted.kubernetes)
      ? await checkReadiness(session, { ...wanted, namespace }, contents)
      : undefined;
  return { cluster, wanted, catalogs: followedCatalogs(await session.state(), namespace), readiness };
}

async function clusterVersions(session: Session): Promise<ClusterVersions> {
  const [kubernetes, { items }] = await Promise.all([
    remembered(session, 'version', KEEP.aMinute, async () => known(await session.cluster.kubernetesVersion())),
    session.read(RESOURCES.clusterVersions),
  ]);
  return {
    kubernetes: kubernetes.known ? kubernetes.value : undefined,
    openShift: runningVersionOf(items.find(({ metadata }) => metadata.name === 'version')),
  };
}

function requireReplaceable(state: ClusterState, next: Map<string, Catalog>): void {
  const keys = new Set([
    ...followedCatalogs(state),
    ...[
      ...state.catalogSources.items.map(catalogIdOf),
      ...availableCatalogs(state).map(({ name }) => clusterCatalogId(name)),
    ].map(catalogKey),
  ]);
  for (const [key, catalog] of next) {
    if (!keys.has(key))
      throw new Failure(
        'invalid',
        `The cluster has no catalog ${catalogTitle(key)}. It has ${listOf([...keys].map(catalogTitle), 10) || 'none'}.`,
      );
    const [unread] = [...unreadFiles(catalog), ...(catalog.unreadPackages ?? []).map(({ reason }) => reason)];
    if (unread)
      throw new Failure(
        'invalid',
        `Part of the next contents of ${catalogTitle(key)} cannot be read, so what they lack is unknown. ${unread}`,
      );
  }
}

function followedCatalogs(state: ClusterState, namespace?: string): string[] {
  const subscribed = state.subscriptions.items
    .filter(({ metadata }) => !namespace || metadata.namespace === namespace)
    .map(subscribedCatalog);
  const picked = extensionModels(state)
    .filter((model) => !namespace || model.namespace === namespace)
    .flatMap((model) => packageOfExtension(model)?.catalog ?? []);
  return [...new Set([...subscribed, ...picked.map(clusterCatalogId)].map(catalogKey))].sort(compareText);
}

/** Manifests may have to be pulled, so only those that can change the verdict are looked for. */
async function withManifests(session: Session, candidate: Candidate, upgrade: ClusterUpgrade): Promise<Candidate> {
  const read = async (version: OperatorVersion): Promise<OperatorVersion> => {
    const address = {
      csv: version.name,
      package: candidate.package,
      catalog: version.catalog,
      namespace: candidate.namespace,
    };
    return withContents(version, await findBundleContents(session, address));
  };
  if (!candidate.installed) return candidate;
  const installed =
    manifestsMatter(upgrade) && !candidate.installed.ships ? await read(candidate.installed) : candidate.installed;
  const result = { ...candidate, installed, route: [...candidate.route] };
  const isClear = (version: OperatorVersion): boolean => errorsAgainst(result, version, upgrade).length === 0;
  if (isClear(installed)) return result;
  for (const [at, hop] of result.route.entries()) {
    if (!isClear(hop)) continue;
    result.route[at] = await read(hop);
    if (isClear(result.route[at])) break;
  }
  return result;
}
