import { known, unknown, type Fact } from '@/lib/base/check/fact';
import { apiVersionOf, gvkOf, isRecord, type Gvk, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, InstallPlan, PlanStep } from '@/lib/base/kube/olm';
import { isSecret } from '@/lib/base/kube/sanitize';
import { memoize } from '@/lib/base/memoize';
import { readPropertiesText } from '@/lib/catalog/properties';
import { parsedManifestOf } from '@/lib/state/plan';
import { appliedApi } from './applied-api';
import { derivedObjects, hasDerivedName } from './derived-objects';
import { gvkKey } from './cluster-facts';
import { checkManifest } from './manifest-shape';
import {
  asManifests,
  checkedManifest,
  plannedCsv,
  stepsOfKind,
  unreadManifests,
  type BundleSetting,
  type ResolvedStep,
  type Rollout,
} from './rollout';

/** What a bundle's ConfigMap holds. */
export interface UnpackedBundle {
  objects: KubeObject[];
  /** One sentence for each file that could not be read. */
  problems: string[];
}

export interface BundlePointer {
  namespace: string;
  name: string;
}

const POINTER_FIELDS = ['name', 'namespace', 'catalogSourceName', 'catalogSourceNamespace'];

export function pointerOf(step: PlanStep): BundlePointer | undefined {
  const manifest = parsedManifestOf(step);
  const isPointer =
    manifest?.kind === 'ConfigMap' && POINTER_FIELDS.every((key) => typeof manifest[key] === 'string' && manifest[key]);
  return isPointer ? (manifest as unknown as BundlePointer) : undefined;
}

/** Go reads a CSV's field names in any case, so its step can have an `apiVersion` that the file seems to lack. */
const keyOf = (api: Gvk, name: string): string =>
  `${gvkKey(api.kind === 'ClusterServiceVersion' ? appliedApi(api) : api)}/${name}`;

const indexOf = memoize(
  ({ objects }: UnpackedBundle) =>
    new Map(objects.map((object) => [keyOf(gvkOf(object), object.metadata.name), object])),
);

/** Each step with its real manifest. One that cannot be read spoils no other. */
export function resolveSteps(
  plan: InstallPlan,
  bundleAt: (pointer: BundlePointer) => Fact<UnpackedBundle>,
): ResolvedStep[] {
  const steps = (plan.status?.plan ?? []).map((step, index): ResolvedStep => {
    const identity = { ...identityOf(step), index, optional: step.optional };
    const pointer = pointerOf(step);
    if (pointer)
      return {
        ...identity,
        origin: 'bundle',
        manifest: asManifests(findInBundle(identity, bundleAt(pointer), pointer)),
      };
    if (isSecret(step.resource) && !step.resource?.manifest) {
      const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: identity.name } };
      return { ...identity, origin: 'catalog', manifest: known(secret) };
    }
    return { ...identity, origin: 'inline', manifest: asManifests(inlineManifest(step)) };
  });
  return fillDerivedSteps(steps, plan.metadata.namespace ?? '');
}

export function rolloutOfPlan(plan: InstallPlan, steps: ResolvedStep[], settings: BundleSetting[]): Rollout {
  const bundles = settings.map((setting) => {
    const own = steps.filter(({ csv }) => csv === setting.move.csv);
    const [csvStep] = stepsOfKind(own, 'ClusterServiceVersion');
    // A bundle's dependencies are in the properties that travel with its step, not in its CSV.
    const properties = csvStep && parsedManifestOf(plan.status!.plan![csvStep.index]!)?.properties;
    const requires = readPropertiesText(typeof properties === 'string' ? properties : undefined)?.requires;
    const unread = csvStep ? undefined : `The plan has no step for ${setting.move.csv}.`;
    const next = unread ? unreadManifests(unread) : plannedCsv(own, setting.move.csv);
    return { ...setting, steps: own, unread, next, requires };
  });
  return { bundles, steps };
}

type Identity = Pick<ResolvedStep, 'group' | 'version' | 'kind' | 'name' | 'csv'>;

function identityOf({ resource, resolving }: PlanStep): Identity {
  const { group = '', version = '', kind = '', name = '' } = resource ?? {};
  const csv = kind === 'ClusterServiceVersion' ? name : (resolving ?? '');
  return { group, version, kind: kind === 'BundleSecret' ? 'Secret' : kind, name, csv };
}

function findInBundle(step: Identity, bundle: Fact<UnpackedBundle>, pointer: BundlePointer): Fact<KubeObject> {
  if (!bundle.known) return bundle;
  const object = indexOf(bundle.value).get(keyOf(step, step.name));
  if (object) return checkedManifest(object);
  const missing = `${step.kind} ${step.name} is not among the readable files of ConfigMap ${pointer.namespace}/${pointer.name}.`;
  return unknown([missing, ...bundle.value.problems.slice(0, 3)].join(' '));
}

/** OLM leaves `apiVersion` and `kind` out of the manifests that it writes itself. */
const inlineManifest = memoize((step: PlanStep): Fact<KubeObject> => {
  const { name, kind, ...groupVersion } = identityOf(step);
  const parsed = parsedManifestOf(step);
  if (!parsed) return unknown(`The manifest of ${kind} ${name} is not a JSON object.`);
  const metadata = { ...(isRecord(parsed.metadata) ? parsed.metadata : {}), name };
  return checkManifest({ ...parsed, apiVersion: apiVersionOf(groupVersion), kind, metadata });
});

/** The steps that OLM derives from a CSV point at the ConfigMap like the others, but are not in it. */
function fillDerivedSteps(steps: ResolvedStep[], namespace: string): ResolvedStep[] {
  const filled = new Map<ResolvedStep, KubeObject>();
  for (const name of new Set(steps.map(({ csv }) => csv))) {
    const csv: Fact<ClusterServiceVersion> = plannedCsv(steps, name);
    if (!csv.known) continue;
    const own = steps.filter((step) => step.csv === name);
    const open = own.filter(
      (step) =>
        step.kind === 'ServiceAccount' ||
        (step.origin === 'bundle' && !step.manifest.known && hasDerivedName(step.name, name)),
    );
    for (const [step, object] of derivedObjects(csv.value, namespace, open)) {
      if (!step.manifest.known) filled.set(step, object);
    }
  }
  return steps.map((step) =>
    filled.has(step) ? { ...step, origin: 'csv', manifest: known(filled.get(step)!) } : step,
  );
}
