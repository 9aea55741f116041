import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { applyChange } from '@/server/changes/apply-change';
import { observeOutcome } from '@/server/changes/observe-outcome';
import { previewChange } from '@/server/changes/preview-change';
import { diagnosisOf } from '@/server/features/doctor/diagnosis';
import { observeProblem } from '@/server/features/doctor/observe-problem';
import { repairChange } from '@/server/features/doctor/repairs';
import { doctorReport } from '@/server/features/doctor/report';
import { addGroup, addOperand, approveWaiting, subscribe, subscribeManually } from '@/server/sources/sandbox/scenes';
import { openTestSession } from '@/server/testing/sessions';
import { lacksCluster, startCluster, until } from '../cluster';

const NAMESPACE = 'analytics';
const CRD = 'reports.almanac.example.com';

describe.skipIf(lacksCluster())('repairs, on a real API server', () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
    await cluster.playScenes('registries', 'flags', 'discovery', 'migrations');
    // The only Manual Subscription of its namespace, whose upgrade fails on an existing resource.
    await cluster.addNamespaces(NAMESPACE);
    const rounds = [
      [addGroup(), subscribe('spyglass')],
      [subscribeManually('almanac', '1.0.0')],
      [approveWaiting],
      [addOperand(CRD, 'weekly'), approveWaiting],
    ];
    for (const acts of rounds) await play(...acts);
  });
  afterAll(() => cluster?.stop());

  async function play(...acts) {
    for (const act of acts) await act(cluster.admin, NAMESPACE);
    await cluster.settle();
  }
  const open = (user = 'admin', namespace = undefined) =>
    openTestSession({ kubeconfig: cluster.kubeconfig({ user }), namespace });

  async function firstRepair(session, namespace) {
    const [finding] = (await diagnosisOf(session, { namespace }, true)).findings;
    return repairChange(session, { finding: finding.id, repair: finding.repairs[0].id });
  }
  const outcomeOf = async (session, { expected }) =>
    (await observeOutcome(session, expected, { 'problem-gone': observeProblem })).map(({ status }) => status);
  const untilMet = (session, change) =>
    until('the outcome', async () => (await outcomeOf(session, change)).every((status) => status === 'met'));

  it("names the sandbox's newer causes", async () => {
    const { findings } = await doctorReport(await open(), {}, true);
    expect(
      findings
        .filter(({ severity }) => severity !== 'info')
        .map(({ namespace, cause }) => `${namespace} ${cause}`)
        .sort(),
    ).toEqual([
      'analytics crd-schema-conflict',
      'discovery held-back',
      'flags stuck-finalizer',
      'migrations unsupported-kind',
      'registries duplicate-subscription',
    ]);
  });

  it('refuses a reinstall, before its first step, to someone who could not approve the plan that follows', async () => {
    const rule = (resources, ...verbs) => ({ apiGroups: ['operators.coreos.com'], resources, verbs });
    const kinds = ['subscriptions', 'clusterserviceversions', 'installplans', 'catalogsources'];
    const stockAdmin = [
      rule(['subscriptions'], 'create', 'update', 'patch'),
      rule(kinds, 'delete'),
      rule([...kinds, 'operatorgroups'], 'get', 'list', 'watch'),
    ];
    await cluster.grant('alice', stockAdmin, NAMESPACE);
    await cluster.grant('alice', [
      {
        apiGroups: ['', 'apiextensions.k8s.io', 'almanac.example.com'],
        resources: ['configmaps', 'customresourcedefinitions', 'reports'],
        verbs: ['get', 'list', 'watch'],
      },
    ]);
    const session = await open('alice', NAMESPACE);
    const [{ fixes }] = (await doctorReport(session, { namespace: NAMESPACE }, true)).findings;
    expect(fixes).toMatchObject([
      { kind: 'reinstall', refusal: expect.stringMatching(/approve the plan that follows.*patch installplans/) },
    ]);
    expect((await previewChange(session, await firstRepair(session, NAMESPACE))).permission.allowed).toBe(false);
  });

  it('refuses a reinstall whose old CRD could not return', async () => {
    const ref = { type: RESOURCES.crds, name: CRD };
    const { spec, status } = await cluster.admin.get(ref);
    const [stored] = spec.versions;
    await cluster.admin.patch(ref, {
      spec: {
        versions: [
          { ...stored, storage: false },
          { ...stored, name: 'v9' },
        ],
      },
    });
    expect((await firstRepair(await open(), NAMESPACE)).refusal).toMatch(/drops v9.*go forward instead/);
    await cluster.admin.patch(ref, { spec: { versions: [stored, { ...stored, name: 'v9', storage: false }] } });
    await cluster.admin.patch(ref, { status: { storedVersions: status.storedVersions } }, { subresource: 'status' });
    await cluster.admin.patch(ref, { spec: { versions: [stored] } });
  });

  it('says, before a reinstall is applied, that OLM turns conversion off', async () => {
    const ref = { type: RESOURCES.csvs, namespace: NAMESPACE, name: 'almanac-operator.v1.0.0' };
    const webhook = { type: 'ConversionWebhook', generateName: 'convert.example.com', conversionCRDs: [CRD] };
    const webhookdefinitions = [{ ...webhook, admissionReviewVersions: ['v1'], sideEffects: 'None' }];
    await cluster.admin.patch(ref, { spec: { webhookdefinitions } });
    const { consequences } = await firstRepair(await open(), NAMESPACE);
    await cluster.admin.patch(ref, { spec: { webhookdefinitions: null } });
    expect(consequences.join('\n')).toContain(`OLM turns off the conversion webhook of ${CRD}`);
  });

  it('reinstalls without opening the gate for a moment, and is done only once the operator runs', async () => {
    const session = await open();
    const change = await firstRepair(session, NAMESPACE);
    const query = { namespace: NAMESPACE };
    const { items, resourceVersion } = await cluster.admin.list(RESOURCES.subscriptions, query);
    const approvals = new Map(items.map(({ metadata, spec }) => [metadata.name, spec.installPlanApproval]));
    const moments = [];
    const watching = new AbortController();
    const onEvent = ({ type, object: { metadata, spec } }) => {
      if (type !== 'BOOKMARK')
        moments.push([
          ...approvals.set(metadata.name, type === 'DELETED' ? 'gone' : spec.installPlanApproval).values(),
        ]);
    };
    const watch = cluster.admin.watch(RESOURCES.subscriptions, query, {
      resourceVersion,
      signal: watching.signal,
      onEvent,
    });

    await cluster.startModel();
    expect((await applyChange(session.cluster, change)).ok).toBe(true);
    await until('the plan to wait', async () => (await outcomeOf(session, change)).includes('needs-approval'));
    await cluster.stopModel();
    watching.abort();
    await watch;
    expect(moments).toContainEqual(['gone', 'Manual']);
    expect(moments.filter((modes) => !modes.includes('Manual'))).toEqual([]);
    expect(moments.at(-1)).toEqual(['Manual', 'Automatic']);

    await play(approveWaiting);
    await untilMet(session, change);
  });

  it.each(['registries', 'flags'])('follows the repair of %s until its problem is gone', async (namespace) => {
    const session = await open();
    const change = await firstRepair(session, namespace);
    expect(await outcomeOf(session, change)).toContain('pending');
    expect((await applyChange(session.cluster, change)).ok).toBe(true);
    await cluster.settle();
    await untilMet(session, change);
  });
});
