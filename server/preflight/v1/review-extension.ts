import { createHash } from 'node:crypto';
import { known, type Fact, type Unknown } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Installed } from '@/lib/catalog/next-hop';
import type { JudgedHop } from '@/lib/preflight/judge';
import { reviewOf } from '@/lib/preflight/review';
import { asManifests, unreadManifests } from '@/lib/preflight/rollout';
import {
  appliedObjects,
  CERTIFICATES,
  csvIn,
  withV1Permissions,
  type AppliedObject,
} from '@/lib/preflight/v1/applied-objects';
import { crdsAsApplied } from '@/lib/preflight/v1/crd-report';
import type { ExtensionReview } from '@/lib/preflight/v1/extension-review';
import { conflictOver, type OwnershipConflict } from '@/lib/preflight/v1/ownership';
import { conflictsOn, mayBeFirstRelease } from '@/lib/preflight/v1/platform';
import type { SelectedBundle } from '@/lib/resolver/v1/resolve';
import type { CatalogId } from '@/lib/state/cluster-state';
import { marksOn } from '@/lib/state/crd-ownership';
import { isCrdSafetyOff } from '@/lib/state/crd-safety';
import { isAdoptedBy } from '@/lib/state/extension-objects';
import type { ExtensionModel } from '@/lib/state/extensions';
import { stateOfOwners } from '@/server/session/crd-ownership';
import type { Session } from '@/server/session/session';
import { findBundleContents } from '../bundle-contents';
import { judgeHops, readRollouts, type BundleRequest } from '../preflight';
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
  hops: SelectedBundle[];
  /** For a move, the CatalogSource from which OLM v0 has unpacked the same bundle. */
  installedFrom?: CatalogId;
}

const sha224 = (text: string): string => createHash('sha224').update(text).digest('hex');

export function requestFor(model: ExtensionModel, hops: SelectedBundle[]): ExtensionRequest {
  const { name, namespace, installed, watchNamespace, extension } = model;
  const skipsCrdSafety = isCrdSafetyOff(extension, hops[0]?.bundle.version);
  const account = extension.spec?.serviceAccount?.name;
  return { name, namespace, installed, watchNamespace, skipsCrdSafety, account, hops };
}

/** The review that a plan gets, with OLM v1's own checks beside it. What cannot be read is "not checked". */
export async function reviewExtension(session: Session, request: ExtensionRequest): Promise<ExtensionReview> {
  return (await judgeExtension(session, request)).review;
}

export async function judgeExtension(
  session: Session,
  request: ExtensionRequest,
): Promise<{ review: ExtensionReview; judged: JudgedHop[] }> {
  const { name, namespace, account, installed, hops, watchNamespace, skipsCrdSafety } = request;
  const objectsOf = async (csv: string, { pkg, catalog }: SelectedBundle): Promise<Fact<KubeObject[]>> => {
    const find = async (id: CatalogId): Promise<Fact<KubeObject[]>> => {
      const { objects, gap } = await findBundleContents(session, { csv, package: pkg.name, catalog: id, namespace });
      return gap ? unreadManifests(gap) : asManifests(objects);
    };
    const own = await find(clusterCatalogId(catalog));
    const other = !own.known && request.installedFrom ? await find(request.installedFrom) : undefined;
    return other?.known ? other : own;
  };
  const before = installed && hops[0] && (await objectsOf(installed.name, hops[0]));
  const bundles = await Promise.all(hops.map((hop) => objectsOf(hop.bundle.name, hop)));
  const readable = [before, ...bundles].flatMap((fact) => (fact?.known ? [fact.value] : []));
  const hasWebhooks = readable.some((each) => csvIn(each)?.spec?.webhookdefinitions?.length);
  const provider = hasWebhooks ? await readCertificateProvider(session) : undefined;
  const platform = await readPlatform(session);
  const placement = { namespace, watchNamespace, sha224, withFirstNames: mayBeFirstRelease(platform) };
  const applied = (fact: Fact<KubeObject[]> | undefined): AppliedObject[] =>
    fact?.known ? appliedObjects(fact.value, { ...placement, usesCertManager: !provider?.isServiceCa }) : [];
  const [unread] = bundles.flatMap((fact) => (fact.known ? [] : [fact]));
  const objects = bundles.flatMap(applied);

  const [existing, installer, marked] = await Promise.all([
    readConflicts(session, request, objects, applied(before)),
    account && (await wantsInstaller(session))
      ? readInstaller(
          session,
          { ...request, account, objectSets: platform.objectSets },
          unread ?? known(objects),
          applied(before),
        )
      : undefined,
    before && !before.known ? crdsMarkedFor(session, name) : undefined,
  ]);
  const conflicts = conflictsOn(platform, name, existing.found);
  const shared = { name, platform, watchNamespace, skipsCrdSafety, hasCertificateProvider: provider?.exists };
  const once = { conflicts: { found: conflicts, gap: unread ?? existing.gap }, installer };
  const asApplied = (fact: Fact<KubeObject[]>): Fact<KubeObject[]> =>
    fact.known ? known(withV1Permissions(fact.value, watchNamespace)) : fact;
  const previous = [before, ...bundles];
  const requests = hops.map(({ bundle, pkg, catalog }, at): BundleRequest[] => {
    const [from, shipped, old] = [hops[at - 1]?.bundle ?? installed, asApplied(bundles[at]!), previous[at]];
    const last = previous.slice(0, at + 1).findLast((fact) => fact?.known);
    return [
      {
        ...{ csv: bundle.name, package: pkg.name, catalog: clusterCatalogId(catalog), to: bundle.version },
        ...{ replaces: from?.name, from: from?.version, before: old && asApplied(old), config: {} },
        objects: shipped.known ? shipped.value : undefined,
        installedCrds: last?.known ? known(crdsAsApplied(last.value).map(({ metadata }) => metadata.name)) : marked,
        extension: { ...shared, ...(at === 0 && once), listed: bundle, objects: bundles[at]! },
      },
    ];
  });
  const rollouts = await readRollouts(session, { namespace, targets: [watchNamespace ?? ''] }, requests);
  const judged = await judgeHops(session, namespace, rollouts);
  const reviewed = judged.flatMap(({ review }) => review.bundles);
  const deletedCrds = reviewed.flatMap(({ crds }) => crds.flatMap((crd) => (crd.isDeleted ? crd.name : [])));
  return { review: { ...reviewOf('v1', reviewed), installer, conflicts, deletedCrds }, judged };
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
): Promise<{ found: OwnershipConflict[]; gap?: Unknown }> {
  const keyOf = (ref: AppliedObject): string => `${ref.type.kind} ${ref.namespace} ${ref.name}`;
  const wanted = new Map(objects.map((ref) => [keyOf(ref), ref]));
  for (const ref of installed) wanted.delete(keyOf(ref));
  const state = await stateOfOwners(session);
  const found = await Promise.all(
    [...wanted.values()].map(async (ref) => ({ ref, fact: await readObject(session, ref) })),
  );
  return {
    found: found.flatMap(({ ref, fact }) =>
      fact.known && fact.value && !isAdoptedBy(name, namespace, fact.value)
        ? [conflictOver(state, ref.type, fact.value)]
        : [],
    ),
    gap: found.map(({ fact }) => fact).find((fact) => !fact.known),
  };
}
