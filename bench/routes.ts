import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { startApp } from '@/e2e/support/app';
import { publicRoutes } from '@/server/http/public-api';
import { OPERATIONS } from '@/server/operations/table';
import { withGrownSnapshots, type GrownSnapshot } from './support/grown';
import { atMost, millisecondsOf, type Result } from './support/results';

const NAMESPACES = [2000, 200];
/** Below this, a ratio shows noise. */
const FLOOR_MS = 50;
const MAX_HEALTHZ_MS = 1000;

const CATALOG = 'olm/example-operators';
/** For the fields that a route must have. One that needs any other is about a single object, and is left out. */
const SAMPLE: Record<string, string> = {
  ...{ name: 'elm-operator', subscription: 'elm-operator', package: 'elm-operator', q: 'elm' },
  ...{ catalog: CATALOG, old: CATALOG, new: 'olm/staging-operators', kind: 'subscriptions', pageSize: '50' },
};
const OWN_SAMPLE: [RegExp, Record<string, string>][] = [
  [/^plans\/(summary|review|backup)$/, { name: 'install-j7l4q' }],
  [/^packages\/(installs|view|icon)$/, { catalogNamespace: 'olm', catalog: 'example-operators' }],
  [/^(v1\/)?readiness$/, { kubernetes: '1.36' }],
  [/^v1\/find$/, { image: 'example' }],
  [/^(plans|problems|operators)$/, { page: '1', limit: '50', pageSize: '50' }],
];

export interface RouteTime {
  route: string;
  status: number;
  bytes: number;
  milliseconds: number;
  /** The longest that `/healthz` waited meanwhile. */
  healthz: number;
}

/** The first answer of every route that reads, once the server holds the snapshot. */
export async function benchmark(): Promise<Result[]> {
  const results: Result[] = [];
  for (const mode of [undefined, 'waiting'] as const) {
    const namespace = mode ? 'ns-0000' : 'ns-0001';
    const measure = async ([large, small]: GrownSnapshot[]): Promise<RouteTime[][]> => [
      await timeRoutes(large!.flags, namespace),
      await timeRoutes(small!.flags, namespace),
    ];
    const [large = [], small = []] = await withGrownSnapshots(NAMESPACES, measure, mode);
    const where = `${large.length} routes on 2,000 namespaces${mode ? ' that all wait' : ''}`;
    const pairs = large.map(({ route, milliseconds }, at) => ({
      route,
      times: [milliseconds, Math.max(small[at]!.milliseconds, FLOOR_MS)] as const,
    }));
    const steepest = worst(pairs, ({ times }) => times[0] / times[1]);
    const { route, healthz } = worst(large, (each) => each.healthz);
    results.push(atMost(12, `${where}, against 200: the worst, \`${steepest.route}\``, [...steepest.times], 'ms'), {
      work: `The longest wait for \`/healthz\` meanwhile, during \`${route}\``,
      figure: `${healthz.toFixed(0)} ms`,
      target: `at most ${MAX_HEALTHZ_MS} ms`,
      holds: healthz <= MAX_HEALTHZ_MS,
    });
  }
  return results;
}

function worst<Item>(items: Item[], measure: (item: Item) => number): Item {
  return items.reduce((found, item) => (measure(item) > measure(found) ? item : found));
}

export async function timeRoutes(flags: string[], namespace: string): Promise<RouteTime[]> {
  const app = await startApp(flags);
  try {
    await app.get('shell');
    const times: RouteTime[] = [];
    for (const route of await sampleRoutes(namespace)) {
      let [isDone, healthz, status, bytes] = [false, 0, 0, 0];
      const probe = async (): Promise<void> => {
        for (; !isDone; await sleep(50))
          healthz = Math.max(healthz, await millisecondsOf(() => app.request('/healthz')));
      };
      const ask = async (): Promise<void> => {
        const reply = await app.request(`/api/${route}`);
        [status, bytes] = [reply.status, (await reply.arrayBuffer()).byteLength];
        if (status === 500) throw new Error(`${route} failed.`);
      };
      const [milliseconds] = await Promise.all([millisecondsOf(ask).finally(() => (isDone = true)), probe()]);
      times.push({ route: route.split('?')[0]!, status, bytes, milliseconds, healthz });
    }
    return times;
  } finally {
    await app.stop();
  }
}

async function sampleRoutes(namespace: string): Promise<string[]> {
  const reads = [
    ...OPERATIONS.filter(({ kind, name }) => kind === 'read' && name !== 'events'),
    ...(await publicRoutes()).flatMap(({ method, path, input }) =>
      method === 'GET' ? { name: path.slice(1), input } : [],
    ),
  ];
  return reads.flatMap(({ name, input }) => {
    const { required = [] } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
    const own = OWN_SAMPLE.find(([pattern]) => pattern.test(name))?.[1];
    const fields = name === 'v1/review' ? [...required, 'namespace'] : required;
    const sample: typeof SAMPLE = { ...SAMPLE, namespace };
    const query = { ...Object.fromEntries(fields.map((field) => [field, sample[field] ?? ''])), ...own };
    return Object.values(query).includes('') ? [] : `${name}?${new URLSearchParams(query)}`;
  });
}
