import { setTimeout as sleep } from 'node:timers/promises';
import { startApp } from '@/e2e/support/app';
import { sharedPath } from '@/server/testing/shared';
import { longChain } from './support/long-chain';
import { atMost, millisecondsOf, percentile, type Result } from './support/results';

const VERSIONS = 60;
const IDLE_MS = 3000;
const PAUSE_MS = 20;
const OVERVIEW = ['shell', 'operators', 'plans/count', 'problems/count'];
const HEAVY = {
  [`a review of ${VERSIONS} hops`]: 'v1/review?package=kettle&from=1.0.0',
  [`lint on ${VERSIONS} bundles`]: 'lint/bundles?catalog=olmscope-files/kettle&package=kettle',
};

type App = Awaited<ReturnType<typeof startApp>>;

/** What others wait while one person's request goes through many large bundles, against an idle server. */
export async function benchmark(): Promise<Result[]> {
  const app = await startApp([
    '--catalog',
    longChain(VERSIONS),
    '--snapshot',
    sharedPath('recordings/troubled/cluster.json'),
  ]);
  try {
    await slowRepliesDuring(app, sleep(IDLE_MS));
    const idle = await slowRepliesDuring(app, sleep(IDLE_MS));
    const results: Result[] = [];
    for (const [work, route] of Object.entries(HEAVY)) {
      const ask = (): Promise<number> => millisecondsOf(() => load(app, `/api/${route}`));
      const first = ask();
      const busy = await slowRepliesDuring(app, first);
      results.push(
        atMost(5, `\`/healthz\` during ${work}, against idle, 95th percentile`, [busy[0], idle[0]], 'ms'),
        atMost(5, 'The Overview meanwhile', [busy[1], idle[1]], 'ms'),
        atMost(0.1, 'The same request again, against the first', [await ask(), await first], 'ms'),
      );
    }
    return results;
  } finally {
    await app.stop();
  }
}

async function load(app: App, route: string): Promise<void> {
  const reply = await app.request(route, { headers: { 'Cache-Control': 'no-cache' } });
  const body = await reply.text();
  if (!reply.ok) throw new Error(`${route} answered ${reply.status}: ${body}`);
}

async function slowRepliesDuring(app: App, work: Promise<unknown>): Promise<[healthz: number, overview: number]> {
  let isDone = false;
  const done = work.finally(() => (isDone = true));
  const [healthz, overview]: [number[], number[]] = [[], []];
  const probe = async (): Promise<void> => {
    while (!isDone) {
      healthz.push(await millisecondsOf(() => load(app, '/healthz')));
      overview.push(await millisecondsOf(() => Promise.all(OVERVIEW.map((view) => load(app, `/api/${view}`)))));
      await sleep(PAUSE_MS);
    }
  };
  await Promise.all([done, probe()]);
  return [percentile(healthz, 0.95), percentile(overview, 0.95)];
}
