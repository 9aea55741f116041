import { mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '@/server/testing/scratch';
import { writeWholeFolder } from './whole-folder';

function* failing() {
  yield 'begun';
  throw new Error('no space left on device');
}

describe.each(['new', '.'])('writing the folder "%s"', (name) => {
  const files = (last) =>
    new Map([
      [path.join('inner', 'a'), ['a']],
      ['b', last],
    ]);

  it('leaves nothing when it fails, and works the next time', () => {
    const parent = scratch();
    const folder = path.join(parent, name);
    expect(() => writeWholeFolder(folder, files(failing()))).toThrow('cannot be written: no space left on device');
    expect(readdirSync(parent)).toEqual([]);
    writeWholeFolder(folder, files(['b']));
    expect(readdirSync(folder, { recursive: true }).sort()).toEqual(['b', 'inner', path.join('inner', 'a')]);
    expect(() => writeWholeFolder(folder, files(['b']))).toThrow('is not empty');
  });

  it('is not blocked by what a killed run left', () => {
    const parent = scratch();
    mkdirSync(path.join(parent, '.olmscope-unfinished-0'));
    writeWholeFolder(path.join(parent, name), files(['b']));
    expect(readdirSync(path.join(parent, name))).toContain('b');
  });
});
