import type { ReactNode } from 'react';
import type { Arrow, Chip, Drawing } from '@/lib/features/graph/drawing';
import { arrowLook, chipLook } from '@/lib/features/graph/look';
import { colour } from './chips';
import { HopKey } from './hop-badge';

function Line({ children, ...arrow }: Parameters<typeof arrowLook>[0] & { children: ReactNode }): ReactNode {
  const { stroke, strokeWidth, dashes } = arrowLook(arrow);
  return (
    <span className="flex items-center gap-1.5">
      <svg aria-hidden width={22} height={4}>
        <path
          d="M2 2H20"
          stroke={colour(stroke)}
          strokeWidth={strokeWidth}
          strokeDasharray={dashes}
          strokeLinecap="round"
        />
      </svg>
      <span>{children}</span>
    </span>
  );
}

function Cell({ text = '', children, ...chip }: Partial<Chip> & { children: ReactNode }): ReactNode {
  const { fill, stroke, ink, dashed } = chipLook({ tone: 'accent', ...chip });
  return (
    <span className="flex items-center gap-1.5">
      <span
        aria-hidden
        className="flex h-4 w-5 items-center justify-center rounded text-[10px]"
        style={{
          background: colour(fill),
          color: colour(ink),
          border: `1px ${dashed ? 'dashed' : 'solid'} ${colour(stroke)}`,
        }}
      >
        {text}
      </span>
      {children}
    </span>
  );
}

/** Explains only what is on the picture. */
export function Legend({ drawing: { view, arrows, boxes } }: { drawing: Drawing }): ReactNode {
  const hasArrow = (test: (arrow: Arrow) => boolean): boolean => arrows.some(test);
  const hasOutsiders = boxes.some(({ outside, chips }) => outside || chips.some((chip) => chip.outside));
  if (view !== 'channels' && arrows.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1 border-t px-4 py-2 text-xs text-muted">
      {view === 'channels' ? (
        <>
          <span>A number is the hops to that channel’s head.</span>
          <Cell text="2">in the channel</Cell>
          <Cell text="2" outside>
            can switch to it
          </Cell>
          <Cell text="★" isHead>
            head
          </Cell>
          <Cell text="×" tone="bad">
            no route
          </Cell>
          <span>A version with no cell cannot switch.</span>
        </>
      ) : (
        <>
          {hasArrow(({ kind }) => kind === 'replaces') && (
            <Line kind="replaces" role="hop" tone="accent">
              a hop by replaces
            </Line>
          )}
          {hasArrow(({ kind }) => kind !== 'replaces') && (
            <Line kind="skips" role="hop" tone="accent">
              a hop by skips or skipRange
            </Line>
          )}
          {hasArrow(({ role }) => role === 'not-taken') && (
            <Line kind="replaces" role="not-taken" tone="neutral">
              OLM never takes it
            </Line>
          )}
          {hasOutsiders && (
            <Cell tone="neutral" outside>
              not in this channel
            </Cell>
          )}
          {view === 'route' && (
            <span className="hidden group-has-[[data-hop]_button]/graph:block">
              <HopKey />
            </span>
          )}
        </>
      )}
    </div>
  );
}
