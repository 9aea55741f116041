import { useState, type ReactNode } from 'react';
import { labelIn, type Scene } from '@/lib/features/graph/scene';
import type { Choose } from './use-graph-url-state';

export function Section({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-1.5">
      <div className="text-xs font-semibold text-muted">{title}</div>
      {children}
    </div>
  );
}

/** A version that selects itself. */
export function VersionLink({ scene, name, choose }: { scene: Scene; name: string; choose: Choose }): ReactNode {
  return (
    <button
      type="button"
      className="link text-left wrap-anywhere"
      onClick={() => choose({ version: name, channel: scene.channel.name })}
    >
      {labelIn(scene, name)}
    </button>
  );
}

/** The first few of a list, and more on request. */
export function Some<Item>(props: {
  items: Item[];
  limit: number;
  className?: string;
  children: (item: Item) => ReactNode;
}): ReactNode {
  const { items, className = 'flex flex-col gap-1.5', children } = props;
  const [limit, setLimit] = useState(props.limit);
  const shown = items.length > limit + 1 ? items.slice(0, limit) : items;
  return (
    <ul className={className}>
      {shown.map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {shown !== items && (
        <li>
          <button type="button" className="link text-xs" onClick={() => setLimit(limit + 50)}>
            {items.length - limit} more
          </button>
        </li>
      )}
    </ul>
  );
}
