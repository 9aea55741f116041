import clsx from 'clsx';
import { memo, useEffect, useState, type CSSProperties, type ReactNode } from 'react';
import { useStore } from 'reactflow';
import { TYPE, type Arrow, type Box, type Drawing, type Label } from '@/lib/features/graph/drawing';
import { inkOf } from '@/lib/features/graph/look';
import { colour } from './chips';
import { placeAt } from './graph-nodes';
import { HopBadge } from './hop-badge';
import { WaitingHop } from './hop-waiting';
import type { Choose } from './use-graph-url-state';

const REST_MS = 300;

interface OverlayProps {
  drawing: Drawing;
  boxes: Box[];
  arrows: Arrow[];
  labels: Label[];
  choose: Choose;
}

/** What lies over the picture: its buttons, which a listbox may not hold, the labels that stay put, and scrollbars. */
export function CanvasOverlay({ drawing, boxes, arrows, labels, choose }: OverlayProps): ReactNode {
  const [x, y] = useStore(({ transform }) => transform);
  const width = useStore((state) => state.width);
  const height = useStore((state) => state.height);
  // Each hop's sign asks the server, so those that only fly past in a pan are never mounted.
  const [rested, setRested] = useState({ drawing, arrows });
  useEffect(() => {
    const timer = setTimeout(() => setRested({ drawing, arrows }), REST_MS);
    return () => clearTimeout(timer);
  }, [drawing, arrows]);
  const { frozen } = drawing;
  const bar = 'absolute rounded-full bg-line-strong';
  return (
    <div className="pointer-events-none absolute inset-0 z-5 overflow-clip">
      <div style={{ transform: `translate(${x}px, ${y}px)` }}>
        <HopControls drawing={drawing} boxes={boxes} arrows={rested.drawing === drawing ? rested.arrows : arrows} />
      </div>
      {frozen && (
        <div aria-hidden>
          <div
            className={clsx('absolute inset-y-0 left-0', x < 0 && 'border-r bg-surface')}
            style={{ width: frozen.x }}
          >
            <div style={{ transform: `translateY(${y}px)` }}>
              <Labels kind="lane" {...{ labels, choose }} />
            </div>
          </div>
          <div
            className={clsx('absolute inset-x-0 top-0 bg-surface', y < 0 && 'border-b')}
            style={{ height: frozen.y }}
          >
            <div className="absolute inset-0" style={{ clipPath: `inset(0 0 0 ${frozen.x}px)` }}>
              <div style={{ transform: `translateX(${x}px)` }}>
                <Labels kind="column" {...{ labels, choose }} />
              </div>
            </div>
          </div>
        </div>
      )}
      {height > 0 && drawing.height > height && (
        <div
          className={clsx(bar, 'right-1 w-1')}
          style={{ top: (-y / (drawing.height - height)) * (height - 56) + 4, height: 48 }}
        />
      )}
      {width > 0 && drawing.width > width && (
        <div
          className={clsx(bar, 'bottom-1 h-1')}
          style={{ left: (-x / (drawing.width - width)) * (width - 104) + 4, width: 96 }}
        />
      )}
    </div>
  );
}

/** What a hop brings differs by version, so an arrow from several has a sign only for its lit one. */
const isOneHop = ({ hops, lit, role }: Arrow): boolean =>
  (role === 'hop' || role === 'detour' || role === 'blocked') && hops.length > 0 && (hops.length === 1 || lit === true);

/** On its arrow where there is room, and clear of the label. */
function badgePlace({ middle: { x, y, upright }, points, label }: Arrow): CSSProperties {
  const at = (left: number, top: number, justifyContent: string): CSSProperties => ({
    ...placeAt({ x: left, y: top, width: 64, height: 20 }),
    justifyContent,
  });
  const isWinding = points.length > 2;
  if (upright) return isWinding ? at(x + 8, y + 10, 'start') : at(x - 72, y - 10, 'end');
  return at(x - (isWinding && label ? 96 : 36), y - 10, 'center');
}

const HopControls = memo(function HopControls({
  drawing,
  boxes,
  arrows,
}: Omit<OverlayProps, 'labels' | 'choose'>): ReactNode {
  return (
    <>
      {boxes.map(
        ({ slot, x, y, bundles }) =>
          slot && (
            <div
              key={bundles[0]}
              style={placeAt({ ...slot, x: x + slot.x, y: y + slot.y })}
              className="flex justify-center"
            >
              <WaitingHop bundle={bundles[0]!}>{null}</WaitingHop>
            </div>
          ),
      )}
      {(drawing.view === 'route' ? arrows.filter(isOneHop) : []).map((arrow) => (
        <div key={JSON.stringify(arrow.hops[0])} data-hop style={badgePlace(arrow)} className="flex">
          <HopBadge {...arrow.hops[0]!} />
        </div>
      ))}
    </>
  );
});

const Labels = memo(function Labels(
  props: Pick<OverlayProps, 'labels' | 'choose'> & { kind: Label['kind'] },
): ReactNode {
  const { labels, kind, choose } = props;
  const isColumn = kind === 'column';
  return labels
    .filter((label) => label.kind === kind)
    .map(({ text, x, y, tone, strong, bundle }) => (
      <div
        key={`${x} ${y}`}
        onClick={bundle === undefined ? undefined : () => choose({ version: bundle })}
        style={{
          left: x,
          top: y - 8,
          fontSize: isColumn ? TYPE.small : 12,
          rotate: isColumn ? `${TYPE.columnAngle}deg` : undefined,
          color: colour(tone === 'neutral' && (strong || !isColumn) ? 'ink' : inkOf(tone)),
        }}
        className={clsx(
          'absolute origin-left leading-4 whitespace-nowrap',
          strong ? 'font-bold' : !isColumn && 'font-medium',
          bundle !== undefined && 'pointer-events-auto cursor-pointer hover:underline',
        )}
      >
        {text}
      </div>
    ));
});
