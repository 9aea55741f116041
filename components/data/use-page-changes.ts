'use client';

import { useEffect } from 'react';

const SETTLE_MS = 200;

/** Calls back at first, and soon after the page's elements or text have changed. `look` must be stable. */
export function usePageChanges(look: () => void): void {
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const soon = (): void => {
      timer ??= setTimeout(() => {
        timer = undefined;
        look();
      }, SETTLE_MS);
    };
    const observer = new MutationObserver(soon);
    observer.observe(document.body, { childList: true, characterData: true, subtree: true });
    soon();
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, [look]);
}
