import { countOf, listOf } from '@/lib/base/text/words';
import { withDataLoss } from '@/lib/changes/backup';
import { describeSequels, sequelsOf } from '@/lib/changes/catalog-forecast';
import type { Change } from '@/lib/changes/change';
import { operatorRuns, planWaits } from '@/lib/changes/expectation';
import { describeHarms } from '@/lib/features/doctor/repairs/judge';
import type { ResolvedBundle } from '@/lib/resolver/v0/result';
import { contentsOf } from '@/lib/state/catalogs';
import { catalogIdOfKey, catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { preflight, type BundleRequest } from '@/server/preflight/preflight';
import type { Session } from '@/server/session/session';

const MAX_PLANS_CHECKED = 10;
const MAX_NAMED = 50;

export function bundleRequestOf({ bundle, package: name, catalog, replaces }: ResolvedBundle): BundleRequest {
  return { csv: bundle, package: name, catalog: catalogIdOfKey(catalog), replaces: replaces?.name };
}

/** The session does not know a catalog that is not served yet, so its bundles are looked up here. */
async function withManifestsReadAhead(
  session: Session,
  state: ClusterState,
  { reloads }: Change,
  bundle: BundleRequest,
): Promise<BundleRequest & { isUnseen?: boolean }> {
  if (reloads?.contents !== 'read' || catalogKey(bundle.catalog!) !== catalogKey(reloads)) return bundle;
  const found = await session.bundles.manifests(
    { packageName: bundle.package, name: bundle.csv },
    contentsOf(state, reloads),
  );
  return found.known ? { ...bundle, objects: found.value.objects } : { ...bundle, isUnseen: true };
}

/**
 * Adds what OLM goes on to do once a catalog is touched or the change is out of its way. That was due anyway, and a
 * catalog that is down stops every other namespace too, so a plan that would go wrong, or that cannot be known, is no
 * reason to refuse: it must be confirmed by typing.
 */
export async function withUnblockedPlans(
  session: Session,
  state: ClusterState,
  change: Change,
  unblocks: string[] = [],
): Promise<Change> {
  const { sequels, catalog, hasGap } = sequelsOf(state, change, unblocks);
  if (!catalog && sequels.length === 0) return change;
  const planned = sequels.flatMap(({ namespace, waits, plans: [first] }) =>
    first ? { namespace, waits, bundles: first.map(bundleRequestOf) } : [],
  );
  const due = planned.filter(({ waits }) => !waits);
  const requests = await Promise.all(
    due.slice(0, MAX_PLANS_CHECKED).map(async ({ namespace, bundles }) => ({
      namespace,
      bundles: await Promise.all(bundles.map((bundle) => withManifestsReadAhead(session, state, change, bundle))),
    })),
  );
  const judged = await Promise.all(requests.map((request) => preflight(session, request)));
  const unseen = requests.flatMap(({ bundles }) => bundles.flatMap(({ csv, isUnseen }) => (isUnseen ? csv : [])));
  const harms = judged.map(describeHarms);
  const unforeseen = sequels.flatMap(({ namespace, unforeseen }) =>
    unforeseen.map((name) => `${name} in ${namespace}`),
  );
  const doubts = [
    ...harms.flatMap((harm, at) => (harm ? `The plan in ${due[at]!.namespace} would go wrong. ${harm}` : [])),
    ...(unforeseen.length > 0
      ? [
          `olmscope cannot know what OLM will then find in its catalogs. Approval is Automatic for ${listOf(unforeseen, MAX_NAMED)}, so OLM may install or upgrade ${unforeseen.length > 1 ? 'them' : 'it'} at once, without asking.`,
        ]
      : []),
    ...(unseen.length > 0
      ? [`The manifests of ${listOf([...new Set(unseen)])} could not be read, so those upgrades are not reviewed.`]
      : []),
    ...(hasGap
      ? [
          'olmscope cannot know which upgrades follow, since you may not read every Subscription that can see this catalog.',
        ]
      : []),
  ];
  const unjudged = sequels.filter(({ waits }) => !waits).flatMap(({ plans }) => plans).length - judged.length;
  const word = catalog?.name ?? sequels[0]!.namespace;
  // A forecast of the new contents is the answer, and so comes first. It names all but the dependencies.
  const lead = Number(change.reloads?.contents === 'read');
  const untold = lead
    ? sequels.map((each) => ({ ...each, plans: each.plans.map((plan) => plan.filter((hop) => hop.isNewDependency)) }))
    : sequels;
  const followed: Change = {
    ...change,
    restarts: sequels.flatMap(({ restarts }) => restarts),
    confirmByTyping: change.confirmByTyping ?? (doubts.length > 0 ? word : undefined),
    consequences: [
      ...(change.consequences ?? []).slice(0, lead),
      ...doubts,
      ...(change.consequences ?? []).slice(lead),
      ...describeSequels(untold),
      ...(unjudged > 0 ? [`Nothing was checked about ${countOf(unjudged, 'later plan')} of these.`] : []),
      ...(doubts.length + due.length === 0 ? ['No operator is upgraded without approval because of this.'] : []),
    ],
    expected: [
      ...planned
        .slice(0, MAX_PLANS_CHECKED)
        .flatMap(({ namespace, bundles, waits }) =>
          bundles.map(({ csv }) => (waits ? planWaits : operatorRuns)(namespace, csv)),
        ),
      ...(change.expected ?? []),
    ],
  };
  return withDataLoss(followed, [change, ...judged], word);
}
