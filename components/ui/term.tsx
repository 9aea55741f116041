'use client';

import { Tooltip } from 'radix-ui';
import type { ReactNode } from 'react';
import { meaningOf } from '@/lib/base/text/glossary';

/** One of OLM's words, explained on hover and on focus. */
export function Term({ word, children = word }: { word: string; children?: ReactNode }): ReactNode {
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild>
        <span
          tabIndex={0}
          className="cursor-help underline decoration-line-strong decoration-dotted underline-offset-3"
        >
          {children}
        </span>
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content
          sideOffset={4}
          collisionPadding={8}
          className="z-60 max-w-72 rounded-md bg-ink px-2.5 py-1.5 text-xs text-canvas shadow-lg"
        >
          {meaningOf(word)}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
