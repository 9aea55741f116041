import clsx from 'clsx';
import { useId, type ReactNode } from 'react';

interface CardProps {
  title?: ReactNode;
  /** Beside the title, in a quieter voice. */
  note?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table or a list that runs to the edges. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

export function Card({ title, note, actions, flush, className, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={title ? id : undefined}
      className={clsx('min-w-0 overflow-clip rounded-lg border bg-surface', className)}
    >
      {title && (
        <header className="flex min-h-10.5 flex-wrap items-center gap-x-2 gap-y-1 border-b px-4 py-1.5">
          <h2 id={id} className="font-semibold">
            {title}
          </h2>
          {note && <span className="text-xs text-muted">{note}</span>}
          {actions && <div className="ml-auto flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
        </header>
      )}
      <div className={clsx(!flush && 'p-4')}>{children}</div>
    </section>
  );
}
