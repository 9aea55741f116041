import type { Condition } from '@/lib/base/kube/objects';
import type { InstallPlan, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { findBundle, findChannel } from '@/lib/catalog/model';
import { catalogIdOf, subscribedCatalog, subscribedPackage, visibleCatalogs } from '@/lib/state/catalogs';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { findCsv } from '@/lib/state/csv';
import { GENERATED_BY } from '@/lib/state/restorable';
import { withConditions, type Controller } from './controller';
import { componentKey, manifest, referenceTo } from './ownership';
import type { World } from './world';

const PLAN_CONDITIONS = ['InstallPlanPending', 'InstallPlanFailed'];
const DEPRECATIONS = ['PackageDeprecated', 'ChannelDeprecated', 'BundleDeprecated', 'Deprecated'];

/** Keeps a Subscription's status in line with its plan, its CSV and the catalogs. */
export const subscriptionStatus: Controller<Subscription> = {
  type: RESOURCES.subscriptions,
  async reconcile(world, listed) {
    const subscription = await adopt(world, listed);
    const { metadata, status } = subscription;
    const state = world.state();
    const plan = world.find(RESOURCES.installPlans, metadata.namespace, status?.installPlanRef?.name);
    const conditions = withConditions(
      world,
      status?.conditions,
      ['CatalogSourcesUnhealthy', ...PLAN_CONDITIONS, ...DEPRECATIONS],
      [catalogHealth(state, subscription), ...planConditions(plan), ...deprecations(state, subscription)],
    );
    const lastUpdated = status?.lastUpdated ?? world.timestamp();
    await world.setStatus(RESOURCES.subscriptions, subscription, {
      ...progress(world, subscription, plan),
      conditions,
      lastUpdated,
      catalogHealth: visibleCatalogs(state, metadata.namespace ?? '').map((source) => ({
        catalogSourceRef: referenceTo(source),
        healthy: true,
        lastUpdated,
      })),
    });
  },
};

export function pendingOn(plan: InstallPlan, currentCSV: string | undefined): object {
  const installPlanGeneration = plan.spec?.generation;
  return { state: 'UpgradePending', currentCSV, installPlanRef: referenceTo(plan), installPlanGeneration };
}

async function adopt(world: World, subscription: Subscription): Promise<Subscription> {
  const name = `${subscription.spec?.name}.${subscription.metadata.namespace}`;
  if (!world.find(RESOURCES.operators, undefined, name)) {
    await world.create(RESOURCES.operators, manifest(RESOURCES.operators, { name }, { spec: {} }));
  }
  return world.patch(RESOURCES.subscriptions, subscription, { metadata: { labels: { [componentKey(name)]: '' } } });
}

function progress(world: World, { metadata, spec, status }: Subscription, plan: InstallPlan | undefined): object {
  if (!status?.currentCSV) {
    const generator = world.find(RESOURCES.installPlans, metadata.namespace, metadata.annotations?.[GENERATED_BY]);
    return generator ? pendingOn(generator, spec?.startingCSV) : {};
  }
  if (findCsv(world.state(), metadata.namespace, status.currentCSV)) {
    return { state: 'AtLatestKnown', installedCSV: status.currentCSV };
  }
  // OLM saves this reset only along with a change of conditions, so it misses a plan that was Complete.
  const lostPlan = !plan && status.conditions?.some(({ type = '' }) => PLAN_CONDITIONS.includes(type));
  return lostPlan
    ? { state: null, currentCSV: null, installPlanRef: null, installplan: null }
    : { state: 'UpgradePending' };
}

export function planConditions(plan: InstallPlan | undefined): Condition[] {
  const { phase = 'InstallPlanNotYetReconciled', message } = plan?.status ?? {};
  if (!plan || phase === 'Complete') return [];
  return phase === 'Failed'
    ? [{ type: 'InstallPlanFailed', status: 'True', reason: 'InstallComponentFailed', message }]
    : [{ type: 'InstallPlanPending', status: 'True', reason: phase }];
}

function catalogHealth(state: ClusterState, subscription: Subscription): Condition {
  const type = 'CatalogSourcesUnhealthy';
  const wanted = catalogKey(subscribedCatalog(subscription));
  const visible = visibleCatalogs(state, subscription.metadata.namespace ?? '');
  return visible.some((source) => catalogKey(catalogIdOf(source)) === wanted)
    ? { type, status: 'False', reason: 'AllCatalogSourcesHealthy', message: 'all available catalogsources are healthy' }
    : {
        type,
        status: 'True',
        reason: 'UnhealthyCatalogSourceFound',
        message: `targeted catalogsource ${wanted} missing`,
      };
}

function deprecations(state: ClusterState, subscription: Subscription): Condition[] {
  const pkg = subscribedPackage(state, subscription);
  const channel = pkg && findChannel(pkg, subscription.spec?.channel);
  const bundle = pkg && findBundle(pkg, subscription.status?.installedCSV);
  if (!bundle) return [];
  const found = Object.entries({ Package: pkg, Channel: channel, Bundle: bundle }).flatMap(([level, part]) =>
    part?.deprecation
      ? [
          {
            type: `${level}Deprecated`,
            status: 'True',
            message: `olm.${level.toLowerCase()}/${part.name}: ${part.deprecation}`,
          },
        ]
      : [],
  );
  const summary = { type: 'Deprecated', status: 'True', message: found.map(({ message }) => message).join('; ') };
  return found.length > 0 ? [...found, summary] : [];
}
