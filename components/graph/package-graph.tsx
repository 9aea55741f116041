'use client';

import { useCallback, useMemo, useRef, useState, type ReactNode, type RefCallback } from 'react';
import { Empty } from '@/components/ui/query-view';
import { draw } from '@/lib/features/graph/draw';
import type { Size } from '@/lib/features/graph/drawing';
import { sceneOf, type GraphInput } from '@/lib/features/graph/scene';
import type { EdgeKnowledge } from '@/lib/state/overlays';
import { GraphAnswer } from './graph-answer';
import { GraphCanvas } from './graph-canvas';
import { GraphNotices } from './graph-notices';
import { GraphToolbar } from './graph-toolbar';
import type { HopSource } from './hop-context';
import { Hops } from './hop-dialog';
import { Legend } from './legend';
import type { Choose, GraphChoices } from './use-graph-url-state';
import { VersionPanel } from './version-panel';
import { VersionTable } from './version-table';

export interface PackageGraphProps extends Pick<
  GraphInput,
  'pkg' | 'generation' | 'markers' | 'marks' | 'route' | 'admitted' | 'before'
> {
  edges?: EdgeKnowledge;
  /** Lets each hop say what it brings, and an install approve a hop or switch channel. */
  source?: HopSource;
  /** The graph keeps for itself each choice that is not a key here. */
  choices?: GraphChoices;
  onChoose?: Choose;
  /** For a dialog or a form: a low picture, with nothing around it. */
  compact?: boolean;
  /** Shown first in the selected version's panel. */
  actions?: (bundle: string) => ReactNode;
}

const READY: EdgeKnowledge = { status: 'ready' };
const COMPACT_HEIGHT = 260;
/** What the toolbar, the answer and the legend take, and what a page's header does. */
const SURROUNDINGS = { own: 150, page: 170 };
const LEAST_HEIGHT = 230;
const SCROLLBAR = 20;

/** The width of an element, and the height that its picture has in the window. */
function useRoom(): [Size | undefined, RefCallback<HTMLElement>] {
  const [room, setRoom] = useState<Size>();
  const watch = useCallback((element: HTMLElement) => {
    const measure = (): void =>
      setRoom((old) => {
        const gained = element.clientWidth - (old?.width ?? -Infinity);
        const top = element.getBoundingClientRect().top + window.scrollY;
        const above = top < window.innerHeight / 2 ? top : SURROUNDINGS.page;
        const height = Math.max(LEAST_HEIGHT, window.innerHeight - above - SURROUNDINGS.own);
        // A wider picture may be taller, and bring back the scrollbar whose going made it wider.
        return gained >= 0 && gained < SCROLLBAR ? old : { width: element.clientWidth, height };
      });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [room, watch];
}

/** One package's upgrades, as a line map. It takes its container's width, and has no frame of its own. */
export function PackageGraph(props: PackageGraphProps): ReactNode {
  const { pkg, edges = READY, generation, markers, marks, route, admitted, before, source, compact, actions } = props;
  const [own, setOwn] = useState<GraphChoices>({});
  const choices = { ...own, ...props.choices };
  const { channel, version } = choices;
  const knownHeads = edges.status === 'ready' ? undefined : edges.heads;
  const unfold = Boolean(choices.unfold) || choices.view === 'unfolded';
  const differences = Boolean(choices.differences);
  const scene = useMemo(() => {
    const overlays = { markers, marks, route, admitted, before, differences };
    return sceneOf({ pkg, generation, knownHeads, channel, selected: version?.trim(), unfold, ...overlays });
  }, [pkg, generation, knownHeads, channel, version, unfold, markers, marks, route, admitted, before, differences]);

  const choose: Choose = (wanted) => {
    // A channel that a selection implies is left unsaid, so that the graph still follows the cluster to another.
    const isImplied =
      !channel &&
      wanted.version &&
      sceneOf({ ...scene, marks, channel, selected: wanted.version }).channel.name === wanted.channel;
    const changes = isImplied ? { version: wanted.version } : wanted;
    setOwn({ ...own, ...changes });
    props.onChoose?.(changes);
  };

  const [room, watch] = useRoom();
  const view = choices.view === 'channels' || choices.view === 'declared' ? choices.view : 'route';
  const slots = Boolean(source?.installs?.length);
  const drawing = useMemo(() => {
    const height = compact ? COMPACT_HEIGHT : Math.min(720, room?.height ?? 0);
    return room && draw(scene, view, { width: room.width, height, slots });
  }, [scene, view, room, compact, slots]);
  const isTable = choices.view === 'table';
  // A folded route is seen whole, since scrolling the page is easier than panning a picture.
  const tallest = compact
    ? 2 * COMPACT_HEIGHT
    : view === 'route' && !unfold
      ? 1600
      : (room?.height ?? 0) + SURROUNDINGS.page;
  const panel = useRef<HTMLDivElement>(null);
  const shared = { scene, choose };

  return (
    <Hops pkg={pkg} source={source} generation={generation}>
      <div ref={watch} className="group/graph @container min-w-0">
        {!compact && <GraphToolbar {...shared} choices={choices} drawing={drawing} />}
        <GraphNotices scene={scene} edges={edges} channel={channel} />
        {!compact && !knownHeads && (
          <GraphAnswer
            {...shared}
            onDetails={() => panel.current?.focus()}
            view={view}
            choices={choices}
            installs={source?.installs}
          />
        )}
        {drawing?.boxes.length === 0 ? (
          knownHeads && <Empty>No versions are known.</Empty>
        ) : isTable ? (
          <VersionTable {...shared} />
        ) : (
          drawing && <GraphCanvas {...shared} drawing={drawing} tallest={tallest} />
        )}
        {!compact && !isTable && !knownHeads && drawing && <Legend drawing={drawing} />}
        {!compact && scene.selected && (
          <VersionPanel
            key={scene.selected.name}
            ref={panel}
            {...shared}
            version={scene.selected}
            actions={actions?.(scene.selected.name)}
          />
        )}
      </div>
    </Hops>
  );
}
