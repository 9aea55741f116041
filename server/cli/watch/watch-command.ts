import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { isIPv6, type AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { countOf } from '@/lib/base/text/words';
import type { Occurrence, WatchEvent } from '@/lib/features/watch/event';
import { webhookBody } from '@/lib/features/watch/slack';
import { printJson, printMessage } from '@/server/cli/output';
import { withSession } from '@/server/cli/with-session';
import { diagnosisOf } from '@/server/features/doctor/diagnosis';
import { Metrics } from '@/server/features/watch/metrics';
import { watchCluster, type Look } from '@/server/features/watch/watcher';
import { Webhook } from '@/server/features/watch/webhook';
import type { SourceOptions } from '@/server/session/open-source';
import type { Session } from '@/server/session/session';

/** Well within the time that Kubernetes gives a Pod to stop. */
const LAST_DELIVERIES_MS = 5000;

interface Options extends SourceOptions {
  webhook?: string;
  metricsPort?: number;
  metricsHost: string;
  clusterName?: string;
  existing?: boolean;
  settle: number;
}

export async function runWatch(options: Options): Promise<void> {
  const address = options.webhook ?? (process.env.OLMSCOPE_WEBHOOK_URL || undefined);
  const webhook = address === undefined ? undefined : new Webhook(address);
  const stop = new AbortController();
  await withSession(options, (session) => report(session, options, webhook, stop), { follows: true });
  if (!webhook) return;

  const stopped = stop.signal.aborted ? Promise.resolve() : once(stop.signal, 'abort');
  await Promise.race([webhook.drained(), stopped.then(() => delay(LAST_DELIVERIES_MS))]);
  if (webhook.queued === 0) return;
  printMessage(`Stopped before the webhook took ${countOf(webhook.queued, 'event')}.`);
  process.exitCode = 1;
}

async function report(
  session: Session,
  options: Options,
  webhook: Webhook | undefined,
  stop: AbortController,
): Promise<void> {
  const { namespace, metricsPort, clusterName: cluster = session.info.context } = options;
  const metrics = metricsPort === undefined ? undefined : new Metrics();
  const send = async (occurrence: Occurrence): Promise<void> => {
    const event: WatchEvent = { time: new Date().toISOString(), cluster, ...occurrence, id: randomUUID() };
    printJson(event, 0);
    if (!webhook) return;
    const failure = await webhook.send(webhookBody(event));
    metrics?.recordDelivery(!failure);
    if (!failure) return;
    printMessage(`The webhook did not take event ${event.id}. ${failure}`);
    process.exitCode = 1;
  };
  const looks = watchCluster(session, {
    namespace,
    settleMs: options.settle,
    signal: stop.signal,
    diagnose: () => diagnosisOf(session, { namespace }),
  });

  // Nobody else can change a snapshot or this sandbox, so what is there is all that there is to report.
  const reportsExisting = options.existing || session.info.kind !== 'live';
  let last: Look | undefined;
  for await (const look of looks) {
    metrics?.record(look);
    if (!last) {
      // As a container's first process it gets no default handlers.
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
      if (metrics) await serveMetrics(metrics, options);
    }
    notesOn(look, last, cluster, reportsExisting).forEach(printMessage);
    if ('occurrences' in look && (last || reportsExisting)) look.occurrences.forEach((each) => void send(each));
    if (session.info.kind === 'snapshot' && !metrics) return;
    last = look;
  }
}

async function serveMetrics(metrics: Metrics, { metricsHost: host, metricsPort }: Options): Promise<void> {
  const { port } = (await metrics.serve(host, metricsPort!)).address() as AddressInfo;
  printMessage(`The metrics are at http://${isIPv6(host) ? `[${host}]` : host}:${port}/metrics`);
}

/** What a person should know about the watch itself. */
function notesOn(look: Look, last: Look | undefined, cluster: string, reportsExisting: boolean): string[] {
  if ('blind' in look)
    return last && 'blind' in last ? [] : [`Nothing is reported until the cluster can be read again. ${look.blind}`];
  if (last && 'blind' in last) return ['The cluster can be read again.'];
  const said = new Set(last?.sighting.unchecked.map(({ what }) => what));
  const gaps = look.sighting.unchecked.flatMap(({ what, reason }) =>
    said.has(what) ? [] : `Not checked: ${what}. ${reason}`,
  );
  if (last) return gaps;
  const waits = look.occurrences.filter(({ type }) => type === 'plan-waiting').length;
  const found = `It has ${countOf(waits, 'waiting plan')} and ${countOf(look.openProblems.length, 'problem')}`;
  const hint = reportsExisting || look.occurrences.length === 0 ? '' : ', which only --existing reports';
  return [...gaps, `Watching ${cluster}. ${found}${hint}.`];
}
