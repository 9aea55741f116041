import clsx from 'clsx';
import {
  useCallback,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
  type WheelEvent,
} from 'react';
import { PanOnScrollMode, ReactFlowProvider, useStore, useStoreApi, type CoordinateExtent, type Node } from 'reactflow';
import type { Arrow, Drawing, Point } from '@/lib/features/graph/drawing';
import { inView } from '@/lib/features/graph/in-view';
import { journeyFrom } from '@/lib/features/graph/journey';
import type { Scene } from '@/lib/features/graph/scene';
import { overlaps, targetBeyond, focusTargetsOf, type Target } from '@/lib/features/graph/targets';
import { CanvasOverlay } from './canvas-overlay';
import { Flow } from './flow';
import { BoxNode, LinesNode, type BoxData, type LinesData } from './graph-nodes';
import { useOpenHop } from './hop-context';
import type { Choose } from './use-graph-url-state';

interface CanvasProps {
  scene: Scene;
  drawing: Drawing;
  /** A taller drawing pans. */
  tallest: number;
  choose: Choose;
}

const NODE_TYPES = { box: BoxNode, lines: LinesNode };
/** What is mounted changes in steps of this many pixels, so that most moves of a pan render nothing. */
const STEP = 120;
const DOTTED = 'bg-canvas bg-[radial-gradient(var(--color-line)_1px,transparent_1px)] bg-size-[16px_16px]';

export function GraphCanvas(props: CanvasProps): ReactNode {
  return (
    <ReactFlowProvider>
      <Canvas {...props} />
    </ReactFlowProvider>
  );
}

function Canvas({ scene, drawing, tallest, choose }: CanvasProps): ReactNode {
  const activeId = useId();
  const openHop = useOpenHop();
  const store = useStoreApi();
  const height = Math.min(drawing.height, tallest);
  const width = useStore((state) => state.width) || drawing.width;
  const targets = focusTargetsOf(drawing);
  const selected = useMemo(() => targets.find((target) => target.selected), [targets]);
  // The keyboard can rest on a fold, which is no selection, and it runs ahead of a selection that comes back by the URL.
  const [cursor, setCursor] = useState<{ key: string; since?: string }>();
  const resting = useMemo(() => cursor && targets.find(({ key }) => key === cursor.key), [targets, cursor]);
  const isCurrent = resting && (cursor?.since === scene.selected?.name || resting.bundle === scene.selected?.name);
  const active = isCurrent ? resting : selected;
  const opening = (): Target | undefined => {
    const marked = scene.markers[0]?.bundle;
    return selected ?? targets.find(({ bundle }) => bundle !== undefined && bundle === marked) ?? targets[0];
  };
  useCamera(
    drawing,
    height,
    active,
    opening,
    JSON.stringify([drawing.view, drawing.view === 'channels' || drawing.title, scene.unfold]),
  );

  const left = useStore(({ transform }) => Math.floor(-transform[0] / STEP) * STEP);
  const top = useStore(({ transform }) => Math.floor(-transform[1] / STEP) * STEP);
  const mounted = useMemo(() => {
    const visible = {
      x: left - STEP,
      y: top - STEP,
      width: Math.min(width, 4000) + 3 * STEP,
      height: height + 3 * STEP,
    };
    return { visible, ...inView(drawing, visible) };
  }, [drawing, left, top, width, height]);

  const visit = (target: Target | undefined): void => {
    if (!target) return;
    setCursor({ key: target.key, since: scene.selected?.name });
    if (target.bundle !== undefined) choose({ version: target.bundle, channel: target.channel ?? scene.channel.name });
  };
  const press = (target: Target): void => (target.bundle === undefined ? choose({ unfold: '1' }) : visit(target));
  // One function for good, so that a pan renders only the boxes that come into view.
  const latestPress = useRef(press);
  useEffect(() => void (latestPress.current = press));
  const onPress = useCallback((target: Target) => latestPress.current(target), []);
  const pressArrow = ({ hops, lit }: Arrow): void =>
    hops.length === 1 || lit ? openHop?.(hops[0]!) : choose({ version: hops[0]!.from, channel: scene.channel.name });

  const lines: LinesData = {
    arrows: mounted.arrows,
    headings: mounted.labels.filter(({ kind }) => kind === 'heading'),
    onPress: openHop && drawing.view === 'route' ? pressArrow : undefined,
  };
  const nodes: Node[] = [
    { id: 'lines', type: 'lines', position: { x: 0, y: 0 }, width: 1, height: 1, data: lines },
    ...mounted.boxes.map((box) => ({
      id: box.id,
      type: 'box',
      position: { x: box.x, y: box.y },
      width: box.width,
      height: box.height,
      data: {
        box,
        visible: box.chips.length > 0 ? mounted.visible : undefined,
        active: active?.key,
        activeId,
        onPress,
      } satisfies BoxData,
    })),
  ];
  const extent = useMemo(
    (): CoordinateExtent => [
      [0, 0],
      [Math.max(drawing.width, width), drawing.height],
    ],
    [drawing.width, drawing.height, width],
  );

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = (to: (from: Target) => Target | undefined) => (): void => visit(active ? to(active) : opening());
    const beside = (from: Target, step: number): Target | undefined => targets[targets.indexOf(from) + step];
    const onward = (from: Target): Target | undefined => {
      const next = drawing.view === 'route' && from.selected ? journeyFrom(scene, scene.selected!).path[1] : undefined;
      return targets.find(({ bundle }) => next !== undefined && bundle === next) ?? beside(from, 1);
    };
    const enter = (): void => (active ? press(active) : visit(opening()));
    const clear = (): void => {
      setCursor(undefined);
      choose({ version: undefined });
    };
    const action = new Map<string, (() => void) | undefined>([
      ['ArrowRight', move(onward)],
      ['ArrowLeft', move((from) => beside(from, -1))],
      ['ArrowUp', move((from) => targetBeyond(targets, from, -1))],
      ['ArrowDown', move((from) => targetBeyond(targets, from, 1))],
      ['Home', () => visit(targets[0])],
      ['End', () => visit(targets.findLast(({ bundle }) => bundle === scene.map.head) ?? targets.at(-1))],
      ['Enter', enter],
      [' ', enter],
      ['Escape', scene.selected && clear],
    ]).get(event.key);
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  };

  // React Flow would take every turn of the wheel. One that cannot move the picture is the page's.
  const onWheel = (event: WheelEvent): void => {
    const { deltaX, deltaY, shiftKey } = event;
    const y = -store.getState().transform[1];
    const canMove = deltaY < 0 ? y > 0.5 : y + height < drawing.height - 0.5;
    if (!canMove && !shiftKey && Math.abs(deltaY) > Math.abs(deltaX)) event.stopPropagation();
  };

  const pans = drawing.height > height || drawing.width > width;
  return (
    <div className={clsx('relative isolate', drawing.view !== 'channels' && DOTTED)} style={{ height }}>
      <div
        role="listbox"
        aria-label={`Versions of ${drawing.title}`}
        aria-activedescendant={active && overlaps(active, mounted.visible) ? activeId : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onWheelCapture={onWheel}
        className={clsx(
          'group absolute inset-0 -outline-offset-2 aria-[activedescendant]:outline-none',
          !pans && '[&_.react-flow\\_\\_pane]:cursor-default',
        )}
      >
        <Flow
          nodes={nodes}
          nodeTypes={NODE_TYPES}
          minZoom={1}
          maxZoom={1}
          zoomOnPinch={false}
          translateExtent={extent}
          panOnDrag={pans}
          panOnScroll={pans}
          panOnScrollSpeed={1}
          panOnScrollMode={PanOnScrollMode.Free}
        />
      </div>
      <CanvasOverlay drawing={drawing} {...mounted} choose={choose} />
    </div>
  );
}

/** Opens on the right place whenever `cameraKey` changes, and keeps the active target in view. */
function useCamera(
  drawing: Drawing,
  height: number,
  active: Target | undefined,
  opening: () => Target | undefined,
  cameraKey: string,
): void {
  const store = useStoreApi();
  const width = useStore((state) => state.width);
  const isReady = useStore((state) => state.d3Selection !== null && state.height === height);
  const reveal = useEffectEvent((target: Target | undefined, from?: Point) => {
    const { d3Zoom, d3Selection, transform } = store.getState();
    const now = from ?? { x: -transform[0], y: -transform[1] };
    const along = (axis: 'x' | 'y', side: 'width' | 'height', shown: number): number => {
      const margin = drawing.frozen?.[axis] ?? 0;
      const isSeen =
        !target || (target[axis] >= now[axis] + margin && target[axis] + target[side] <= now[axis] + shown);
      const wanted = isSeen ? now[axis] : target[axis] - (shown + margin - target[side]) / 2;
      return Math.round(Math.max(0, Math.min(wanted, drawing[side] - shown)));
    };
    // `setViewport` takes effect a frame later, so the next move would start from the old place.
    if (d3Selection) d3Zoom?.translateTo(d3Selection, along('x', 'width', width), along('y', 'height', height), [0, 0]);
  });
  const open = useEffectEvent(() => reveal(opening(), { x: 0, y: 0 }));
  const follow = useEffectEvent(() => reveal(active));
  const [opened, setOpened] = useState<string>();
  if (isReady && opened !== cameraKey) setOpened(cameraKey);
  useEffect(() => void (opened !== undefined && open()), [opened]);
  useEffect(() => void (isReady && follow()), [isReady, active?.key]);
  useEffect(() => void (isReady && reveal(undefined)), [isReady, drawing.width, drawing.height, width]);
}
