import type { Check, Found, Rule } from '@/lib/base/check/check';
import { groupBy } from '@/lib/base/group-by';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import { labelOf } from '@/lib/catalog/labels';
import type { Bundle, CatalogFinding, CatalogPackage, FilePlace } from '@/lib/catalog/model';

/** What a bundle installs. Each CRD's `status` lists the versions that a cluster has stored by the time it runs this bundle. */
export interface Shipped {
  objects: KubeObject[];
  csv: ClusterServiceVersion;
  crds: Crd[];
}

/** Picks what a check compares of two bundles. The less that is, the more hops share one comparison. */
export type Aspect = (shipped: Shipped) => KubeObject[];

/** Within a package, equal aspects are one array, and equal objects in them are one object. */
export interface BundleAspects {
  name: string;
  /** Its place in the order of versions. */
  rank: number;
  aspects: Map<Aspect, KubeObject[]>;
}

export interface LintedBundle extends Shipped, BundleAspects {
  pkg: CatalogPackage;
  bundle: Bundle;
  isHead: boolean;
  /** By `KIND NAME`, for a bundle folder. */
  places?: Map<string, FilePlace>;
  /** Those from which OLM moves to it, and whose manifests were read. Those that agree in every aspect are together. */
  predecessors: BundleAspects[][];
}

/** `object` is the one at fault. The default is the CSV. */
export type ManifestFault = Omit<Found<CatalogFinding>, 'subject'> & { object?: { kind?: string; name?: string } };

export type ManifestCheck = Check<LintedBundle, CatalogFinding> & { aspect?: Aspect };

interface Judges {
  /** What is wrong with the bundle, however it is reached. */
  alone?(linted: LintedBundle): Iterable<ManifestFault>;
  /** What is wrong with a hop to it. */
  hop?: { aspect: Aspect; run(after: KubeObject[], before: KubeObject[]): Iterable<ManifestFault> };
}

/** A semver template has hops with the square of its bundles, so each pair of aspects is judged only once. */
export function bundleManifestCheck({ alone, hop, ...rule }: Rule & Judges): ManifestCheck {
  const judge = memoize((after: KubeObject[]) => memoize((before: KubeObject[]) => [...hop!.run(after, before)]));
  const run = (linted: LintedBundle): Found<CatalogFinding>[] => {
    const own = [...(alone?.(linted) ?? [])];
    const bySummary = new Map(own.map((fault) => [fault.summary, { fault, froms: [] as BundleAspects[][] }]));
    for (const [before, same] of hop
      ? groupBy(linted.predecessors, ([first]) => first!.aspects.get(hop.aspect)!)
      : []) {
      for (const fault of judge(linted.aspects.get(hop!.aspect)!)(before)) {
        if (!bySummary.has(fault.summary)) bySummary.set(fault.summary, { fault, froms: [] });
        if (!own.includes(bySummary.get(fault.summary)!.fault)) bySummary.get(fault.summary)!.froms.push(...same);
      }
    }
    return [...bySummary.values()].map(({ fault, froms }) => foundIn(linted, fault, froms.flat()));
  };
  return { ...rule, aspect: hop?.aspect, run };
}

function foundIn(
  { pkg, name, csv, places }: LintedBundle,
  { object, ...fault }: ManifestFault,
  froms: BundleAspects[],
): Found<CatalogFinding> {
  const labels = froms.sort((a, b) => a.rank - b.rank).map((from) => labelOf(pkg, from.name));
  const lead = froms.length > 0 ? `From ${listOf(labels, 3)} to ${labelOf(pkg, name)}` : `In ${labelOf(pkg, name)}`;
  const place = places?.get(`${object?.kind} ${object?.name}`) ?? places?.get(`${csv.kind} ${csv.metadata.name}`);
  return { ...fault, subject: { package: pkg.name, bundle: name, ...place }, summary: `${lead}: ${fault.summary}` };
}
