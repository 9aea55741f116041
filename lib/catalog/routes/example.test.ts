import { expect, test } from 'vitest';
import { chain, kettle } from '@/lib/catalog/testing/packages';
import { exampleRoute } from './example';
import { OLM_V0 } from './successor-rules';

const OLD = chain('1.0.0', '1.1.0');

test.each([
  ['the oldest version that has a way', { stable: chain('2.0.0', '2.1.0'), old: OLD }, {}, { from: '2.0.0' }],
  [
    'one that reaches what was asked for',
    { stable: chain('2.0.0', '2.1.0'), old: OLD },
    { to: '1.1.0' },
    { from: '1.0.0', to: '1.1.0' },
  ],
  [
    "another channel, where nothing leads to the default's head",
    { stable: chain('2.0.0'), old: OLD },
    {},
    { from: '1.0.0', to: '1.1.0' },
  ],
  ['the head, where there is no hop at all', { stable: chain('2.0.0'), old: chain('1.0.0') }, {}, { from: '2.0.0' }],
])('the example is %s', (_, channels, asked, expected) => {
  expect(exampleRoute(kettle(channels), asked, OLM_V0)).toEqual(expected);
});
