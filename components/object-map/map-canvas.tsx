import clsx from 'clsx';
import { useEffect, useMemo, type ReactNode } from 'react';
import {
  Handle,
  Position,
  useReactFlow,
  useStore,
  type Edge,
  type EdgeProps,
  type Node,
  type NodeProps,
} from 'reactflow';
import { Flow } from '@/components/graph/flow';
import { TONE_ICON, TONE_TEXT } from '@/components/ui/tone';
import { groupBy } from '@/lib/base/group-by';
import type { MapEdge, MapNode } from '@/lib/features/object-map/object-map';
import type { Part } from '@/lib/state/operator-objects/member';
import { PARTS } from '@/lib/state/operator-objects/parts';
import { HEALTH_TONES } from './health-badge';

const [WIDTH, HEIGHT] = [188, 54];
const [COLUMN, ROW, MARGIN] = [208, 94, 16];
const MAP_WIDTH = 4 * COLUMN + WIDTH + 2 * MARGIN;

function cornerOf(part: Part): { x: number; y: number } {
  const [column, row] = PARTS[part].cell;
  return { x: MARGIN + column * COLUMN, y: MARGIN + row * ROW };
}

/** A node names its one object, and counts several. */
function captionOf({ objects, unread }: MapNode): string {
  if (objects.length === 0) return unread ? 'Out of sight' : 'None';
  if (objects.length === 1) return objects[0]!.name;
  const kinds = groupBy(objects, ({ kind }) => kind).size;
  return kinds > 1 ? `${objects.length} objects of ${kinds} kinds` : `${objects.length} objects`;
}

/** A moment of the timeline: the part that it is about, and those that did not exist yet. */
interface Stage {
  current?: Part;
  toCome: Part[];
}

type StagedNode = MapNode & { stage?: Stage };

function PartNode({ data: { stage, ...shown } }: NodeProps<StagedNode>): ReactNode {
  const isToCome = stage?.toCome.includes(shown.part);
  const node = isToCome ? { ...shown, objects: [] } : shown;
  // Health is that of now, and not of that moment.
  const healths = stage ? [] : node.objects.flatMap(({ health }) => health ?? []);
  const health = ['bad', 'busy', 'good'].flatMap((worst) => healths.filter(({ level }) => level === worst))[0];
  const tone = health && HEALTH_TONES[health.level];
  const Icon = tone && TONE_ICON[tone];
  return (
    <>
      <Handle type="target" position={Position.Top} className="invisible" />
      <button
        type="button"
        title={PARTS[node.part].sentence}
        aria-current={stage?.current === node.part ? 'step' : undefined}
        style={{ width: WIDTH, height: HEIGHT }}
        className={clsx(
          'flex flex-col justify-center rounded-lg border px-2.5 text-left leading-4 ring-accent ring-offset-2 ring-offset-surface hover:border-accent aria-[current]:ring-3',
          node.objects.length === 0 ? 'border-dashed border-line-strong bg-surface' : 'border-line-strong bg-canvas',
          ['csv', 'extension'].includes(node.part) && node.objects.length > 0 && 'border-accent! bg-accent-soft!',
          node.objects.length > 1 && 'shadow-[3px_3px_0_-1px_var(--color-canvas),3px_3px_0_var(--color-line-strong)]',
        )}
      >
        <span className="font-semibold">{PARTS[node.part].title}</span>{' '}
        <span className="w-full truncate text-xs text-muted">{isToCome ? 'Not yet' : captionOf(node)}</span>{' '}
        {Icon && (
          <span className={clsx('flex items-center gap-1 text-xs', TONE_TEXT[tone])}>
            <Icon aria-hidden className="size-3" />
            {health.text}
          </span>
        )}
      </button>
      <Handle type="source" position={Position.Bottom} className="invisible" />
    </>
  );
}

/** Straight along a row; otherwise down, along a shared track, and down again, with the label just above the target. */
function EvidenceEdge({ data }: EdgeProps<MapEdge>): ReactNode {
  const [from, to] = [cornerOf(data!.from), cornerOf(data!.to)];
  const [fromX, toX] = [from.x + WIDTH / 2, to.x + WIDTH / 2];
  const isAlongRow = from.y === to.y;
  const middle = from.y + HEIGHT / 2;
  const path = isAlongRow ? `M${fromX} ${middle}H${toX}` : `M${fromX} ${from.y + HEIGHT}v11H${toX}V${to.y}`;
  return (
    <>
      <path d={path} className="fill-none stroke-line-strong" strokeDasharray={data!.evidence ? undefined : '4 4'} />
      <text
        x={isAlongRow ? (fromX + toX) / 2 : toX}
        y={isAlongRow ? middle - 6 : to.y - 10}
        textAnchor="middle"
        className="fill-muted stroke-surface stroke-6 font-mono text-[10.5px] [paint-order:stroke]"
      >
        {data!.evidence}
      </text>
    </>
  );
}

/** The map shrinks a little, as beside the lab's panel, before it has to scroll. */
function FitWidth(): ReactNode {
  const { setViewport } = useReactFlow();
  const width = useStore((state) => state.width);
  useEffect(() => void (width > 0 && setViewport({ x: 0, y: 0, zoom: width / MAP_WIDTH })), [setViewport, width]);
  return null;
}

const NODE_TYPES = { part: PartNode };
const EDGE_TYPES = { evidence: EvidenceEdge };

export function MapCanvas(props: {
  nodes: MapNode[];
  edges: MapEdge[];
  stage?: Stage;
  onOpen: (part: Part) => void;
}): ReactNode {
  const { nodes, edges, stage, onOpen } = props;
  const flowNodes = useMemo(
    (): Node<StagedNode>[] =>
      nodes.map((data) => ({
        id: data.part,
        type: 'part',
        position: cornerOf(data.part),
        width: WIDTH,
        height: HEIGHT,
        data: { ...data, stage },
      })),
    [nodes, stage],
  );
  const flowEdges = useMemo(
    (): Edge<MapEdge>[] =>
      edges.map((data) => ({
        id: data.to,
        type: 'evidence',
        source: data.from,
        target: data.to,
        ariaLabel: `${PARTS[data.from].title} to ${PARTS[data.to].title}: ${data.evidence ?? 'to come'}`,
        data,
      })),
    [edges],
  );
  const height = Math.max(...flowNodes.map(({ position }) => position.y)) + HEIGHT + MARGIN;
  return (
    <div className="overflow-x-auto">
      <div className="mx-auto min-w-190" style={{ maxWidth: MAP_WIDTH, aspectRatio: MAP_WIDTH / height }}>
        <Flow
          nodes={flowNodes}
          edges={flowEdges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          panOnDrag={false}
          zoomOnPinch={false}
          onNodeClick={(_, { id }) => onOpen(id as Part)}
        >
          <FitWidth />
        </Flow>
      </div>
    </div>
  );
}
