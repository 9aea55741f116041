import { Failure, messageOf } from '@/lib/base/errors';
import type { Right } from '@/lib/base/kube/access';
import { RESOURCES } from '@/lib/base/kube/resources';
import { matchesSelector } from '@/lib/base/kube/selectors';
import type { PodsView } from '@/lib/features/logs/views';
import { freshnessOf } from '@/lib/state/collection';
import { copiedFrom } from '@/lib/state/csv';
import type { OperatorName } from '@/lib/state/find-operator';
import { operatorNamed } from '@/lib/state/operator';
import { engineOf } from '@/server/engines/engines';
import type { Session } from '@/server/session/session';

/** Kubernetes authorises a stream only when it opens. */
const RECHECK_MS = 60_000;

const logRight = (namespace: string): Right => ({ verb: 'get', type: RESOURCES.pods, subresource: 'log', namespace });

/** The Pods that the CSV's Deployments select. */
export async function podsView(session: Session, address: OperatorName): Promise<PodsView> {
  const operator = operatorNamed(await session.state(), address);
  const csvs = await engineOf(operator).csvs(session, operator);
  const runsIn = csvs.map(copiedFrom).find(Boolean) ?? operator.namespace;
  const selectors = csvs
    .flatMap(({ spec }) => spec?.install?.spec?.deployments ?? [])
    .flatMap(({ spec }) => spec?.selector ?? []);
  const pods = await session.watched(RESOURCES.pods, { namespace: runsIn });
  return {
    freshness: freshnessOf(pods),
    runsIn,
    pods: pods.items
      .filter(({ metadata }) => selectors.some((selector) => matchesSelector(selector, metadata.labels)))
      .map(({ metadata, spec }) => ({
        name: metadata.name,
        containers: (spec?.containers ?? []).flatMap(({ name }) => name ?? []),
      })),
    permission: await session.permission(logRight(runsIn)),
  };
}

/** One JSON value a line: a line of the log, or last an object that says why the log broke off. */
export async function logStream(
  session: Session,
  { pod, container, ...operator }: OperatorName & { pod: string; container?: string },
  { signal }: Request,
): Promise<Response> {
  const { pods, runsIn, permission } = await podsView(session, operator);
  if (!permission.allowed) throw new Failure('forbidden', permission.reason);
  if (!pods.some(({ name }) => name === pod)) throw new Failure('not-found', `The operator has no Pod ${pod}.`);

  async function* records(): AsyncGenerator<unknown> {
    let checkedAt = Date.now();
    try {
      for await (const line of session.cluster.log({ namespace: runsIn, name: pod, container, follow: true }, signal)) {
        if (Date.now() - checkedAt > RECHECK_MS) {
          if (!(await session.cluster.can(logRight(runsIn))))
            return yield { error: 'You may no longer read this log.' };
          checkedAt = Date.now();
        }
        yield line;
      }
    } catch (error) {
      yield { error: messageOf(error) };
    }
  }
  const source = records();
  const body = new ReadableStream<string>({
    // An empty line sends the headers at once, for a Pod that has printed nothing.
    start: (controller) => controller.enqueue('\n'),
    async pull(controller) {
      const { done, value } = await source.next();
      if (done) controller.close();
      else controller.enqueue(`${JSON.stringify(value)}\n`);
    },
  });
  const headers = {
    'Content-Type': 'application/x-ndjson',
    'Cache-Control': 'no-store, no-transform',
    'X-Accel-Buffering': 'no',
  };
  return new Response(body.pipeThrough(new TextEncoderStream()), { headers });
}
