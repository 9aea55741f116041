import { describe, expect, test } from 'vitest';
import { Failure } from '@/lib/base/errors';
import { stage } from '@/server/changes/testing/stage';
import { addExtension } from '@/server/sources/sandbox/extension-scenes';
import { find } from './find';

const search = async (session, input) => (await session.state({ withCatalogs: true }), find(session, input));

describe('a search for an image', () => {
  test('gives the first version without it, under either OLM', async () => {
    const { open, play } = await stage('databases', { withV1: true });
    await play((cluster) => addExtension(cluster, 'semaphore', 'alerts', '1.0.0'));
    const session = await open();
    const cleared = async (image) =>
      (await search(session, { image })).matches.map(({ clearedBy, outlook }) => [clearedBy, outlook]);
    expect(await cleared('tidepool/operator:2.1.0')).toEqual([['2.2.0', '2.2.0 no longer has it.']]);
    expect(await cleared('semaphore/operator:1.0')).toEqual([['1.1.0', '1.1.0 no longer has it.']]);
    expect(await cleared('semaphore/operator:1.')).toEqual([['2.0.0', '2.0.0 no longer has it.']]);
    expect(await cleared('tidepool/operator')).toEqual([[null, expect.stringMatching(/^Every version up to/)]]);
  });

  test('never calls a version clear whose images could not be read', async () => {
    const { open } = await stage('databases');
    const session = await open();
    session.bundles.manifests = async () => ({ known: false, reason: 'Not at hand.' });
    const [match] = (await search(session, { image: 'tidepool/operator:2.' })).matches;
    expect(match).toMatchObject({ clearedBy: null, outlook: expect.stringMatching(/is unknown\. Not at hand/) });
  });

  test('finds one that a resource names where the operator watches, and says which it could not list', async () => {
    const { open, cluster } = await stage('databases');
    const operand = (namespace) => ({
      kind: 'Tidepool',
      metadata: { name: 'old', namespace },
      spec: { image: 'registry.example/kelp:9' },
    });
    const listing = (reply) =>
      open({ list: (type, ...rest) => (type.kind === 'Tidepool' ? reply() : cluster.list(type, ...rest)) });
    const named = await listing(async () => ({ items: [operand('databases'), operand('unwatched')] }));
    expect((await search(named, { image: 'kelp:9' })).matches).toMatchObject([
      { why: 'Tidepool databases/old names registry.example/kelp:9 in spec.image.', clearedBy: null },
    ]);
    const refused = await listing(() => Promise.reject(new Failure('forbidden', 'No.')));
    expect(await search(refused, { image: 'kelp:9' })).toMatchObject({
      matches: [],
      notChecked: [expect.stringMatching(/^The resources of tidepools\S+ were not all searched/)],
    });
  });
});
