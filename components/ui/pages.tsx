import clsx from 'clsx';
import type { ReactNode } from 'react';
import { setUrlParams } from '@/components/data/url-state';
import { countOf } from '@/lib/base/text/words';
import { Button } from './button';

interface PagesProps {
  page: number;
  size: number;
  total: number;
  noun: string;
  className?: string;
}

/** Turns the URL's `page`. It shows nothing where all fits on one. */
export function Pages({ page, size, total, noun, className }: PagesProps): ReactNode {
  if (total <= size) return null;
  const [first, last] = [(page - 1) * size + 1, Math.min(page * size, total)];
  const turnTo = (next: number): void => {
    setUrlParams({ page: next > 1 ? next : undefined });
    document.querySelector('h1')?.scrollIntoView({ block: 'end' });
  };
  return (
    <nav aria-label="Pages" className={clsx('flex items-center justify-end gap-2 px-4 py-2', className)}>
      <span role="status" className="mr-auto text-xs text-muted">
        {first.toLocaleString('en')} to {last.toLocaleString('en')} of {countOf(total, noun)}
      </span>
      <Button small disabled={page === 1} onClick={() => turnTo(page - 1)}>
        Previous
      </Button>
      <Button small disabled={last === total} onClick={() => turnTo(page + 1)}>
        Next
      </Button>
    </nav>
  );
}
