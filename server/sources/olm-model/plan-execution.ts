import { Failure, isFailure } from '@/lib/base/errors';
import type { CustomResourceDefinition, RoleBinding } from '@/lib/base/kube/builtin';
import { apiVersionOf, gvkOf, isKubeObject, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan, PlanStep } from '@/lib/base/kube/olm';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { readPropertiesText } from '@/lib/catalog/properties';
import { appliedApi } from '@/lib/preflight/applied-api';
import { isInstallableKind } from '@/lib/preflight/checks/unsupported-kind';
import { isCopy, PROPERTIES } from '@/lib/state/csv';
import { adoptionMarks, INSTALLED_BY_V1, OWNER_NAME_LABEL } from '@/lib/state/extension-objects';
import { targetsOf } from '@/lib/state/install-modes';
import { parsedManifestOf } from '@/lib/state/plan';
import { GENERATED_BY } from '@/lib/state/restorable';
import { derivedRbac } from './bundle-rbac';
import { manifestsIn } from './bundle-unpacking';
import { withConditions, type Controller } from './controller';
import { checkCrdUpgrade } from './crd-upgrade';
import { INSTALLED_ALONGSIDE } from './csv-requirements';
import { componentKey, hashOf, MANAGED, ownerReferencesTo, ownerLabels } from './ownership';
import type { World } from './world';

const { installPlans, csvs, crds, subscriptions } = RESOURCES;

/** As in OLM the CSV comes first, so a plan that fails later leaves it behind. Each stage is one visible step. */
const STAGES = [[csvs.kind, subscriptions.kind], [crds.kind]];

export const planExecution: Controller<InstallPlan> = {
  type: installPlans,
  async reconcile(world, plan) {
    const { phase, plan: steps = [] } = plan.status ?? {};
    if (phase === 'RequiresApproval' && plan.spec?.approved) {
      await world.setStatus(installPlans, plan, { phase: 'Installing', startTime: world.timestamp() });
    }
    if (phase !== 'Installing') return;
    const [group] = world.in(RESOURCES.operatorGroups, plan.metadata.namespace);
    if (group && !targetsOf(group)?.length) return reportNoTargets(world, plan);

    const open = steps.filter(({ status }) => status === 'Unknown' || status === 'NotPresent');
    const stages = STAGES.map((kinds) => open.filter(({ resource }) => kinds.includes(resource?.kind ?? '')));
    const due = stages.find((stage) => stage.length > 0) ?? open;
    const outcomes = new Map<PlanStep, string>();
    let failure: string | undefined;
    try {
      for (const step of due) {
        if (!isInstallableKind(step.resource?.kind ?? '')) {
          outcomes.set(step, 'UnsupportedResource');
          throw new Failure('invalid', 'the InstallPlan contains invalid data');
        }
        outcomes.set(step, await execute(world, plan, step));
      }
    } catch (error) {
      if (!isFailure(error, 'invalid')) throw error;
      failure = error.message;
    }
    const after = steps.map((step) => ({
      ...step,
      status: outcomes.get(step) ?? (step.status === 'WaitingForApi' ? 'Created' : step.status),
    }));
    const finished = after.every(({ status }) => status === 'Created' || status === 'Present');
    await world.setStatus(installPlans, plan, { plan: after, ...((failure || finished) && ending(world, failure)) });
  },
};

/** OLM takes a group whose selector matches nothing for no group at all, and the plan stays Installing. */
async function reportNoTargets(world: World, plan: InstallPlan): Promise<void> {
  const message = 'no operator group found that is managing this namespace';
  const condition = { type: 'Installed', status: 'False', reason: 'InstallCheckFailed', message };
  await world.setStatus(installPlans, plan, {
    conditions: withConditions(world, plan.status?.conditions, ['Installed'], [condition]),
  });
}

function ending(world: World, message: string | undefined): object {
  const installed = { type: 'Installed', lastTransitionTime: world.timestamp(), lastUpdateTime: world.timestamp() };
  return message
    ? {
        phase: 'Failed',
        message,
        conditions: [{ ...installed, status: 'False', reason: 'InstallComponentFailed', message }],
      }
    : { phase: 'Complete', conditions: [{ ...installed, status: 'True' }] };
}

async function execute(world: World, plan: InstallPlan, step: PlanStep): Promise<string> {
  const shipped = manifestOf(world, plan, step);
  const type = await servedType(world, shipped);
  await world.track(type);
  const object = adopted(world, plan, step, type, { ...shipped, apiVersion: apiVersionOf(type) });
  const namesake = type === csvs && world.find(csvs, object.metadata.namespace, object.metadata.name);
  if (namesake && !isCopy(namesake)) return 'Present';
  if (namesake) await world.remove(csvs, namesake);
  const existing = world.find(type, object.metadata.namespace, object.metadata.name);
  if (existing && type === crds) {
    await checkCrdUpgrade(world, existing as CustomResourceDefinition, object as CustomResourceDefinition);
    await world.patch(type, existing, withoutV1Marks(existing));
  }
  await world.ensure(type, object);
  return existing ? 'Present' : type === crds ? 'WaitingForApi' : 'Created';
}

/** OLM overwrites a CRD's metadata too. Its own labels come back at once, so the model drops only those of OLM v1. */
function withoutV1Marks({ metadata }: KubeObject): object {
  if (!metadata.labels?.[OWNER_NAME_LABEL]) return {};
  const { labels, annotations } = adoptionMarks('', '');
  const cleared = (marks: object): object => Object.fromEntries(Object.keys(marks).map((key) => [key, null]));
  const own = { ...labels, ...INSTALLED_BY_V1.matchLabels, [OWNER_NAME_LABEL]: '' };
  return { metadata: { labels: cleared(own), annotations: cleared(annotations), ownerReferences: null } };
}

function manifestOf(world: World, plan: InstallPlan, step: PlanStep): KubeObject {
  const { group = '', version = '', kind = '', name = '' } = step.resource ?? {};
  const parsed = parsedManifestOf(step) ?? {};
  const inline = { apiVersion: apiVersionOf({ group, version }), kind, ...parsed };
  if (isKubeObject(inline)) return inline;

  const configMap = world.find(RESOURCES.configMaps, String(parsed.namespace), String(parsed.name));
  if (!configMap) throw new Failure('invalid', `error getting bundle configmap: configmaps "${parsed.name}" not found`);
  const shipped = manifestsIn(configMap);
  const inBundle = ({ resource }: PlanStep): KubeObject | undefined =>
    shipped.find((object) => object.kind === resource?.kind && object.metadata.name === resource.name);
  const found = inBundle(step);
  if (found) return found;

  // Derived RBAC is matched by position, since a plan that real OLM wrote has names hashed in OLM's own way.
  const siblings = (plan.status?.plan ?? []).filter(
    (other) => other.resolving === step.resolving && other.resource?.kind === kind && !inBundle(other),
  );
  const csv = shipped.find((object) => object.kind === csvs.kind) as ClusterServiceVersion | undefined;
  const candidates = csv
    ? derivedRbac(csv, plan.metadata.namespace ?? '').filter((object) => object.kind === kind)
    : [];
  const derived = candidates[siblings.indexOf(step)] as RoleBinding | undefined;
  if (!derived) throw new Failure('invalid', `${kind} ${name} is not in the bundle`);
  const renamed = { ...derived, metadata: { ...derived.metadata, name } };
  return derived.roleRef ? ({ ...renamed, roleRef: { ...derived.roleRef, name } } as RoleBinding) : renamed;
}

async function servedType(world: World, object: KubeObject): Promise<ResourceType> {
  const { group, version, kind } = appliedApi(gvkOf(object));
  const fits = (type: ResourceType): boolean => type.group === group && type.version === version && type.kind === kind;
  const type = Object.values(RESOURCES).find(fits) ?? (await world.surroundings.cluster.discover()).types.find(fits);
  if (type) return type;
  throw new Failure(
    'invalid',
    `api-server resource not found installing ${kind} ${object.metadata.name}: GroupVersionKind ${object.apiVersion}, ` +
      `Kind=${kind} not found on the cluster. This API may have been deprecated and removed, ` +
      'see https://kubernetes.io/docs/reference/using-api/deprecation-guide/ for more information.',
  );
}

/** The manifest with the namespace, labels, annotations and owner that OLM gives it. */
function adopted(world: World, plan: InstallPlan, step: PlanStep, type: ResourceType, shipped: KubeObject): KubeObject {
  const { namespace } = plan.metadata;
  const lookup = plan.status?.bundleLookups?.find(({ identifier }) => identifier === step.resolving);
  const packageName = readPropertiesText(lookup?.properties)?.packageName;
  const { status, ...object } = shipped;
  const { name, labels, annotations } = object.metadata;
  const metadata: Required<Pick<KubeObject['metadata'], 'labels' | 'annotations'>> & KubeObject['metadata'] = {
    name,
    namespace: type.namespaced ? namespace : undefined,
    labels: { ...labels, ...MANAGED, ...(packageName && { [componentKey(`${packageName}.${namespace}`)]: '' }) },
    annotations: { ...annotations },
  };
  const csv = world.find(csvs, namespace, step.resolving);
  if (type === csvs) {
    if (lookup?.properties) metadata.annotations[PROPERTIES] = lookup.properties;
    if (lookup?.replaces) object.spec = { ...(object.spec as object), replaces: lookup.replaces };
  } else if (type === subscriptions) {
    metadata.annotations[GENERATED_BY] = plan.metadata.name;
  } else if (type === crds) {
    const installedWith = `${namespace}/${step.resolving}`;
    metadata.annotations[INSTALLED_ALONGSIDE + hashOf(installedWith, 16)] = installedWith;
  } else if (csv && type.namespaced) {
    metadata.ownerReferences = ownerReferencesTo(csv);
  } else if (csv) {
    Object.assign(metadata.labels, ownerLabels(csv));
  }
  return { ...object, metadata };
}
