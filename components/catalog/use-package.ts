'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import { useOperation } from '@/components/data/api';
import type { Params } from '@/components/data/url-state';
import type { Failure } from '@/lib/base/errors';
import type { Install } from '@/lib/features/catalog/installs';
import type { PackageView } from '@/lib/features/catalog/package-view';
import type { CatalogId } from '@/lib/state/cluster-state';
import type { GraphMarker } from '@/lib/state/overlays';

export interface LivePackage extends PackageView {
  installs: Install[];
  markers: GraphMarker[];
}

export function packageParams(catalog: CatalogId | undefined, name: string | undefined): Params {
  return { catalogNamespace: catalog?.namespace, catalog: catalog?.name, package: name };
}

/** Two reads: the package is large and changes with its catalog alone, while its installs are small and change often. */
export function usePackage(
  catalog: CatalogId | undefined,
  name: string | undefined,
  release?: string,
): UseQueryResult<LivePackage, Failure> {
  const params = packageParams(catalog, name);
  const enabled = Boolean(catalog && name);
  const view = useOperation('packages/view', { ...params, release }, { enabled, live: 'catalogs' });
  const { data: installs, isPending } = useOperation('packages/installs', params, { enabled });
  const data = useMemo(() => {
    if (!view.data || isPending) return undefined;
    return { ...view.data, installs: installs ?? [], markers: (installs ?? []).flatMap(({ markers }) => markers) };
  }, [view.data, installs, isPending]);
  return { ...view, data } as UseQueryResult<LivePackage, Failure>;
}
