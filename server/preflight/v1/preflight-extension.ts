import { createHash } from 'node:crypto';
import { known, unknown, type Fact } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { versionsOf } from '@/lib/base/kube/schema';
import type { Installed } from '@/lib/catalog/next-hop';
import type { BundleReview } from '@/lib/preflight/judge';
import { reviewOtherOwners, shippedCrds } from '@/lib/preflight/other-owners';
import { SHARED_CAUSES } from '@/lib/preflight/predictions/causes';
import {
  appliedObjects,
  CERTIFICATES,
  withV1Permissions,
  type AppliedObject,
} from '@/lib/preflight/v1/applied-objects';
import {
  checkCrdSafety,
  checkInstaller,
  checkOwnership,
  checkSupport,
  hasWebhooks,
  withCertificates,
  withCrdSafetyOff,
} from '@/lib/preflight/v1/checks';
import { crdsAsApplied } from '@/lib/preflight/v1/crd-report';
import type { ExtensionPreflight, HopReview } from '@/lib/preflight/v1/extension-preflight';
import { conflictOver } from '@/lib/preflight/v1/ownership';
import { conflictsOn, crdSafetyOn, mayBeFirstRelease, supportOn } from '@/lib/preflight/v1/platform';
import type { Choice } from '@/lib/resolver/v1/resolve';
import type { CatalogId } from '@/lib/state/cluster-state';
import { marksOn } from '@/lib/state/crd-ownership';
import { isCrdSafetyOff } from '@/lib/state/crd-safety';
import { isAdoptedBy } from '@/lib/state/extension-objects';
import type { ExtensionModel } from '@/lib/state/extensions';
import { crdNamesOf } from '@/lib/state/operator';
import { readCrdOwnership, stateOfOwners } from '@/server/session/crd-ownership';
import type { Session } from '@/server/session/session';
import { findBundleContents } from '../bundle-contents';
import { readCrd } from '../crds';
import { preflightHops } from '../preflight';
import { itemsOf, readObject } from '../reads';
import { isServed } from '../served-apis';
import { readInstaller, wantsInstaller } from './installer';
import { readPlatform } from './platform';

export interface ExtensionRequest {
  name: string;
  namespace: string;
  account?: string;
  watchNamespace?: string;
  skipsCrdSafety?: boolean;
  installed?: Installed;
  hops: Choice[];
  /** For a move, the CatalogSource from which OLM v0 has unpacked the same bundle. */
  installedFrom?: CatalogId;
  /** Reads past the watch cache, as a change must. */
  fresh?: boolean;
}

const sha224 = (text: string): string => createHash('sha224').update(text).digest('hex');

export function requestFor(model: ExtensionModel, hops: Choice[], fresh?: boolean): ExtensionRequest {
  const { name, namespace, installed, watchNamespace, extension } = model;
  const skipsCrdSafety = isCrdSafetyOff(extension, hops[0]?.bundle.version);
  const account = extension.spec?.serviceAccount?.name;
  return { name, namespace, installed, watchNamespace, skipsCrdSafety, account, hops, fresh };
}

/** The review that a plan gets, with OLM v1's own checks beside it. What cannot be read is "not checked". */
export async function preflightExtension(session: Session, request: ExtensionRequest): Promise<ExtensionPreflight> {
  const { namespace, account, installed, hops, watchNamespace } = request;
  const objectsOf = async (csv: string, { pkg, catalog }: Choice): Promise<Fact<KubeObject[]>> => {
    const find = async (id: CatalogId): Promise<Fact<KubeObject[]>> => {
      const { objects, gap } = await findBundleContents(session, { csv, package: pkg.name, catalog: id, namespace });
      return gap ? unknown(gap) : objects;
    };
    const own = await find(clusterCatalogId(catalog));
    const other = !own.known && request.installedFrom ? await find(request.installedFrom) : undefined;
    return other?.known ? other : own;
  };
  const before = installed && hops[0] && (await objectsOf(installed.name, hops[0]));
  const bundles = await Promise.all(hops.map((hop) => objectsOf(hop.bundle.name, hop)));
  const readable = [before, ...bundles].flatMap((fact) => (fact?.known ? [fact.value] : []));
  const provider = readable.some(hasWebhooks) ? await readCertificateProvider(session) : undefined;
  const platform = await readPlatform(session);
  const placement = { namespace, watchNamespace, sha224, withFirstNames: mayBeFirstRelease(platform) };
  const applied = (fact: Fact<KubeObject[]> | undefined): AppliedObject[] =>
    fact?.known ? appliedObjects(fact.value, { ...placement, usesCertManager: !provider?.isServiceCa }) : [];
  const [unread] = bundles.flatMap((fact) => (fact.known ? [] : [fact]));
  const objects = bundles.flatMap(applied);

  const [reviews, ownership, installer, crdsBefore] = await Promise.all([
    sharedReviews(session, request, before, bundles),
    readConflicts(session, request, objects, applied(before)),
    account && (await wantsInstaller(session))
      ? readInstaller(
          session,
          { ...request, account, objectSets: platform.objectSets },
          unread ?? known(objects),
          applied(before),
        )
      : undefined,
    crdsBeforeEachHop(session, bundles),
  ]);
  ownership.conflicts = conflictsOn(platform, request.name, ownership.conflicts);
  const conflictsNotChecked = unread?.reason ?? ownership.unread;
  const reviewed = reviews.map((review, at): HopReview => {
    const bundle = bundles[at]!;
    const shared = review.checks.map((check) =>
      check.cause === 'missing-api' && provider ? withCertificates(check, bundle, provider.exists) : check,
    );
    const safety = crdSafetyOn(platform, bundle, crdsBefore[at]!, checkCrdSafety(bundle, crdsBefore[at]!));
    const own = [
      supportOn(platform, bundle, checkSupport(hops[at]!.bundle, bundle, watchNamespace)),
      request.skipsCrdSafety ? withCrdSafetyOff(safety) : safety,
    ];
    // These two are about the whole route, and are shown once.
    const once = [
      checkOwnership(ownership.conflicts, conflictsNotChecked),
      ...(installer ? checkInstaller(installer) : []),
    ];
    return { ...review, checks: [...own, ...shared, ...(at === 0 ? once : [])] };
  });
  const deletedCrds = reviewed.flatMap(({ crds }) => crds.filter(({ isDeleted }) => isDeleted).map(({ name }) => name));
  // Before the first install, another owner is among the conflicts.
  const written = installed ? [...shippedCrds(reviewed), ...hops.flatMap(({ bundle }) => crdNamesOf(bundle.csv))] : [];
  const claims = await readCrdOwnership(session, [...written, ...deletedCrds], { fresh: request.fresh });
  const otherOwners = reviewOtherOwners(
    { generation: 'v1', namespace, name: request.name },
    claims.filter(({ name }) => written.includes(name)),
    claims.filter(({ name }) => deletedCrds.includes(name)),
  );
  return { hops: reviewed, installer, conflicts: ownership.conflicts, conflictsNotChecked, deletedCrds, otherOwners };
}

async function sharedReviews(
  session: Session,
  { name, namespace, watchNamespace, installed, hops }: ExtensionRequest,
  before: Fact<KubeObject[]> | undefined,
  bundles: Fact<KubeObject[]>[],
): Promise<BundleReview[]> {
  const asApplied = (fact: Fact<KubeObject[]> | undefined): KubeObject[] | undefined =>
    fact?.known ? withV1Permissions(fact.value, watchNamespace) : undefined;
  const previous = [before, ...bundles];
  const marked = before && !before.known ? await crdsMarkedFor(session, name) : undefined;
  const installedCrds = (at: number): Fact<string[]> | undefined => {
    const last = previous.slice(0, at + 1).findLast((fact) => fact?.known);
    return last?.known ? known(crdsAsApplied(last.value).map(({ metadata }) => metadata.name)) : marked;
  };
  const requests = hops.map(({ bundle, pkg, catalog }, at) => [
    {
      csv: bundle.name,
      package: pkg.name,
      catalog: clusterCatalogId(catalog),
      replaces: (hops[at - 1]?.bundle ?? installed)?.name,
      objects: asApplied(bundles[at]),
      before: asApplied(previous[at]),
      config: {},
      installedCrds: installedCrds(at),
    },
  ]);
  const results = await preflightHops(
    session,
    { namespace, targets: [watchNamespace ?? ''], causes: SHARED_CAUSES },
    requests,
  );
  return results.map(({ bundles: [review] }, at) => {
    const move = { ...review!.move, from: (hops[at - 1]?.bundle ?? installed)?.version, to: hops[at]!.bundle.version };
    const old = previous[at];
    if (!old || old.known) return { ...review!, move };
    const reason = `There is nothing to compare it with. ${old.reason}`;
    return {
      ...review!,
      move,
      permissions: { gained: [], lost: [], notChecked: [reason] },
      workloads: unknown(reason),
    };
  });
}

/** Where the installed bundle cannot be read, the cluster still shows which CRDs it brought. */
async function crdsMarkedFor(session: Session, extension: string): Promise<Fact<string[]>> {
  const crds = itemsOf(await session.watched(RESOURCES.crds, { metadataOnly: true }));
  if (!crds.known) return crds;
  return known(crds.value.flatMap((crd) => (marksOn(crd, 'v1').includes(extension) ? crd.metadata.name : [])));
}

/** On OpenShift, OLM v1 uses the service CA, which is always there. */
async function readCertificateProvider(session: Session): Promise<{ isServiceCa: boolean; exists: Fact<boolean> }> {
  const openShift = await isServed(session, RESOURCES.clusterVersions);
  if (openShift.known && openShift.value) return { isServiceCa: true, exists: openShift };
  return { isServiceCa: false, exists: await isServed(session, CERTIFICATES) };
}

async function readConflicts(
  session: Session,
  { name, namespace }: ExtensionRequest,
  objects: AppliedObject[],
  installed: AppliedObject[],
): Promise<Pick<ExtensionPreflight, 'conflicts'> & { unread?: string }> {
  const keyOf = (ref: AppliedObject): string => `${ref.type.kind} ${ref.namespace} ${ref.name}`;
  const wanted = new Map(objects.map((ref) => [keyOf(ref), ref]));
  for (const ref of installed) wanted.delete(keyOf(ref));
  const state = await stateOfOwners(session);
  const found = await Promise.all(
    [...wanted.values()].map(async (ref) => ({ ref, fact: await readObject(session, ref) })),
  );
  return {
    conflicts: found.flatMap(({ ref, fact }) =>
      fact.known && fact.value && !isAdoptedBy(name, namespace, fact.value)
        ? [conflictOver(state, ref.type, fact.value)]
        : [],
    ),
    unread: found.flatMap(({ fact }) => (fact.known ? [] : [fact.reason]))[0],
  };
}

/** The first hop meets the cluster's CRDs, and each later one those that the hop before it leaves. */
async function crdsBeforeEachHop(
  session: Session,
  bundles: Fact<KubeObject[]>[],
): Promise<Map<string, Fact<Crd | undefined>>[]> {
  const shipped = bundles.map((fact) => (fact.known ? crdsAsApplied(fact.value) : []));
  const names = [...new Set(shipped.flat().map(({ metadata }) => metadata.name))];
  let current = new Map(await Promise.all(names.map(async (name) => [name, await readCrd(session, name)] as const)));
  return bundles.map((bundle, at) => {
    const before = current;
    current = new Map(bundle.known ? before : names.map((name) => [name, bundle]));
    for (const crd of shipped[at]!) {
      const old = before.get(crd.metadata.name);
      const stored = (old?.known && old.value?.status?.storedVersions) || [];
      const storage = versionsOf(crd).flatMap(({ name, storage }) => (storage ? [name] : []));
      current.set(crd.metadata.name, known({ ...crd, status: { storedVersions: [...stored, ...storage] } }));
    }
    return before;
  });
}
