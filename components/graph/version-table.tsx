import { useState, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Table, type Column } from '@/components/ui/table';
import { listOf } from '@/lib/base/text/words';
import { findEntry } from '@/lib/catalog/model';
import { routeHopsOf } from '@/lib/features/graph/route-hops';
import { channelsWithRoute, labelIn, versionNamed, type Scene } from '@/lib/features/graph/scene';
import { RemarkBadges } from './chips';
import { HopBadge } from './hop-badge';
import { VersionLink } from './panel-parts';
import type { Choose } from './use-graph-url-state';

const PAGE = 100;
const ENDS = { 'dead-end': 'Dead end', loop: 'Loop' };

/** The facts of all three views, for reading in order. */
export function VersionTable({ scene, choose }: { scene: Scene; choose: Choose }): ReactNode {
  const { names, next, noted, remarks, arrivalOf } = routeHopsOf(scene);
  const [limit, setLimit] = useState(PAGE);
  const labels = (list: (string | undefined)[] = []): string =>
    listOf(list.flatMap((name) => (name ? labelIn(scene, name) : [])));
  const edgeColumns: Column<string>[] = [
    {
      header: 'Next hop',
      cell: (from) => (
        <div className="flex flex-wrap items-center gap-1.5">
          {next.has(from) ? labelIn(scene, next.get(from)!) : 'stays'}
          {next.has(from) && <HopBadge from={from} to={next.get(from)!} />}
          {noted.get(from)?.map(({ to, tone, label }) => (
            <Badge key={to} tone={tone}>
              {label}: {labelIn(scene, to)}
            </Badge>
          ))}
        </div>
      ),
    },
    {
      header: 'Hops to go',
      cell: (name) => {
        const arrival = arrivalOf(name);
        return arrival.end === 'head' ? arrival.hops || 'Head' : <Badge tone="bad">{ENDS[arrival.end]}</Badge>;
      },
    },
    { header: 'Replaces', cell: (name) => labels([findEntry(scene.channel, name)?.replaces]) },
    { header: 'Skips', cell: (name) => labels(findEntry(scene.channel, name)?.skips) },
    { header: 'skipRange', cell: (name) => findEntry(scene.channel, name)?.skipRange },
    {
      header: 'Has a route in',
      cell: (name) =>
        listOf(
          channelsWithRoute(scene, versionNamed(scene, name)).map((channel) => channel.name),
          4,
        ),
    },
  ];
  const columns: Column<string>[] = [
    {
      header: 'Version',
      cell: (name) => (
        <div className="flex flex-wrap items-center gap-1.5 [&>button]:whitespace-nowrap">
          <VersionLink scene={scene} name={name} choose={choose} />
          <RemarkBadges remarks={remarks.get(name)} />
          {!findEntry(scene.channel, name) && <Badge>not in {scene.channel.name}</Badge>}
        </div>
      ),
    },
    ...(scene.knownHeads ? [] : edgeColumns),
  ];
  return (
    <div className="max-h-[max(20rem,100vh-20rem)] overflow-y-auto">
      <Table label="Versions" columns={columns} rows={names.slice(-limit).reverse()} rowKey={(name) => name} />
      {names.length > limit && (
        <Button className="m-3" onClick={() => setLimit(limit + PAGE)}>
          Show older versions
        </Button>
      )}
    </div>
  );
}
