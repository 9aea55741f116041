'use client';

import { usePathname } from 'next/navigation';
import { useCallback, useEffect, useRef } from 'react';
import { installPath, operatorPath, packagePath, planReviewPath } from '@/components/data/paths';
import { usePageChanges } from '@/components/data/use-page-changes';
import type { LabFacts, LabOperator, Place } from '@/lib/features/lab/course';
import { addressOf } from '@/lib/state/operator';

export function pathOfPlace({ screen }: Place, operator: LabOperator, { waiting }: LabFacts): string {
  const { catalog, package: packageName, channel, csv, generation } = operator;
  const { namespace, name } = addressOf(operator);
  switch (screen) {
    case 'package':
      return packagePath(catalog, packageName);
    case 'edges':
      return `${packagePath(catalog, packageName)}?view=declared`;
    case 'install':
      return installPath(catalog, packageName, {
        ...{ channel, version: csv, into: namespace },
        ...{ mode: 'OwnNamespace', approval: 'Manual' },
      });
    case 'review':
      if (generation === 'v1') return operatorPath(namespace, name, 'review');
      return waiting ? planReviewPath(namespace, waiting.plan) : operatorPath(namespace, name);
    case 'summary':
      return operatorPath(namespace, name);
    case 'leftovers':
      return '/leftover-crds';
    case 'problems':
      return `/problems?${new URLSearchParams({ q: namespace })}`;
    default:
      return operatorPath(namespace, name, screen);
  }
}

/** In order of preference. */
const POINTABLE = ['button, [role=option], legend', 'h1, h2, h3', 'summary, a'];

/** While the page at `path` is open, outlines the control or the card whose text starts with `thing`. */
export function usePointer(path: string, thing: string | undefined, behind?: string): void {
  const wanted = decodeURIComponent(usePathname()) === decodeURIComponent(path.split('?')[0]!) ? thing : undefined;
  const pointed = useRef<Element>(undefined);
  useEffect(
    () => () => {
      pointed.current?.removeAttribute('data-pointed');
      pointed.current = undefined;
    },
    [wanted],
  );
  usePageChanges(
    useCallback(() => {
      if (!wanted) return;
      const all = POINTABLE.flatMap((kinds) => [...document.querySelectorAll(`main :is(${kinds})`)]);
      const starting = (text?: string): Element | undefined =>
        text ? all.find(({ textContent }) => textContent.trim().startsWith(text)) : undefined;
      const found = starting(wanted) ?? starting(behind);
      const shown = found?.matches('h2, legend') ? (found.closest('section, fieldset') ?? found) : found;
      if (shown === pointed.current) return;
      pointed.current?.removeAttribute('data-pointed');
      shown?.setAttribute('data-pointed', '');
      // A canvas must not be scrolled from within, so the page is.
      const top = shown?.getBoundingClientRect().top ?? 0;
      if (top < 0 || top > innerHeight * 0.45) scrollBy({ top: top - innerHeight / 3 });
      pointed.current = shown;
    }, [wanted, behind]),
  );
}
