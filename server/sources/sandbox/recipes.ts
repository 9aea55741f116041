import type { Recipe } from './recipe';

const READ = ['get', 'list', 'watch'];
const READ_NODES = { apiGroups: [''], resources: ['nodes'], verbs: READ };

const TIDEPOOL: Recipe = {
  name: 'tidepool',
  kind: 'Tidepool',
  category: 'Database',
  provider: 'Estuary Data',
  capabilities: 'Full Lifecycle',
  summary: 'A replicated SQL database, with backups and failover.',
  about:
    '## Channels\n\n| Channel | For |\n|---|---|\n| `stable-2` | Production |\n| `fast` | Each release as it appears |\n' +
    '| `stable-1` | Those who cannot leave version 1 yet |\n\nVersion 2.0.1 lost writes, so 2.0.2 skips it.',
  icon: ['#0e7490', 'M4 8q2-3 4 0t4 0 4 0 4 0M4 13q2-3 4 0t4 0 4 0 4 0M4 18q2-3 4 0t4 0 4 0 4 0'],
  versions: {
    '1.0.0': { clusterRules: [READ_NODES], fields: ['storageClass'] },
    '1.1.0': {},
    '1.1.1': {},
    '1.2.0': {},
    '1.2.1': {},
    '2.0.0': { minKubeVersion: '1.28.0' },
    '2.0.1': {},
    '2.0.2': {},
    '2.1.0': { maxOpenShiftVersion: '4.21' },
    '2.2.0': {
      fields: ['storageClass', 'backupSchedule'],
      clusterRules: [READ_NODES, { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list'] }],
    },
    '2.2.1': { maxOpenShiftVersion: '4.22' },
    '2.3.0': {},
    '2.4.0': {},
    '3.0.0-rc.1': { apiVersions: ['v1', 'v2'] },
  },
  channels: {
    'stable-2': [
      { name: '2.0.0', skipRange: '>=1.2.0 <2.0.0' },
      '2.0.1',
      { name: '2.0.2', replaces: '2.0.0', skips: ['2.0.1'] },
      '2.1.0',
      { name: '2.2.0', skipRange: '>=2.0.0 <2.2.0' },
      '2.2.1',
      '2.3.0',
    ],
    'stable-1': ['1.0.0', '1.1.0', '1.1.1', { name: '1.2.0', skipRange: '>=1.0.0 <1.2.0' }, '1.2.1'],
    fast: ['2.1.0', '2.2.0', '2.2.1', '2.3.0', { name: '2.4.0', skipRange: '>=2.2.0 <2.4.0' }, '3.0.0-rc.1'],
  },
  deprecated: {
    'stable-1': 'Version 1 gets no more fixes. Move to stable-2.',
    '2.0.1': 'This version can lose writes during a failover.',
  },
};

export const CURATED: Recipe[] = [
  {
    name: 'lantern',
    kind: 'Lantern',
    category: 'Monitoring',
    provider: 'Harbour Lights',
    capabilities: 'Seamless Upgrades',
    summary: 'Status pages for your services. A good first operator to install.',
    icon: ['#b45309', 'M10 6a2 2 0 0 1 4 0M8 7h8l1 11H7zM6 20h12M12 11v4'],
    versions: {
      '1.0.0': {},
      '1.1.0': { fields: ['theme'] },
      '1.2.0': { clusterRules: [READ_NODES] },
      '1.3.0': {},
    },
    channels: { stable: ['1.0.0', '1.1.0', '1.2.0'], fast: ['1.1.0', '1.2.0', '1.3.0'] },
    suggestedNamespace: 'training',
  },
  {
    name: 'compass',
    kind: 'Dashboard',
    category: 'Monitoring',
    provider: 'Harbour Lights',
    summary: 'Dashboards that point to what changed.',
    icon: ['#4338ca', 'M12 3a9 9 0 1 0 .01 0M16 8l-2.5 5.5L8 16l2.5-5.5z'],
    versions: { '0.9.0': {}, '1.0.0': {} },
    annotations: { 'operatorframework.io/cluster-monitoring': 'true' },
  },
  TIDEPOOL,
  {
    name: 'seal',
    kind: 'Signer',
    category: 'Security',
    provider: 'Wax and Ribbon',
    capabilities: 'Auto Pilot',
    summary: 'Issues and renews TLS certificates in every namespace.',
    icon: ['#15803d', 'M12 3l7 3v6q0 6-7 9-7-3-7-9V6zM9 12l2 2 4-4'],
    versions: { '1.14.0': { modes: ['AllNamespaces'], clusterRules: [READ_NODES] }, '1.15.0': {}, '1.15.1': {} },
  },
  {
    name: 'ferry',
    kind: 'Broker',
    category: 'Streaming & Messaging',
    provider: 'Crossing Systems',
    capabilities: 'Deep Insights',
    summary: 'A message broker. It needs Anchor for storage, and any provider of the Probe API.',
    icon: ['#1d4ed8', 'M3 14h18l-3 5H6zM7 14V9h10v5M11 9V5h2v4'],
    versions: {
      '3.0.0': {
        requires: [
          { type: 'package', packageName: 'anchor-operator', versionRange: '>=1.0.0' },
          { type: 'gvk', group: 'buoy.example.com', version: 'v1', kind: 'Probe' },
        ],
      },
      '3.1.0': {},
    },
  },
  {
    name: 'anchor',
    kind: 'Volume',
    category: 'Storage',
    provider: 'Crossing Systems',
    capabilities: 'Seamless Upgrades',
    summary: 'Replicated volumes that stay put when a node goes.',
    icon: ['#334155', 'M12 4a2 2 0 1 0 .01 0M12 8v12M9 11h6M5 14q1 6 7 6t7-6'],
    versions: { '1.0.0': {}, '1.1.0': {} },
  },
  {
    name: 'buoy',
    kind: 'Probe',
    category: 'Monitoring',
    provider: 'Crossing Systems',
    summary: 'Health probes for anything with an address.',
    icon: ['#be123c', 'M9 16l2-9h2l2 9zM12 4v3M4 19q2-2 4 0t4 0 4 0 4 0'],
    versions: { '0.5.0': { maxOpenShiftVersion: '4.21' } },
  },
  {
    name: 'purser',
    kind: 'Ledger',
    category: 'Application Runtime',
    provider: 'Counting House',
    capabilities: 'Seamless Upgrades',
    summary: 'Meters what each team uses. Version 2 drops the first version of its API.',
    icon: ['#7e22ce', 'M6 4h12v16H6zM9 9h6M9 13h6M9 17h3'],
    versions: { '1.4.0': { apiVersions: ['v1alpha1'] }, '2.0.0': { apiVersions: ['v1'] } },
  },
  {
    name: 'sextant',
    kind: 'Rollout',
    category: 'Integration & Delivery',
    provider: 'Harbour Lights',
    capabilities: 'Full Lifecycle',
    summary: 'Rolls releases out a few Pods at a time.',
    icon: ['#0f766e', 'M12 4L5 17q7 5 14 0zM12 4l2 16'],
    versions: { '1.0.0': {}, '1.1.0': {}, '1.2.0': {}, '1.3.0': {} },
  },
];

function community(
  name: string,
  kind: string,
  category: string,
  summary: string,
  rest: Pick<Recipe, 'icon' | 'versions' | 'channels'>,
): Recipe {
  return { name, kind, category, summary, provider: 'Community', ...rest };
}

export const COMMUNITY: Recipe[] = [
  community('tidepool', 'Tidepool', 'Database', 'The community build of the Tidepool database.', {
    icon: ['#475569', TIDEPOOL.icon[1]],
    versions: { '2.3.0': {}, '2.4.0': {}, '2.5.0': {} },
    channels: { alpha: ['2.3.0', '2.4.0', '2.5.0'] },
  }),
  community('spyglass', 'Finder', 'Big Data', 'Full-text search over your documents.', {
    icon: ['#a16207', 'M10 4a6 6 0 1 0 .01 0M15 15l5 5'],
    versions: { '0.8.0': {} },
  }),
  community('locker', 'Cache', 'Database', 'A key-value cache in memory.', {
    icon: ['#c2410c', 'M6 11h12v9H6zM9 11V8a3 3 0 0 1 6 0v3'],
    versions: { '6.2.0': {} },
  }),
  community('gangway', 'Gate', 'Networking', 'One front door for the whole cluster. It must watch every namespace.', {
    icon: ['#0369a1', 'M3 17h18M4 17q8-14 16 0M9 17v-6M15 17v-6'],
    versions: { '1.0.0': { modes: ['AllNamespaces'] } },
  }),
  community('logbook', 'Collector', 'Logging & Tracing', 'Collects logs and keeps them for a month.', {
    icon: ['#4d7c0f', 'M12 7Q8 4 4 6v12q4-2 8 1 4-3 8-1V6q-4-2-8 1v12'],
    versions: { '5.0.0': {}, '5.1.0': {} },
  }),
  community('lifeboat', 'Backup', 'Storage', 'Backs up namespaces, and restores them.', {
    icon: ['#b91c1c', 'M12 3a9 9 0 1 0 .01 0M12 8a4 4 0 1 0 .01 0M6 6l3 3M18 6l-3 3M6 18l3-3M18 18l-3-3'],
    versions: { '1.3.0': {} },
  }),
  community(
    'wake',
    'Tracer',
    'Logging & Tracing',
    "Follows a request across services. Version 1.1 changes its Deployment's selector.",
    {
      icon: ['#6d28d9', 'M4 6h9M8 12h10M13 18h7'],
      versions: { '1.0.0': {}, '1.1.0': { selectorKey: 'app.kubernetes.io/name' } },
    },
  ),
  community('bosun', 'Schedule', 'Developer Tools', 'Runs jobs on the hour.', {
    icon: ['#9d174d', 'M12 3a9 9 0 1 0 .01 0M12 7v5l3 3'],
    versions: { '2.0.0': {} },
  }),
  community(
    'cargo',
    'Depot',
    'Integration & Delivery',
    'An image registry. Its preview channel has no edge from stable.',
    {
      icon: ['#92400e', 'M4 8l8-4 8 4v8l-8 4-8-4zM4 8l8 4 8-4M12 12v8'],
      versions: { '1.0.0': {}, '1.1.0': {}, '2.0.0': {}, '2.1.0': {} },
      channels: { stable: ['1.0.0', '1.1.0'], preview: ['2.0.0', '2.1.0'] },
    },
  ),
  community('almanac', 'Report', 'Big Data', 'Scheduled reports. Version 1.1 requires a field that 1.0 did not have.', {
    icon: ['#155e75', 'M5 20V12M10 20V6M15 20v-9M20 20V4'],
    versions: { '1.0.0': {}, '1.1.0': { requiredFields: ['timeZone'] } },
  }),
  community(
    'kraken',
    'Experiment',
    'Developer Tools',
    'Chaos experiments. It needs an operator that no catalog here has at first.',
    {
      icon: ['#581c87', 'M7 12a5 6 0 1 1 10 0M7 12q0 6-3 7M10 13v7M14 13v7M17 12q0 6 3 7'],
      versions: {
        '0.3.0': { requires: [{ type: 'package', packageName: 'harpoon-operator', versionRange: '>=1.0.0' }] },
      },
    },
  ),
  community(
    'barnacle',
    'Sidecar',
    'Networking',
    'Attaches a proxy to each Pod. The image of version 0.2 was never published.',
    {
      icon: ['#57534e', 'M5 19l4-12h6l4 12zM10 19l1-8M14 19l-1-8'],
      versions: { '0.1.0': {}, '0.2.0': { imagePath: 'missing' } },
    },
  ),
  community(
    'foghorn',
    'Alarm',
    'Monitoring',
    'Loud alerts. It ships a ServiceMonitor, which this cluster does not serve.',
    {
      icon: ['#a21caf', 'M4 10v4h3l7 5V5l-7 5zM18 9q2 3 0 6'],
      versions: {
        '1.0.0': {
          ships: [{ apiVersion: 'monitoring.coreos.com/v1', kind: 'ServiceMonitor', metadata: { name: 'foghorn' } }],
        },
      },
    },
  ),
  community('mast', 'Antenna', 'Networking', 'Publishes service addresses. It works only with Rigging before 2.0.', {
    icon: ['#0f766e', 'M12 3v18M12 5l7 10h-7M6 21h12'],
    versions: { '1.0.0': { requires: [{ type: 'package', packageName: 'rigging-operator', versionRange: '<2.0.0' }] } },
  }),
  community('rigging', 'Link', 'Networking', 'Ties services together across namespaces.', {
    icon: ['#7c2d12', 'M12 3L5 21M12 3l7 18M8 13h8M6.5 17h11'],
    versions: { '1.0.0': {}, '2.0.0': {} },
  }),
  community('hull', 'Mesh', 'Networking', 'A service mesh. It needs Barnacle, whose newest version cannot start.', {
    icon: ['#155e75', 'M3 9h18l-4 9H7z'],
    versions: {
      '1.0.0': { requires: [{ type: 'package', packageName: 'barnacle-operator', versionRange: '>=0.1.0' }] },
    },
  }),
  community('capstan', 'Migration', 'Database', 'Migrates schemas. It ships a Job, which OLM does not install.', {
    icon: ['#3f6212', 'M8 20h8M9 20V9h6v11M4 6h16M12 6v3'],
    versions: { '1.0.0': { ships: [{ apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'capstan-setup' } }] } },
  }),
  community(
    'galley',
    'Menu',
    'Application Runtime',
    'Serves feature flags, and cleans up after each through a finalizer.',
    {
      icon: ['#9a3412', 'M5 11h14v3a5 5 0 0 1-5 5h-4a5 5 0 0 1-5-5zM9 4v4M15 4v4'],
      versions: { '1.0.0': {} },
    },
  ),
];

/** What the catalog that a trainee can add holds. */
export const ADDED: Recipe[] = [
  community('harpoon', 'Target', 'Developer Tools', 'Picks the Pods for a chaos experiment.', {
    icon: ['#1e3a8a', 'M4 20L20 4M13 4h7v7'],
    versions: { '1.0.0': {} },
  }),
];

/** What the next release of a catalog changes. It drops Buoy's only version, and has no edge from it. */
const NEXT_RELEASE: Record<string, Partial<Recipe>> = {
  seal: { versions: { '1.16.0': {} } },
  sextant: { versions: { '1.4.0': {} } },
  ballast: { versions: { '1.2.0': {} } },
  buoy: { versions: { '0.6.0': {} }, channels: { stable: ['0.6.0'] } },
};

export function inNextRelease(recipe: Recipe): Recipe {
  const next = NEXT_RELEASE[recipe.name];
  return { ...recipe, ...next, versions: { ...recipe.versions, ...next?.versions } };
}
