import { request } from 'node:http';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { OPERATIONS } from '@/server/operations/table';
import { add } from '@/server/sources/sandbox/olm-install';
import { lacks, projectRoot } from '@/server/testing/shared';
import { findProgram } from '../../scripts/tools.js';
import { lacksCluster, startCluster, until } from '../cluster';
import { freePorts, startDaemon } from '../cluster/processes';
import { startFaultProxy } from '../support/fault-proxy';
import { CLIENT, startIdentityProvider } from '../support/identity-provider';
import { startSharedApp } from '../support/shared-app';

const READ = ['get', 'list', 'watch'];
const READ_OLM = [{ apiGroups: ['operators.coreos.com'], resources: ['*'], verbs: READ }];
const packageRoute = (catalog, name = 'tidepool-operator') =>
  `packages/view?catalogNamespace=olm&catalog=${catalog}&package=${name}`;
const soon = { timeout: 60_000, interval: 200 };
/** Every view that the app has, so that a new one is covered without being listed. */
const VIEWS = OPERATIONS.filter(({ kind }) => kind === 'read')
  .map(({ name }) => name)
  .filter((route) => !['events', 'operator/log'].includes(route));

/** Reads an event stream, one message at each call. */
function messagesOf(response) {
  const chunks = response.body.pipeThrough(new TextDecoderStream()).getReader();
  onTestFinished(() => chunks.cancel().catch(() => undefined));
  let text = '';
  return async () => {
    while (!/data: .*\n/.test(text)) text += (await chunks.read()).value;
    const { 0: line, 1: data, index } = /data: (.*)\n/.exec(text);
    text = text.slice(index + line.length);
    return JSON.parse(data);
  };
}

async function nextChangeIn(next, namespace) {
  for (const heard = []; ;) {
    heard.push(await next());
    const { topics, namespaces } = heard.at(-1);
    if (topics.length > 0 && (namespaces ?? [namespace]).includes(namespace)) return heard;
  }
}

describe.skipIf(lacksCluster())('a shared server', () => {
  let cluster;
  let proxy;
  let app;
  let provider;
  beforeAll(async () => {
    provider = await startIdentityProvider();
    cluster = await startCluster({ apiServerArgs: provider.apiServerArgs });
    await cluster.playScenes('databases', 'billing');
    await cluster.kubectl(['apply', '--warnings-as-errors', '-k', path.join(projectRoot, 'deploy/dashboard')]);
    proxy = await startFaultProxy(cluster, '');
    app = await startSharedApp(cluster, { apiPort: proxy.port, env: { OLMSCOPE_PATIENCE_SECONDS: '3' } });
  });
  afterAll(async () => {
    await app?.stop();
    proxy?.stop();
    provider?.stop();
    await cluster?.stop();
  });

  const titlesFor = async (user, namespace) =>
    (await app.get(user, `operators?scope=${namespace}`)).operators.map(({ title }) => title);
  const touch = (namespace, name) =>
    cluster.admin.patch(
      { type: RESOURCES.subscriptions, namespace, name },
      { metadata: { annotations: { touched: `${performance.now()}` } } },
    );
  const bind = (user, role, ...scope) =>
    cluster.kubectl([
      'create',
      scope.length ? 'rolebinding' : 'clusterrolebinding',
      `${user}-${role}`,
      `--clusterrole=${role}`,
      `--user=${user}`,
      ...scope,
    ]);

  it('admits nobody without a token that the API server accepts, and no foreign Host', async () => {
    expect((await fetch(`${app.url}/api/operators`)).status).toBe(401);
    expect((await app.request('wrong', '/api/operators')).status).toBe(401);
    const direct = (route) =>
      new Promise((resolve) =>
        request(`http://127.0.0.1:${app.port}${route}`, (reply) => resolve(reply.resume().statusCode)).end(),
      );
    expect([await direct('/api/operators'), await direct('/healthz')]).toEqual([403, 200]);
  });

  it('shows each person only what the API server gives them, and drops it when the right goes', async () => {
    const { revoke } = await cluster.grant('alice', READ_OLM, 'databases');
    await cluster.grant('bob', READ_OLM, 'billing');
    await expect.poll(() => titlesFor('alice', 'databases'), soon).toEqual(['Tidepool']);
    await expect.poll(() => titlesFor('bob', 'billing'), soon).toEqual(['Purser']);
    expect(await titlesFor('bob', 'databases')).toEqual(['Purser']);
    expect((await app.get('bob', 'operator?namespace=databases&name=tidepool-operator')).error.kind).toBe('forbidden');
    await revoke();
    await expect.poll(() => titlesFor('alice', 'databases'), soon).toEqual([]);
  });

  it('shows nothing in any view, tag or stream of what it holds for someone with more rights', async () => {
    await bind('erin', 'cluster-admin');
    await expect.poll(() => titlesFor('erin', 'databases'), soon).toContain('Tidepool');
    const [plan] = (await app.get('erin', 'plans?namespace=databases')).plans;
    const about =
      'namespace=databases&kind=subscriptions&catalogNamespace=olm&catalog=curated-operators&package=tidepool-operator&pageSize=50';
    const routes = VIEWS.flatMap((view) => [
      view,
      `${view}?${about}&name=${view.startsWith('plans') ? plan.name : 'tidepool-operator'}`,
    ]);
    // Only the cluster could supply these, since no request names them.
    const secrets = /Tidepool|tidepool-operator\.v\d|stable-2/;
    const showing = async (user) => {
      const found = [];
      for (const route of routes)
        if (secrets.test(await (await app.request(user, `/api/${route}`)).text())) found.push(route);
      return found;
    };
    expect((await showing('erin')).length).toBeGreaterThan(15);
    expect(await showing('bob')).toEqual([]);

    const headers = { 'If-None-Match': (await app.request('erin', '/api/operators')).headers.get('ETag') };
    expect((await app.request('bob', '/api/operators', { headers })).status).toBe(200);

    const [erins, bobs] = await Promise.all(
      ['erin', 'bob'].map(async (user) => messagesOf(await app.request(user, '/api/events?since=now'))),
    );
    await touch('databases', 'tidepool-operator');
    await nextChangeIn(erins, 'databases');
    await touch('billing', 'purser-operator');
    expect(JSON.stringify(await nextChangeIn(bobs, 'billing'))).not.toContain('databases');
  });

  it('takes the token from OpenShift’s oauth-proxy, which fills Authorization with Basic credentials', async () => {
    const basic = { Authorization: `Basic ${btoa('erin:')}`, 'X-Forwarded-User': 'erin' };
    const shellWith = async (headers) => (await fetch(`${app.url}/api/shell`, { headers })).json();
    expect((await shellWith({ ...basic, 'X-Forwarded-Access-Token': cluster.tokens.bob })).user).toBe('bob');
    expect((await shellWith(basic)).error.kind).toBe('unauthorized');
  });

  it.skipIf(lacks(findProgram('oauth2-proxy'), 'Put oauth2-proxy on PATH.'))('works behind oauth2-proxy', async () => {
    await cluster.grant('trainee', [{ ...READ_OLM[0], verbs: [...READ, 'patch'] }], 'billing');
    await cluster.grant('trainee', [{ apiGroups: [''], resources: ['namespaces'], verbs: ['get'] }], 'billing');
    const [port] = await freePorts(1);
    const url = `http://127.0.0.1:${port}`;
    const behind = await startSharedApp(cluster, {
      argsFor: (_, own) => ['--shared', '--public-url', url, '--port', `${own}`],
    });
    onTestFinished(behind.stop);
    const gate = startDaemon(findProgram('oauth2-proxy'), [
      ...[
        '--provider=oidc',
        '--pass-authorization-header',
        '--skip-provider-button',
        '--email-domain=*',
        '--api-route=^/api/',
      ],
      ...[`--oidc-issuer-url=${provider.issuer}`, `--provider-ca-file=${provider.caFile}`],
      ...[
        `--client-id=${CLIENT.id}`,
        `--client-secret=${CLIENT.secret}`,
        `--cookie-secret=${'c'.repeat(32)}`,
        '--cookie-secure=false',
      ],
      ...[
        `--http-address=127.0.0.1:${port}`,
        `--redirect-url=${url}/oauth2/callback`,
        `--upstream=http://127.0.0.1:${behind.port}/`,
      ],
    ]);
    onTestFinished(gate.stop);
    await until('oauth2-proxy', () => (gate.checkAlive(), fetch(`${url}/ping`).catch(() => false)));

    const cookies = new Map();
    async function visit(address, init = {}) {
      const headers = { Cookie: [...cookies.values()].join('; '), Origin: url };
      const reply = await fetch(new URL(address, url), { ...init, headers, redirect: 'manual' });
      for (const [pair] of reply.headers.getSetCookie().map((cookie) => cookie.split(';')))
        cookies.set(pair.split('=')[0], pair);
      return reply;
    }
    expect((await visit('/api/shell')).status).toBe(401);
    const signInPage = (await visit('/approvals')).headers.get('Location');
    const back = (await visit(provider.signIn('trainee', signInPage))).headers.get('Location');
    expect([back, (await visit(back)).status]).toEqual(['/approvals', 200]);
    expect((await (await visit('/api/shell')).json()).user).toBe('trainee');

    // A new session answers before a slow list has come.
    const plansNow = async () => (await (await visit('/api/plans?scope=billing')).json()).plans;
    await expect.poll(plansNow, soon).toMatchObject([{ namespace: 'billing' }]);
    const plans = await plansNow();
    const next = messagesOf(await visit('/api/events?since=now'));
    await next();
    const approve = async (acknowledged) => {
      const body = JSON.stringify({ ...plans[0], acknowledged });
      return (await visit('/api/plans/approve', { method: 'POST', body })).json();
    };
    // A trainee can read neither the bundle nor the CRDs.
    const { concerns } = await approve([]);
    expect(concerns).toContainEqual(expect.objectContaining({ rule: 'manifests', isUnchecked: true }));
    expect(await approve(concerns.map(({ id }) => id))).toMatchObject({ outcome: 'approved' });
    await nextChangeIn(next, 'billing');
    expect(
      await cluster.field(`installplans/${plans[0].name}`, 'billing', '.metadata.annotations.olmscope/approved-by'),
    ).toBe('trainee');
  });

  it('lets a viewer see all and approve nothing, and an approver approve in their own name', async () => {
    for (const user of ['viewer', 'approver']) {
      await bind(user, 'olmscope-viewer');
      await bind(user, 'olmscope-catalog-reader', '-n', 'olm');
    }
    await bind('approver', 'olmscope-approver');
    await expect
      .poll(async () => (await app.get('viewer', packageRoute('curated-operators'))).edges, soon)
      .toEqual({ status: 'ready' });
    const [plan] = (await app.get('viewer', 'plans?namespace=databases')).plans;
    const { review } = await app.get('viewer', `plans/review?namespace=databases&name=${plan.name}`);
    expect(review.bundles[0].permissions).toMatchObject({ gained: { length: 2 }, notChecked: [] });

    const approve = async (user, acknowledged = []) => {
      const body = JSON.stringify({ ...plan, acknowledged });
      return (await app.request(user, '/api/plans/approve', { method: 'POST', body })).json();
    };
    expect((await approve('viewer')).outcome).toBe('refused');
    // These roles read no custom resources, and the upgrade changes their schema.
    const { concerns } = await approve('approver');
    expect(concerns).toContainEqual(expect.objectContaining({ rule: 'crd-schema-conflict', isUnchecked: true }));
    const ids = concerns.map(({ id }) => id);
    expect(await approve('approver', ids)).toMatchObject({ outcome: 'approved' });
    expect(
      await cluster.field(`installplans/${plan.name}`, 'databases', '.metadata.annotations.olmscope/approved-by'),
    ).toBe('approver');
  });

  it('serves a catalog’s contents only to those who may list its packages', async () => {
    await cluster.grant('carol', [...READ_OLM, { apiGroups: [''], resources: ['services'], verbs: ['get'] }]);
    expect((await app.get('carol', packageRoute('curated-operators'))).error.message).toContain(
      'list packagemanifests',
    );
    expect((await app.get('carol', 'workbench/catalog?catalog=olm/curated-operators')).status).toBe('unavailable');
  });

  it('follows no address but a Service in the catalog’s own namespace, and no ExternalName', async () => {
    const { admin } = cluster;
    const external = { type: 'ExternalName', externalName: 'elsewhere.example' };
    await add(admin, RESOURCES.services, { name: 'alias', namespace: 'olm' }, { spec: external });
    const addresses = {
      far: 'elsewhere.example:50051',
      other: 'api.billing.svc:50051',
      aliased: 'alias.olm.svc:50051',
    };
    for (const [name, address] of Object.entries(addresses)) {
      await add(admin, RESOURCES.catalogSources, { name, namespace: 'olm' }, { spec: { sourceType: 'grpc', address } });
      await expect
        .poll(async () => (await app.get('viewer', `workbench/catalog?catalog=olm/${name}`)).reason, soon)
        .toContain('not followed');
    }
    expect((await app.get('viewer', `workbench/catalog?catalog=${encodeURIComponent(projectRoot)}`)).error.kind).toBe(
      'not-found',
    );
    const lookups = new Set([...app.output.stderr.matchAll(/"lookup":"([^"]*)"/g)].map(([, host]) => host));
    expect([...lookups].sort()).toEqual(['community-operators.olm.svc', 'curated-operators.olm.svc']);
  });

  it('keeps as many watches for fifty streams of one person as for one', async () => {
    await cluster.grant('dave', READ_OLM);
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const lists = () =>
      proxy.requests.filter(
        ({ authorization, url }) =>
          authorization.endsWith(cluster.tokens.dave) &&
          url.pathname.endsWith('/subscriptions') &&
          !url.searchParams.has('watch'),
      );
    const open = () =>
      Promise.all([app.request('dave', '/api/events', { signal: stop.signal }), app.get('dave', 'operators')]);
    await Promise.all(Array.from({ length: 50 }, open));
    await expect
      .poll(() => proxy.watchedBy(cluster.tokens.dave).filter((url) => url.endsWith('/subscriptions')), soon)
      .toHaveLength(1);
    // On a busy machine a list may time out, and be made again.
    expect(lists().length).toBeLessThan(5);
  });

  it('has never used the Pod’s token, and logs JSON with no token in it', () => {
    expect(proxy.requests.length).toBeGreaterThan(50);
    expect(
      proxy.requests.filter(({ authorization }) => !authorization || authorization.endsWith(cluster.tokens.admin)),
    ).toEqual([]);
    const log = app.output.stdout + app.output.stderr;
    expect(
      log
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toContainEqual(expect.objectContaining({ path: '/api/plans/approve', status: 200 }));
    expect(Object.values(cluster.tokens).filter((token) => log.includes(token))).toEqual([]);
  });
});
