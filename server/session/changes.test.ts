import { describe, expect, it, vi } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { openTestSession } from '@/server/testing/sessions';
import { shareCatalog } from './cache/pool';
import { reachOf, ChangeFeed } from './change-feed';
import { doubtAbout, requireNamespace } from './namespaces';
import { ReplyCache } from './reply-cache';

describe('the change feed', () => {
  it('says what changed since any revision of its own, and everything for another’s', () => {
    const feed = new ChangeFeed();
    const start = feed.revision;
    feed.announce('catalogs');
    const since = feed.revision;
    feed.announce('objects', ['a']);
    feed.announce('objects', ['b', 'a']);
    const { revision } = feed;
    expect(feed.since(since)).toEqual({ since, revision, topics: ['objects'], namespaces: ['b', 'a'] });
    expect(feed.since(start)).toEqual({ since: start, revision, topics: ['catalogs', 'objects'] });
    expect(feed.since(revision)).toEqual({ since: revision, revision, topics: [], namespaces: [] });
    expect(feed.since(new ChangeFeed().revision)).toEqual({ revision, topics: ['objects', 'catalogs'] });
  });

  it('says "anywhere" once it has forgotten a namespace', () => {
    const feed = new ChangeFeed();
    const start = feed.revision;
    for (let index = 0; index < 300; index++) feed.announce('objects', [`team-${index}`]);
    const late = feed.revision;
    feed.announce('objects', ['last']);
    expect([feed.since(start).namespaces, feed.since(late).namespaces]).toEqual([undefined, ['last']]);
  });
});

describe('the reach of a change', () => {
  const targets = { own: ['own'], watcher: ['app'], global: [''] };
  const items = Object.entries(targets).map(([namespace, namespaces]) => ({
    metadata: { namespace },
    status: { namespaces },
  }));
  const state = { operatorGroups: { status: 'ready', items }, globalNamespace: 'olm' };

  it.each([
    ['subscriptions', 'own', false, ['own']],
    ['installPlans', 'watcher', true, ['watcher', 'app']],
    ['subscriptions', 'global', false, undefined],
    ['csvs', 'own', false, ['own']],
    ['csvs', 'own', true, undefined],
    ['pods', 'app', true, ['app', 'watcher', 'global']],
    ['pods', 'olm', false, undefined],
    ['roles', 'own', false, undefined],
  ])('to %s in %s (added: %s) is %j', (kind, namespace, isAddedOrDeleted, expected) => {
    const reach = reachOf(state, RESOURCES[kind], {}, [{ object: { metadata: { namespace } }, isAddedOrDeleted }]);
    expect(reach && [...reach]).toEqual(expected);
  });
});

describe('replies', () => {
  it('are reused until a change, unless they were read with no watch', async () => {
    const feed = new ChangeFeed();
    const replies = new ReplyCache(feed);
    const first = await replies.build('watched', () => '1');
    await replies.build('read', async () => (await null, replies.noteUnwatchedRead(), 'null'));
    expect([replies.find('watched'), replies.find('read')]).toEqual([first, undefined]);
    feed.announce('objects', ['a']);
    expect(replies.find('watched')).toBeUndefined();
    const etags = await Promise.all(
      [1, 2].map(async (count) => (await replies.build('watched', () => String(count))).etag),
    );
    expect(etags.map((etag) => etag === first.etag)).toEqual([true, false]);
  });

  it('are not reused when a change came while they were built', async () => {
    const feed = new ChangeFeed();
    const replies = new ReplyCache(feed);
    await replies.build('view', () => (feed.announce('objects'), 'null'));
    expect(replies.find('view')).toBeUndefined();
  });
});

it('holds an equal catalog once, and the equal packages of another', () => {
  const catalog = (channel) => ({ packages: [{ name: 'kettle' }, { name: 'toaster', defaultChannel: channel }] });
  const [first, same, other] = ['stable', 'stable', 'fast'].map((channel) => shareCatalog(catalog(channel)));
  expect(same).toBe(first);
  expect(other).toEqual(catalog('fast'));
  expect(other.packages[0]).toBe(first.packages[0]);
});

describe('a session', () => {
  it('names the namespace of a change', async () => {
    const session = await openTestSession({ sandbox: true });
    await session.state({ withCatalogs: true });
    const { revision } = session;
    const ref = { type: RESOURCES.subscriptions, namespace: 'databases', name: 'tidepool-operator' };
    await session.cluster.patch(ref, { metadata: { annotations: { note: 'edited' } } });
    await vi.waitFor(() => expect(session.changesSince(revision).namespaces).toEqual(['databases']));
  });

  it('tells a mistyped namespace from a real one', async () => {
    const session = await openTestSession({ sandbox: true });
    expect(await doubtAbout(session, 'databases')).toBeUndefined();
    await expect(requireNamespace(session, 'databses')).rejects.toThrow(
      'There is no namespace named databses. Did you mean databases?',
    );
  });
});
