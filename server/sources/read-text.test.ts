import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '@/server/testing/scratch';
import { readText } from './read-text';

function fileOf(text, encoding) {
  const file = path.join(scratch(), 'file');
  writeFileSync(file, text, encoding);
  return file;
}

it.each([
  ['ASCII', 'kettle\n', '', 'utf8'],
  ['UTF-8', 'kettle → café\n', '', 'utf8'],
  ['UTF-8 with a byte order mark', 'kettle → café\n', '\ufeff', 'utf8'],
  ['UTF-16', 'kettle → café\n', '\ufeff', 'utf16le'],
])('reads %s whole, whether the file is small or large', async (_, line, mark, encoding) => {
  for (const text of [line, line.repeat(300_000), line]) {
    expect((await readText(fileOf(mark + text, encoding))) === text).toBe(true);
  }
});

it('does not keep the bytes of a large file beside its text', async () => {
  const size = 2 ** 24;
  const file = fileOf('k'.repeat(size));
  const before = process.memoryUsage().arrayBuffers;
  expect(await readText(file)).toHaveLength(size);
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(size / 2);
});
