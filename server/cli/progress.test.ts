import { expect, it, onTestFinished, vi } from 'vitest';
import { takeTerminal } from '@/server/sources/take-terminal';
import { printMessage } from './output';
import { startProgress, stopProgress } from './progress';

function screen(isTTY) {
  const written = [];
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
  vi.spyOn(process, 'stderr', 'get').mockReturnValue({ isTTY, columns: 20, write: (text) => written.push(text) });
  onTestFinished(() => void (stopProgress(), vi.restoreAllMocks(), vi.useRealTimers(), vi.unstubAllEnvs()));
  startProgress(() => 'Reading\na');
  return () => written.splice(0).join('').replaceAll('\r\x1b[K', '<erase>');
}

it('shows one line after a second, makes room for messages and prompts, and leaves nothing', async () => {
  const drawn = screen(true);
  vi.advanceTimersByTime(900);
  expect(drawn()).toBe('');
  vi.advanceTimersByTime(100);
  printMessage('A note.');
  expect(drawn()).toBe('<erase>Reading\\x0aa… 1 s\r<erase>A note.\n');
  await takeTerminal(() => vi.advanceTimersByTime(1000));
  expect(drawn()).toBe('');
  await vi.advanceTimersByTimeAsync(250);
  stopProgress();
  vi.advanceTimersByTime(1000);
  expect(drawn()).toBe('<erase>Reading\\x0aa… 2 s\r<erase>');
});

it('writes nothing to a pipe', () => {
  const drawn = screen(false);
  vi.advanceTimersByTime(5000);
  expect(drawn()).toBe('');
});
