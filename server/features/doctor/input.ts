import { setTimeout as delay } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { known, unknown, type Fact } from '@/lib/base/check/fact';
import { messageOf } from '@/lib/base/errors';
import { idOf, type ObjectId } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { Clock, latestTimeIn } from '@/lib/features/doctor/clock';
import type { DiagnosisInput } from '@/lib/features/doctor/extension';
import type { OlmController } from '@/lib/features/doctor/facts';
import { inspectOlm } from '@/lib/features/doctor/olm/inspect';
import type { OlmSource } from '@/lib/features/doctor/olm/parts';
import { isReady } from '@/lib/features/doctor/workloads';
import type { Collection } from '@/lib/state/collection';
import type { Reader } from '@/lib/state/reader';
import { readCrd } from '@/server/preflight/crds';
import { requestFor, reviewExtension } from '@/server/preflight/v1/review-extension';
import { readRecently } from '@/server/session/recent-reads';
import type { Session } from '@/server/session/session';

const LISTS_AT_ONCE = 12;
/** How long a page goes by a list or a log that has no watch. */
const KEEP_MS = 30_000;
/** A CRD is large, and rarely gains or loses a webhook. */
const KEEP_CRD_MS = 300_000;
/** A webhook or a node that hangs must not hold a page up. A list goes on, and the next look has the answer. */
const PAGE_WAITS_MS = 2000;

const snapshotTime = memoize(latestTimeIn);
const turnsOf = memoize<Session, LimitFunction>(() => pLimit(LISTS_AT_ONCE));
const firstSeenIn = memoize<Session, WeakMap<object, string>>(() => new WeakMap());

/** A page keeps watches, so that it follows a Pod's trouble. With `once`, it lists afresh and waits for the catalogs. */
export async function doctorInput(session: Session, once = false): Promise<DiagnosisInput> {
  const { kind, takenAt } = session.info;
  const state = await session.state({ withCatalogs: once });
  const isSnapshot = kind === 'snapshot' || kind === 'catalogs';
  const read: Reader = once ? eachListOnce(session) : (type, query) => session.watched(type, query);
  return {
    state,
    read,
    isSnapshot,
    clock: isSnapshot
      ? new Clock(Date.parse(takenAt ?? '') || snapshotTime(state))
      : new Clock(Date.now(), once ? undefined : firstSeenIn(session)),
    probe: once ? withKeptCrds(session, read) : recentLists(session),
    log: (controller) =>
      readRecently(session, `log ${controller}`, KEEP_MS, () =>
        logOf(session, { state, read, isSnapshot }, controller),
      ),
    review: (model, hops) => reviewExtension(session, requestFor(model, hops)),
  };
}

const keyOfList: (...request: Parameters<Reader>) => string = (type, query) =>
  JSON.stringify([type.group, type.version, type.plural, query]);

/** For one run of a command: each list is made once, and only a few at a time however many namespaces fail. */
function eachListOnce(session: Session): Reader {
  const lists = new Map<string, Promise<Collection>>();
  const inTurn = turnsOf(session);
  return ((type, query) => {
    // Unless it answers from its cache, the API server decodes every schema just to list the names.
    if (type.kind === RESOURCES.crds.kind && query?.metadataOnly && !query.fields) return session.watched(type, query);
    const key = keyOfList(type, query);
    if (!lists.has(key))
      lists.set(
        key,
        inTurn(() => session.read(type, query)),
      );
    return lists.get(key);
  }) as Reader;
}

/** A CRD is large, and a review or an earlier command has often read it. */
function withKeptCrds(session: Session, read: Reader): Reader {
  return (async (type, query) => {
    const name = type.kind === RESOURCES.crds.kind && query?.fields?.['metadata.name'];
    const crd = name ? await readCrd(session, name) : undefined;
    return crd?.known ? { status: 'ready', items: crd.value ? [crd.value] : [] } : read(type, query);
  }) as Reader;
}

function recentLists(session: Session): Reader {
  return (async (type, query) => {
    const keepMs = type.kind === RESOURCES.crds.kind ? KEEP_CRD_MS : KEEP_MS;
    const { list, tooSlow } = await readRecently(session, keyOfList(type, query), keepMs, async () => ({
      list: turnsOf(session)(() => session.read(type, query)),
      tooSlow: delay(PAGE_WAITS_MS, { status: 'loading', items: [] }, { ref: false }),
    }));
    return Promise.race([list, tooSlow]);
  }) as Reader;
}

async function logOf(
  session: Session,
  source: OlmSource,
  controller: OlmController,
): Promise<Fact<{ pod: ObjectId; lines: string[] }>> {
  const { namespace } = (await inspectOlm(source)).parts.find(({ object }) => object.name === controller)?.object ?? {};
  const pods = namespace ? await session.read(RESOURCES.pods, { namespace }) : undefined;
  const own = pods?.items.filter(({ metadata }) => metadata.name.startsWith(`${controller}-`)) ?? [];
  const pod = own.find(isReady) ?? own[0];
  if (!pod || !namespace) return unknown(pods?.reason ?? 'No Pod of it was found.');
  const lines: string[] = [];
  const signal = AbortSignal.timeout(PAGE_WAITS_MS);
  try {
    const container = pod.spec?.containers?.[0]?.name;
    for await (const line of session.cluster.log({ namespace, name: pod.metadata.name, container }, signal))
      lines.push(line);
  } catch (error) {
    return unknown(messageOf(error));
  }
  return signal.aborted ? unknown('Its node did not send it in time.') : known({ pod: idOf(pod), lines });
}
