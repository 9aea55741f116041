import type { Gap } from '@/lib/preflight/gaps';
import { printMessage } from './output';

export interface AllowUnchecked {
  allowUnchecked?: Gap['rule'][];
}

/** A review that fails gives 1. Otherwise one that could not look gives 2, unless the caller accepts each gap by name. */
export function setReviewStatus(fails: boolean, gaps: Gap[], { allowUnchecked = [] }: AllowUnchecked): void {
  const open = new Map(gaps.flatMap(({ rule, reason }) => (allowUnchecked.includes(rule) ? [] : [[rule, reason]])));
  if (fails) process.exitCode = 1;
  if (fails || open.size === 0) return;
  for (const [rule, reason] of open) printMessage(`Not checked, ${rule}: ${reason}`);
  const flags = [...open.keys()].map((rule) => `--allow-unchecked ${rule}`).join(' ');
  printMessage(`olmscope: The review is incomplete. To accept that, give ${flags}.`);
  process.exitCode = 2;
}
