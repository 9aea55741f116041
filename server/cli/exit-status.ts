import { gapsIn, type Unchecked } from '@/lib/base/check/check';
import { printMessage } from './output';

export interface AllowUnchecked {
  allowUnchecked?: string[];
}

/** A known failure gives 1. Otherwise a check that could not look gives 2, unless the caller accepts each gap by name. */
export function setExitStatus(fails: boolean, unchecked: Unchecked[], { allowUnchecked }: AllowUnchecked): void {
  const open = new Map(gapsIn(unchecked, allowUnchecked).map(({ rule, reason }) => [rule, reason]));
  if (fails) process.exitCode = 1;
  if (fails || open.size === 0) return;
  for (const [rule, reason] of open) printMessage(`Not checked, ${rule}: ${reason}`);
  const flags = [...open.keys()].map((rule) => `--allow-unchecked ${rule}`).join(' ');
  printMessage(`olmscope: The review is incomplete. To accept that, give ${flags}.`);
  process.exitCode = 2;
}
