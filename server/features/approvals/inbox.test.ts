import { expect, test } from 'vitest';
import { openTestSession } from '@/server/testing/sessions';
import { countWaiting, readInbox } from './inbox';

test("a namespace's count is what Approvals lists there, of both generations", async () => {
  const session = await openTestSession({ sandbox: true });
  const { plans, extensions } = await readInbox(session);
  expect([plans.length > 1, extensions.length > 0]).toEqual([true, true]);

  const homes = [...plans, ...extensions].filter(({ hold }) => !hold).map(({ namespace }) => namespace);
  expect(await countWaiting(session, {})).toEqual({ count: homes.length });
  for (const namespace of [...homes, 'absent']) {
    const count = homes.filter((home) => home === namespace).length;
    expect(await countWaiting(session, { namespace }), namespace).toEqual({ count });
  }
});

test('the count is unknown in a namespace whose plans could not be read', async () => {
  const state = await (await openTestSession({ sandbox: true })).state();
  const session = {
    state: async () => ({ ...state, installPlans: { ...state.installPlans, namespaces: ['billing'] } }),
  };
  expect(await countWaiting(session, { namespace: 'billing' })).toEqual({ count: 1 });
  expect(await countWaiting(session, { namespace: 'databases' })).toEqual({ count: null });
});

test('the pages hold everything once, and one past the end is the last', async () => {
  const session = await openTestSession({ sandbox: true });
  const namesIn = async (query) => {
    const { plans, extensions } = await readInbox(session, query);
    return [...extensions, ...plans].map(({ name }) => name);
  };
  const all = await namesIn({});
  const pages = await Promise.all(all.map((_, at) => namesIn({ limit: 1, page: at + 1 })));
  expect(pages.flat().sort()).toEqual(all.toSorted());
  expect(await namesIn({ limit: 1, page: 999 })).toEqual(pages.at(-1));
});
