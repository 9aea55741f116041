import { createServer } from 'node:https';
import { trueCondition } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { matchesQuery } from '@/server/sources/cluster';
import { servedIcon, servedPackages } from '@/server/sources/olm-model/registry';
import { add, PACKAGE_API_SERVICE } from '@/server/sources/sandbox/olm-install';
import { listen, until } from './processes';

const GROUP_VERSION = 'packages.operators.coreos.com/v1';
const ROUTE =
  /^\/apis\/packages\.operators\.coreos\.com\/v1(?:\/namespaces\/([^/]+))?(\/packagemanifests)?(?:\/([^/]+))?(\/icon)?$/;
const DISCOVERY = {
  kind: 'APIResourceList',
  apiVersion: 'v1',
  groupVersion: GROUP_VERSION,
  resources: [
    {
      name: 'packagemanifests',
      singularName: 'packagemanifest',
      namespaced: true,
      kind: 'PackageManifest',
      verbs: ['get', 'list'],
    },
    { name: 'packagemanifests/icon', singularName: '', namespaced: true, kind: 'PackageManifest', verbs: ['get'] },
  ],
};

const pairsOf = (selector) => Object.fromEntries(selector?.split(',').map((pair) => pair.split(/==?/)) ?? []);
const failure = (code, reason, message) => [
  code,
  { kind: 'Status', apiVersion: 'v1', status: 'Failure', code, reason, message },
];

/** Stands in for OLM's package server, behind the real API server's aggregation layer. */
export async function startPackageServer(admin, tls, registry) {
  let down = false;
  let fixed;

  async function answer({ pathname, searchParams }) {
    if (down) return [503, 'service unavailable\n', 'text/plain; charset=utf-8'];
    const [matched, namespace, resource, name, icon] = ROUTE.exec(pathname) ?? [];
    if (!matched) return failure(404, 'NotFound', 'the server could not find the requested resource');
    if (!resource) return [200, DISCOVERY];
    if (searchParams.has('watch')) return failure(405, 'MethodNotAllowed', 'watch is not supported');

    const sources = (await admin.list(RESOURCES.catalogSources)).items;
    if (icon) {
      const { bytes, mediaType } = servedIcon(registry, sources, namespace, name);
      return [200, bytes, mediaType];
    }
    const query = {
      labels: { matchLabels: pairsOf(searchParams.get('labelSelector')) },
      fields: pairsOf(searchParams.get('fieldSelector')),
    };
    const items = (fixed ? visibleFrom(fixed, namespace) : servedPackages(registry, sources, namespace)).filter(
      (item) => matchesQuery(item, query),
    );
    if (!name) return [200, { kind: 'PackageManifestList', apiVersion: GROUP_VERSION, metadata: {}, items }];
    const found = items.find(({ metadata }) => metadata.name === name);
    return found
      ? [200, found]
      : failure(404, 'NotFound', `packagemanifests.packages.operators.coreos.com "${name}" not found`);
  }

  const server = createServer(tls, async (request, response) => {
    const url = new URL(request.url, 'https://localhost');
    const [status, body, type] = await answer(url).catch((error) => failure(500, 'InternalError', error.message));
    response.writeHead(status, { 'content-type': type ?? 'application/json' }).end(type ? body : JSON.stringify(body));
  });
  const port = await listen(server);
  const { name, spec } = PACKAGE_API_SERVICE;
  const apiService = { type: RESOURCES.apiServices, name };

  async function reportedAs(available: boolean) {
    // The API server checks again when the APIService changes, and otherwise only every half minute.
    await until('the APIService', async () => {
      const { status } = await admin.patch(apiService, { metadata: { annotations: { checked: `${Date.now()}` } } });
      return Boolean(trueCondition(status?.conditions, 'Available')) === available;
    });
  }

  return {
    async register() {
      const { namespace, name: serviceName } = spec.service;
      await add(
        admin,
        RESOURCES.services,
        { namespace, name: serviceName },
        { spec: { type: 'ExternalName', externalName: 'localhost' } },
      );
      const reachable = { ...spec, insecureSkipTLSVerify: true, service: { ...spec.service, port } };
      await add(admin, RESOURCES.apiServices, { name }, { spec: reachable });
      await reportedAs(true);
      await until('PackageManifests', () => admin.list(RESOURCES.packageManifests).catch(() => false));
    },
    /** Serves these as they are, whatever the CatalogSources; with none given, it follows the CatalogSources again. */
    serve: (manifests?) => void (fixed = manifests),
    /** Answers 503, or stops doing so. Resolves once the APIService says the same. */
    async setDown(isDown: boolean) {
      down = isDown;
      await reportedAs(!isDown);
    },
    stop: () => void server.close().closeAllConnections(),
  };
}

function visibleFrom(manifests, namespace) {
  if (!namespace) return manifests;
  return manifests
    .filter(({ metadata }) => [namespace, 'olm'].includes(metadata.namespace))
    .map((manifest) => ({ ...manifest, metadata: { ...manifest.metadata, namespace } }));
}
