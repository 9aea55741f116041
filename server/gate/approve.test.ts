import { once } from 'node:events';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Failure } from '@/lib/base/errors';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { refOf, RESOURCES } from '@/lib/base/kube/resources';
import { agreedRouteOf } from '@/lib/features/approvals/agreed-route';
import { readInbox, readPlanSummary } from '@/server/features/approvals/inbox';
import { readRouteReview } from '@/server/features/approvals/route-review';
import { followPins } from '@/server/features/pins/approver';
import { advanceUpgrade } from '@/server/features/pins/upgrade-to';
import { CachedSession } from '@/server/session/cached-session';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import { openSource } from '@/server/session/open-source';
import { startSandbox } from '@/server/sources/sandbox/start-sandbox';
import { approve } from './approve';

const [NAMESPACE, NAME] = ['databases', 'tidepool-operator'];
const SHUT = `${new Date(Date.now() + 3 * 86_400_000).toUTCString().slice(0, 3)} 02:00-03:00 UTC`;

let sandbox, source, session, plan, extension, route;
/** The approvals that reached the cluster. None is carried out, so that the same plan can be asked about again. */
let writes = [];
let fails = () => undefined;
const sessions = [];

/** Its watches hear nothing, so whatever it knows of a later edit, it has read anew. */
async function openDeaf({ isWriting = false } = {}) {
  const { cluster } = source;
  const guarded =
    (verb) =>
    async (first, ...rest) => {
      const kind = fails(verb, first.type ?? first);
      if (kind) throw new Failure(kind, `The ${verb} failed.`);
      return cluster[verb](first, ...rest);
    };
  const patch = async (ref, body, options) => {
    if (isWriting || options?.dryRun) return cluster.patch(ref, body, options);
    const kind = fails('patch', ref.type);
    if (kind) throw new Failure(kind, 'The patch failed.');
    if (body.spec) writes.push(ref.name);
    throw new Failure('forbidden', 'It is only counted.');
  };
  const watch = async (_type, _query, { signal }) => void (signal.aborted || (await once(signal, 'abort')));
  const deaf = { ...cluster, list: guarded('list'), get: guarded('get'), patch };
  const opened = new CachedSession({ ...source, close: undefined, cluster: { ...deaf, watch } });
  sessions.push(opened);
  await opened.state({ withCatalogs: true });
  await stateWithClusterCatalogs(opened);
  return opened;
}

const annotate = (ref, annotations) => sandbox.cluster.patch(ref, { metadata: { annotations } });
const subscription = { type: RESOURCES.subscriptions, namespace: NAMESPACE, name: NAME };
const semaphore = { type: CLUSTER_EXTENSIONS, name: 'semaphore' };

async function wrote(attempt) {
  writes = [];
  await attempt();
  return writes.length > 0;
}

beforeAll(async () => {
  sandbox = await startSandbox({ stepMs: 50 });
  source = await openSource({ sandbox: true, sandboxAs: { context: 'gate', start: async () => sandbox } });
  await annotate(subscription, { 'olmscope/pin': '2.2.0' });
  await sandbox.settle();
  session = await openDeaf();
  const { plans, extensions } = await readInbox(session);
  plan = plans.find(({ namespace }) => namespace === NAMESPACE);
  extension = extensions.find(({ name }) => name === semaphore.name);
  const review = await readRouteReview(session, { namespace: NAMESPACE, name: NAME, to: '2.2.0' });
  route = { namespace: NAMESPACE, ...agreedRouteOf(review) };
});
afterAll(() => {
  sessions.forEach((each) => each.close());
  sandbox.stop();
});

test('the button, Upgrade to here, pins approve and an extension cannot disagree, and none trusts a watch', async () => {
  const rarely = (...values) => fc.oneof({ weight: 3, arbitrary: fc.constant(null) }, fc.constantFrom(...values));
  const anyCluster = fc.record({
    hold: rarely('Freeze'),
    window: rarely(SHUT, 'weekends', 'daily 00:00-24:00 UTC'),
    unreadable: rarely('Namespace', 'CustomResourceDefinition'),
    isPinLowered: rarely(true),
    isBlocked: rarely(true),
  });
  const [condition] = (await sandbox.cluster.list(RESOURCES.operatorConditions, { namespace: NAMESPACE })).items;
  const seen = new Set();
  const arrange = async ({ hold, window, unreadable, isPinLowered, isBlocked }) => {
    const notes = { 'olmscope/hold': hold, 'olmscope/window': window };
    await annotate(subscription, { ...notes, 'olmscope/pin': isPinLowered ? '2.1.0' : '2.2.0' });
    await annotate(semaphore, notes);
    const overrides = isBlocked ? [{ type: 'Upgradeable', status: 'False' }] : [];
    await sandbox.cluster.patch(refOf(RESOURCES.operatorConditions, condition), { spec: { overrides } });
    fails = (_, { kind }) => (kind === unreadable ? 'forbidden' : undefined);
  };
  const CLEAR = { hold: null, window: null, unreadable: null, isPinLowered: null, isBlocked: null };
  await fc.assert(
    fc.asyncProperty(anyCluster, async (given) => {
      await arrange(given);
      const { hold, window, unreadable, isPinLowered, isBlocked } = given;
      const isOpen = !hold && !unreadable && (!window || window.startsWith('daily'));
      const expected = isOpen && !isPinLowered && !isBlocked;
      seen.add(expected);
      expect({
        button: await wrote(() => approve(session, plan)),
        upgrade: await wrote(() => advanceUpgrade(session, route)),
        pins: await wrote(() => followPins(session, NAMESPACE, {})),
        extension: await wrote(() => approve(session, extension)),
      }).toEqual({ button: expected, upgrade: expected, pins: expected, extension: isOpen });
    }),
    {
      numRuns: 20,
      examples: Object.keys(CLEAR)
        .map((key) => [{ ...CLEAR, [key]: { hold: 'Freeze', window: SHUT, unreadable: 'Namespace' }[key] ?? true }])
        .concat([[CLEAR]]),
    },
  );
  await arrange(CLEAR);
  expect(seen.size).toBe(2);
}, 60_000);

describe('pins approve, while the API server is in trouble', () => {
  test.each([
    ['list', 'InstallPlan', 'unavailable'],
    ['list', 'Subscription', 'unreachable'],
    ['get', 'Namespace', 'unavailable'],
    ['get', 'InstallPlan', 'unreachable'],
    ['patch', 'InstallPlan', 'unavailable'],
    ['patch', 'InstallPlan', 'rate-limited'],
  ])('waits where a %s of %s is %s', async (failing, kind, failure) => {
    fails = (verb, type) => (verb === failing && type.kind === kind ? failure : undefined);
    const { decisions, pins } = await followPins(session, NAMESPACE, {});
    expect([decisions[0].action, pins[0].state]).toEqual(['wait', 'on-the-way']);
  });

  test('is denied only by a refusal', async () => {
    fails = (verb) => (verb === 'patch' ? 'forbidden' : undefined);
    expect((await followPins(session, NAMESPACE, {})).decisions).toMatchObject([{ cause: 'denied' }]);
  });
});

test('the read after an approval shows it, though the watch has heard nothing', async () => {
  fails = () => undefined;
  const writer = await openDeaf({ isWriting: true });
  expect(await approve(writer, { ...extension, to: undefined })).toMatchObject({ outcome: 'refused' });
  expect(await approve(writer, extension)).toMatchObject({ outcome: 'approved' });
  const after = await readPlanSummary(writer, { namespace: '-', name: extension.name });
  expect(after.fingerprint).not.toBe(extension.fingerprint);
});
