import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { diagnosisOf } from '@/server/features/doctor/diagnosis';
import { CachedSession } from '@/server/session/cached-session';
import { openSource } from '@/server/session/open-source';
import {
  addNamespace,
  approveByHand,
  create,
  eventually,
  find,
  installByHand,
  kubectl,
  olmscope,
  openApp,
  patch,
  running,
  serveCatalog,
  subscribe,
  unique,
  waitingPlan,
} from './lab';

const CATALOG = unique('doctor');
const [HEALTHY, CONVERTS, PLAIN, MENDED] = ['healthy', 'converts', 'plain', 'mended'].map(unique);
const csvOf = (name, version) => `${name}-operator.v${version}`;
const olm = (kind, namespace, spec) => ({
  apiVersion: 'operators.coreos.com/v1alpha1',
  kind,
  metadata: { name: 'own', namespace },
  spec,
});

function csv(namespace, { name = 'own', ...spec } = {}) {
  const labels = { app: 'own' };
  const template = {
    metadata: { labels },
    spec: { containers: [{ name: 'manager', image: 'registry.example/own:1' }] },
  };
  return olm('ClusterServiceVersion', namespace, {
    displayName: 'Own',
    installModes: [{ type: 'OwnNamespace', supported: true }],
    install: {
      strategy: 'deployment',
      spec: { deployments: [{ name, spec: { selector: { matchLabels: labels }, template } }] },
    },
    ...spec,
  });
}

const extension = (name, spec = {}, catalog = {}) => ({
  ...{ apiVersion: 'olm.operatorframework.io/v1', kind: 'ClusterExtension', metadata: { name } },
  spec: {
    namespace: name,
    serviceAccount: { name: 'default' },
    source: {
      sourceType: 'Catalog',
      catalog: {
        packageName: `${PLAIN}-operator`,
        selector: { matchLabels: { 'olm.operatorframework.io/metadata.name': CATALOG } },
        ...catalog,
      },
    },
    ...spec,
  },
});

const annotateGroup = (name, edit) => patch('operatorgroup', 'default', name, edit);

/** Each breaks one thing in a namespace of its own. */
const FAULTS = [
  ['invalid-min-kube-version', /minKubeVersion, 1\.21/, (name) => create(csv(name, { minKubeVersion: '1.21' }))],
  ['invalid-deployment', /metadata\.name/, (name) => create(csv(name, { name: 'Own_Manager' }))],
  [
    'invalid-bundle',
    /twice/,
    (name) => create(csv(name, { installModes: Array(2).fill({ type: 'OwnNamespace', supported: true }) })),
  ],
  ['catalog-unreachable', /Set spec\.image/, (name) => create(olm('CatalogSource', name, { sourceType: 'grpc' }))],
  [
    'invalid-poll-interval',
    /1d/,
    (name) =>
      create(
        olm('CatalogSource', name, {
          sourceType: 'grpc',
          image: `registry.example/${CATALOG}:1`,
          updateStrategy: { registryPoll: { interval: '1d' } },
        }),
      ),
  ],
  [
    'installer-missing',
    /account scoped/,
    async (name) => {
      await annotateGroup(name, { spec: { serviceAccountName: 'scoped' } });
      await subscribe(name, CATALOG, `${PLAIN}-operator`, { installPlanApproval: 'Automatic' });
    },
  ],
  [
    'invalid-unpack-setting',
    /no duration/,
    async (name) => {
      await annotateGroup(name, { metadata: { annotations: { 'operatorframework.io/bundle-unpack-timeout': '600' } } });
      await subscribe(name, CATALOG, `${PLAIN}-operator`);
      await sleep(30_000);
      expect(await kubectl(`get installplans -n ${name} -o name`)).toBe('');
    },
  ],
  [
    'stuck-finalizer',
    /being deleted/,
    async (name) => {
      const held = extension(name, {}, { packageName: 'absent' });
      await create({ ...held, metadata: { name, finalizers: ['example.com/held'] } });
      await kubectl(`delete clusterextension ${name} --wait=false`);
      return () => patch('clusterextension', name, undefined, { metadata: { finalizers: null } });
    },
  ],
];

const found = (namespace, rule) =>
  eventually(rule, async () => {
    await sleep(8000);
    return (await olmscope(['doctor', '--namespace', namespace])).findings?.find((each) => each.rule === rule);
  });

describe.concurrent('the doctor, on what real OLM reports', () => {
  beforeAll(() =>
    serveCatalog(
      CATALOG,
      [
        { name: HEALTHY, versions: { '1.0.0': {}, '1.1.0': {}, '1.2.0': {}, '1.3.0': {} } },
        { name: CONVERTS, versions: { '1.0.0': {}, '1.1.0': {} } },
        { name: PLAIN, versions: { '1.0.0': {} } },
        { name: MENDED, versions: { '1.0.0': {} } },
      ],
      { v1: true },
    ),
  );

  test.each(FAULTS)('names %s', async (rule, words, breakIt) => {
    const name = unique(rule);
    await addNamespace(name);
    const cleanUp = await breakIt(name);
    try {
      const { summary, advice } = await found(name, rule);
      expect(`${summary} ${advice}`).toMatch(words);
    } finally {
      if (typeof cleanUp === 'function') await cleanUp();
    }
  });

  test('the command repair removes an unpack setting that is no duration, and OLM goes on', async () => {
    const [name, operator] = [unique('mended'), `${MENDED}-operator`];
    await addNamespace(name);
    await annotateGroup(name, { metadata: { annotations: { 'operatorframework.io/bundle-unpack-timeout': '600' } } });
    await subscribe(name, CATALOG, operator);
    await found(name, 'invalid-unpack-setting');
    const repaired = await olmscope(['repair', '--package', operator, '--namespace', name, '--yes']);
    expect(repaired).toMatchObject({ code: 0, outcome: 'done', problem: { rule: 'invalid-unpack-setting' } });
    expect(await waitingPlan(name, csvOf(MENDED, '1.0.0'), { nudge: false })).toBeDefined();
  });

  test('a poll interval in days is rewritten in hours, which OLM accepts', async () => {
    const name = unique('daily');
    await addNamespace(name);
    const updateStrategy = { registryPoll: { interval: '1d' } };
    await create(
      olm('CatalogSource', name, { sourceType: 'grpc', image: `registry.example/${CATALOG}:1`, updateStrategy }),
    );
    const app = await openApp();
    try {
      const problemsOf = async () =>
        (await app.get(`problems?namespace=${name}`)).findings.filter(({ rule }) => rule === 'invalid-poll-interval');
      const { id } = await eventually('the finding', async () => (await problemsOf())[0]);
      await app.follow(await app.apply('repair', { finding: id, repair: 'poll' }));
      expect((await find('catalogsource', 'own', name)).spec.updateStrategy.registryPoll.interval).toMatch(/^24h/);
      await eventually('the finding to clear', async () => (await problemsOf()).length === 0);
    } finally {
      await app.stop();
    }
  });

  test('names a dead conversion webhook before the upgrade that it would fail', async () => {
    await addNamespace(CONVERTS);
    await installByHand(CONVERTS, CATALOG, `${CONVERTS}-operator`, csvOf(CONVERTS, '1.0.0'));
    await waitingPlan(CONVERTS, csvOf(CONVERTS, '1.1.0'));
    await create({
      apiVersion: `${CONVERTS}.example.com/v1`,
      kind: 'Kettle',
      metadata: { name: 'tea', namespace: CONVERTS },
      spec: { replicas: 2 },
    });
    const crd = `kettles.${CONVERTS}.example.com`;
    const [stored] = JSON.parse(await kubectl(`get crd ${crd} -o json`)).spec.versions;
    const webhook = {
      conversionReviewVersions: ['v1'],
      clientConfig: { service: { namespace: CONVERTS, name: 'gone' } },
    };
    await patch('crd', crd, undefined, {
      spec: {
        versions: [stored, { ...stored, name: 'v1beta1', storage: false }],
        conversion: { strategy: 'Webhook', webhook },
      },
    });
    try {
      expect(await found(CONVERTS, 'conversion-webhook-down')).toMatchObject({
        severity: 'error',
        summary: expect.stringContaining('at v1beta1'),
      });
    } finally {
      await patch('crd', crd, undefined, {
        spec: { versions: [stored], conversion: { strategy: 'None', webhook: null } },
      });
    }
  });

  test('calls nothing wrong or unrecognised at any moment of three healthy upgrades', async () => {
    await addNamespace(HEALTHY);
    const session = new CachedSession(await openSource({ kubeconfig: path.join(process.env.LAB, 'run/kubeconfig') }));
    const seen = new Set();
    let isOver = false;
    const looking = (async () => {
      for (; !isOver; await sleep(100)) {
        for (const { rule, severity, subject, summary, evidence } of (
          await diagnosisOf(session, { namespace: HEALTHY })
        ).findings) {
          // Another test's catalog may be starting, and the lab's OLM runs outside its cluster.
          if (subject.namespace === HEALTHY && (severity !== 'info' || rule === 'unknown'))
            seen.add(`${rule}: ${summary} ${evidence[0]?.raw}`);
        }
      }
    })();
    try {
      await installByHand(HEALTHY, CATALOG, `${HEALTHY}-operator`, csvOf(HEALTHY, '1.0.0'));
      for (const version of ['1.1.0', '1.2.0', '1.3.0']) {
        await approveByHand(HEALTHY, csvOf(HEALTHY, version));
        await running(HEALTHY, csvOf(HEALTHY, version));
      }
    } finally {
      isOver = true;
      await looking;
      session.close();
    }
    expect([...seen]).toEqual([]);
  });
});
