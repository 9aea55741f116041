import * as z from 'zod';
import { toYaml } from '@/lib/base/documents/yaml';
import { Failure, isFailure } from '@/lib/base/errors';
import { tableLines } from '@/lib/base/text/terminal';
import { countOf, listOf } from '@/lib/base/text/words';
import type { ClusterSummary } from '@/lib/features/fleet/cluster-summary';
import { fleetRows, settingsIn, versionIn, type FleetRow } from '@/lib/features/fleet/matrix';
import type { Promotion } from '@/lib/features/fleet/promotion';
import { configKeysThatDiffer, SETTINGS } from '@/lib/features/fleet/settings';
import { isKnown } from '@/lib/state/collection';
import { readClusterSummary, readPromotion } from '@/server/features/fleet/fleet';
import { doubtAbout } from '@/server/session/namespaces';
import { requireKnown } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { command } from '../command';
import { operands, toggle } from '../fields';

export default command({
  example: 'olmscope compare context:staging context:production --pins > pins.yaml',
  input: z.object({
    clusters: operands('<cluster...>', 'a snapshot, or context:NAME; two or more'),
    pins: toggle('print the pins that bring the second cluster to the versions of the first'),
    strict: toggle('also exit 1 if a channel, catalog, approval mode, pin or config differs'),
  }),
  reply: z.object({
    operators: z.array(
      z.object({
        namespace: z.string(),
        package: z.string(),
        versions: z.array(z.string().nullable()),
        differences: z.array(z.enum(SETTINGS)),
      }),
    ),
  }),
  async run(caller, { clusters, ...options }) {
    if (clusters.length < 2) throw new Failure('invalid', 'Name two or more clusters: snapshots, or context:NAME.');
    if (options.pins && clusters.length > 2)
      throw new Failure(
        'invalid',
        '--pins takes two clusters: the one that has the versions, then the one to bring there.',
      );

    const sessions = clusters.map((cluster) => caller.cluster(cluster));
    const inCluster = <Result>(cluster: string, work: (session: Session) => Promise<Result>): Promise<Result> =>
      sessions[clusters.indexOf(cluster)]!.then(work).catch((error) => {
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
      if (!options.json && !options.pins && errors.length < clusters.length) caller.print(formatTable(clusters, rows));
      for (const error of errors.slice(0, -1)) caller.say(`olmscope: ${error.message}`);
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

    const promotions = options.pins
      ? await inCluster(clusters[1]!, (session) => promotionsOf(session, rows))
      : undefined;
    const operators = rows.map(({ namespace, package: name, cells, differences }) => ({
      namespace,
      package: name,
      versions: cells.map((cell) => versionIn(cell) ?? null),
      differences,
    }));
    const differing = rows.filter(({ differs }) => differs).length;
    const drifting = rows.filter(({ differences }) => differences.length > 0).length;
    const unread = options.strict ? rows.find(hidesSettings) : undefined;
    const isPinUnknown = promotions?.some(({ outcome }) => outcome === 'unknown');
    return {
      reply: { operators, pins: promotions },
      text: () => (promotions ? formatPins(promotions) : formatTable(clusters, rows)),
      notes: [
        ...(options.json ? [] : notesOnPins(promotions ?? [])),
        `The clusters differ in ${differing} of ${countOf(rows.length, 'operator')}.`,
        ...(drifting > 0
          ? [
              `${countOf(drifting, 'operator is', 'operators are')} set up differently.${options.strict ? '' : ' With --strict that fails too.'}`,
            ]
          : []),
      ],
      fails: (differing > 0 || (options.strict === true && drifting > 0)) && !isPinUnknown,
      incomplete: isPinUnknown
        ? 'Not every pin could be worked out.'
        : unread &&
          `The settings of ${unread.package} in ${unread.namespace} were not compared, since a cluster does not show its Subscriptions.`,
    };
  },
});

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

function formatPins(promotions: Promotion[]): string[] {
  const manifests = promotions.flatMap((promotion) =>
    promotion.outcome === 'pinned' ? toYaml(promotion.manifest) : [],
  );
  return manifests.length > 0 ? manifests.join('---\n').trimEnd().split('\n') : [];
}

function notesOnPins(promotions: Promotion[]): string[] {
  return promotions.flatMap((promotion) => {
    const name = `${promotion.namespace}/${promotion.package}`;
    if ('reason' in promotion) return `${name} gets no pin at ${promotion.version}. ${promotion.reason}`;
    const channel = promotion.outcome === 'pinned' && promotion.switchesTo;
    return channel ? `${name} must switch to channel ${channel}, and its manifest does so.` : [];
  });
}

function formatTable(clusters: string[], rows: FleetRow[]): string[] {
  const inWords = (cell: FleetRow['cells'][number]): string =>
    typeof cell === 'string'
      ? cell
      : `${cell.version ?? 'none'}${cell.incoming ? ` → ${cell.incoming}` : ''} (${[cell.channel, cell.state.kind].filter(Boolean).join(', ')})`;
  const linesOf = ({ differs, differences, namespace, package: name, cells }: FleetRow): string[][] => [
    [differs ? '≠' : differences.length > 0 ? '~' : '', namespace, name, ...cells.map(inWords)],
    ...differences.map((setting) => {
      const keys = setting === 'config' ? configKeysThatDiffer(settingsIn(cells)) : [];
      const values = cells.map((cell) => (typeof cell === 'string' ? undefined : cell.settings?.[setting]));
      // Configs are told apart by a letter, since their values may be secret.
      const distinct = [...new Set(values.filter((value) => value !== undefined && value !== '{}'))];
      const shown = (value: string | undefined): string =>
        setting !== 'config' || value === undefined
          ? (value ?? '')
          : value === '{}'
            ? 'none'
            : `config ${String.fromCharCode(65 + (distinct.indexOf(value) % 26))}`;
      return ['', '', `  ${setting}${keys.length > 0 ? ` (${listOf(keys)})` : ''}`, ...values.map(shown)];
    }),
  ];
  return tableLines([['', 'NAMESPACE', 'PACKAGE', ...clusters], ...rows.flatMap(linesOf)]);
}

function hidesSettings({ cells }: FleetRow): boolean {
  const present = cells.filter((cell) => typeof cell !== 'string');
  return present.length > 1 && present.some(({ settings }) => !settings);
}
