import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  addNamespace,
  approveByHand,
  buildCatalog,
  create,
  eventually,
  find,
  installByHand,
  kubectl,
  list,
  openApp,
  patch,
  running,
  serveCatalog,
  setUpgradeable,
  subscribe,
  unique,
  upgradeSlowly,
  waitingPlan,
  withdraw,
} from './lab';

const CATALOG = unique('repairs');
const AUTOMATIC = { installPlanApproval: 'Automatic' };
const group = (namespace, name, spec = {}) => ({
  ...{ apiVersion: 'operators.coreos.com/v1', kind: 'OperatorGroup' },
  ...{ metadata: { name, namespace }, spec: { targetNamespaces: [namespace], ...spec } },
});

/** What a story can do with its operator, which has a namespace of the same name. */
function stage(name) {
  const operator = `${name}-operator`;
  const csv = (version) => `${operator}.v${version}`;
  const crd = `kettles.${name}.example.com`;
  const resources = [];
  return {
    ...{ name, operator, csv, crd, resources },
    subscribe: (spec = {}) => subscribe(name, CATALOG, operator, { ...AUTOMATIC, ...spec }),
    /** 1.0.0 runs under Manual approval, and has a resource. */
    async install() {
      await installByHand(name, CATALOG, operator, csv('1.0.0'));
      const tea = { name: 'tea', namespace: name };
      await create({ apiVersion: `${name}.example.com/v1`, kind: 'Kettle', metadata: tea, spec: { replicas: 2 } });
      resources.push((await find(crd, 'tea', name)).metadata.uid);
    },
  };
}

/** Each story breaks one thing. After its repair `runs` must run, or `after` must hold. */
const STORIES = [
  {
    cause: 'no-operator-group',
    repair: 'create-operator-group',
    group: 'none',
    breaks: (it) => it.subscribe(),
  },
  {
    cause: 'multiple-operator-groups',
    repair: 'delete-operator-group',
    async breaks(it) {
      await it.install();
      await create(group(it.name, 'extra'));
    },
  },
  {
    cause: 'unsupported-install-mode',
    repair: 'edit-operator-group',
    versions: { '1.0.0': { modes: ['OwnNamespace'] } },
    group: 'all',
    breaks: (it) => it.subscribe(),
  },
  {
    cause: 'static-operator-group',
    repair: 'edit-operator-group',
    group: 'none',
    async breaks(it) {
      await create(group(it.name, 'default', { staticProvidedAPIs: true }));
      await it.subscribe();
    },
  },
  { cause: 'unknown-channel', repair: 'edit-subscription', breaks: (it) => it.subscribe({ channel: 'stabel' }) },
  {
    cause: 'invalid-subscription-config',
    repair: 'edit-subscription',
    breaks: (it) => it.subscribe({ config: { volumeMounts: [{ name: 'nowhere', mountPath: '/data' }] } }),
  },
  {
    cause: 'duplicate-subscription',
    repair: 'delete-subscription',
    async breaks(it) {
      await it.install();
      await subscribe(it.name, CATALOG, it.operator, {}, { name: 'twin' });
    },
    after: async (it) =>
      (await list('subscriptions', it.name)).map(({ metadata }) => metadata.name).join() === it.operator,
  },
  {
    cause: 'immutable-selector',
    repair: 'delete-deployment',
    versions: { '1.0.0': {}, '1.1.0': { selectorKey: 'name' } },
    async breaks(it) {
      await it.install();
      await approveByHand(it.name, it.csv('1.1.0'));
    },
    runs: '1.1.0',
  },
  {
    cause: 'not-upgradeable',
    repair: 'override-condition',
    versions: { '1.0.0': {}, '1.1.0': {} },
    async breaks(it) {
      await it.install();
      await setUpgradeable(it.name, it.csv('1.0.0'), 'False');
      await approveByHand(it.name, it.csv('1.1.0'));
    },
    runs: '1.1.0',
  },
  {
    cause: 'api-no-longer-served',
    repair: 'serve-version',
    async breaks(it) {
      await it.install();
      const unserve = [{ op: 'replace', path: '/spec/versions/0/served', value: false }];
      await kubectl(['patch', 'crd', it.crd, '--type=json', '-p', JSON.stringify(unserve)]);
      await kubectl(`annotate csv ${it.csv('1.0.0')} -n ${it.name} test/look=again`);
    },
  },
  {
    cause: 'stale-plan',
    repair: 'delete-plan',
    versions: { '1.0.0': {}, '1.1.0': {} },
    async breaks(it) {
      await it.install();
      await waitingPlan(it.name, it.csv('1.1.0'));
      await patch('subscription', it.operator, it.name, { spec: AUTOMATIC });
    },
    runs: '1.1.0',
  },
  {
    cause: 'missing-api',
    repair: 'retry-install',
    versions: {
      '1.0.0': {
        ships: [
          { apiVersion: `${unique('late')}.example.com/v1`, kind: 'ServiceMonitor', metadata: { name: 'metrics' } },
        ],
      },
    },
    async breaks(it) {
      await it.subscribe();
      await eventually('the failure', async () => (await list('installplans', it.name))[0]?.status?.phase === 'Failed');
      const apiGroup = `${unique('late')}.example.com`;
      const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
      await create({
        ...{ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
        metadata: { name: `servicemonitors.${apiGroup}` },
        spec: {
          group: apiGroup,
          scope: 'Namespaced',
          names: { kind: 'ServiceMonitor', plural: 'servicemonitors' },
          versions,
        },
      });
    },
  },
  {
    cause: 'csv-deleted',
    repair: 'reinstall',
    async breaks(it) {
      await it.install();
      await kubectl(`delete csv ${it.csv('1.0.0')} -n ${it.name}`);
    },
  },
  {
    cause: 'orphaned-csv',
    repair: 'reinstall',
    async breaks(it) {
      await it.install();
      await kubectl(`delete subscription ${it.operator} -n ${it.name}`);
      await it.subscribe();
    },
  },
  {
    cause: 'crd-owner-conflict',
    repair: 'delete-csv',
    versions: { '1.0.0': {}, '1.1.0': {} },
    async breaks(it) {
      await it.install();
      await kubectl(`delete subscription ${it.operator} -n ${it.name}`);
      // A plan would have made the new CSV an owner of the account too.
      await patch('serviceaccount', it.operator, it.name, { metadata: { ownerReferences: null } });
      const { apiVersion, kind, metadata, spec } = await find('csv', it.csv('1.0.0'), it.name);
      const annotations = {
        'operatorframework.io/properties': metadata.annotations['operatorframework.io/properties'].replace(
          '1.0.0',
          '1.1.0',
        ),
      };
      await create({
        apiVersion,
        kind,
        metadata: { name: it.csv('1.1.0'), namespace: it.name, annotations },
        spec: {
          ...spec,
          version: '1.1.0',
          install: { ...spec.install, spec: { deployments: spec.install.spec.deployments } },
        },
      });
    },
    after: async (it) =>
      (await list('csv', it.name)).every(
        ({ metadata, status }) =>
          metadata.labels?.['olm.copiedFrom'] || (metadata.name === it.csv('1.1.0') && status?.phase === 'Succeeded'),
      ),
  },
  {
    cause: 'bundle-unpack-failed',
    repair: 'retry-unpack',
    async breaks(it) {
      const restore = withdraw(`run/bundles/${it.name}`);
      await kubectl(`annotate og default -n ${it.name} operatorframework.io/bundle-unpack-timeout=20s`);
      await it.subscribe();
      await eventually('the failure', async () => {
        const { status } = await find('subscription', it.operator, it.name);
        return status?.conditions?.some(({ type }) => type === 'BundleUnpackFailed');
      });
      restore();
      await kubectl(`annotate og default -n ${it.name} operatorframework.io/bundle-unpack-timeout-`);
    },
  },
  {
    cause: 'stuck-finalizer',
    repair: 'remove-finalizer',
    async breaks(it) {
      await it.install();
      await patch(it.crd, 'tea', it.name, { metadata: { finalizers: ['example.com/drain'] } });
      await kubectl(`delete subscription/${it.operator} csv/${it.csv('1.0.0')} -n ${it.name}`);
      await kubectl(`delete ${it.crd} tea -n ${it.name} --wait=false`);
      it.resources.pop();
    },
    after: async (it) => !(await find(it.crd, 'tea', it.name)),
  },
  {
    cause: 'leftover-condition',
    repair: 'nudge',
    versions: { '1.0.0': {}, '1.1.0': {}, '1.2.0': {} },
    async breaks(it) {
      await it.install();
      await upgradeSlowly(it.name, it.csv('1.0.0'), () => approveByHand(it.name, it.csv('1.1.0')));
      await running(it.name, it.csv('1.1.0'));
      await eventually('the old CSV to go', async () => !(await find('csv', it.csv('1.0.0'), it.name)));
    },
    after: (it) => waitingPlan(it.name, it.csv('1.2.0'), { nudge: false }),
  },
].map((story, index) => ({ versions: { '1.0.0': {} }, ...story, name: unique(`fix${index}`) }));

let app;
beforeAll(async () => {
  await serveCatalog(
    CATALOG,
    STORIES.map(({ name, versions }) => ({ name, versions })),
  );
  app = await openApp();
});
afterAll(() => app?.stop());

/** Waits until the doctor names the cause and offers the repair, and applies that. */
async function repair(namespace, cause, kind) {
  let seen;
  const input = await eventually(`${cause} in ${namespace}`, async () => {
    const { findings } = await app.get(`problems?namespace=${namespace}`);
    const finding = findings.find((each) => each.cause === cause);
    const fixes = finding ? await app.get(`problems/fixes?finding=${encodeURIComponent(finding.id)}`) : [];
    seen = JSON.stringify([findings.map(({ summary }) => summary), fixes]);
    const fix = fixes.find?.((each) => each.kind === kind && !each.refusal);
    return fix && { finding: finding.id, repair: fix.id };
  }).catch((error) => Promise.reject(new Error(`${error.message} Last seen: ${seen}`)));
  // OLM may still be reacting to the fault, and a preview that is out of date is refused.
  return app
    .apply('repair', input)
    .catch((error) =>
      /has changed since/.test(error.message) ? repair(namespace, cause, kind) : Promise.reject(error),
    );
}

describe.concurrent('repairs on real OLM', () => {
  test.for(STORIES)('$cause is repaired by $repair, and the resources stay', async (story) => {
    const it = stage(story.name);
    await addNamespace(it.name, story.group);
    await story.breaks(it);
    const change = await repair(it.name, story.cause, story.repair);
    await app.follow(change);
    if (story.after) await eventually('the repair to show', () => story.after(it));
    else await running(it.name, it.csv(story.runs ?? '1.0.0'));
    expect((await list(it.crd, it.name)).map(({ metadata }) => metadata.uid)).toEqual(it.resources);
  });

  test('a stuck update of a catalog is retried, while the old Pod goes on serving', async () => {
    const [namespace, name] = [unique('polled'), unique('polled')];
    await addNamespace(namespace);
    await serveCatalog(name, [{ name, versions: { '1.0.0': {} } }], { namespace });
    const restore = withdraw(`run/cat/${name}`);
    await app.apply('edit-catalog', { namespace, name, action: 'poll', interval: '30s' });
    const { steps } = await repair(namespace, 'catalog-update-stuck', 'retry-catalog-update');
    restore();
    await eventually('the failed Pod to go', async () => !(await find('pod', steps[0].target.name, namespace)));
    expect((await find('catalogsource', name, namespace)).status.connectionState.lastObservedState).toBe('READY');
  });

  test('a catalog is added, polled, restarted and removed', async () => {
    const [namespace, name] = [unique('catalogs'), unique('own')];
    await addNamespace(namespace);
    const location = await buildCatalog(name, [{ name, versions: { '1.0.0': {} } }]);
    await app.follow(await app.apply('add-catalog', { namespace, name, from: 'image', location }));
    const source = () => find('catalogsource', name, namespace);
    expect((await source()).status.connectionState.lastObservedState).toBe('READY');

    await app.apply('edit-catalog', { namespace, name, action: 'poll', interval: '45m' });
    expect((await source()).spec.updateStrategy.registryPoll.interval).toMatch(/^45m/);

    const [{ metadata: old }] = await list('pods', namespace);
    await app.follow(await app.apply('edit-catalog', { namespace, name, action: 'refresh' }));
    await eventually('a new Pod', async () => {
      const pods = await list('pods', namespace);
      return pods.length > 0 && pods.every(({ metadata }) => metadata.uid !== old.uid);
    });

    await app.follow(await app.apply('edit-catalog', { namespace, name, action: 'remove' }));
    expect(await source()).toBeUndefined();
  });
});
