import { spawnSync } from 'node:child_process';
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

  it('removes what a killed run left, and not what a running one is writing', () => {
    const parent = scratch();
    let staged;
    function* noting() {
      yield (staged = readdirSync(parent)[0]);
    }
    writeWholeFolder(path.join(parent, 'first'), files(noting()));
    const [killed, running] = [spawnSync('true').pid, process.ppid].map((pid) => staged.replace(/\d+$/, pid));
    const next = scratch();
    for (const left of [killed, running, '.olmscope-unfinished-0'])
      mkdirSync(path.join(next, left, 'a'), { recursive: true });
    writeWholeFolder(path.join(next, name), files(['b']));
    expect(readdirSync(path.join(next, name))).toContain('b');
    expect(readdirSync(next).filter((each) => each.startsWith('.'))).toEqual([running]);
  });
});
