import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { headOf } from '@/lib/catalog/arrivals';
import { orderChannel } from '@/lib/catalog/channel-order';
import { labelOf, newestFirst } from '@/lib/catalog/labels';
import { findChannel, findEntry, type Catalog, type CatalogPackage, type Channel } from '@/lib/catalog/model';
import { nextHop } from '@/lib/catalog/next-hop';
import { resolutionOf } from '@/lib/catalog/resolutions';
import { requireBundle, requireChannel, requirePackage } from '@/lib/catalog/routes/endpoints';
import { exportGraph, type GraphFormat } from '@/lib/features/graph/export/export-graph';
import { toHtml } from '@/lib/features/graph/export/html';
import { hopsToHead, lineOf, routeMapOf } from '@/lib/features/graph/route-map';
import { sceneOf } from '@/lib/features/graph/scene';
import { command } from '../command';
import { catalogOperand, flag, formatFlag, toggle } from '../fields';

const input = z.object({
  catalog: catalogOperand(),
  package: flag('<name>', 'only this package'),
  channel: flag('<name>', 'only this channel'),
  format: formatFlag(['svg', 'mermaid', 'dot', 'html'], 'export it; html is one page that needs no network', {
    conflicts: ['json'],
  }),
  view: flag('<view>', 'the view to export (default: route)', {
    schema: z.enum(['route', 'channels', 'declared']).optional(),
    isLocal: true,
  }),
  from: flag('<version>', 'light the route from this version in the export', { isLocal: true }),
  olmV1: toggle("follow OLM v1's rule in the export", { isLocal: true }),
});

type GraphOptions = z.output<typeof input>;

const channelReply = z.object({
  package: z.string(),
  channel: z.string(),
  head: z.string().nullish(),
  next: z.record(z.string(), z.string()).optional(),
  error: z.string().optional(),
  line: z.array(z.string()),
  hops: z.record(z.string(), z.number()),
});

export default command({
  input,
  reply: z.object({ channels: z.array(channelReply) }),
  async run(caller, options) {
    const { channel: only, format, view, from, olmV1 } = options;
    if (!format && (view || from !== undefined || olmV1)) {
      throw new Failure('invalid', '--view, --from and --olm-v1 shape an export, so they need --format.');
    }
    const { catalogs } = await caller.catalogs([options.catalog]);
    const packages = choosePackages(catalogs[0]!, options).map((pkg) =>
      only === undefined ? pkg : { ...pkg, channels: pkg.channels.filter(({ name }) => name === only) },
    );
    if (format) return { text: () => exportOf(packages, format, options).trimEnd().split('\n') };
    const shown = packages.flatMap((pkg) => pkg.channels.map((channel) => [pkg, channel] as const));
    if (options.json) return { reply: { channels: shown.map((pair) => channelJson(...pair)) } };
    return { text: () => shown.flatMap((pair) => ['', ...channelLines(...pair)]).slice(1) };
  },
});

function channelJson(pkg: CatalogPackage, channel: Channel): z.input<typeof channelReply> {
  const map = routeMapOf(pkg, channel);
  return { ...resolutionOf(pkg, channel), line: lineOf(pkg, map), hops: Object.fromEntries(hopsToHead(map)) };
}

function exportOf(packages: CatalogPackage[], format: GraphFormat | 'html', options: GraphOptions): string {
  const { view = 'route', from } = options;
  const generation = options.olmV1 ? 'v1' : 'v0';
  if (from !== undefined) {
    if (packages.length !== 1)
      throw new Failure('invalid', 'A version belongs to one package, so --from needs --package.');
    // It throws with the versions that there are.
    if (!sceneOf({ pkg: packages[0]!, selected: from }).selected) requireBundle(packages[0]!, from);
  }
  if (format === 'html') return toHtml({ packages, choices: { view, version: from, olm: generation } }, pageScript());
  // A route is lit in one channel, and the Channels view holds them all.
  const isOnePicture = view === 'channels' || from !== undefined;
  const scenes = packages.flatMap((pkg) =>
    (isOnePicture ? [undefined] : pkg.channels).map((channel) =>
      sceneOf({ pkg, generation, selected: from, channel: channel?.name }),
    ),
  );
  return exportGraph(scenes, view, format);
}

/** The build puts it beside the command's own code. */
function pageScript(): { text: string; hash: string } {
  const text = readFileSync(path.join(import.meta.dirname, 'graph-page.js'), 'utf8').trim();
  return { text, hash: createHash('sha256').update(text).digest('base64') };
}

function choosePackages(catalog: Catalog, { package: name, channel }: GraphOptions): CatalogPackage[] {
  const packages = name === undefined ? catalog.packages : [requirePackage(catalog, name)];
  if (channel === undefined) return packages;
  if (packages.length === 1) requireChannel(packages[0]!, channel);
  const holders = packages.filter((pkg) => findChannel(pkg, channel));
  if (holders.length === 0) throw new Failure('not-found', `No package has a channel "${channel}".`);
  return holders;
}

function channelLines(pkg: CatalogPackage, channel: Channel): string[] {
  const title = `${pkg.name}, channel ${channel.name}${channel.name === pkg.defaultChannel ? ' (default)' : ''}`;
  const { error } = orderChannel(pkg, channel);
  if (error) return [title, `  OLM cannot order it: ${error}`];
  const rows = newestFirst(pkg).flatMap((bundle) => {
    const hop = nextHop(pkg, channel.name, bundle);
    const isEntry = findEntry(channel, bundle.name) !== undefined;
    const isHead = bundle.name === headOf(pkg, channel);
    const facts = [
      isHead && 'head',
      hop ? `→ ${labelOf(pkg, hop.bundle)} by ${hop.via[0]}` : !isHead && 'no next hop',
      !isEntry && 'after a switch to this channel',
    ];
    return hop || isEntry ? { label: labelOf(pkg, bundle.name), facts: facts.filter(Boolean).join(', ') } : [];
  });
  const width = rows.reduce((widest, { label }) => Math.max(widest, label.length), 0);
  return [title, ...rows.map(({ label, facts }) => `  ${label.padEnd(width)}  ${facts}`)];
}
