import { groupBy } from '@/lib/base/group-by';
import { compareText } from '@/lib/base/text/words';
import { isKnown } from '@/lib/state/collection';
import type { ClusterSummary, FleetCell } from './cluster-summary';
import { differencesAmong, type Setting, type ComparedSettings } from './settings';

/** One package in one namespace, across the clusters. */
export interface FleetRow {
  namespace: string;
  package: string;
  title: string;
  cells: (FleetCell | 'absent' | 'unknown')[];
  /** Its version, among the clusters that could be read. */
  differs: boolean;
  /** The settings that differ, among the clusters that have it. */
  differences: Setting[];
}

export const versionIn = (cell: FleetRow['cells'][number]): string | undefined =>
  typeof cell === 'string' ? undefined : cell.version;

export const settingsIn = (cells: FleetRow['cells']): ComparedSettings[] =>
  cells.flatMap((cell) => (typeof cell === 'string' ? [] : (cell.settings ?? [])));

/** Those at different versions come first, then those that some cluster lacks, then those that are set up differently. A cluster that has not answered is `undefined`. */
export function fleetRows(clusters: (ClusterSummary | undefined)[]): FleetRow[] {
  const placed = clusters.flatMap((cluster, column) => (cluster?.operators ?? []).map((cell) => ({ cell, column })));
  const rows = [...groupBy(placed, ({ cell }) => `${cell.namespace}/${cell.package}`).values()].map((found) => {
    const { namespace, package: name, title } = found[0]!.cell;
    const cells = clusters.map((cluster, index): FleetRow['cells'][number] => {
      // A Subscription that waits beside an orphaned CSV of its package makes two; the one that runs counts.
      const own = found.filter(({ column }) => column === index).map(({ cell }) => cell);
      const cell = own.find(({ version }) => version) ?? own[0];
      if (!cluster || (!cell?.version && !isKnown(cluster.freshness, namespace))) return 'unknown';
      const isExtension = found.some((each) => each.cell.generation);
      return cell ?? (isExtension && cluster.hidesExtensions ? 'unknown' : 'absent');
    });
    const versions = new Set(cells.filter((cell) => cell !== 'unknown').map(versionIn));
    return {
      namespace,
      package: name,
      title,
      cells,
      differs: versions.size > 1,
      differences: differencesAmong(settingsIn(cells)),
    };
  });
  const runsSeveral = ({ cells }: FleetRow): number =>
    Number(new Set(cells.flatMap((cell) => versionIn(cell) ?? [])).size > 1);
  return rows.sort(
    (a, b) =>
      runsSeveral(b) - runsSeveral(a) ||
      Number(b.differs) - Number(a.differs) ||
      Number(b.differences.length > 0) - Number(a.differences.length > 0) ||
      compareText(a.namespace, b.namespace) ||
      compareText(a.package, b.package),
  );
}
