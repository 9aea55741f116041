import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { parseDocuments } from '@/lib/base/documents/parse';
import { CLUSTER_CATALOGS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import manifest from '@/package.json';
import { CatalogdReader } from '@/server/catalogs/catalogd';
import { MIRROR_TYPES } from '@/server/catalogs/image-puller';
import { lacks, projectRoot } from '@/server/testing/shared';
import { findKubeTools, findProgram } from '../../scripts/tools.js';
import { lacksCluster, until } from '../cluster';
import { startClusterWithV1 } from '../cluster/olm-v1';
import { freePorts, listen, startDaemon } from '../cluster/processes';
import { runJson } from '../support/app';
import { writeScratch } from '../support/files';
import { asPod } from '../support/shared-app';

const CHART = path.join(projectRoot, 'deploy');
const lacksHelm = () => lacksCluster() || lacks(findProgram('helm'), 'Put helm on PATH.');

// With no home, helm and kubectl keep their caches in the working directory.
const home = path.dirname(writeScratch('.keep', ''));
const run = async (program, args) =>
  (await promisify(execFile)(program, args, { env: { PATH: process.env.PATH, HOME: home } })).stdout;
const helm = (args, values) =>
  run(findProgram('helm'), [
    ...args,
    `--values=${writeScratch('values.json', JSON.stringify({ image: { repository: 'olmscope' }, ...values }))}`,
  ]);
const render = async (values, namespace = 'olmscope') =>
  parseDocuments(await helm(['template', 'olmscope', CHART, '-n', namespace], values), 'chart').filter(Boolean);
const podOf = (objects) => objects.find(({ kind }) => kind === 'Deployment').spec.template.spec;

const NO_DASHBOARD = { dashboard: { enabled: false } };
const oauth2Proxy = (issuerUrl) => ({ enabled: true, issuerUrl, clientId: 'kubernetes' });
const OPENSHIFT = {
  publicUrl: 'https://olmscope.apps.example',
  openshiftProxy: { enabled: true, image: 'registry.example/oauth-proxy' },
};

describe.skipIf(lacksHelm())('the chart, rendered by helm', () => {
  const byName = (objects) => Object.fromEntries(objects.map((each) => [`${each.kind} ${each.metadata.name}`, each]));

  it.each([
    [['dashboard'], {}],
    [['pins/watch'], { ...NO_DASHBOARD, approver: { enabled: true } }],
    [
      ['pins/hook', 'dry-run'],
      { ...NO_DASHBOARD, approver: { enabled: true, mode: 'hook' }, dryRuns: { enabled: true } },
    ],
    [['watch'], { ...NO_DASHBOARD, watch: { enabled: true } }],
  ])('gives what kustomize gives for %j', async (folders, values) => {
    const built = await Promise.all(
      folders.map((folder) => run(findKubeTools().kubectl, ['kustomize', path.join(CHART, folder)])),
    );
    const all = built.flatMap((text) => parseDocuments(text, 'kustomize'));
    const expected = all.filter(({ kind }) => kind !== 'Namespace' && kind !== 'ConfigMap');
    if (folders[0] === 'dashboard') {
      const [container] = podOf(expected).containers;
      const { data } = all.find(({ kind }) => kind === 'ConfigMap');
      container.env = [...(container.env ?? []), ...Object.entries(data).map(([name, value]) => ({ name, value }))];
      delete container.envFrom;
    }
    const { name } = all.find(({ kind }) => kind === 'Namespace').metadata;
    expect(byName(await render(values, name))).toEqual(byName(expected));
  });

  it('turns the metrics on for the alert rules, whose own templates stay whole', async () => {
    const objects = await render({ ...NO_DASHBOARD, watch: { enabled: true, prometheus: true } });
    expect(podOf(objects).containers[0].args).toContain('--metrics-port=9464');
    expect(JSON.stringify(byName(objects)['PrometheusRule olmscope-watch'])).toContain('{{ $labels.namespace }}');
  });

  it('gives each workload that pulls its credentials, its CAs and the right to read the mirror rules', async () => {
    const on = { enabled: true };
    const pulling = { pullFrom: ['registry.example'], pullSecret: 'login', pullCaConfigMap: 'cas' };
    const objects = await render({ ...pulling, approver: on, watch: on });
    const pods = objects.filter(({ kind }) => kind === 'Deployment').map((each) => podOf([each]));
    expect(pods).toHaveLength(3);
    for (const { containers, volumes } of pods) {
      const [{ env, volumeMounts }] = containers;
      const volumeAt = (variable, file = '') => {
        const { value } = env.find(({ name }) => name === variable);
        const mount = volumeMounts.find(({ mountPath }) => mountPath + file === value);
        return volumes.find(({ name }) => name === mount.name);
      };
      expect(volumeAt('REGISTRY_AUTH_FILE', '/.dockerconfigjson').secret).toEqual({ secretName: 'login' });
      expect(volumeAt('SSL_CERT_DIR').configMap).toEqual({ name: 'cas' });
    }
    for (const role of ['viewer', 'pins', 'watch']) {
      const listable = byName(objects)[`ClusterRole olmscope-${role}`].rules.flatMap(
        ({ apiGroups, resources, verbs }) =>
          verbs.includes('list') ? resources.map((resource) => `${resource}.${apiGroups}`) : [],
      );
      expect(listable).toEqual(expect.arrayContaining(MIRROR_TYPES.map(({ plural, group }) => `${plural}.${group}`)));
    }
  });

  it('has the version of the package', async () => {
    expect(podOf(await render({})).containers[0].image).toBe(`olmscope:${manifest.version}`);
  });

  it.each([
    [{ pullSecret: 'login' }, 'pullFrom, which lists none'],
    [{ image: {} }, 'Set image.repository'],
    [{ dashboard: { replica: 3 } }, /'replica' not allowed|replica is not allowed/],
    [{ approver: { enabled: true, mode: 'job' } }, /mode.* must be one of/],
    [{ dashboard: { publicUrl: 'olmscope.example' } }, 'publicUrl'],
    [{ dashboard: { ingress: { enabled: true } } }, 'needs an https dashboard.publicUrl'],
    [{ dashboard: { oauth2Proxy: { enabled: true } } }, 'Set dashboard.oauth2Proxy.issuerUrl'],
    [{ dashboard: { ...OPENSHIFT, oauth2Proxy: oauth2Proxy('https://issuer.example') } }, 'not both'],
  ])('refuses %j', (values, message) => expect(render(values)).rejects.toThrow(message));

  it.skipIf(lacks(findProgram('oauth2-proxy'), 'Put oauth2-proxy on PATH.'))(
    'starts a real oauth2-proxy that sends people to the issuer, and back under the sub-path',
    async () => {
      const issuer = createServer((_, response) =>
        response.end(
          JSON.stringify({ issuer: issuerUrl, authorization_endpoint: `${issuerUrl}/authorize`, jwks_uri: issuerUrl }),
        ),
      );
      const issuerUrl = `http://127.0.0.1:${await listen(issuer)}`;
      onTestFinished(() => void issuer.close());
      const dashboard = { publicUrl: 'https://tools.example/olm/', oauth2Proxy: oauth2Proxy(issuerUrl) };
      const { args } = podOf(await render({ dashboard })).containers[1];
      const [port, upstream] = await freePorts(2);
      const proxy = startDaemon(findProgram('oauth2-proxy'), [
        ...args.map((arg) => arg.replace('0.0.0.0:4180', `127.0.0.1:${port}`).replace(':7750', `:${upstream}`)),
        '--client-secret=secret',
        `--cookie-secret=${'c'.repeat(32)}`,
      ]);
      onTestFinished(() => proxy.stop());
      const get = (route) => fetch(`http://127.0.0.1:${port}${route}`, { redirect: 'manual' });
      await until(
        'the proxy',
        () => (
          proxy.checkAlive(),
          get('/ping').then(
            ({ ok }) => ok,
            () => false,
          )
        ),
      );
      const next = new URL((await get('/olm/operators')).headers.get('location'));
      expect(next.origin + next.pathname).toBe(`${issuerUrl}/authorize`);
      expect(next.searchParams.get('redirect_uri')).toBe('https://tools.example/olm/oauth2/callback');
      expect((await get('/olm/oauth2/userinfo')).status).toBe(401);
      expect((await get('/olm/api/operators')).status).toBe(401);
    },
  );
});

describe.skipIf(lacksHelm())('the chart, installed on a real API server', () => {
  let cluster;
  const everything = {
    image: { repository: 'registry.example/olmscope', tag: 'next', pullSecrets: ['registry'] },
    catalogNamespaces: ['olm', 'operators'],
    pullFrom: ['registry.example'],
    dashboard: {
      replicas: 3,
      publicUrl: 'https://tools.example/olm',
      ingress: { enabled: true, className: 'edge', tlsSecret: 'tools' },
      oauth2Proxy: oauth2Proxy('https://issuer.example'),
      resources: { limits: { memory: '4Gi' } },
      podAnnotations: { team: 'platform' },
      tolerations: [{ operator: 'Exists' }],
    },
    approver: { enabled: true, extraArgs: ['--namespace=databases'] },
    watch: { enabled: true, env: [{ name: 'OLMSCOPE_WEBHOOK_URL', value: '' }] },
    dryRuns: { enabled: true, groups: ['reviewers'] },
  };
  const install = (release, namespace, values) =>
    helm(['install', release, CHART, '-n', namespace, `--kubeconfig=${cluster.kubeconfig()}`], values);
  const bind = (user, role, ...scope) =>
    cluster.kubectl([
      ...['create', scope.length > 0 ? 'rolebinding' : 'clusterrolebinding', `${user}-${role}`],
      ...[`--clusterrole=${role}`, `--user=${user}`, ...scope],
    ]);
  const podIn = (namespace) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'probe', namespace },
    spec: { containers: [{ name: 'probe', image: 'probe' }] },
  });

  beforeAll(async () => {
    cluster = await startClusterWithV1();
    await cluster.playScenes('databases');
    await cluster.addNamespaces('tools');
    await cluster.kubectl(['label', 'namespace', 'tools', 'pod-security.kubernetes.io/enforce=restricted']);
    await install('olmscope', 'tools', everything);
  });
  afterAll(() => cluster?.stop());

  const admits = ({ metadata, spec }) =>
    cluster.admin.create(
      RESOURCES.pods,
      { ...podIn('tools'), metadata: { ...metadata, name: 'probe', namespace: 'tools' }, spec },
      { dryRun: true },
    );

  it('takes the values, and every Pod passes the restricted level', async () => {
    const { items } = await cluster.admin.list(RESOURCES.deployments, { namespace: 'tools' });
    expect(items).toHaveLength(3);
    for (const { spec } of items) await admits(spec.template);
    const named = (name) => items.find(({ metadata }) => metadata.name === name).spec;
    expect(named('olmscope')).toMatchObject({
      replicas: 3,
      template: { metadata: { annotations: { team: 'platform' } } },
    });
    expect(named('olmscope').template.spec.containers).toMatchObject([
      { image: 'registry.example/olmscope:next', resources: { limits: { cpu: '2', memory: '4Gi' } } },
      { ports: [{ name: await cluster.field('service/olmscope', 'tools', '.spec.ports[0].targetPort') }] },
    ]);
    expect(named('approve-pins').template.spec.containers[0].args).toEqual(
      'pins approve --watch --pull-from=registry.example --namespace=databases'.split(' '),
    );
    expect(await cluster.field('ingress/olmscope', 'tools', '.spec.rules[0].http.paths[0].path')).toBe('/olm');
    expect(await cluster.field('rolebinding/olmscope-pins', 'operators', '.subjects[0].namespace')).toBe('tools');
  });

  it("gives OpenShift's proxy a token, and the dashboard none", async () => {
    const objects = await render({ dashboard: OPENSHIFT }, 'tools');
    const { template } = objects.find(({ kind }) => kind === 'Deployment').spec;
    await admits(template);
    const withToken = template.spec.volumes.filter((volume) => JSON.stringify(volume).includes('serviceAccountToken'));
    const holders = template.spec.containers.filter(({ volumeMounts }) =>
      volumeMounts.some(({ name }) => withToken.some((volume) => volume.name === name)),
    );
    expect([template.spec.automountServiceAccountToken, holders.map(({ name }) => name)]).toEqual([
      false,
      ['oauth-proxy'],
    ]);
    expect(objects.find(({ kind }) => kind === 'Route').spec.host).toBe('olmscope.apps.example');
  });

  it('installs a second release beside the first', async () => {
    await cluster.addNamespaces('team');
    await install('team', 'team', everything);
    expect(await cluster.field('clusterrolebinding/team-olmscope-pins', '', '.roleRef.name')).toBe(
      'team-olmscope-pins',
    );
    await run(findProgram('helm'), ['uninstall', 'team', '-n', 'team', `--kubeconfig=${cluster.kubeconfig()}`]);
  });

  it("lets the approver, by a dry run, refuse a plan whose Pod the cluster's own policy would refuse", async () => {
    await cluster.kubectl(['annotate', 'subscription/tidepool-operator', '-n', 'databases', 'olmscope/pin=2.2.0']);
    const pod = await asPod(cluster, (await cluster.kubectl(['create', 'token', 'approver', '-n', 'tools'])).trim());
    const args = ['pins', 'approve', '--dry-run', '--allow-unchecked', 'crd-schema-conflict'];
    const decide = async () => (await runJson(args, pod)).decisions;
    expect(await decide()).toMatchObject([{ action: 'approve', reason: expect.stringMatching(/2\.2\.0/) }]);

    const admission = (kind, spec) => ({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind,
      metadata: { name: 'frozen' },
      spec,
    });
    const resourceRules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }];
    const validations = [{ expression: "request.namespace != 'databases'", message: 'No new Pods here.' }];
    const items = [
      admission('ValidatingAdmissionPolicy', { matchConstraints: { resourceRules }, validations }),
      admission('ValidatingAdmissionPolicyBinding', { policyName: 'frozen', validationActions: ['Deny'] }),
    ];
    await cluster.kubectl(['apply', '-f', '-'], { input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });
    const probe = () => cluster.admin.create(RESOURCES.pods, podIn('databases'), { dryRun: true });
    await until('the policy', () => probe().then(() => false, Boolean));
    expect(await decide()).toMatchObject([{ action: 'refuse', reason: expect.stringContaining('No new Pods here') }]);
  });

  it("lets a viewer read OLM v1's catalogs through catalogd's Service, and no other", async () => {
    await bind('viewer', 'olmscope-viewer');
    await cluster.stopModel();
    await cluster.settle();
    const viewer = await cluster.connect('viewer');
    const [{ metadata }] = (await viewer.list(CLUSTER_CATALOGS)).items;
    expect((await new CatalogdReader(viewer).read(metadata.name)).packages.length).toBeGreaterThan(1);
    const may = (name) =>
      viewer.can({ verb: 'get', type: RESOURCES.services, subresource: 'proxy', namespace: 'olm', name });
    expect([await may('https:catalogd-service:443'), await may('curated-operators')]).toEqual([true, false]);
  });

  it('lets a holder of the dry-run role send dry runs, and write nothing', async () => {
    await cluster.addNamespaces('strict');
    await bind('alice', 'olmscope-viewer');
    await bind('alice', 'olmscope-dry-run');
    await bind('bob', 'olmscope-dry-run', '-n', 'strict');
    await bind('carol', 'cluster-admin');
    const [alice, bob, carol] = await Promise.all(['alice', 'bob', 'carol'].map(cluster.connect));
    await until('the rights', () => carol.can({ verb: 'create', type: RESOURCES.pods }));
    for (const holder of [alice, bob]) {
      await holder.create(RESOURCES.pods, podIn('strict'), { dryRun: true });
      await expect(holder.create(RESOURCES.pods, podIn('strict'))).rejects.toThrow('allows only dry runs');
    }
    const crd = await alice.get({ type: RESOURCES.crds, name: 'tidepools.tidepool.example.com' });
    await alice.replace(RESOURCES.crds, crd, { dryRun: true });
    await expect(alice.replace(RESOURCES.crds, crd)).rejects.toThrow('allows only dry runs');
    await carol.create(RESOURCES.pods, podIn('strict'));

    const get = async (what) => JSON.parse(await cluster.kubectl(['get', `${what}/olmscope-dry-run`, '-o', 'json']));
    const [guarded] = (await get('validatingadmissionpolicy')).spec.matchConstraints.resourceRules;
    for (const { apiGroups, resources, verbs } of (await get('clusterrole')).rules.slice(1)) {
      expect(guarded.apiGroups).toEqual(expect.arrayContaining(apiGroups));
      expect(guarded.resources).toEqual(expect.arrayContaining(resources));
      expect(['get', ...guarded.operations.map((each) => each.toLowerCase())]).toEqual(expect.arrayContaining(verbs));
    }
  });
});
