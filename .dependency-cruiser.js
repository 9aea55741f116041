/** A folder imports only from those before it. Each folder under `features` is a layer of its own. */
const LAYERS = [
  ...['base', 'catalog', 'resolver', 'state', 'preflight', 'changes', 'features'].map((name) => `lib/${name}`),
  ...[
    'sources',
    'catalogs',
    'session',
    'preflight',
    'changes',
    'engines',
    'gate',
    'features',
    'operations',
    'http',
    'cli',
  ].map((name) => `server/${name}`),
];
const under = (folders) => `^(${folders.join('|')})/`;
const packages = (...names) => `node_modules/(${names.join('|')})/`;
const CLUSTER_CLIENTS = packages('@kubernetes', '@grpc');

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const config = {
  forbidden: [
    forbid('in-no-layer', {}, { path: under(['lib', 'server']), pathNot: under(LAYERS) }),
    ...LAYERS.slice(0, -1).map((layer, index) =>
      forbid('later-layer', { path: under([layer]) }, { path: under(LAYERS.slice(index + 1)) }),
    ),
    forbid(
      'other-feature',
      { path: '^(\\w+)/features/([^/]+)/' },
      { path: '^$1/features/', pathNot: '^$1/features/$2/' },
    ),
    forbid('screens-from-logic', { path: under(['lib', 'server']) }, { path: under(['components', 'app']) }),
    forbid('node-in-browser', { path: under(['lib', 'components']) }, { dependencyTypes: ['core'] }),
    forbid('client-in-browser', { path: under(['lib', 'components']) }, { path: CLUSTER_CLIENTS }),
    forbid(
      'framework-in-lib',
      { path: '^lib/' },
      { path: packages('react', 'react-dom', 'reactflow', 'next', '@tanstack') },
    ),
    // The browser takes its types from the table of operations, and none of its code.
    forbid('server-in-browser', { path: '^components/' }, { path: '^server/', dependencyTypesNot: ['type-only'] }),
    forbid('app-in-component', { path: '^components/' }, { path: '^app/' }),
    forbid('unresolved', {}, { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^(lib|server|components)/.*(\\.test\\.ts$|testing/)' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};

export default config;
