import { readFileSync } from 'node:fs';
import { RESOURCES } from '@/lib/base/kube/resources';
import { Clock, latestTimeIn } from '@/lib/features/doctor/clock';
import { diagnose } from '@/lib/features/doctor/diagnose';
import { STATE_KINDS } from '@/lib/state/connection';
import { readCatalogFiles } from '@/server/catalogs/read-catalog';
import { matchesQuery } from '@/server/sources/cluster';
import { CATALOGS } from '@/server/testing/sessions';
import { sharedPath } from '@/server/testing/shared';

import { NOTHING_ELSE } from './invented';

const files = new Map();
const catalogs = new Map();

export function readRecorded(file) {
  if (!files.has(file)) files.set(file, JSON.parse(readFileSync(sharedPath('recordings', file), 'utf8')));
  return files.get(file);
}

async function catalogsOf(story) {
  if (!catalogs.has(story)) {
    const read = async (name) => {
      const { catalog } = await readCatalogFiles(sharedPath('recordings', story, 'catalogs', name));
      return [`olm/${name}`, { status: 'ready', catalog: { packages: catalog.packages } }];
    };
    catalogs.set(story, Object.fromEntries(await Promise.all(CATALOGS[story].map(read))));
  }
  return catalogs.get(story);
}

/** A copy of a recording, or of some of its namespaces, that a test may edit before it is diagnosed. */
export async function recorded(namespaces?: string[], file = 'troubled/cluster.json') {
  const isWanted = ({ metadata: { namespace } }) =>
    !namespaces || !namespace || [...namespaces, 'olm', 'operators'].includes(namespace);
  const cluster = {
    items: structuredClone(readRecorded(file).items.filter((item) => item.kind !== 'ClusterRole' && isWanted(item))),
    catalogs: structuredClone(await catalogsOf(file.split('/')[0])),
    forbidden: [] as string[],
    reads: [] as object[],
    find: (kind, name = '', namespace = namespaces?.[0]) =>
      cluster.items.find(
        (item) => item.kind === kind && item.metadata.namespace === namespace && item.metadata.name.includes(name),
      ),
    remove: (...objects) => void (cluster.items = cluster.items.filter((item) => !objects.includes(item))),
    /** Puts the healthy operator of team-35 beside the one under test. */
    addNeighbour() {
      const [subscription, csv] = ['Subscription', 'ClusterServiceVersion'].map((kind) =>
        cluster.find(kind, '', 'team-35'),
      );
      subscription.metadata.namespace =
        csv.metadata.namespace =
        csv.metadata.annotations['olm.operatorNamespace'] =
          namespaces[0];
      return { subscription, csv };
    },
    pkg: (name) => cluster.catalogs['olm/example-operators'].catalog.packages.find((pkg) => pkg.name === name),
    /** Writes a condition on every Subscription in the namespace, as OLM does. */
    setCondition(type, message, namespace = namespaces?.[0]) {
      for (const item of cluster.items.filter(
        ({ kind, metadata }) => kind === 'Subscription' && metadata.namespace === namespace,
      )) {
        const others = (item.status?.conditions ?? []).filter((condition) => condition.type !== type);
        item.status = {
          ...item.status,
          conditions: message === undefined ? others : [...others, { type, status: 'True', message }],
        };
      }
    },
    collection(type, query = {}) {
      if (['config.openshift.io', 'olm.operatorframework.io'].includes(type.group))
        return { status: 'not-served', items: [] };
      if (cluster.forbidden.includes(type.kind))
        return { status: 'forbidden', reason: `You may not list ${type.plural}.`, items: [] };
      return {
        status: 'ready',
        items: structuredClone(cluster.items.filter((item) => item.kind === type.kind && matchesQuery(item, query))),
      };
    },
    state: () => ({
      ...Object.fromEntries(STATE_KINDS.map((key) => [key, cluster.collection(RESOURCES[key])])),
      catalogs: structuredClone(cluster.catalogs),
      globalNamespace: 'olm',
    }),
    diagnose({ minutesLater = 0 } = {}) {
      const state = cluster.state();
      const read = async (type, query) => (
        cluster.reads.push({ kind: type.kind, ...query }),
        cluster.collection(type, query)
      );
      return diagnose({
        ...NOTHING_ELSE,
        state,
        read,
        probe: read,
        isSnapshot: true,
        clock: new Clock(latestTimeIn(state) + minutesLater * 60_000),
      });
    },
    findings: async (options?) => (await cluster.diagnose(options)).findings,
    /** The errors and warnings, as `rule Kind/name`. */
    problems: async (options?) =>
      (await cluster.findings(options))
        .filter(({ severity }) => severity !== 'info')
        .map(({ rule, subject }) => `${rule} ${subject.kind}/${subject.name}`),
  };
  return cluster;
}
