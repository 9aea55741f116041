import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { RESOURCES } from '@/lib/base/kube/resources';
import { olmReport } from '@/server/features/doctor/diagnosis';
import { installOlmChange } from '@/server/features/doctor/install-olm';
import { markdownOf, doctorReport } from '@/server/features/doctor/report';
import { openTestSession } from '@/server/testing/sessions';
import { lacksCluster } from '../cluster';
import { GLOBAL_OPERATORS, MARKETPLACE, OLM_HOME, startOpenShift } from '../cluster/openshift';
import { releaseFiles } from '../support/olm-release';

const UPSTREAM_ADVICE = /partly installed|operator-sdk|olm\.yaml/i;
const reading = (apiGroups, resources) => [{ apiGroups, resources, verbs: ['get', 'list', 'watch'] }];

describe.skipIf(lacksCluster()).each([
  ['plain', false],
  ['hosted', true],
])("OLM's health on %s OpenShift", (_, hosted) => {
  let cluster;
  beforeAll(async () => {
    cluster = await startOpenShift({ hosted });
  });
  afterAll(() => cluster?.stop());
  const open = (user = 'admin') => openTestSession({ kubeconfig: cluster.kubeconfig({ user }) });

  it('is healthy, under the names that OpenShift uses', async () => {
    expect(await doctorReport(await open(), {}, true)).toMatchObject({
      findings: [],
      olm: {
        verdict: 'healthy',
        distribution: 'OpenShift',
        isHosted: hosted,
        namespace: OLM_HOME,
        globalNamespace: MARKETPLACE,
        generations: { v0: 'present', v1: 'absent' },
      },
    });
  });

  it('is the same for someone who may not read the Infrastructure', async () => {
    const groups = ['', 'apps', 'operators.coreos.com', 'apiregistration.k8s.io', 'apiextensions.k8s.io'];
    await cluster.grant('viewer', reading(groups, ['*']));
    expect(await olmReport(await open('viewer'), true)).toMatchObject({ verdict: 'healthy', isHosted: hosted });
  });

  it('is unknown, and still OpenShift, for someone who sees one Project', async () => {
    await cluster.addNamespaces('team');
    await cluster.grant('alice', reading(['operators.coreos.com'], ['*']), 'team');
    const { findings, olm } = await doctorReport(await open('alice'), {}, true);
    expect([findings, olm.verdict, olm.distribution]).toEqual([[], 'unknown', 'OpenShift']);
  });

  it('names a missing part, and neither advises nor applies upstream manifests', async () => {
    await cluster.admin.delete({
      type: RESOURCES.operatorGroups,
      namespace: GLOBAL_OPERATORS,
      name: 'global-operators',
    });
    const session = await open();
    const report = await doctorReport(session, {}, true);
    expect(report.findings).toMatchObject([{ severity: 'warning', object: 'OperatorGroup/global-operators' }]);
    expect(markdownOf(session, report, {})).not.toMatch(UPSTREAM_ADVICE);
    const change = await installOlmChange(session, { files: await releaseFiles(), labels: {}, annotations: {} });
    expect(change).toMatchObject({ steps: [], refusal: expect.stringContaining('OpenShift installs') });
  });
});
