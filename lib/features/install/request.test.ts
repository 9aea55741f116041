import { expect, it } from 'vitest';
import { readPairs } from './request';

it('reads annotations as people type them', () => {
  expect(readPairs(' example.com/owner: "platform" \r\n\nurl = https://example.com/a=b\nempty=', 'annotation')).toEqual(
    {
      pairs: { 'example.com/owner': 'platform', url: 'https://example.com/a=b', empty: '' },
      faults: [],
    },
  );
  expect(readPairs('owner platform\na=1\na=2', 'label').faults).toEqual([
    expect.stringContaining('not key=value'),
    expect.stringContaining('given twice'),
  ]);
});
