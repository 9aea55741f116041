import clsx from 'clsx';
import { Flag, UnfoldHorizontal } from 'lucide-react';
import { memo, type CSSProperties, type ReactNode } from 'react';
import type { NodeProps } from 'reactflow';
import { TONE_ICON } from '@/components/ui/tone';
import {
  arrowPaths,
  clip,
  TYPE,
  type Arrow,
  type Box,
  type Label,
  type Rect,
  type Tag,
} from '@/lib/features/graph/drawing';
import { chipsInView } from '@/lib/features/graph/in-view';
import { arrowLook, boxLook, chipLook, inkOf, tagLook, type Look } from '@/lib/features/graph/look';
import { targetOf, type Target } from '@/lib/features/graph/targets';
import { colour, MARKER_ICONS } from './chips';

export interface BoxData {
  box: Box;
  /** Chips outside it are not mounted. Absent for a box with none. */
  visible?: Rect;
  /** The key of the target that the keyboard is on, and the id that its element takes. */
  active?: string;
  activeId: string;
  onPress: (target: Target) => void;
}

export const placeAt = ({ x, y, width, height }: Rect): CSSProperties => ({
  position: 'absolute',
  left: x,
  top: y,
  width,
  height,
});

/** The outline is no border, so that what is inside stays put when it thickens. */
function paint({ fill, stroke, strokeWidth, dashed, ink, radius }: Look): CSSProperties {
  return {
    background: colour(fill),
    color: colour(ink),
    borderRadius: radius,
    outline: `${strokeWidth}px ${dashed ? 'dashed' : 'solid'} ${colour(stroke)}`,
    outlineOffset: -strokeWidth,
  };
}

const FOCUS =
  'group-focus-visible:ring-2 group-focus-visible:ring-accent group-focus-visible:ring-offset-2 group-focus-visible:ring-offset-surface';

export function BoxNode({ data }: NodeProps<BoxData>): ReactNode {
  return <BoxView {...data} />;
}

const BoxView = memo(function BoxView({ box, visible, active, activeId, onPress }: BoxData): ReactNode {
  const { kind, title, note, width, height } = box;
  const look = boxLook(box);
  const own = targetOf(box);
  const optionOf = (target: Target, description: string): object => ({
    role: 'option',
    id: target.key === active ? activeId : undefined,
    title: description,
    'aria-label': description,
    'aria-selected': Boolean(target.selected),
    onClick: () => onPress(target),
  });
  const chips = visible ? chipsInView(box, visible) : [];
  const Icon = kind === 'head' ? Flag : kind === 'fold' ? UnfoldHorizontal : undefined;
  const size = kind === 'declaration' ? TYPE.declaration : TYPE.title;
  const line = (middle: number): CSSProperties => placeAt({ x: 0, y: middle - 10, width, height: 20 });
  return (
    <div
      {...(own ? optionOf(own, box.description) : { role: 'group', 'aria-label': box.description })}
      style={{ ...paint(look), width, height }}
      className={clsx(
        'pointer-events-auto relative transition-[background-color,outline-color] duration-300',
        kind !== 'lane' && !box.faint && 'shadow-sm',
        own ? 'cursor-pointer hover:shadow-md' : 'cursor-[inherit]',
        kind === 'fold' && 'shadow-[0_4px_0_-1px_var(--color-surface),0_5px_0_-1px_var(--color-line-strong)]!',
        box.selected && kind !== 'lane' && 'ring-5 ring-accent/25',
        own && own.key === active && FOCUS,
      )}
    >
      {kind !== 'lane' && (
        <div
          aria-hidden
          className="whitespace-nowrap *:flex *:items-center *:justify-center *:gap-1"
          title={own ? undefined : box.description}
        >
          <div style={{ ...line(note ? TYPE.titleY : 27), fontSize: size }} className="font-semibold">
            {clip(title, width - 2 * TYPE.padding, size)}
          </div>
          <div
            style={{ ...line(TYPE.noteY), fontSize: TYPE.note, color: colour(look.noteInk) }}
            className={clsx(box.lit && 'font-medium')}
          >
            {Icon && note && <Icon className="size-3 shrink-0" />}
            {note}
          </div>
        </div>
      )}
      {chips.map((chip) => {
        const target = targetOf(box, chip)!;
        return (
          <div
            key={target.key}
            {...optionOf(target, chip.description)}
            style={{ ...placeAt(chip), ...paint(chipLook(chip)), fontSize: TYPE.small }}
            className={clsx(
              'flex cursor-pointer items-center justify-center font-medium whitespace-nowrap hover:outline-accent! hover:outline-solid!',
              target.key === active && FOCUS,
            )}
          >
            {kind === 'lane' ? chip.text : clip(chip.text, chip.width - 4, TYPE.small)}
          </div>
        );
      })}
      {box.tags.map((tag, index) => (
        <TagPill key={index} tag={tag} box={box} />
      ))}
    </div>
  );
});

function TagPill({ tag, box }: { tag: Tag; box: Box }): ReactNode {
  const { text, note, tone, marker } = tag;
  const Icon = marker ? MARKER_ICONS[marker] : tone === 'bad' || tone === 'warn' ? TONE_ICON[tone] : undefined;
  return (
    <div
      aria-hidden
      style={{ ...placeAt(tag), ...paint(tagLook(tag, box)), fontSize: TYPE.small }}
      className="flex flex-col items-center justify-center px-1 leading-3.5 *:max-w-full"
    >
      <span className="flex items-center gap-1 font-semibold">
        {Icon && <Icon className={clsx('size-3 shrink-0', marker === 'installing' && 'animate-spin')} />}
        <span className="truncate">{text}</span>
      </span>
      {note && <span className="truncate"> {note}</span>}
    </div>
  );
}

export interface LinesData {
  arrows: Arrow[];
  headings: Label[];
  /** Absent where a hop cannot be opened. */
  onPress?: (arrow: Arrow) => void;
}

/** Every arrow in view, in one node: they have their paths already, so React Flow need not measure their ends. */
export const LinesNode = memo(function LinesNode({
  data: { arrows, headings, onPress },
}: NodeProps<LinesData>): ReactNode {
  const inOrder = arrows.toSorted((a, b) => Number(a.lit ?? false) - Number(b.lit ?? false));
  return (
    <svg
      aria-hidden
      width={1}
      height={1}
      className="overflow-visible"
      fill="none"
      strokeLinecap="round"
      strokeLinejoin="round"
    >
      {inOrder.map((arrow) => {
        const { line, tip } = arrowPaths(arrow);
        const { stroke, strokeWidth, dashes } = arrowLook(arrow);
        const isPressable = onPress && arrow.hops.length > 0 && arrow.role !== 'removed';
        return (
          <g key={arrow.id} stroke={colour(stroke)}>
            {arrow.lit && <path d={line} strokeWidth={11} strokeLinecap="butt" opacity={0.13} />}
            <path d={line} strokeWidth={strokeWidth} strokeDasharray={dashes} />
            <path d={tip} fill={colour(stroke)} strokeWidth={1.5} />
            {isPressable && (
              <path
                d={line}
                strokeWidth={16}
                strokeLinecap="butt"
                pointerEvents="stroke"
                className="cursor-pointer opacity-0 hover:opacity-15"
                onClick={() => onPress(arrow)}
              />
            )}
          </g>
        );
      })}
      {inOrder.map((arrow) => (
        <text
          key={arrow.id}
          x={arrow.middle.x + (arrow.middle.upright ? 14 : 0)}
          y={arrow.middle.y + (arrow.middle.upright ? 4 : arrow.points.length > 2 ? -6 : -15)}
          textAnchor={arrow.middle.upright ? 'start' : 'middle'}
          fontSize={TYPE.small}
          fontWeight={500}
          fill={colour(arrowLook(arrow).ink)}
          stroke={colour('canvas')}
          strokeWidth={4}
          paintOrder="stroke"
        >
          {arrow.label}
        </text>
      ))}
      {headings.map(({ text, x, y, tone }) => (
        <text
          key={y}
          x={x}
          y={y + 4}
          fontSize={13}
          fontWeight={600}
          fill={colour(inkOf(tone))}
          stroke={colour('canvas')}
          strokeWidth={6}
          paintOrder="stroke"
        >
          {text}
        </text>
      ))}
    </svg>
  );
});
