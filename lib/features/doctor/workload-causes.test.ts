import { describe, expect, it } from 'vitest';
import { diagnose } from './diagnose';
import {
  briefly,
  catalogOf,
  catalogSource,
  condition,
  csv,
  inputOf,
  findingsOf,
  minutesAgo,
  needs,
  object,
  running,
  stepsOf,
  subscription,
} from './testing/invented';

const event = (kind, name, reason, message, namespace = 'team', lastTimestamp = minutesAgo(1)) =>
  object('Event', `${name}.1`, {
    metadata: { namespace },
    involvedObject: { kind, name },
    type: 'Warning',
    reason,
    message,
    lastTimestamp,
  });
const waitingPod = (name, labels, reason, namespace = 'team', lastState = {}) =>
  object('Pod', name, {
    metadata: { labels, namespace },
    status: { containerStatuses: [{ state: { waiting: { reason } }, lastState }] },
  });
const QUOTA = 'pods "x" is forbidden: exceeded quota: tight, requested: pods=1';

it.each([
  [0, 'info'],
  [20, 'error'],
])('a CSV that has waited %i minutes for a new certificate is explained, as %s', async (minutesLater, severity) => {
  const renewing = csv('anvil', '1.0.0', { status: { phase: 'Pending', reason: 'NeedsCertRotation' } });
  const findings = await findingsOf([subscription('anvil', { installed: '1.0.0' }), renewing], { minutesLater });
  expect(briefly(findings)).toEqual([`${severity} awaiting-retry ClusterServiceVersion/anvil.v1.0.0`]);
});

it('a CRD whose name is taken is named as such, and no reinstall of the same version is offered', async () => {
  const name = 'things.anvil.example.com';
  const requirementStatus = [{ kind: 'CustomResourceDefinition', name, status: 'NotPresent' }];
  const conditions = [{ type: 'NamesAccepted', status: 'False', message: '"Thing" is already in use' }];
  const [finding] = await findingsOf([
    subscription('anvil', { installed: '1.0.0' }),
    csv('anvil', '1.0.0', { status: { phase: 'Pending', reason: 'RequirementsNotMet', requirementStatus } }),
    object('CustomResourceDefinition', name, { status: { conditions } }),
  ]);
  expect(finding).toMatchObject({ summary: expect.stringContaining('a name that another CRD'), repairs: [] });
});

it.each([
  ['Installing', []],
  ['Complete', ['requirements-not-met']],
])('a CSV that has run, and lacks its roles while its plan is %s', async (phase, rules) => {
  const requirementStatus = [{ kind: 'ServiceAccount', name: 'anvil', status: 'PresentNotSatisfied' }];
  const status = {
    phase: 'Pending',
    reason: 'RequirementsNotMet',
    requirementStatus,
    conditions: [{ phase: 'Succeeded' }],
  };
  const findings = await findingsOf([
    subscription('anvil', { installed: '1.0.0' }),
    csv('anvil', '1.0.0', { status }),
    object('InstallPlan', 'install-1', {
      spec: { clusterServiceVersionNames: ['anvil.v1.0.0'], approved: true },
      status: { phase },
    }),
  ]);
  expect(findings.map(({ rule }) => rule).filter((rule) => rule !== 'no-progress')).toEqual(rules);
});

describe('an operator that does not become ready', () => {
  const labels = { app: 'anvil' };
  const waiting = [
    subscription('anvil', { installed: '1.0.0' }),
    csv('anvil', '1.0.0', { status: { phase: 'Installing', reason: 'InstallWaiting' } }),
  ];
  const replicaSet = (status) =>
    object('ReplicaSet', 'anvil-1', { metadata: { labels }, spec: { replicas: 1 }, status });

  it.each([
    [
      'Deployment',
      [
        object('Deployment', 'anvil', {
          status: condition('ReplicaFailure', 'violates PodSecurity "baseline:latest": hostPort'),
        }),
      ],
      'PodSecurity level baseline',
    ],
    [
      'ReplicaSet',
      [replicaSet(condition('ReplicaFailure', 'failed quota: compute: must specify limits.cpu'))],
      'quota compute, which demands',
    ],
    [
      'ReplicaSet',
      [
        replicaSet({}),
        event('ReplicaSet', 'anvil-1', 'FailedCreate', 'unable to validate against any security context constraint'),
      ],
      'no security context constraint',
    ],
    [
      'Pod',
      [waitingPod('anvil-1-a', labels, 'CrashLoopBackOff', 'team', { terminated: { reason: 'OOMKilled' } })],
      'runs out of memory',
    ],
    [
      'Pod',
      [
        waitingPod('anvil-1-a', labels, 'ContainerCreating'),
        event('Pod', 'anvil-1-a', 'FailedMount', 'secret "tls" not found'),
      ],
      'cannot mount a volume',
    ],
  ])('is followed down to its %s', async (kind, items, words) => {
    expect(await findingsOf([waiting, items])).toMatchObject([
      { rule: 'operator-not-ready', summary: expect.stringContaining(words), evidence: [{ object: { kind } }, {}] },
    ]);
  });

  it('is found between its timeouts where no Pod can be read', async () => {
    const conditions = [{ phase: 'Failed', reason: 'InstallCheckFailed', message: 'install timeout' }];
    const timedOut = csv('anvil', '1.0.0', { status: { phase: 'Installing', reason: 'InstallWaiting', conditions } });
    const unknown = ['Pod', 'Deployment', 'ReplicaSet'];
    expect(briefly(await findingsOf([waiting[0], timedOut], { unknown }))).toEqual([
      'error operator-not-ready ClusterServiceVersion/anvil.v1.0.0',
    ]);
    expect(await findingsOf([waiting], { unknown })).toEqual([]);
  });
});

describe('a bundle that is being unpacked', () => {
  const unpacking = subscription('anvil', { status: condition('BundleUnpacking', '') });
  const job = (name) =>
    object('Job', 'unpack', {
      metadata: { namespace: 'olm', creationTimestamp: minutesAgo(10) },
      spec: {
        template: { spec: { initContainers: [{ name: 'pull', image: `registry.example/${name}-bundle:1.0.0` }] } },
      },
    });

  it('is no problem until its Job is refused a Pod, and is then not blamed on the pull', async () => {
    expect(await findingsOf([unpacking, job('anvil')])).toEqual([]);
    const [finding] = await findingsOf([unpacking, job('anvil'), event('Job', 'unpack', 'FailedCreate', QUOTA, 'olm')]);
    expect(finding).toMatchObject({
      rule: 'bundle-unpack-failed',
      advice: expect.stringMatching(/^Raise that ResourceQuota/),
    });
    expect(finding.evidence[0].raw).toBe(QUOTA);
    expect(stepsOf(finding.repairs[0])).toEqual(['delete Job/unpack']);
  });

  it("is a problem once its Job has outlasted OLM's timeout, though no Event is left", async () => {
    expect(briefly(await findingsOf([unpacking, job('anvil')], { minutesLater: 6 }))).toEqual([
      'error bundle-unpack-failed Subscription/anvil',
    ]);
  });

  it('ignores the Events of an earlier Job of the same name', async () => {
    expect(
      await findingsOf([unpacking, job('anvil'), event('Job', 'unpack', 'FailedCreate', QUOTA, 'olm', minutesAgo(90))]),
    ).toEqual([]);
  });

  it("follows the Job of a dependency's bundle", async () => {
    const catalog = await catalogOf({
      anvil: { stable: { '1.0.0': [needs('tongs', '>=1.0.0')] } },
      tongs: { stable: { '1.0.0': [] } },
    });
    const pod = waitingPod('unpack-a', { 'job-name': 'unpack' }, 'ErrImagePull', 'olm');
    const [{ summary }] = await findingsOf([unpacking, job('tongs'), pod], { catalog });
    expect(summary).toMatch(/tongs-bundle:1.0.0 for anvil: .* cannot pull its image/);
  });
});

describe('a catalog', () => {
  const serving = object('Pod', 'main-old', {
    metadata: { namespace: 'olm', labels: { 'olm.catalogSource': 'main' } },
    status: condition('Ready', ''),
  });

  it('that is READY while its update Pod fails is stuck, and its serving Pod is left alone', async () => {
    const update = waitingPod(
      'main-new',
      { 'catalogsource.operators.coreos.com/update': 'main' },
      'ImagePullBackOff',
      'olm',
    );
    const findings = await findingsOf([serving, update]);
    expect(briefly(findings)).toEqual(['warning catalog-update-stuck CatalogSource/main']);
    expect(stepsOf(findings[0].repairs[0])).toEqual(['delete Pod/main-new']);
  });

  it.each([
    ['registry.example:5000/main', true],
    ['registry.example/main:latest', true],
    ['registry.example/main:v4.20', true],
    ['registry.example/main:1.2.3', false],
    ['registry.example/main:2030-01-01', false],
    ['registry.example/main@sha256:00', false],
  ])('from %s needs polling: %s', async (image, needsPolling) => {
    expect(briefly(await findingsOf([catalogSource({ image })]))).toEqual(
      needsPolling ? ['info catalog-never-polled CatalogSource/main'] : [],
    );
    expect(await findingsOf([catalogSource({ image, updateStrategy: { registryPoll: { interval: '1h' } } })])).toEqual(
      [],
    );
  });

  it('may reconnect for a moment after a poll, and no longer', async () => {
    const connectionState = { lastObservedState: 'TRANSIENT_FAILURE', lastConnect: minutesAgo(0.1) };
    const items = [serving, catalogSource({}, { connectionState, latestImageRegistryPoll: minutesAgo(0.2) })];
    expect(briefly(await findingsOf(items))).toEqual(['info catalog-unreachable CatalogSource/main']);
    expect(briefly(await findingsOf(items, { unknown: ['Pod'] }))).toEqual([
      'info catalog-unreachable CatalogSource/main',
    ]);
    expect(briefly(await findingsOf(items, { minutesLater: 3 }))).toEqual([
      'error catalog-unreachable CatalogSource/main',
    ]);
  });

  it('whose Pod is refused by Pod Security is offered the restricted setting', async () => {
    const status = {
      connectionState: undefined,
      reason: 'RegistryServerError',
      message: 'pods "m" is forbidden: violates PodSecurity "restricted:latest"',
    };
    const [finding] = await findingsOf([catalogSource({}, status)]);
    expect(finding.summary).toContain('PodSecurity level restricted');
    expect(finding.repairs.map(({ id }) => id)).toEqual(['restrict', 'remove']);
  });
});

describe('a deletion that hangs', () => {
  const crd = object('CustomResourceDefinition', 'things.anvil.example.com', {
    metadata: { labels: { 'olm.managed': 'true' } },
    spec: {
      group: 'anvil.example.com',
      names: { kind: 'Thing', plural: 'things' },
      versions: [{ name: 'v1', served: true }],
    },
  });
  const thing = (minutes) =>
    object('Thing', 'one', {
      metadata: { deletionTimestamp: minutesAgo(minutes), finalizers: ['anvil.example.com/cleanup'] },
    });
  const terminating = (finalizer) =>
    object('Namespace', 'team', {
      metadata: { deletionTimestamp: minutesAgo(30) },
      status: {
        phase: 'Terminating',
        conditions: [
          ...condition(
            'NamespaceContentRemaining',
            'Some resources are remaining: things.anvil.example.com has 1 resource instances',
          ).conditions,
          ...condition(
            'NamespaceFinalizersRemaining',
            `Some content has finalizers remaining: ${finalizer} in 1 resource instances`,
          ).conditions,
        ],
      },
    });

  it('is found on a resource whose operator was uninstalled, and needs its name typed', async () => {
    const findings = await findingsOf([crd, thing(5)]);
    expect(briefly(findings)).toEqual(['error stuck-finalizer Thing/one']);
    expect(findings[0].repairs[0].change).toMatchObject({
      confirmByTyping: 'one',
      steps: [{ patch: { metadata: { finalizers: null } } }],
    });
  });

  const stuckOnCluster = async (items) =>
    briefly(await findingsOf(items, { isSnapshot: false })).filter((line) => line.includes('stuck-finalizer'));

  it('is found where its operator has left one namespace and still runs in another', async () => {
    const elsewhere = csv('anvil', '1.0.0', { metadata: { namespace: 'other' } });
    const installedIn = (namespace) => ({
      ...crd,
      metadata: { ...crd.metadata, annotations: { 'operatorframework.io/installed-alongside-1': `${namespace}/a` } },
    });
    expect(await stuckOnCluster([installedIn('team'), elsewhere, thing(5)])).toEqual([
      'error stuck-finalizer Thing/one',
    ]);
    expect(await stuckOnCluster([installedIn('other'), elsewhere, thing(5)])).toEqual([]);
  });

  it('is looked for in a limited number of leftover CRDs, and the rest are named', async () => {
    const crds = Array.from({ length: 21 }, (_, n) => ({ ...crd, metadata: { ...crd.metadata, name: `crd-${n}` } }));
    const { unchecked } = await diagnose(inputOf(crds, { isSnapshot: false }));
    expect(unchecked.map(({ what }) => what)).toEqual(['Deletions that hang, among the resources of crd-20']);
  });

  it("leaves Kubernetes' own finalizers in place", async () => {
    const held = thing(5);
    held.metadata.finalizers.push('foregroundDeletion');
    const [{ repairs }] = await findingsOf([crd, held]);
    expect(repairs[0].change.steps[0].patch).toEqual({ metadata: { finalizers: ['foregroundDeletion'] } });
  });

  it('leaves a running operator time to clean up', async () => {
    const items = [running('anvil'), crd, terminating('kubernetes.io/pvc-protection')];
    expect(await findingsOf([...items, thing(5)])).toEqual([]);
    expect(await findingsOf([...items, thing(20)])).toMatchObject([
      { summary: expect.stringContaining('anvil.v1.0.0 has not cleared it') },
    ]);
  });

  it('is found from the namespace alone where the resource cannot be read', async () => {
    const findings = await findingsOf([crd, terminating('anvil.example.com/cleanup')], { unknown: ['Thing'] });
    expect(findings).toMatchObject([{ rule: 'stuck-finalizer', subject: { kind: 'Namespace', namespace: 'team' } }]);
  });
});
