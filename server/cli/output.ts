import { harmless, harmlessJson, quotedLines } from '@/lib/base/text/terminal';
import { eraseProgress, stopProgress } from './progress';

/** Each string is one line, whatever it holds. */
export function printLines(lines: string[]): void {
  stopProgress();
  process.stdout.write(lines.map((line) => `${harmless(line)}\n`).join(''));
}

/** YAML, SVG, Markdown and the like, whose writer has already quoted the text in it. */
export function printDocument(text: string): void {
  printLines(text.split('\n'));
}

export function printJson(value: unknown): void {
  stopProgress();
  process.stdout.write(`${harmlessJson(value)}\n`);
}

/** Progress and messages, which stay out of the way of JSON. */
export function printMessage(text: string): void {
  eraseProgress();
  const [first = '', ...rest] = text.split('\n');
  const lines = [first, ...rest.flatMap((line) => quotedLines(line, '  '))];
  const write = (): void => void process.stderr.write(lines.map((line) => `${harmless(line)}\n`).join(''));
  // Where both streams share a pipe, as in a CI log, it would land in the middle of output that is still on its way.
  if (process.stdout.writableLength > 0 && !process.stdout.errored) process.stdout.write('', write);
  else write();
}
