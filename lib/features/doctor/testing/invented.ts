import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { loadFiles } from '@/lib/catalog/testing/packages';
import { STATE_KINDS } from '@/lib/state/connection';
import { matchesQuery } from '@/server/sources/cluster';
import { Clock } from '../clock';
import { diagnose } from '../diagnose';

// Builders of small clusters. Everything is in namespace `team`, and an hour old, unless it says otherwise.

export const NOW = Date.parse('2030-01-01T12:00:00Z');
export const minutesAgo = (minutes) => new Date(NOW - minutes * 60_000).toISOString();

export function object(kind, name, { metadata = {}, ...rest } = {}) {
  const type = Object.values(RESOURCES).find((each) => each.kind === kind);
  const namespace = type?.namespaced === false ? undefined : 'team';
  return {
    apiVersion: type?.group ? `${type.group}/${type.version}` : 'v1',
    kind,
    metadata: { name, namespace, uid: `uid-${name}`, creationTimestamp: minutesAgo(60), ...metadata },
    ...rest,
  };
}

export const group = (spec: object = { targetNamespaces: ['team'] }, rest = {}) =>
  object('OperatorGroup', 'default', { spec, ...rest });

export const catalogSource = (spec = {}, status = {}, namespace = 'olm') =>
  object('CatalogSource', 'main', {
    metadata: { namespace },
    spec: { sourceType: 'grpc', image: 'registry.example/main:1.0.0', ...spec },
    status: { connectionState: { lastObservedState: 'READY' }, ...status },
  });

export function subscription(name, { installed = undefined, spec = {}, status = {}, metadata = {} } = {}) {
  const csvName = installed && `${name}.v${installed}`;
  return object('Subscription', name, {
    metadata,
    spec: { name, channel: 'stable', source: 'main', sourceNamespace: 'olm', ...spec },
    status: { installedCSV: csvName, currentCSV: csvName, lastUpdated: minutesAgo(5), ...status },
  });
}

export const condition = (type, message) => ({ conditions: [{ type, status: 'True', message }] });
export const needs = (packageName, versionRange) => ({
  type: 'olm.package.required',
  value: { packageName, versionRange },
});
export const provides = (name) => ({
  type: 'olm.gvk',
  value: { group: `${name}.example.com`, version: 'v1', kind: 'Thing' },
});
const identity = (packageName, version) => ({ type: 'olm.package', value: { packageName, version } });

export function csv(name, version, { status = {}, spec = {}, properties = [], metadata = {} } = {}) {
  const annotations = {
    'operatorframework.io/properties': JSON.stringify({ properties: [identity(name, version), ...properties] }),
  };
  return object('ClusterServiceVersion', `${name}.v${version}`, {
    metadata: { annotations, ...metadata },
    spec: {
      version,
      installModes: ['OwnNamespace', 'AllNamespaces'].map((type) => ({ type, supported: true })),
      customresourcedefinitions: { owned: [{ name: `things.${name}.example.com`, version: 'v1', kind: 'Thing' }] },
      install: { spec: { deployments: [{ name, spec: { selector: { matchLabels: { app: name } } } }] } },
      ...spec,
    },
    status: { phase: 'Succeeded', lastTransitionTime: minutesAgo(1), ...status },
  });
}

export const running = (name, version = '1.0.0', properties = []) => [
  subscription(name, { installed: version }),
  csv(name, version, { properties }),
];

/** A CSV that has failed, and is on its way to the next attempt. */
export function cycling(reason, message) {
  const retry = { phase: 'Pending', reason: 'NeedsReinstall' };
  return { ...retry, conditions: [{ phase: 'Failed', reason, message }, retry] };
}

export function failedPlan(csvName, message, steps = [], phase = 'Failed') {
  const plan = steps.map(([kind, name, status]) => ({ resolving: csvName, resource: { kind, name }, status }));
  return object('InstallPlan', 'install-1', {
    spec: { clusterServiceVersionNames: [csvName], approved: true, generation: 1 },
    status: { phase, message, plan },
  });
}

const V1 = { apiVersion: 'olm.operatorframework.io/v1' };

export const clusterCatalog = (conditions: object[] = [{ type: 'Serving', status: 'True' }]) => ({
  ...object('ClusterCatalog', 'main', { metadata: { namespace: undefined }, status: { conditions } }),
  ...V1,
});

export const extension = (conditions?: object[], spec = {}) => ({
  ...object('ClusterExtension', 'anvil', {
    metadata: { namespace: undefined },
    spec: {
      namespace: 'team',
      serviceAccount: { name: 'installer' },
      source: { catalog: { packageName: 'anvil' } },
      ...spec,
    },
    status: conditions && { conditions },
  }),
  ...V1,
});

/** Packages by name, each with its versions by channel, oldest first, as `{ stable: { '1.0.0': [properties] } }`. */
export async function catalogOf(packages) {
  const blobs = Object.entries(packages).flatMap(([name, channels]) => [
    { schema: 'olm.package', name, defaultChannel: Object.keys(channels)[0] },
    ...Object.entries(channels).map(([channel, versions]) => ({
      schema: 'olm.channel',
      package: name,
      name: channel,
      entries: Object.keys(versions).map((version, index, all) => ({
        name: `${name}.v${version}`,
        replaces: all[index - 1] && `${name}.v${all[index - 1]}`,
      })),
    })),
    ...Object.entries<object[]>(Object.assign({}, ...Object.values(channels))).map(([version, properties]) => ({
      schema: 'olm.bundle',
      package: name,
      name: `${name}.v${version}`,
      image: `registry.example/${name}-bundle:${version}`,
      properties: [identity(name, version), ...properties],
    })),
  ]);
  return loadFiles({ 'catalog.json': blobs.map((blob) => JSON.stringify(blob)).join('\n') });
}

/** No log can be read, and no bundle reviewed. */
export const NOTHING_ELSE = {
  log: async () => ({ known: false, reason: 'There is no log.' }),
  review: async () => undefined,
};

/** A group and a catalog are added unless `items` has its own. Kinds in `unknown` are forbidden, and the snapshot `lacks` others. */
export function inputOf(
  given,
  { catalog = undefined, unknown = [], lacks = [], minutesLater = 0, isSnapshot = true } = {},
) {
  const own = given.flat();
  const items = [...own, ...[group(), catalogSource()].filter(({ kind }) => !own.some((item) => item.kind === kind))];
  const reads = [];
  const hasV1 = own.some(({ kind }) => kind === 'ClusterExtension' || kind === 'ClusterCatalog');
  const list = (type, query = {}) =>
    unknown.includes(type.kind)
      ? { status: 'forbidden', reason: `You may not list ${type.plural}.`, items: [] }
      : lacks.includes(type.kind)
        ? { status: 'unknown', reason: `The snapshot does not hold ${type.plural}.`, items: [] }
        : type.group.endsWith('.openshift.io') || (type.group === 'olm.operatorframework.io' && !hasV1)
          ? { status: 'not-served', items: [] }
          : { status: 'ready', items: items.filter((item) => item.kind === type.kind && matchesQuery(item, query)) };
  const state = {
    ...Object.fromEntries(STATE_KINDS.map((key) => [key, list(RESOURCES[key])])),
    clusterExtensions: list(CLUSTER_EXTENSIONS),
    clusterCatalogs: list(CLUSTER_CATALOGS),
    catalogs: {
      'olm/main': catalog ? { status: 'ready', catalog } : { status: 'unavailable', reason: 'It was not given.' },
    },
    globalNamespace: 'olm',
  };
  const read = async (type, query) => (reads.push({ kind: type.kind, ...query }), list(type, query));
  return {
    ...NOTHING_ELSE,
    state,
    read,
    probe: read,
    reads,
    items,
    isSnapshot,
    clock: new Clock(NOW + minutesLater * 60_000),
  };
}

export const findingsOf = async (items, options?) => (await diagnose(inputOf(items, options))).findings;

/** Each finding as `severity rule Kind/name`. */
export const briefly = (findings) =>
  findings.map(({ severity, rule, subject }) => `${severity} ${rule} ${subject.kind}/${subject.name}`);

export const stepsOf = ({ change }) =>
  change.steps.map(({ action, target }) => `${action} ${target.type.kind}/${target.name}`);
