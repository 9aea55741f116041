import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { failuresIn, rulesIn } from '@/lib/preflight/review';
import { readPlanReview } from '@/server/features/approvals/review';
import { preflight } from '@/server/preflight/preflight';
import { manifest } from '@/server/sources/olm-model/ownership';
import { openTestSession } from '@/server/testing/sessions';
import { lacksCluster, startCluster, until } from '../cluster';
import { WITH_SERVICE_ACCOUNTS } from '../cluster/api-server';
import { runJson } from '../support/app';
import { startFaultProxy } from '../support/fault-proxy';
import { homeOf, kettle, kettleBundle, waitingPlan } from '../support/plans';

const READ_ALL = [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] }];
const RESTRICTED = { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } };
const RBAC = 'rbac.authorization.k8s.io';

const podOf = ([csv]) => csv.spec.install.spec.deployments[0].spec.template.spec;
const configMap = (name, labels = {}) => manifest(RESOURCES.configMaps, { name, labels });
const binding = (role, namespace?) =>
  manifest(
    RESOURCES.roleBindings,
    { name: 'reader', namespace },
    { roleRef: { apiGroup: RBAC, kind: 'Role', name: role } },
  );
const quota = (namespace, hard, used) =>
  manifest(RESOURCES.resourceQuotas, { name: 'budget', namespace }, { spec: { hard }, status: { hard, used } });

function policy(name, resources, expression) {
  const apiVersion = 'admissionregistration.k8s.io/v1';
  const matchConstraints = {
    namespaceSelector: { matchLabels: { policed: 'yes' } },
    resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE', 'UPDATE'], resources }],
  };
  const validations = [{ expression, message: `The rule ${name} is broken.` }];
  return [
    { apiVersion, kind: 'ValidatingAdmissionPolicy', metadata: { name }, spec: { matchConstraints, validations } },
    {
      ...{ apiVersion, kind: 'ValidatingAdmissionPolicyBinding', metadata: { name } },
      spec: { policyName: name, validationActions: ['Deny'] },
    },
  ];
}

/** For each namespace: what is there already, and the bundle that waits. */
function namespaces() {
  const bundle = (name, edit = (objects): unknown => objects) => {
    const objects = kettleBundle(name);
    edit(objects);
    return waitingPlan(name, objects);
  };
  const harden = (objects) => {
    podOf(objects).containers[0].securityContext = {
      ...{ allowPrivilegeEscalation: false, runAsNonRoot: true },
      ...{ capabilities: { drop: ['ALL'] }, seccompProfile: { type: 'RuntimeDefault' } },
    };
  };
  const limits = { limits: [{ type: 'Container', default: { cpu: '100m' } }] };
  const policed = { labels: { policed: 'yes' } };
  return [
    ...policy('own-registry', ['pods'], "object.spec.containers.all(c, c.image.startsWith('registry.example/ours/'))"),
    ...policy('owned', ['configmaps'], "has(object.metadata.labels) && 'owner' in object.metadata.labels"),

    [...homeOf('restricted', RESTRICTED), bundle('restricted')],
    [...homeOf('hardened', RESTRICTED), bundle('hardened', harden)],
    [...homeOf('limits'), quota('limits', { 'limits.cpu': '4' }, { 'limits.cpu': '0' }), bundle('limits')],
    [...homeOf('full'), quota('full', { pods: '2' }, { pods: '2' }), bundle('full')],
    [
      ...homeOf('defaulted'),
      quota('defaulted', { 'limits.cpu': '4' }, { 'limits.cpu': '0' }),
      manifest(RESOURCES.limitRanges, { name: 'defaults', namespace: 'defaulted' }, { spec: limits }),
      bundle('defaulted'),
    ],
    [...homeOf('policed', policed), bundle('policed', (objects) => objects.push(configMap('settings')))],
    [...homeOf('ours', policed), bundle('ours', (objects) => objects.push(configMap('settings', { owner: 'us' })))],
    [...homeOf('rebound'), binding('old', 'rebound'), bundle('rebound', (objects) => objects.push(binding('new')))],
    [...homeOf('rescoped'), kettleBundle('rescoped')[1], bundle('rescoped', ([, crd]) => (crd.spec.scope = 'Cluster'))],
    [
      ...homeOf('ordered'),
      bundle('ordered', (objects) => {
        podOf(objects).priorityClassName = 'urgent';
        objects.push(
          manifest(RESOURCES.priorityClasses, { name: 'urgent' }, { value: 1000 }),
          manifest(RESOURCES.roles, { name: 'new' }, { rules: READ_ALL }),
          binding('new'),
        );
      }),
    ],
  ].flat();
}

const BY_RULES = {
  restricted: ['pod-rejected'],
  hardened: [],
  limits: ['pod-rejected'],
  full: ['pod-rejected'],
  defaulted: [],
  policed: [],
  ours: [],
  rebound: ['step-rejected'],
  rescoped: ['step-rejected'],
  ordered: [],
};
const BY_DRY_RUN = { ...BY_RULES, policed: ['pod-rejected', 'step-rejected'] };

describe.skipIf(lacksCluster())('predictions, on a real API server', () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster({ apiServerArgs: [WITH_SERVICE_ACCOUNTS] });
    await cluster.load(namespaces());
    await cluster.grant('viewer', READ_ALL);
    const pod = manifest(RESOURCES.pods, { name: 'a' }, { spec: { containers: [{ name: 'a', image: 'a' }] } });
    for (const [type, object] of [
      [RESOURCES.configMaps, configMap('a')],
      [RESOURCES.pods, pod],
    ] as const) {
      const probe = { ...object, metadata: { name: 'a', namespace: 'policed' } };
      await until('the policies to hold', () =>
        cluster.admin.create(type, probe, { dryRun: true }).then(
          () => false,
          ({ message }) => message.includes('is broken'),
        ),
      );
    }
  });
  afterAll(() => cluster?.stop());

  async function plansAs(user, ...flags) {
    const proxy = await startFaultProxy(cluster);
    onTestFinished(proxy.stop);
    const { code, plans } = await runJson(['plans', '--kubeconfig', proxy.kubeconfig({ user }), ...flags]);
    const known = plans.filter(({ namespace }) => namespace in BY_RULES);
    const said = (namespace, wanted) =>
      known
        .find((plan) => plan.namespace === namespace)
        .operators[0].checks.find(({ cause }) => cause === wanted)
        .messages.join(' ');
    return {
      code,
      said,
      willFail: Object.fromEntries(known.map(({ namespace, willFail }) => [namespace, willFail])),
      notChecked: known.flatMap(({ notChecked }) => notChecked),
      writes: proxy.requests.filter(({ method, url }) => method !== 'GET' && !/\/selfsubject\w+$/.test(url.pathname)),
    };
  }

  async function review(namespace, options = {}) {
    const session = await openTestSession({ kubeconfig: cluster.kubeconfig(), ...options });
    const { checks } = (await readPlanReview(session, { namespace, name: 'install' })).review.bundles[0];
    return Object.fromEntries(
      checks.flatMap((check) => (check.outcome === 'passes' ? [] : [[check.rule, check.outcome]])),
    );
  }

  it('quotes Pod Security, quotas, policies and immutable fields, and writes nothing', async () => {
    const kinds =
      'crd,pods,deployments,serviceaccounts,configmaps,roles,rolebindings,priorityclasses,quota,clusterserviceversions,installplans,events';
    const versions = () => cluster.kubectl(['get', kinds, '-A', '-o', 'jsonpath={.items[*].metadata.resourceVersion}']);
    const before = await versions();
    const { code, willFail, notChecked, said, writes } = await plansAs('admin');

    expect({ code, willFail, notChecked }).toEqual({ code: 1, willFail: BY_DRY_RUN, notChecked: [] });
    expect(said('restricted', 'pod-rejected')).toContain('violates PodSecurity "restricted:latest"');
    expect(said('limits', 'pod-rejected')).toContain('failed quota: budget: must specify limits.cpu');
    expect(said('full', 'pod-rejected')).toContain('exceeded quota: budget');
    expect(said('policed', 'pod-rejected')).toContain('The rule own-registry is broken.');
    expect(said('policed', 'step-rejected')).toContain('The rule owned is broken.');
    expect(said('rebound', 'step-rejected')).toMatch(/cannot change roleRef|roleRef.*immutable/);
    expect(said('rescoped', 'step-rejected')).toMatch(/spec.scope.*immutable/);
    // Its service account and its PriorityClass come with the plan.
    expect(said('ordered', 'pod-rejected')).toBe("The API server accepted the operator's Pod in a dry run.");

    expect(writes.length).toBeGreaterThan(30);
    expect(writes.filter(({ url }) => url.searchParams.get('dryRun') !== 'All')).toEqual([]);
    expect(await versions()).toBe(before);
  });

  it.each([
    ['with no right to write', ['viewer']],
    ['under --read-only', ['admin', '--read-only']],
  ])('falls back on rules %s, and says so', async (_, [user, ...flags]) => {
    const { willFail, said, writes } = await plansAs(user, ...flags);
    expect(willFail).toEqual(BY_RULES);
    expect(said('policed', 'pod-rejected')).toContain('admission policies were not asked');
    expect(writes).toEqual([]);
  });

  it("asks OpenShift about the Pod's own account, since an administrator's dry run passes under any constraint", async () => {
    const home = homeOf('constrained', { annotations: { 'openshift.io/sa.scc.uid-range': '1000700000/10000' } });
    await cluster.load([...home, waitingPlan('constrained', kettleBundle('constrained'))]);
    onTestFinished(() =>
      cluster.admin.delete({ type: RESOURCES.installPlans, namespace: 'constrained', name: 'install' }),
    );
    const proxy = await startFaultProxy(cluster);
    onTestFinished(proxy.stop);
    const failuresWith = async (status) => {
      proxy.intercept = ({ url, response }) =>
        url.pathname === '/apis/security.openshift.io/v1/namespaces/constrained/podsecuritypolicysubjectreviews' &&
        response.writeHead(201).end(JSON.stringify({ status }));
      return (await runJson(['plans', '-n', 'constrained', '--kubeconfig', proxy.kubeconfig()])).plans[0].willFail;
    };
    expect(await failuresWith({})).toEqual(['pod-rejected']);
    expect(await failuresWith({ allowedBy: { name: 'restricted-v2' } })).toEqual([]);
  });

  it('does not take a refusal of the user for a refusal of the step', async () => {
    await cluster.grant('erin', READ_ALL);
    await cluster.grant('erin', [{ apiGroups: [RBAC], resources: ['roles', 'rolebindings'], verbs: ['create'] }]);
    const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['delete'] }];
    const role = manifest(RESOURCES.roles, { name: 'new' }, { rules });
    await cluster.load([...homeOf('modest'), waitingPlan('modest', [...kettleBundle('modest'), role, binding('new')])]);
    expect(await review('modest', { kubeconfig: cluster.kubeconfig({ user: 'erin' }) })).toEqual({});
  });

  it('does not judge a resource by a schema that an earlier step replaces', async () => {
    const bundle = kettleBundle('reschemed');
    const [, old] = kettleBundle('reschemed', '0.9.0', { requiredFields: ['lid'] });
    for (const crd of [old, bundle[1]]) crd.spec.names.kind = 'ServiceMonitor';
    const resource = { ...kettle('reschemed', undefined), kind: 'ServiceMonitor' };
    await cluster.load([...homeOf('reschemed'), old, waitingPlan('reschemed', [...bundle, resource])]);
    await cluster.load([{ ...resource, metadata: { name: 'served', namespace: 'reschemed' }, spec: { lid: 'on' } }]);
    expect(await review('reschemed')).toEqual({ 'data-loss': 'fails' });
  });

  it('judges a bundle that has no plan yet, as the install form does', async () => {
    const session = await openTestSession({ kubeconfig: cluster.kubeconfig() });
    const objects = kettleBundle('unplanned');
    const judge = (namespace) =>
      preflight(session, { namespace, targets: [namespace], bundles: [{ csv: objects[0].metadata.name, objects }] });
    expect(rulesIn(failuresIn((await judge('policed')).checks))).toEqual(['pod-rejected']);
    expect(rulesIn(failuresIn((await judge('not-made-yet')).checks))).toEqual([]);
  });

  describe('a list of resources', () => {
    const converted = (name, version) => {
      const bundle = kettleBundle(name, version, { apiVersions: ['v1beta1', 'v1'] });
      const service = { namespace: name, name: 'converter', path: '/convert' };
      const webhook = { conversionReviewVersions: ['v1'], clientConfig: { service } };
      bundle[1].spec.conversion = { strategy: 'Webhook', webhook };
      return bundle;
    };

    it('that needs a conversion webhook which is down fails the plan', async () => {
      const [, plain] = kettleBundle('unconverted', '1.0.0', { apiVersions: ['v1beta1', 'v1'] });
      const next = converted('unconverted', '1.1.0');
      await cluster.load([...homeOf('unconverted'), plain, kettle('unconverted', 'unconverted')]);
      await cluster.load([waitingPlan('unconverted', next)]);
      expect(await review('unconverted')).toEqual({});
      const { conversion } = next[1].spec;
      await cluster.admin.patch({ type: RESOURCES.crds, name: plain.metadata.name }, { spec: { conversion } });
      await until('the list to fail', () =>
        cluster.kubectl(['get', '--raw', '/apis/unconverted.example.com/v1beta1/kettles']).then(
          () => false,
          () => true,
        ),
      );
      expect(await review('unconverted')).toMatchObject({ 'conversion-webhook-down': 'fails' });
    });

    it.each([
      [500, 'fails'],
      [503, 'fails'],
      [403, 'not-checked'],
    ])('that gets a %i gives "%s"', async (code, outcome) => {
      const name = `listed-${code}`;
      const next = kettleBundle(name, '1.1.0', { fields: ['lid'] });
      await cluster.load([...homeOf(name), kettleBundle(name)[1], kettle(name, name), waitingPlan(name, next)]);
      const proxy = await startFaultProxy(cluster);
      onTestFinished(proxy.stop);
      const status = JSON.stringify({ kind: 'Status', code, message: 'It cannot be listed.' });
      proxy.intercept = ({ url, response }) =>
        url.pathname.endsWith('/kettles') && response.writeHead(code).end(status);
      expect(await review(name, { kubeconfig: proxy.kubeconfig() })).toEqual({ 'crd-schema-conflict': outcome });
    });
  });
});
