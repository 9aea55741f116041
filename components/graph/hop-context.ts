'use client';

import { createContext, useContext } from 'react';
import { setUrlParams } from '@/components/data/url-state';
import type { Catalog, CatalogPackage } from '@/lib/catalog/model';
import type { Install } from '@/lib/features/catalog/installs';
import type { HopEnds } from '@/lib/features/hops/review';

/** Where the bundles of a graph are found, and who runs them. */
export interface HopSource {
  /** `NAMESPACE/NAME`, or the Workbench's key. */
  catalog: string;
  release?: string;
  installs?: Install[];
  /** Files that were dropped on the page, which the server never sees. */
  dropped?: Catalog;
}

export interface HopSetting extends HopSource {
  pkg: CatalogPackage;
  generation: 'v0' | 'v1';
  installs: Install[];
}

/** A first install has no `from`. */
export type ChosenHop = Partial<HopEnds> & Pick<HopEnds, 'to'>;

export const HopContext = createContext<HopSetting | undefined>(undefined);

export function openHop(hop: ChosenHop | undefined): void {
  setUrlParams({ 'hop-from': hop?.from, 'hop-to': hop?.to });
}

/** Absent on a graph that does not know where its bundles are. */
export function useOpenHop(): ((hop: ChosenHop) => void) | undefined {
  return useContext(HopContext) && openHop;
}

/** The bundle that an install runs, and then each that OLM has for it. */
export function pathOf({ markers, generation }: Install): string[] {
  const path = markers.find(({ forecast }) => forecast)?.forecast?.path ?? [];
  // An extension's forecast ends at its pin, and the version that waits lies beyond.
  const waiting = generation && path.length === 1 ? markers.find(({ kind }) => kind === 'waiting') : undefined;
  return waiting ? [...path, waiting.bundle] : path;
}

export function waitsFor({ markers }: Install, bundle: string): boolean {
  return markers.some((marker) => marker.kind === 'waiting' && marker.bundle === bundle);
}

/** The installs that have this hop ahead of them. */
export function takersOf({ installs }: HopSetting, { from, to }: ChosenHop): Install[] {
  return installs.filter((install) => {
    const path = pathOf(install);
    return path.includes(to) && path[path.indexOf(to) - 1] === from;
  });
}
