import { known, type Fact } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { asPredecessor, chainRollouts, clusterAfter } from '@/lib/preflight/aftermath';
import { soleRollout } from '@/lib/preflight/bundle-upgrade';
import { deletedCrds, plannedCrds } from '@/lib/preflight/crd-replacements';
import { objectKey, type ClusterFacts } from '@/lib/preflight/cluster-facts';
import { judge, type JudgedHop } from '@/lib/preflight/judge';
import { deploymentsOf } from '@/lib/preflight/operator-pods';
import type { Review } from '@/lib/preflight/review';
import { rolloutOf, type PlannedBundle, type Rollout } from '@/lib/preflight/rollout';
import { settingOf } from '@/lib/preflight/setting';
import { rolloutOfPlan } from '@/lib/preflight/steps';
import type { ClusterState } from '@/lib/state/cluster-state';
import { namespaceModel } from '@/lib/state/namespace-model';
import { readCrdOwnership } from '@/server/session/crd-ownership';
import type { Session } from '@/server/session/session';
import { findBundleContents, type BundleAddress } from './bundle-contents';
import { readSteps } from './bundles';
import { dryRunRollout } from './dry-runs';
import { readClusterFacts } from './cluster-facts';
import { readShippedRbac } from './overwritten';
import { reviewSecurityConstraints } from './security-constraints';

/** The checks that send dry runs. */
export const DRY_RUN_RULES = ['step-rejected', 'pod-rejected'];

export interface BundleRequest
  extends Omit<BundleAddress, 'namespace'>, Pick<PlannedBundle, 'installedCrds' | 'extension'> {
  /** The CSV that runs now. Absent on an install or a reinstall. */
  replaces?: string;
  /** Its version, where the caller knows it. */
  to?: string;
  /** Found by `findBundleContents` where absent. */
  objects?: KubeObject[];
  /** The installed bundle's objects, where it left no CSV in the cluster, as under OLM v1. */
  before?: Fact<KubeObject[]>;
  /** The version that runs now, where it left no CSV. */
  from?: string;
  /** In place of the `spec.config` of the package's Subscription. */
  config?: Record<string, unknown>;
}

export interface PreflightRequest {
  /** It need not exist yet. */
  namespace: string;
  /** The Namespace that the change creates first. Rules judge by its labels, since nothing can be dry-run in it. */
  newNamespace?: KubeObject;
  bundles: BundleRequest[];
  /** In place of the targets of the namespace's OperatorGroup. */
  targets?: string[];
  /** The CSVs that are deleted beforehand, as in a reinstall. */
  deletesFirst?: string[];
  /** The rules to leave out. */
  skips?: readonly string[];
}

/** Judges bundles that would be applied together, such as an operator and its dependencies. */
export async function preflight(session: Session, request: PreflightRequest): Promise<Review> {
  return (await preflightHops(session, request, [request.bundles]))[0]!;
}

/** Judges each hop against the state that the one before it leaves. */
export async function preflightHops(
  session: Session,
  request: Omit<PreflightRequest, 'bundles'>,
  hops: BundleRequest[][],
): Promise<Review[]> {
  const rollouts = await readRollouts(session, request, hops);
  const judged = await judgeHops(session, request.namespace, rollouts, request.skips, request.newNamespace);
  return judged.map((hop) => hop.review);
}

export async function preflightPlan(session: Session, state: ClusterState, plan: InstallPlan): Promise<Review> {
  const rollout = await readPlanRollout(session, state, plan);
  return (await judgeHops(session, plan.metadata.namespace ?? '', [rollout]))[0]!.review;
}

export async function readPlanRollout(session: Session, state: ClusterState, plan: InstallPlan): Promise<Rollout> {
  const namespace = plan.metadata.namespace ?? '';
  const settings = namespaceModel(state, namespace)
    .movesOf(plan)
    .map(async (move) => ({
      ...settingOf(state, namespace, move),
      shippedBefore: await readShippedRbac(session, state, namespace, move.replaces),
    }));
  return rolloutOfPlan(plan, await readSteps(session, plan), await Promise.all(settings));
}

export async function readRollouts(
  session: Session,
  { namespace, targets, deletesFirst }: Omit<PreflightRequest, 'bundles'>,
  hops: BundleRequest[][],
): Promise<Rollout[]> {
  const state = await session.state();
  const read = async ({
    objects,
    before,
    config,
    installedCrds,
    extension,
    ...move
  }: BundleRequest): Promise<Parameters<typeof rolloutOf>[0][0]> => {
    const setting = settingOf(state, namespace, move);
    const reach = targets ? known(targets) : setting.targets;
    const installed = before?.known && soleRollout(before.value, reach).bundles[0]!;
    return {
      ...setting,
      targets: reach,
      installedCrds,
      extension,
      config: config ?? setting.config,
      shippedBefore: await readShippedRbac(session, state, namespace, move.replaces),
      contents: objects ? { objects: known(objects) } : await findBundleContents(session, { ...move, namespace }),
      ...(before?.known === false && {
        current: { ...before, reason: `There is nothing to compare it with. ${before.reason}` },
      }),
      ...(installed && {
        ...asPredecessor(installed),
        move: { ...setting.move, replaces: installed.move.csv, from: move.from ?? installed.move.to },
      }),
    };
  };
  const rollouts: Rollout[] = [];
  // One hop at a time, so that a long route does not pull all its images at once.
  for (const bundles of hops) {
    rollouts.push(rolloutOf(await Promise.all(bundles.map(read)), rollouts.length === 0 ? deletesFirst : undefined));
  }
  return rollouts;
}

export async function judgeHops(
  session: Session,
  namespace: string,
  rollouts: Rollout[],
  skips: readonly string[] = [],
  newNamespace?: KubeObject,
): Promise<JudgedHop[]> {
  const chained = chainRollouts(rollouts);
  const all = chained.flatMap(({ bundles }) => bundles);
  const [gathered, ownership] = await Promise.all([
    readClusterFacts(session, await session.state(), namespace, all),
    readCrdOwnership(
      session,
      all.flatMap((bundle) => [...plannedCrds(bundle).keys(), ...deletedCrds(bundle)]),
    ),
  ]);
  let cluster: ClusterFacts = { ...gathered, ownership: new Map(ownership.map((crd) => [crd.name, crd])) };
  if (newNamespace) cluster = { ...cluster, namespace: known(newNamespace) };
  const asksServer = !newNamespace && DRY_RUN_RULES.some((rule) => !skips.includes(rule));
  const changed = new Set<string>();
  const judged: JudgedHop[] = [];
  for (const rollout of chained) {
    const facts = asksServer
      ? {
          ...cluster,
          dryRuns: await dryRunRollout(session, rollout, cluster, changed),
          admittedBy: await reviewSecurityConstraints(session, cluster.namespace, rollout.bundles),
        }
      : cluster;
    judged.push({ rollout, cluster: facts, review: judge(rollout, facts, skips) });
    if (judged.length === chained.length) break;
    cluster = clusterAfter(cluster, rollout);
    for (const { kind, name } of rollout.steps) changed.add(objectKey(kind, name));
    for (const { next } of rollout.bundles) {
      const deployments = next.known ? deploymentsOf(next.value, namespace) : [];
      for (const { kind, metadata } of deployments) changed.add(objectKey(kind, metadata.name));
    }
  }
  return judged;
}
