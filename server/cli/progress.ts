import { harmless } from '@/lib/base/text/terminal';
import { takeTerminal } from '@/server/sources/take-terminal';

const QUIET_MS = 1000;
const TICK_MS = 250;
const ERASE_LINE = '\r\x1b[K';

let ticker: NodeJS.Timeout | undefined;
let isShown = false;

/** On a terminal, once a second has passed, one line says what the command is doing. */
export function startProgress(describe: () => string): void {
  const screen = process.stderr;
  if (!screen.isTTY || process.env.TERM === 'dumb') return;
  const startedAt = performance.now();
  ticker = setInterval(() => {
    const elapsed = performance.now() - startedAt;
    if (elapsed < QUIET_MS || takeTerminal.activeCount > 0) return;
    const line = harmless(`${describe()}… ${Math.floor(elapsed / 1000)} s`);
    // A line that wrapped could not be erased.
    screen.write(`${ERASE_LINE}${line.slice(0, (screen.columns || 80) - 1)}\r`);
    isShown = true;
  }, TICK_MS).unref();
}

/** Makes room for a message. The line comes back below it. */
export function eraseProgress(): void {
  if (isShown) process.stderr.write(ERASE_LINE);
  isShown = false;
}

/** The answer has begun, or a question. */
export function stopProgress(): void {
  clearInterval(ticker);
  eraseProgress();
}
