import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { isIPv6, type AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import pLimit from 'p-limit';
import * as z from 'zod';
import { known, unknown } from '@/lib/base/check/fact';
import { messageOf } from '@/lib/base/errors';
import { harmlessJson } from '@/lib/base/text/terminal';
import { countOf } from '@/lib/base/text/words';
import { webhookBody, type ClusterEvent, type Occurrence } from '@/lib/features/watch/event';
import { withVerdict } from '@/lib/features/watch/waits';
import { headlineOf } from '@/lib/preflight/headline';
import { failuresIn, rulesIn } from '@/lib/preflight/review';
import type { ClusterState } from '@/lib/state/cluster-state';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';
import { diagnosisOf } from '@/server/features/doctor/diagnosis';
import { Metrics } from '@/server/features/watch/metrics';
import { watchCluster, type WatchResult } from '@/server/features/watch/watcher';
import { Webhook } from '@/server/features/watch/webhook';
import { proposalAt, reviewPending } from '@/server/gate/review-pending';
import type { Session } from '@/server/session/session';
import { command, type Caller, type CommonInput } from '../command';
import { duration, flag, port, toggle } from '../fields';

/** Well within the time that Kubernetes gives a Pod to stop. */
const LAST_DELIVERIES_MS = 5000;
const REVIEW_MS = 20_000;
const REVIEWS_AT_ONCE = 4;

const input = z.object({
  webhook: flag('<url>', 'also post each event there, in a form that Slack accepts (or OLMSCOPE_WEBHOOK_URL)'),
  metricsPort: flag('<number>', 'serve Prometheus metrics on this port; 0 picks a free one', {
    schema: port.optional(),
  }),
  metricsHost: flag('<address>', 'address to serve the metrics on', { schema: z.string().default('127.0.0.1') }),
  clusterName: flag('<name>', 'what the events call the cluster (default: its context)'),
  existing: toggle('also report the plans and problems that are there at the start'),
  settle: flag('<duration>', 'how long a problem must last, or stay away, to be reported', {
    schema: duration.prefault('5s'),
  }),
  json: toggle('changes nothing: the events are always JSON'),
});

type Options = z.output<typeof input> & CommonInput;

export default command({
  input,
  hasRoute: false,
  async run(caller, options) {
    const address = options.webhook ?? (process.env.OLMSCOPE_WEBHOOK_URL || undefined);
    const webhook = address === undefined ? undefined : new Webhook(address);
    const stop = new AbortController();
    const missed = { count: 0 };
    await report(caller, options, webhook, stop, missed);
    if (!webhook) return {};

    const stopped = stop.signal.aborted ? Promise.resolve() : once(stop.signal, 'abort');
    await Promise.race([webhook.drained(), stopped.then(() => delay(LAST_DELIVERIES_MS))]);
    if (webhook.queued > 0) caller.say(`Stopped before the webhook took ${countOf(webhook.queued, 'event')}.`);
    return { fails: missed.count + webhook.queued > 0 };
  },
});

async function report(
  caller: Caller,
  options: Options,
  webhook: Webhook | undefined,
  stop: AbortController,
  missed: { count: number },
): Promise<void> {
  const session = await caller.session({ follows: true });
  const { namespace, metricsPort, clusterName: cluster = session.info.context } = options;
  const metrics = metricsPort === undefined ? undefined : new Metrics();
  const send = async (event: ClusterEvent): Promise<void> => {
    caller.print([harmlessJson(event, 0)]);
    if (!webhook) return;
    const failure = await webhook.send(webhookBody(event));
    metrics?.recordDelivery(!failure);
    if (!failure) return;
    caller.say(`The webhook did not take event ${event.id}. ${failure}`);
    missed.count++;
  };
  // A review takes a moment, and must neither hold the next look up nor let a later event overtake its own.
  let sent = Promise.resolve();
  const inTurn = pLimit(REVIEWS_AT_ONCE);
  const queue = (occurrence: Occurrence, state: ClusterState): void => {
    const time = new Date().toISOString();
    const complete =
      occurrence.type === 'plan-waiting' ? inTurn(() => reviewed(session, state, occurrence)) : occurrence;
    sent = sent.then(async () => void send({ time, cluster, ...(await complete), id: randomUUID() }));
  };
  const looks = watchCluster(session, {
    namespace,
    settleMs: options.settle,
    signal: stop.signal,
    diagnose: () => diagnosisOf(session, { namespace }),
  });

  // Nobody else can change a snapshot or this sandbox, so what is there is all that there is to report.
  const reportsExisting = options.existing || session.info.kind !== 'live';
  let last: WatchResult | undefined;
  for await (const look of looks) {
    metrics?.record(look);
    if (!last) {
      caller.stopSignal().addEventListener('abort', () => stop.abort());
      if (metrics) await serveMetrics(caller, metrics, options);
    }
    notesOn(look, last, cluster, reportsExisting).forEach(caller.say);
    if ('occurrences' in look && (last || reportsExisting))
      look.occurrences.forEach((each) => queue(each, look.reading.state));
    if (session.info.kind === 'snapshot' && !metrics) break;
    last = look;
  }
  await sent;
}

async function reviewed(session: Session, state: ClusterState, wait: Occurrence): Promise<Occurrence> {
  const [kind, name = ''] = wait.object.split('/');
  const review = async (): Promise<Parameters<typeof withVerdict>[1]> => {
    const namespace = kind === 'InstallPlan' ? wait.namespace! : EXTENSION_NAMESPACE;
    const found = await reviewPending(session, state, proposalAt(state, { namespace, name }));
    return known({ headline: headlineOf(found), willFail: rulesIn(failuresIn(found.checks)) });
  };
  const tooSlow = delay(REVIEW_MS, unknown('Its review takes too long.'), { ref: false });
  return withVerdict(
    wait,
    await Promise.race([review().catch((error: unknown) => unknown(messageOf(error))), tooSlow]),
  );
}

async function serveMetrics(
  caller: Caller,
  metrics: Metrics,
  { metricsHost: host, metricsPort }: Options,
): Promise<void> {
  const { port } = (await metrics.serve(host, metricsPort!)).address() as AddressInfo;
  caller.say(`The metrics are at http://${isIPv6(host) ? `[${host}]` : host}:${port}/metrics`);
}

/** What a person should know about the watch itself. */
function notesOn(
  look: WatchResult,
  last: WatchResult | undefined,
  cluster: string,
  reportsExisting: boolean,
): string[] {
  if ('blind' in look)
    return last && 'blind' in last ? [] : [`Nothing is reported until the cluster can be read again. ${look.blind}`];
  if (last && 'blind' in last) return ['The cluster can be read again.'];
  const said = new Set(last?.reading.unchecked.map(({ what }) => what));
  const gaps = look.reading.unchecked.flatMap(({ what, reason }) =>
    said.has(what) ? [] : `Not checked: ${what}. ${reason}`,
  );
  if (last) return gaps;
  const waits = look.occurrences.filter(({ type }) => type === 'plan-waiting').length;
  const found = `It has ${countOf(waits, 'waiting plan')} and ${countOf(look.openProblems.length, 'problem')}`;
  const hint = reportsExisting || look.occurrences.length === 0 ? '' : ', which only --existing reports';
  return [...gaps, `Watching ${cluster}. ${found}${hint}.`];
}
