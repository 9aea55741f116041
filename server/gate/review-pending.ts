import type { InstallPlan } from '@/lib/base/kube/olm';
import { CLUSTER_EXTENSIONS, clusterCatalogId } from '@/lib/base/kube/olm-v1';
import type { Right } from '@/lib/base/kube/access';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Step } from '@/lib/changes/change';
import { installerSteps } from '@/lib/changes/v1/installer';
import { afterOwnSteps, extendsInstaller, wayTo } from '@/lib/features/extensions/upgrade';
import type { Policy } from '@/lib/preflight/gate';
import { judgeApproval } from '@/lib/preflight/judge';
import type { Review } from '@/lib/preflight/review';
import { INSTALLER_RULES } from '@/lib/preflight/v1/extension-review';
import type { SelectedBundle } from '@/lib/resolver/v1/resolve';
import { ANNOTATIONS } from '@/lib/state/annotations';
import type { ClusterState } from '@/lib/state/cluster-state';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { requireExtension, type ExtensionModel } from '@/lib/state/extensions';
import { namespaceModel } from '@/lib/state/namespace-model';
import { holdOnPlan, isWaiting, type Move } from '@/lib/state/plan';
import type { WindowStatus } from '@/lib/state/window';
import type { Pending } from '@/server/engines/engine';
import { preflightPlan } from '@/server/preflight/preflight';
import { readNamespace } from '@/server/preflight/reads';
import { shownOf } from '@/server/preflight/shown';
import { requestFor, reviewExtension } from '@/server/preflight/v1/review-extension';
import { readWindow, readWindowOf } from '@/server/preflight/window';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import { requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';

/** A plan or, with the namespace `-`, an extension. `to` is a version for the extension, in place of its next one. */
export interface PendingAddress {
  namespace: string;
  name: string;
  to?: string;
}

/** What waits, or did, with the objects that it stands for. */
export type Proposal = Pending & { isWaiting: boolean } & (
    | { plan: InstallPlan; extension?: undefined }
    | { plan?: undefined; extension: ExtensionModel; hops: SelectedBundle[] }
  );

export interface PendingReview extends Review {
  window: WindowStatus;
  /** What an approval writes first. */
  before: Step[];
}

/** The state, once the catalogs that bear on the address have been read. */
export function stateFor(session: Session, { namespace }: PendingAddress): Promise<ClusterState> {
  return namespace === EXTENSION_NAMESPACE ? stateWithClusterCatalogs(session) : stateWithCatalogs(session, namespace);
}

export function rightToApprove({ namespace, name }: { namespace?: string; name?: string }): Right {
  return namespace === EXTENSION_NAMESPACE
    ? { verb: 'patch', type: CLUSTER_EXTENSIONS, name }
    : { verb: 'patch', type: RESOURCES.installPlans, namespace, name };
}

export function proposalAt(state: ClusterState, { namespace, name, to }: PendingAddress): Proposal {
  return namespace === EXTENSION_NAMESPACE
    ? proposalOfExtension(requireExtension(state, name), to)
    : proposalOfPlan(state, requireObject(state, 'installPlans', namespace, name));
}

export function proposalOfPlan(state: ClusterState, plan: InstallPlan): Proposal {
  const shown = shownOf(plan);
  const hold = isWaiting(plan) ? holdOnPlan(state, plan) : undefined;
  const moves = namespaceModel(state, shown.namespace).movesOf(plan);
  return { generation: 'v0', ...shown, moves, hold, isWaiting: isWaiting(plan), plan };
}

export function proposalOfExtension(model: ExtensionModel, to?: string): Proposal {
  const { name, namespace, extension, installed, incoming, available, hold } = model;
  const { uid = '', generation = 0, annotations } = extension.metadata;
  const isUnderWay = incoming !== undefined && annotations?.[ANNOTATIONS.approvedVersion] === to;
  const waits = to === undefined ? model.isWaiting : to !== installed?.version && !isUnderWay;
  const next = waits ? available : incoming;
  const hops = waits && to !== undefined ? wayTo(model, to).hops : next ? [next] : [];
  const moves = hops.map(({ bundle, pkg, catalog }, at): Move => {
    const from = hops[at - 1]?.bundle ?? installed;
    const arriving = { csv: bundle.name, package: pkg.name, to: bundle.version, catalog: clusterCatalogId(catalog) };
    return { ...arriving, replaces: from?.name, from: from?.version };
  });
  const shown = { namespace, name, uid, fingerprint: String(generation) };
  return { generation: 'v1', ...shown, moves, hold, isWaiting: waits, extension: model, hops };
}

/** Every check of what waits: those of its bundles, and those of approving it now under this policy. */
export async function reviewPending(
  session: Session,
  state: ClusterState,
  proposal: Proposal,
  policy: Policy = {},
): Promise<PendingReview> {
  const { namespace, plan, extension } = proposal;
  const readHome = readNamespace(session, namespace).then((home) => (home.known ? home.value : undefined));
  if (plan) {
    const [review, home] = await Promise.all([preflightPlan(session, state, plan), readHome]);
    const window = await readWindow(session, state, plan, home);
    const own = judgeApproval({ state, plan, window, policy, bundles: review.bundles });
    return { ...review, checks: [...own, ...review.checks], window, before: [] };
  }
  const found = await reviewExtension(session, requestFor(extension, proposal.hops));
  const { installer, conflicts, deletedCrds, ...review } = afterOwnSteps(found);
  const window = await readWindowOf(session, namespace, [extension.extension], await readHome);
  const lacksRights = found.checks.some(({ rule, outcome }) => INSTALLER_RULES.includes(rule) && outcome !== 'passes');
  const grantsTo = lacksRights && extendsInstaller(found) ? installer : undefined;
  const own = judgeApproval({ state, extension, window, policy, bundles: review.bundles, grantsTo });
  const before = grantsTo?.needs.known ? installerSteps(extension.name, grantsTo, grantsTo.needs.value) : [];
  return { ...review, checks: [...own, ...review.checks], window, before };
}
