import { known, type Fact, type Unknown } from '@/lib/base/check/fact';
import { gvkOf, type Gvk, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, CsvSummary } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import type { Requirement } from '@/lib/catalog/properties';
import type { OperatorId } from '@/lib/state/operator';
import type { Move } from '@/lib/state/plan';
import { checkManifest } from './manifest-shape';
import type { ExtensionFacts } from './v1/extension-review';

/** One object that OLM applies. */
export interface ResolvedStep extends Gvk {
  /** Its place among all the steps of the rollout. */
  index: number;
  name: string;
  /** The CSV that it belongs to. */
  csv: string;
  /** `csv` is an object that OLM derives from the CSV's permissions; `catalog` is a pull secret that it copies. */
  origin: 'bundle' | 'inline' | 'csv' | 'catalog';
  manifest: Fact<KubeObject>;
  /** OLM passes over an optional step whose kind is not served. */
  optional?: boolean;
}

/** As much as is known of a bundle. */
export interface BundleContents {
  objects: Fact<KubeObject[]>;
  /** Why `objects`, though known, lacks some files. */
  gap?: string;
  /** What a catalog or the package server says of its CSV. */
  description?: CsvSummary;
  requires?: Requirement[];
  version?: string;
}

/** One bundle in a rollout: what runs now, and what would replace it. */
export interface PlannedBundle extends Pick<BundleContents, 'description' | 'requires'> {
  namespace: string;
  move: Move;
  steps: ResolvedStep[];
  /** Why the bundle may hold more than `steps`. */
  unread?: string;
  next: Fact<ClusterServiceVersion>;
  /** Known to be absent on a first install. */
  current: Fact<ClusterServiceVersion | undefined>;
  /** The `objectKey` of each role and binding that the installed bundle shipped. */
  shippedBefore: string[];
  /** The namespaces that its OperatorGroup targets. */
  targets: Fact<string[]>;
  /** The Subscription's `spec.config`. */
  config?: Record<string, unknown>;
  /** Under OLM v1, the CRDs of the bundle that it replaces. Those that this one does not ship are deleted. */
  installedCrds?: Fact<string[]>;
  /** Set where OLM v1 applies it. */
  extension?: ExtensionFacts;
}

/** Bundles that are applied together, as those of one InstallPlan are. */
export interface Rollout {
  bundles: PlannedBundle[];
  steps: ResolvedStep[];
  /** The CSVs that are deleted beforehand, as in a reinstall. Their Deployments and Pods go with them. */
  deletesFirst?: string[];
}

export type BundleSetting = Pick<
  PlannedBundle,
  'namespace' | 'move' | 'current' | 'shippedBefore' | 'targets' | 'config' | 'installedCrds' | 'extension'
>;

/** Unread manifests leave most checks blind, and are one gap. */
export function unreadManifests(reason: string): Unknown {
  return { known: false, reason, rule: 'manifests' };
}

export function asManifests<T>(fact: Fact<T>): Fact<T> {
  return fact.known ? fact : unreadManifests(fact.reason);
}

/** A check of a bundle's steps cannot pass while there may be more of them. */
export function unreadSteps({ unread }: PlannedBundle): Unknown[] {
  return unread ? [unreadManifests(unread)] : [];
}

export const checkedManifest = memoize((object: KubeObject) => asManifests(checkManifest(object)));

/** The rollout of bundles that have no plan yet. Its order is not known, so no CRD is taken to come too late. */
export function rolloutOf(bundles: (BundleSetting & { contents: BundleContents })[], deletesFirst?: string[]): Rollout {
  const isCrd = ({ kind }: Gvk): number => Number(kind === 'CustomResourceDefinition');
  const steps = bundles
    .flatMap(({ move, contents: { objects } }) =>
      (objects.known ? objects.value : []).map((object) => ({
        ...gvkOf(object),
        name: object.metadata.name,
        csv: move.csv,
        origin: 'bundle' as const,
        manifest: checkedManifest(object),
      })),
    )
    .sort((a, b) => isCrd(b) - isCrd(a))
    .map((step, index) => ({ ...step, index }));
  const planned = bundles.map(({ contents: { objects, gap, description, requires, version }, ...setting }) => {
    const own = steps.filter(({ csv }) => csv === setting.move.csv);
    const next = objects.known ? plannedCsv(own, setting.move.csv) : unreadManifests(objects.reason);
    const to = setting.move.to ?? version ?? (next.known ? next.value.spec?.version : undefined);
    const unread = objects.known ? gap : objects.reason;
    return { ...setting, move: { ...setting.move, to }, steps: own, unread, next, description, requires };
  });
  return { bundles: planned, steps, deletesFirst };
}

export function operatorIdOf({ extension, namespace, move }: PlannedBundle): OperatorId {
  return extension
    ? { generation: 'v1', namespace, name: extension.name }
    : { generation: 'v0', namespace, name: move.subscription ?? move.csv };
}

export function stepsOfKind(steps: ResolvedStep[], kind: string): ResolvedStep[] {
  return steps.filter((step) => step.kind === kind);
}

export function plannedCsv(steps: ResolvedStep[], name: string): Fact<ClusterServiceVersion> {
  const step = steps.find(({ kind, csv }) => kind === 'ClusterServiceVersion' && csv === name);
  return (
    (step?.manifest as Fact<ClusterServiceVersion> | undefined) ?? unreadManifests(`No manifest of ${name} is a CSV.`)
  );
}

/** The part of the new CSV that a catalog also describes, and so is often known when the manifests are not. */
export function summaryOf({ next, description }: PlannedBundle): Fact<CsvSummary> {
  if (next.known) return known(next.value.spec ?? {});
  return description ? known(description) : next;
}
