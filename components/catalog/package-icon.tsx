'use client';

import { useState, type ReactNode } from 'react';
import { useApiUrl } from '@/components/data/api';
import type { CatalogId } from '@/lib/state/cluster-state';
import { packageParams } from './use-package';

/** Always an `img`, in which an SVG cannot run script. Initials stand in until it loads, and where there is none. */
export function PackageIcon({ catalog, name }: { catalog: CatalogId; name: string }): ReactNode {
  const url = useApiUrl()('packages/icon', packageParams(catalog, name));
  const [loaded, setLoaded] = useState<string>();
  return (
    <div
      aria-hidden
      className="relative grid size-10 shrink-0 place-items-center overflow-clip rounded-lg bg-sunken font-semibold text-muted uppercase"
    >
      {name.slice(0, 2)}
      <img
        src={url}
        alt=""
        loading="lazy"
        onLoad={() => setLoaded(url)}
        className={`absolute inset-0 size-full bg-white object-contain p-0.5 ${loaded === url ? '' : 'opacity-0'}`}
      />
    </div>
  );
}
