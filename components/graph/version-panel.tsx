import clsx from 'clsx';
import { ArrowRight, X } from 'lucide-react';
import { useMemo, type ReactNode, type Ref } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Mono } from '@/components/ui/code';
import { Facts } from '@/components/ui/facts';
import { listOf } from '@/lib/base/text/words';
import { skipRangeOf } from '@/lib/catalog/first-edges';
import { findBundle, findEntry } from '@/lib/catalog/model';
import { describeRequirement } from '@/lib/catalog/requirements';
import { edgesInto, edgesOutOf, type ExplainedEdge } from '@/lib/features/graph/explain';
import { journeyFrom } from '@/lib/features/graph/journey';
import { routeHopsOf } from '@/lib/features/graph/route-hops';
import { labelIn, type Scene, type Selection } from '@/lib/features/graph/scene';
import { supportedModes } from '@/lib/state/install-modes';
import { RemarkBadges } from './chips';
import { HopBadge } from './hop-badge';
import { useOpenHop } from './hop-context';
import { Section, Some, VersionLink } from './panel-parts';
import type { Choose } from './use-graph-url-state';

interface PartProps {
  scene: Scene;
  version: Selection;
  choose: Choose;
}

/** All about the selected version. It lies beneath the picture, so that selecting moves nothing. */
export function VersionPanel({
  actions,
  ref,
  ...part
}: PartProps & { actions?: ReactNode; ref: Ref<HTMLDivElement> }): ReactNode {
  const { scene, version, choose } = part;
  const label = labelIn(scene, version.name);
  const remarks = routeHopsOf(scene).remarks.get(version.name);
  const notes = remarks?.filter(({ detail }) => detail) ?? [];
  return (
    <div
      ref={ref}
      tabIndex={-1}
      role="group"
      aria-label={`Version ${label}`}
      className="flex flex-col gap-3.5 border-t p-4 -outline-offset-2"
    >
      <div className="flex items-start gap-2">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1 wrap-anywhere">
          <span className="text-lg leading-6 font-semibold">{label}</span>
          {label !== version.name && <span className="text-xs text-muted">{version.name}</span>}
          <RemarkBadges remarks={remarks} />
        </div>
        <Button
          small
          variant="quiet"
          icon={X}
          aria-label="Clear the selection"
          onClick={() => choose({ version: undefined })}
        />
      </div>
      <div className="flex flex-wrap items-end gap-x-6 gap-y-2 *:max-w-full empty:hidden">{actions}</div>
      {notes.length > 0 && (
        <Some items={notes} limit={5}>
          {({ spoken, tone, detail }) => (
            <span className="wrap-anywhere">
              <Badge tone={tone}>{spoken}</Badge> {detail}
            </span>
          )}
        </Some>
      )}
      <div className="grid grid-cols-1 gap-x-8 gap-y-3.5 *:flex *:flex-col *:gap-3.5 *:empty:hidden @xl:grid-cols-2 @4xl:grid-cols-[1fr_1fr_1.4fr]">
        <div>{!scene.knownHeads && <Route {...part} />}</div>
        <div>{!scene.knownHeads && <Edges {...part} />}</div>
        <div>
          <BundleFacts {...part} />
        </div>
      </div>
    </div>
  );
}

function Route({ scene, version, choose }: PartProps): ReactNode {
  const openHop = useOpenHop();
  const { path, ending, forecastFor } = journeyFrom(scene, version);
  const hops = path.slice(1).map((to, index) => ({ from: path[index]!, to }));
  const v1 = forecastFor
    ? 'OLM v1 asks for no approval.'
    : 'OLM v1 takes the hops that an extension’s version range allows.';
  return (
    <Section title={forecastFor ? `The forecast for ${forecastFor}` : `OLM’s route in ${scene.channel.name}`}>
      {hops.length > 0 && (
        <Some items={hops} limit={8} className="flex flex-wrap items-center gap-x-1.5 gap-y-1">
          {(hop) => (
            <span className="inline-flex items-center gap-1.5">
              <ArrowRight aria-hidden className="size-3 shrink-0 text-muted" />
              <HopBadge {...hop} />
              <VersionLink scene={scene} name={hop.to} choose={choose} />
            </span>
          )}
        </Some>
      )}
      {ending !== undefined && <p className="font-medium wrap-anywhere text-warn">{ending}</p>}
      {ending === undefined && hops.length === 0 && <p className="text-muted">It is at the head, so OLM stays here.</p>}
      {hops.length > 0 && (
        <p className="text-muted">
          {scene.generation === 'v1' ? v1 : 'Each hop is an InstallPlan of its own.'}{' '}
          {openHop && (
            <button type="button" className="link" onClick={() => openHop(hops[0]!)}>
              Review the next hop
            </button>
          )}
        </p>
      )}
      {version.caveat && <p className="wrap-anywhere text-muted">{version.caveat}</p>}
      {!version.version && <p className="text-muted">Its version is unknown, so no skipRange could be checked.</p>}
    </Section>
  );
}

function Edges({ scene, version, choose }: PartProps): ReactNode {
  const [out, into] = useMemo(() => [edgesOutOf(scene, version), edgesInto(scene, version.name)], [scene, version]);
  const entry = findEntry(scene.channel, version.name);
  const range = entry && skipRangeOf(entry);
  const explain = (edge: ExplainedEdge, isOut: boolean): ReactNode => {
    const other = <VersionLink scene={scene} name={edge.other} choose={choose} />;
    const verbs = listOf(edge.via.map((kind) => (kind === 'skipRange' ? 'has a skipRange that holds' : kind)));
    return (
      <div className={clsx('border-l-2 pl-2', edge.taken && 'border-accent')}>
        {isOut ? other : 'It'} {verbs} {isOut ? 'it' : other}
        <div className="text-xs wrap-anywhere text-muted">{edge.reason}</div>
      </div>
    );
  };
  return (
    <>
      {out.length > 0 && (
        <Section title="Edges from here">
          <Some items={out} limit={2}>
            {(edge) => explain(edge, true)}
          </Some>
        </Section>
      )}
      {(range || into.length > 0) && (
        <Section title="Edges to here">
          {range && (
            <div className="border-l-2 pl-2">
              skipRange <Mono>{entry.skipRange}</Mono>
              {!range.valid && (
                <div className="text-xs wrap-anywhere text-bad">OLM ignores it, since {range.error}.</div>
              )}
            </div>
          )}
          {into.length > 0 && (
            <Some items={into} limit={2}>
              {(edge) => explain(edge, false)}
            </Some>
          )}
        </Section>
      )}
    </>
  );
}

function BundleFacts({ scene: { pkg, channels }, version: { name } }: PartProps): ReactNode {
  const bundle = findBundle(pkg, name);
  const facts: [title: string, values: (string | undefined)[] | undefined][] = [
    ['Channels', channels.filter((channel) => findEntry(channel, name)).map((channel) => channel.name)],
    ['Provides', [...new Set(bundle?.provides.map(({ kind }) => kind))]],
    ['Requires', bundle?.requires.map((requirement) => describeRequirement(requirement))],
    ['Install modes', supportedModes(bundle?.csv?.installModes)],
    ['Kubernetes', [bundle?.csv?.minKubeVersion && `${bundle.csv.minKubeVersion} or later`]],
    ['Bundle image', [bundle?.image]],
  ];
  const listed = (values: (string | undefined)[]): ReactNode => (
    <Some items={values} limit={3} className="flex flex-wrap items-baseline gap-x-3">
      {(value) => value}
    </Some>
  );
  return <Facts facts={facts.map(([title, values]) => [title, values?.[0] && listed(values)])} />;
}
