import { gvkOf, type KubeObject, type ObjectMeta } from '@/lib/base/kube/objects';
import type { InstallPlan, PlanStep } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Property } from '@/lib/catalog/properties';
import { comparePlans } from '@/lib/state/plan';
import { isManual } from '@/lib/state/approval-mode';
import { derivedRbac } from './bundle-rbac';
import { bundleConfigMapName, manifestsIn } from './bundle-unpacking';
import { componentKey, manifest, ownerReferencesTo } from './ownership';
import type { ChosenBundle } from './solver';
import type { World } from './world';

const KEPT_PLANS = 5;

/** One plan for the whole namespace, owned by every Subscription in it, and Manual if any of them is. */
export async function writePlan(world: World, namespace: string, choices: ChosenBundle[]): Promise<InstallPlan> {
  const type = RESOURCES.installPlans;
  const subscriptions = world.in(RESOURCES.subscriptions, namespace);
  const earlier = world.in(type, namespace).toSorted(comparePlans);
  const manual = subscriptions.some(isManual);
  const clusterServiceVersionNames = choices.map(({ bundle }) => bundle.name);
  // A reinstalled Subscription has no generation, while its old plans live on where a neighbour owns them too.
  const finished = earlier.filter(({ status }) => status?.phase === 'Complete' || status?.phase === 'Failed');
  const generations = [
    ...subscriptions.map(({ status }) => status?.installPlanGeneration ?? 0),
    ...finished.map(({ spec }) => spec?.generation ?? 0),
  ];
  const generation = Math.max(0, ...generations) + 1;

  // A step that was interrupted after writing its plan must not write a second.
  const written = earlier.find(
    ({ spec }) =>
      spec?.generation === generation && `${spec.clusterServiceVersionNames}` === `${clusterServiceVersionNames}`,
  );
  const metadata: Partial<ObjectMeta> = {
    generateName: 'install-',
    namespace,
    labels: Object.fromEntries(choices.map(({ packageName }) => [componentKey(`${packageName}.${namespace}`), ''])),
    ownerReferences: subscriptions.flatMap((subscription) => ownerReferencesTo(subscription)),
  };
  const spec = { approval: manual ? 'Manual' : 'Automatic', approved: !manual, clusterServiceVersionNames, generation };
  const plan = written ?? (await world.create(type, manifest(type, metadata as ObjectMeta, { spec })));
  if (plan.status?.phase) return plan;

  for (const old of earlier.slice(KEPT_PLANS - 1)) await world.remove(type, old);
  return world.setStatus(type, plan, {
    phase: manual ? 'RequiresApproval' : 'Installing',
    catalogSources: [...new Set(choices.map(({ catalog }) => catalog.name))],
    bundleLookups: choices.map((choice) => ({
      path: choice.bundle.image,
      identifier: choice.bundle.name,
      replaces: choice.replaces ?? '',
      catalogSourceRef: choice.catalog,
      properties: propertiesText(choice),
    })),
    plan: choices.flatMap((choice) => stepsFor(world, namespace, choice)),
  });
}

function stepsFor(world: World, namespace: string, choice: ChosenBundle): PlanStep[] {
  const { catalog, bundle } = choice;
  const name = bundleConfigMapName(choice);
  const pointer = JSON.stringify({
    ...{ kind: 'ConfigMap', name, namespace: catalog.namespace },
    ...{ catalogSourceName: catalog.name, catalogSourceNamespace: catalog.namespace },
    ...{ replaces: choice.replaces ?? '', properties: propertiesText(choice) },
  });
  const step = (object: KubeObject, text: string): PlanStep => ({
    resolving: bundle.name,
    status: 'Unknown',
    resource: {
      ...gvkOf(object),
      ...{ name: object.metadata.name, sourceName: catalog.name, sourceNamespace: catalog.namespace, manifest: text },
    },
  });

  const shipped = manifestsIn(world.find(RESOURCES.configMaps, catalog.namespace, name)!);
  const csvs = shipped.filter(({ kind }) => kind === RESOURCES.csvs.kind) as Parameters<typeof derivedRbac>[0][];
  const objects = [...new Set([...csvs, ...shipped]), ...csvs.flatMap((csv) => derivedRbac(csv, namespace))];
  const generated = choice.subscription ? [] : [subscriptionFor(choice, namespace)];
  return [
    ...objects.map((object) => step(object, pointer)),
    ...generated.map((subscription) => step(subscription, JSON.stringify(subscription))),
  ];
}

function subscriptionFor({ packageName, channel, catalog, bundle }: ChosenBundle, namespace: string): KubeObject {
  const name = [packageName, channel, catalog.name, catalog.namespace].join('-');
  const from = { source: catalog.name, sourceNamespace: catalog.namespace };
  const spec = { name: packageName, channel, ...from, startingCSV: bundle.name, installPlanApproval: 'Automatic' };
  return manifest(RESOURCES.subscriptions, { name, namespace }, { spec });
}

export function bundlePropertiesOf({ packageName, bundle }: Pick<ChosenBundle, 'packageName' | 'bundle'>): Property[] {
  return [
    { type: 'olm.package', value: { packageName, version: bundle.version } },
    ...bundle.provides.map((value) => ({ type: 'olm.gvk', value })),
    ...bundle.requires
      .filter(({ type }) => ['package', 'gvk', 'label'].includes(type))
      .map(({ type, ...value }) => ({ type: `olm.${type}.required`, value })),
  ];
}

function propertiesText(choice: ChosenBundle): string {
  return JSON.stringify({ properties: bundlePropertiesOf(choice) });
}
