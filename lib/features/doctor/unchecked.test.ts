import { expect, test } from 'vitest';
import { diagnose } from './diagnose';
import { catalogOf, catalogSource, inputOf, needs, running } from './testing/invented';

test('a forecast that is unknown is listed as not checked, unless its cause is listed already', async () => {
  const catalog = await catalogOf({ anvil: { stable: { '1.0.0': [], '1.1.0': [needs('tongs', '>=1.0.0')] } } });
  const unread = { ...catalogSource(), metadata: { namespace: 'olm', name: 'other' } };
  const forecastGaps = async (items, options) =>
    (await diagnose(inputOf(items, options))).unchecked.filter(({ what }) => what.startsWith('The forecast'));
  expect(await forecastGaps([running('anvil'), catalogSource(), unread], { catalog })).toEqual([
    {
      rule: 'unknown-forecast',
      what: 'The forecast',
      reason: expect.stringContaining('olm/other'),
      namespaces: ['team'],
      isOutOfReach: true,
    },
  ]);
  expect(await forecastGaps([running('anvil')], { catalog })).toEqual([]);
  expect(await forecastGaps([running('anvil')], {})).toEqual([]);
});
