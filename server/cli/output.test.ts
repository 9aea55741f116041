import { expect, it, onTestFinished, vi } from 'vitest';
import { printJson, printLines } from './output';

function printed(print) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  print();
  return write.mock.lastCall[0];
}

it('escapes in JSON every character that it escapes in text, and the value reads back the same', () => {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  const inText = new Set(printed(() => printLines([characters.join(' ')])).slice(0, -1));
  const steering = characters.filter((character) => !inText.has(character));
  expect(steering).toEqual(expect.arrayContaining(['\n', '\u001b', '\u009b', '\u061c', '\u202e', '\u2028']));

  const json = printed(() => printJson(characters)).replaceAll('\n', '');
  expect(steering.filter((character) => json.includes(character))).toEqual([]);
  expect(JSON.parse(json)).toEqual(characters);
});
