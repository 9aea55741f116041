'use client';

import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { Input } from './form';

const PARAMS = { q: parseAsString.withDefault(''), page: parseAsString };

/** A search box kept in `?q=`. Typing goes back to the first page. */
export function UrlSearch({ label, placeholder }: { label: string; placeholder: string }): ReactNode {
  const [{ q }, set] = useQueryStates(PARAMS);
  return (
    <Input
      type="search"
      aria-label={label}
      placeholder={placeholder}
      className="w-64"
      value={q}
      onChange={({ target }) => void set({ q: target.value, page: null })}
    />
  );
}
