import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link } from './link';

export interface Tab {
  label: ReactNode;
  current: boolean;
  /** A tab is a link to another page, or a button that changes this one's URL state. */
  href?: string;
  onSelect?: () => void;
  disabled?: boolean;
}

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  return (
    <nav aria-label={label} className="flex shrink-0 flex-wrap gap-x-1 shadow-[inset_0_-1px_var(--color-line)]">
      {tabs.map(({ label: children, current, href, onSelect, disabled }, index) => {
        const className = clsx(
          'flex items-center gap-1.5 border-b-2 px-2.5 py-2 font-medium whitespace-nowrap -outline-offset-2',
          current ? 'border-accent text-ink' : 'border-transparent text-muted hover:text-ink disabled:opacity-50',
        );
        const shared = { className, children, 'aria-current': current ? ('page' as const) : undefined };
        return href ? (
          <Link key={index} href={href} {...shared} />
        ) : (
          <button key={index} type="button" disabled={disabled} onClick={onSelect} {...shared} />
        );
      })}
    </nav>
  );
}
