import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import type { Requirement } from '@/lib/catalog/properties';
import { meetsRequirement } from '@/lib/catalog/requirements';
import type { ClusterState } from '@/lib/state/cluster-state';
import { factsOfCsv, isCopy, originalCsvs } from '@/lib/state/csv';

/** The operators that need one of these CSVs: neighbours by any requirement, and others by its CRDs. */
export function dependentsOf(
  state: ClusterState,
  csvs: ClusterServiceVersion[],
  packageName: string | undefined,
): ClusterServiceVersion[] {
  const needs = (other: ClusterServiceVersion, csv: ClusterServiceVersion): boolean => {
    const isNeighbour = other.metadata.namespace === csv.metadata.namespace;
    const facts = factsOfCsv(csv);
    return factsOfCsv(other).requires.some(
      (requirement) =>
        (isNeighbour || (requirement.type === 'gvk' && !hasOwnProvider(state, other, requirement))) &&
        meetsRequirement(requirement, facts.packageName ?? packageName ?? '', facts),
    );
  };
  return state.csvs.items.filter(
    (other) => !isCopy(other) && !csvs.includes(other) && csvs.some((csv) => needs(other, csv)),
  );
}

function hasOwnProvider(state: ClusterState, csv: ClusterServiceVersion, requirement: Requirement): boolean {
  return originalCsvs(state, csv.metadata.namespace).some((neighbour) =>
    meetsRequirement(requirement, '', factsOfCsv(neighbour)),
  );
}
