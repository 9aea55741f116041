import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { doctorReport } from '@/server/features/doctor/report';
import { preflightPlan } from '@/server/preflight/preflight';
import { freshSession } from '@/server/preflight/reads';
import { openTestSession } from '@/server/testing/sessions';
import { lacksCluster, startCluster, until } from '../cluster';
import { runJson } from '../support/app';
import { startFaultProxy } from '../support/fault-proxy';
import { homeOf, kettle, kettleBundle, waitingPlan } from '../support/plans';

const CRD = { type: RESOURCES.crds, name: 'kettles.brew.example.com' };
const ADMISSION = 'admissionregistration.k8s.io/v1';

describe.skipIf(lacksCluster())('what a command reads, and keeps for the next', () => {
  let cluster;
  let proxy;
  beforeAll(async () => {
    cluster = await startCluster();
    proxy = await startFaultProxy(cluster);
    await cluster.playScenes('databases');
    const next = kettleBundle('brew');
    next[1].spec.versions[0].schema.openAPIV3Schema.properties.spec = { type: 'object', properties: {} };
    const installed = kettleBundle('brew')[1];
    installed.spec.versions[0].schema.openAPIV3Schema.properties.spec = {
      ...{ type: 'object', properties: { heat: { type: 'integer' } } },
    };
    await cluster.load([...homeOf('brew'), installed, waitingPlan('brew', next)]);
  });
  afterAll(() => (proxy?.stop(), cluster?.stop()));

  async function requestsOf(work) {
    proxy.requests.length = 0;
    const result = await work();
    const all = proxy.requests.map(({ method, url }) => `${method} ${url.pathname}`);
    return { result, all, ofCrds: all.filter((each) => /^(POST|PUT).*definitions|definitions\//.test(each)) };
  }
  const run = (...args) => requestsOf(() => runJson([...args, '--kubeconfig', proxy.kubeconfig()]));
  const plans = () => run('plans', '-n', 'brew');

  it('reads and dry-runs a CRD once, and gives the same answer', async () => {
    const [first, second] = [await plans(), await plans()];
    expect(first.ofCrds).toContain(`PUT /apis/apiextensions.k8s.io/v1/customresourcedefinitions/${CRD.name}`);
    expect(second).toMatchObject({ result: first.result, ofCrds: [] });
  });

  it('is not what a gate goes by', async () => {
    await plans();
    const session = freshSession(await openTestSession({ kubeconfig: proxy.kubeconfig() }));
    const state = await session.state();
    const plan = state.installPlans.items.find(({ metadata }) => metadata.namespace === 'brew');
    const { ofCrds } = await requestsOf(() => preflightPlan(session, state, plan));
    expect(ofCrds).toContainEqual(expect.stringMatching(/^PUT/));
  });

  it('never hides a resource that has come since', async () => {
    expect((await plans()).result.plans[0].losses).toEqual([]);
    await cluster.load([kettle('brew', 'brew', { heat: 95 })]);
    expect((await plans()).result.plans[0].losses).toMatchObject([{ name: 'tea', fields: ['spec.heat'] }]);
  });

  it('never hides a change to the CRD', async () => {
    await plans();
    await cluster.admin.patch(CRD, { spec: { names: { shortNames: ['kt'] } } });
    expect((await plans()).ofCrds).toContainEqual(expect.stringMatching(/^PUT/));
  });

  it('never hides a policy that has come since', async () => {
    await plans();
    const rule = { apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: [RESOURCES.crds.plural] };
    const metadata = { name: 'frozen' };
    await cluster.load([
      {
        ...{ apiVersion: ADMISSION, kind: 'ValidatingAdmissionPolicy', metadata },
        spec: { matchConstraints: { resourceRules: [rule] }, validations: [{ expression: 'false' }] },
      },
      {
        ...{ apiVersion: ADMISSION, kind: 'ValidatingAdmissionPolicyBinding', metadata },
        spec: { policyName: 'frozen', validationActions: ['Deny'] },
      },
    ]);
    await until('the policy to hold', () =>
      cluster.admin.patch(CRD, { metadata: { labels: { a: 'b' } } }, { dryRun: true }).then(
        () => false,
        () => true,
      ),
    );
    expect((await plans()).result.plans[0].willFail).toContain('step-rejected');
  });

  it('lists only the subscribed packages for the doctor, which finds the same as with all', async () => {
    const kubeconfig = proxy.kubeconfig();
    const whole = await doctorReport(await openTestSession({ kubeconfig }), {}, true);
    const { result } = await run('doctor');
    const lists = proxy.requests.filter(({ url }) => url.pathname.endsWith('/packagemanifests'));
    expect(lists.map(({ url }) => url.searchParams.get('fieldSelector'))).toEqual(['metadata.name=tidepool-operator']);
    expect(result).toMatchObject(JSON.parse(JSON.stringify(whole)));
  });

  it('reads discovery once for a search of every CRD’s resources', async () => {
    await cluster.playScenes('registries');
    const { all } = await run('find', '--image', 'example');
    expect(all.filter((each) => /^GET \/apis(\/[^/]+\/[^/]+)?$/.test(each))).toEqual(['GET /apis']);
  });

  it('finds the same kinds on a server from before aggregated discovery', async () => {
    const session = await openTestSession({ kubeconfig: proxy.kubeconfig() });
    const kinds = async () => (await session.cluster.discover()).types.map((type) => JSON.stringify(type)).sort();
    const aggregated = await kinds();
    const groups = await cluster.kubectl(['get', '--raw', '/apis']);
    proxy.intercept = ({ url, response }) => url.pathname === '/apis' && response.end(groups);
    const { result, all } = await requestsOf(kinds);
    expect([result, all.length > 20]).toEqual([aggregated, true]);
  });
});
