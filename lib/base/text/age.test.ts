import { expect, test } from 'vitest';
import { compareTimes } from './age';

test('a time in whole seconds comes before the later milliseconds of that second', () => {
  const times = ['', '2030-01-01T12:00:05Z', '2030-01-01T12:00:05.300Z', '2030-01-01T12:00:06Z'];
  expect(times.toReversed().sort(compareTimes)).toEqual(times);
});
