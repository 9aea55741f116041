import { known, type Fact } from '@/lib/base/check/fact';
import { gvkOf, type Gvk, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, CsvSummary } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Bundle } from '@/lib/catalog/model';
import type { Requirement } from '@/lib/catalog/properties';
import type { BundleContents } from '@/lib/preflight/rollout';
import type { CatalogId } from '@/lib/state/cluster-state';
import { apisOf, factsOfCsv } from '@/lib/state/csv';
import { maximaInAnnotations, maximaOfBundle } from '@/lib/state/max-openshift';
import type { Generation } from '@/lib/state/operator';

/** What one version of an operator asks of a cluster. */
export interface OperatorVersion {
  name: string;
  version: string;
  catalog?: CatalogId;
  maxOpenShift: string[];
  minKubeVersion?: string;
  requires: Gvk[];
  /** The kinds of its manifests. Absent until they have been looked for. */
  ships?: Fact<Gvk[]>;
  /** Why `ships`, though known, may lack some. */
  unreadFiles?: string;
}

function requiredApis(summary: CsvSummary | undefined, requirements: Requirement[]): Gvk[] {
  const plain = (requirement: Requirement): Gvk[] =>
    requirement.type === 'gvk'
      ? [requirement]
      : requirement.type === 'all'
        ? requirement.constraints.flatMap(plain)
        : [];
  return [...(summary?.nativeAPIs ?? []), ...apisOf(summary, 'required'), ...requirements.flatMap(plain)];
}

export function versionOfCsv(csv: ClusterServiceVersion, catalog?: CatalogId): OperatorVersion {
  const { version, requires } = factsOfCsv(csv);
  return {
    name: csv.metadata.name,
    version: version || csv.metadata.name,
    catalog,
    maxOpenShift: maximaInAnnotations(csv.metadata.annotations),
    minKubeVersion: csv.spec?.minKubeVersion,
    requires: requiredApis(csv.spec, requires),
  };
}

export function versionOfBundle(bundle: Bundle, catalog: CatalogId, generation: Generation = 'v0'): OperatorVersion {
  const { name, version, csv, requires } = bundle;
  return {
    name,
    version,
    catalog,
    maxOpenShift: maximaOfBundle(bundle, generation),
    minKubeVersion: csv?.minKubeVersion,
    requires: requiredApis(csv, requires),
  };
}

/** A catalog may list a bundle without its CSV, so the manifests can add to every field. */
export function withContents(version: OperatorVersion, { objects, gap, description }: BundleContents): OperatorVersion {
  const isCsv = (object: KubeObject): object is ClusterServiceVersion => object.kind === RESOURCES.csvs.kind;
  const csv = objects.known ? objects.value.find(isCsv) : undefined;
  const summary = csv?.spec ?? description;
  return {
    ...version,
    maxOpenShift:
      version.maxOpenShift.length > 0 ? version.maxOpenShift : maximaInAnnotations(csv?.metadata.annotations),
    minKubeVersion: version.minKubeVersion ?? summary?.minKubeVersion,
    requires: [...version.requires, ...requiredApis(summary, [])],
    ships: version.ships ?? (objects.known ? known(objects.value.map(gvkOf)) : objects),
    unreadFiles: gap,
  };
}
