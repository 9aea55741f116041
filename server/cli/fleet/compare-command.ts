import { toYaml } from '@/lib/base/documents/yaml';
import { Failure, isFailure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import type { ClusterSummary } from '@/lib/features/fleet/cluster-summary';
import { fleetRows, versionIn, type FleetRow } from '@/lib/features/fleet/matrix';
import type { Promotion } from '@/lib/features/fleet/promotion';
import { isKnown } from '@/lib/state/collection';
import { readClusterSummary, readPromotion } from '@/server/features/fleet/fleet';
import { sourceOfCluster } from '@/server/session/named-clusters';
import type { SourceOptions } from '@/server/session/open-source';
import { doubtAbout } from '@/server/session/namespaces';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { printDocument, printJson, printLines, printMessage, tableLines } from '../output';
import { withSession } from '../with-session';

type CompareOptions = SourceOptions & { pins?: boolean; json?: boolean };

export async function runCompare(clusters: string[], options: CompareOptions): Promise<void> {
  if (options.snapshot || options.context)
    throw new Failure('invalid', 'Name each cluster as an argument: a snapshot, or context:NAME.');
  if (clusters.length < 2) throw new Failure('invalid', 'Name two or more clusters: snapshots, or context:NAME.');
  if (options.pins && clusters.length > 2)
    throw new Failure(
      'invalid',
      '--pins takes two clusters: the one that has the versions, then the one to bring there.',
    );

  const inCluster = <Result>(cluster: string, work: (session: Session) => Promise<Result>): Promise<Result> =>
    withSession(sourceOfCluster(cluster, options), work, { needsNamespace: false }).catch((error) => {
      throw isFailure(error) ? new Failure(error.kind, `${cluster}: ${error.message}`) : error;
    });
  // One cluster may well lack the namespace, and that is a difference.
  const doubts: string[] = [];
  const summarize = (cluster: string): Promise<ClusterSummary> =>
    inCluster(cluster, async (session) => {
      if (options.namespace && (await doubtAbout(session, options.namespace))) doubts.push(cluster);
      return summaryOf(session, options.namespace);
    });
  const results = await Promise.allSettled(clusters.map(summarize));
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  const rows = fleetRows(results.map((result) => (result.status === 'fulfilled' ? result.value : undefined)));
  if (errors.length > 0) {
    // The JSON has no way to tell unknown from absent, and pins from half a picture would mislead.
    if (!options.json && !options.pins && errors.length < clusters.length) printTable(clusters, rows);
    for (const error of errors.slice(0, -1)) printMessage(`olmscope: ${error.message}`);
    throw errors.at(-1);
  }

  if (options.namespace && doubts.length === clusters.length) {
    throw new Failure('not-found', `No cluster shows a namespace named ${options.namespace}.`);
  }

  const unseen = rows.find(({ cells }) => cells.includes('unknown'));
  if (unseen) {
    const cluster = clusters[unseen.cells.indexOf('unknown')];
    throw new Failure(
      'forbidden',
      `${cluster}: You may not list ClusterExtensions, and ${unseen.package} is one elsewhere.`,
    );
  }

  const promotions = options.pins ? await inCluster(clusters[1]!, (session) => promotionsOf(session, rows)) : undefined;
  const operators = rows.map(({ namespace, package: name, cells }) => ({
    namespace,
    package: name,
    versions: cells.map((cell) => versionIn(cell) ?? null),
  }));
  if (options.json) printJson({ operators, pins: promotions });
  else if (promotions) printPins(promotions);
  else printTable(clusters, rows);

  const differing = rows.filter(({ differs }) => differs).length;
  printMessage(`The clusters differ in ${differing} of ${countOf(rows.length, 'operator')}.`);
  if (promotions?.some(({ outcome }) => outcome === 'unknown')) process.exitCode = 2;
  else if (differing > 0) process.exitCode = 1;
}

async function summaryOf(session: Session, namespace: string | undefined): Promise<ClusterSummary> {
  const state = await session.state();
  const summary = await readClusterSummary(session, { namespace });
  if (isKnown(summary.freshness, namespace)) return summary;
  requireKnown(state, ['csvs', 'subscriptions'], namespace);
  throw new Failure('unknown', summary.freshness.reason ?? 'Its operators cannot be read.');
}

function promotionsOf(target: Session, rows: FleetRow[]): Promise<Promotion[]> {
  const promotions = rows.flatMap(({ namespace, package: name, differs, cells: [cell] }) =>
    differs && typeof cell === 'object' && cell.version
      ? readPromotion(target, { namespace, package: name, version: cell.version, channel: cell.channel })
      : [],
  );
  return Promise.all(promotions);
}

function printPins(promotions: Promotion[]): void {
  const manifests = promotions.flatMap((promotion) =>
    promotion.outcome === 'pinned' ? toYaml(promotion.manifest) : [],
  );
  if (manifests.length > 0) printDocument(manifests.join('---\n').trimEnd());
  for (const promotion of promotions) {
    const name = `${promotion.namespace}/${promotion.package}`;
    if ('reason' in promotion) printMessage(`${name} gets no pin at ${promotion.version}. ${promotion.reason}`);
    else if (promotion.outcome === 'pinned' && promotion.switchesTo)
      printMessage(`${name} must switch to channel ${promotion.switchesTo}, and its manifest does so.`);
  }
}

function printTable(clusters: string[], rows: FleetRow[]): void {
  const inWords = (cell: FleetRow['cells'][number]): string =>
    typeof cell === 'string'
      ? cell
      : `${cell.version ?? 'none'}${cell.incoming ? ` → ${cell.incoming}` : ''} (${[cell.channel, cell.state.kind].filter(Boolean).join(', ')})`;
  printLines(
    tableLines([
      ['', 'NAMESPACE', 'PACKAGE', ...clusters],
      ...rows.map((row) => [row.differs ? '≠' : '', row.namespace, row.package, ...row.cells.map(inWords)]),
    ]),
  );
}
