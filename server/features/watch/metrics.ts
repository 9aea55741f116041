import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { Counter, Gauge, Registry } from 'prom-client';
import { Failure, messageOf } from '@/lib/base/errors';
import { isUp } from '@/lib/features/watch/reading';
import { waitsIn } from '@/lib/features/watch/waits';
import type { WatchResult } from './watcher';

/** Prometheus' view of the last look that could see. */
export class Metrics {
  readonly registry = new Registry();
  private readonly up = this.gauge('watch_up', 'Whether the cluster can be read. At 0 the other values are old.');
  private readonly unchecked = this.gauge(
    'unchecked',
    'Kinds and catalogs that cannot be read, and may hide problems.',
  );
  private readonly waiting = this.gauge('waiting_plans', 'Plans and pinned extensions that wait for approval.', [
    'namespace',
    'generation',
    'state',
  ]);
  private readonly problems = this.gauge('problems', 'Errors and warnings of the doctor.', [
    'namespace',
    'cause',
    'severity',
  ]);
  private readonly behind = this.gauge('hops_behind', 'Hops from an installed operator to the head of its channel.', [
    'namespace',
    'generation',
    'operator',
    'package',
  ]);
  private readonly running = this.gauge('operator_up', 'Whether an operator that should run does.', [
    'namespace',
    'generation',
    'operator',
    'package',
  ]);
  private readonly deliveries = new Counter({
    name: 'olmscope_webhook_events_total',
    help: 'Events that the webhook took, or that were given up.',
    labelNames: ['outcome'],
    registers: [this.registry],
  });

  constructor() {
    // A series that first appears at 1 has no increase to alert on.
    for (const outcome of ['delivered', 'failed']) this.deliveries.inc({ outcome }, 0);
  }

  record(look: WatchResult): void {
    this.up.set(Number('reading' in look));
    if ('blind' in look) return;
    const { reading, openProblems } = look;
    for (const gauge of [this.waiting, this.problems, this.behind, this.running]) gauge.reset();
    this.unchecked.set(reading.unchecked.length);
    for (const { occurrence, generation, state } of waitsIn(reading))
      this.waiting.inc({ namespace: occurrence.namespace ?? '', generation, state });
    for (const { subject, rule, severity } of openProblems)
      this.problems.inc({ namespace: subject.namespace ?? '', cause: rule, severity });
    for (const row of reading.rows) {
      const { namespace, generation = 'v0', name, package: packageName = '', hopsBehind } = row;
      const [labels, runs] = [{ namespace, generation, operator: name, package: packageName }, isUp(reading, row)];
      if (hopsBehind !== undefined) this.behind.set(labels, hopsBehind);
      if (runs !== undefined) this.running.set(labels, Number(runs));
    }
  }

  recordDelivery(isDelivered: boolean): void {
    this.deliveries.inc({ outcome: isDelivered ? 'delivered' : 'failed' });
  }

  /** Serves `/metrics`, and `/healthz` for a Pod's probes. */
  async serve(host: string, port: number): Promise<Server> {
    const server = createServer(async ({ url = '' }, response) => {
      const [path] = url.split('?');
      if (path !== '/metrics') return void response.writeHead(path === '/healthz' ? 200 : 404).end();
      response.writeHead(200, { 'content-type': this.registry.contentType }).end(await this.registry.metrics());
    });
    try {
      await once(server.listen(port, host), 'listening');
      return server;
    } catch (error) {
      throw new Failure('invalid', `The metrics cannot be served on port ${port} of ${host}: ${messageOf(error)}`);
    }
  }

  private gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name: `olmscope_${name}`, help, labelNames, registers: [this.registry] });
  }
}
