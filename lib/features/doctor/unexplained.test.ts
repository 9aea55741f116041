import { describe, expect, it } from 'vitest';
import { Clock } from './clock';
import { diagnose } from './diagnose';
import { excerptOf } from './excerpt';
import {
  briefly,
  clusterCatalog,
  condition,
  csv,
  extension,
  failedPlan,
  findingsOf,
  inputOf,
  minutesAgo,
  NOW,
  object,
  running,
  subscription,
} from './testing/invented';

const CSV = 'ClusterServiceVersion';
const DAYS = 4 * 24 * 60;
const installed = subscription('anvil', { installed: '1.0.0' });
const waiting = subscription('anvil', {
  status: { currentCSV: 'anvil.v1.0.0', installPlanRef: { name: 'install-1' } },
});
const plan = (status, spec = {}, metadata = {}) =>
  object('InstallPlan', 'install-1', {
    metadata,
    spec: { clusterServiceVersionNames: ['anvil.v1.0.0'], approved: true, ...spec },
    status,
  });
const progressing = (reason, more = {}) => ({
  type: 'Progressing',
  status: 'True',
  reason,
  lastTransitionTime: minutesAgo(1),
  ...more,
});
const created = (item, metadata = {}) => ({
  ...item,
  metadata: { ...item.metadata, creationTimestamp: minutesAgo(1), ...metadata },
});
const ofOperators = (findings) => briefly(findings).filter((line) => !line.includes('olm-incomplete'));

describe('silence needs proof', () => {
  const pending = csv('anvil', '1.0.0', { status: { phase: 'Pending', reason: 'RequirementsNotMet' } });
  const owned = { ownerReferences: [{ kind: 'Subscription' }] };

  it.each([
    [
      'a plan that is Installing',
      [waiting, plan({ phase: 'Installing', startTime: minutesAgo(1) })],
      'InstallPlan/install-1',
    ],
    [
      'a plan that has got as far as its CSV',
      [installed, pending, plan({ phase: 'Installing', startTime: minutesAgo(1) })],
      'InstallPlan/install-1',
    ],
    [
      'a plan that is approved and not started',
      [waiting, created(plan({ phase: 'RequiresApproval' }))],
      'InstallPlan/install-1',
    ],
    ['a plan that has no status', [waiting, created(plan(undefined, {}, owned))], 'InstallPlan/install-1'],
    ['a CSV that has no status', [installed, created({ ...pending, status: undefined })], `${CSV}/anvil.v1.0.0`],
    [
      'a CSV that is InstallReady',
      [installed, csv('anvil', '1.0.0', { status: { phase: 'InstallReady' } })],
      `${CSV}/anvil.v1.0.0`,
    ],
    [
      'a CSV that nothing replaces',
      [installed, csv('anvil', '1.0.0', { status: { phase: 'Replacing' } })],
      `${CSV}/anvil.v1.0.0`,
    ],
    ['a Subscription with no plan', [subscription('anvil')], 'Subscription/anvil'],
    ['an extension with no status', [clusterCatalog(), created(extension())], 'ClusterExtension/anvil'],
    [
      'an extension that rolls out',
      [clusterCatalog(), extension([progressing('RollingOut')])],
      'ClusterExtension/anvil',
    ],
  ])('%s is left alone at first, and is a finding after days', async (_, items, subject) => {
    expect(await findingsOf(items)).toEqual([]);
    const findings = await findingsOf(items, { minutesLater: DAYS });
    expect(briefly(findings)).toEqual([`error no-progress ${subject}`]);
    expect(findings[0].summary).toContain('at least 4 days');
  });

  it.each([
    [
      'a plan that never finished, though its CSV runs',
      [running('anvil'), plan({ phase: 'Installing', startTime: minutesAgo(1) })],
      'InstallPlan/install-1',
    ],
    [
      'an upgrade that OLM calls available and never starts',
      [subscription('anvil', { installed: '1.0.0', status: { state: 'UpgradeAvailable' } }), csv('anvil', '1.0.0')],
      'Subscription/anvil',
    ],
  ])('%s is a warning', async (_, items, subject) => {
    expect(await findingsOf(items)).toEqual([]);
    expect(briefly(await findingsOf(items, { minutesLater: DAYS }))).toEqual([`warning no-progress ${subject}`]);
  });

  it('an extension past its own deadline is a finding at once', async () => {
    const late = extension([
      progressing('ProgressDeadlineExceeded', { status: 'False', message: 'Revision has not rolled out' }),
    ]);
    expect(briefly(await findingsOf([clusterCatalog(), late]))).toEqual(['error no-progress ClusterExtension/anvil']);
  });

  it('a ClusterCatalog with no status, and a deletion in OLM v1 that hangs, are findings', async () => {
    const deleting = {
      deletionTimestamp: minutesAgo(1),
      finalizers: ['olm.operatorframework.io/cleanup-unpack-cache'],
    };
    const items = [created(clusterCatalog([])), created(extension(), deleting)];
    expect(await findingsOf(items)).toEqual([]);
    const findings = await findingsOf(items, { minutesLater: 20 });
    expect(briefly(findings)).toEqual([
      'error catalog-unreachable ClusterCatalog/main',
      'error stuck-finalizer ClusterExtension/anvil',
    ]);
    expect(findings[1]).toMatchObject({ repairs: [], advice: expect.stringContaining('CRDs and all their resources') });
  });

  it('what has reached its goal, or waits for a person, is no finding however old', async () => {
    const manual = subscription('tongs', {
      spec: { installPlanApproval: 'Manual' },
      status: { currentCSV: 'tongs.v1.0.0' },
    });
    const awaited = plan(
      { phase: 'RequiresApproval' },
      { approved: false, approval: 'Manual', clusterServiceVersionNames: ['tongs.v1.0.0'] },
    );
    const done = extension([progressing('Succeeded'), { type: 'Installed', status: 'True' }]);
    expect(
      await findingsOf([running('anvil'), manual, awaited, clusterCatalog(), done], { minutesLater: DAYS }),
    ).toEqual([]);
  });

  it('a dashboard gives OLM a moment to notice the approval of an old plan', async () => {
    const input = inputOf([waiting, plan({ phase: 'RequiresApproval' }, { approval: 'Manual' })]);
    const firstSeen = new WeakMap();
    const after = async (seconds) =>
      briefly((await diagnose({ ...input, clock: new Clock(NOW + seconds * 1000, firstSeen) })).findings);
    expect([await after(0), await after(5), await after(20)]).toEqual([
      [],
      [],
      ['error no-progress InstallPlan/install-1'],
    ]);
  });
});

describe('a failure that no check knows', () => {
  const message = 'error creating widget: configmaps "settings" is haunted';

  it('comes with its message, the object that it names, its age, its Events and the lines of the log', async () => {
    const event = (name, kind, text) =>
      object('Event', text, {
        involvedObject: { kind, name },
        type: 'Warning',
        reason: 'Odd',
        message: text,
        lastTimestamp: minutesAgo(1),
      });
    const input = inputOf([
      waiting,
      failedPlan('anvil.v1.0.0', message),
      event('install-1', 'InstallPlan', 'own'),
      event('settings', 'ConfigMap', 'named'),
      event('other', 'Pod', 'unrelated'),
    ]);
    const lines = [
      'time="10:00" level=error msg="haunted" ip=install-1 namespace=team',
      'time="10:01" level=error msg="haunted" ip=install-1 namespace=team',
      'time="10:02" level=info msg=syncing ip=install-1 namespace=team',
      'time="10:03" level=error msg="other" ip=install-1 namespace=team-2',
    ];
    const log = async (name) => ({ known: true, value: { pod: { kind: 'Pod', name }, lines } });
    const [{ summary, evidence }] = (await diagnose({ ...input, log })).findings;
    expect(summary).toMatch(/names configmaps settings\. It has been so for at least 1 hour\.$/);
    expect(evidence.map(({ raw }) => raw)).toEqual([message, 'own', 'named', lines[1], undefined]);
    expect(evidence[3].object.name).toBe('catalog-operator');
  });

  it.each([
    ['a plan', [waiting, plan({ phase: 'Installing', message, startTime: minutesAgo(0.1) })]],
    [
      'a CSV',
      [
        installed,
        csv('anvil', '1.0.0', {
          status: { phase: 'Failed', reason: 'Novel', message, lastTransitionTime: minutesAgo(0.1) },
        }),
      ],
    ],
    [
      'a resolution',
      [
        subscription('anvil', { status: condition('ResolutionFailed', message) }),
        plan({ phase: 'Complete', startTime: minutesAgo(0.1) }),
      ],
    ],
  ])('of %s is only a note in the first minute of an install', async (_, items) => {
    const after = async (minutesLater) =>
      ofOperators(await findingsOf(items, { isSnapshot: false, minutesLater })).map((line) =>
        line.split(' ', 2).join(' '),
      );
    expect([await after(0), await after(2)]).toEqual([['info awaiting-retry'], ['error unknown']]);
  });
});

describe('one object that someone saved', () => {
  const KINDS = [
    'Subscription',
    'InstallPlan',
    CSV,
    'OperatorGroup',
    'CatalogSource',
    'PackageManifest',
    'ClusterExtension',
    'ClusterCatalog',
  ];
  const alone = (item) => inputOf([item], { lacks: KINDS.filter((kind) => kind !== item.kind) });
  const failing = (clauses, options = {}) =>
    subscription('anvil', {
      ...options,
      status: condition('ResolutionFailed', `constraints not satisfiable: ${clauses}`),
    });
  const unreferenced = (name) =>
    `clusterserviceversion ${name} exists and is not referenced by a subscription, subscription anvil exists`;

  it.each([
    [
      'error unknown-package Subscription/yarn',
      failing(
        'no operators found in package y in the catalog referenced by subscription yarn, subscription yarn exists',
      ),
    ],
    [
      'error unknown-channel Subscription/yarn',
      failing(
        'subscription yarn exists, no operators found in channel c of package y in the catalog referenced by subscription yarn',
        { installed: '1.0.0' },
      ),
    ],
    [
      'error unknown-catalog Subscription/yarn',
      failing(
        'no operators found from catalog c in namespace olm referenced by subscription yarn, subscription yarn exists',
      ),
    ],
    [
      'error missing-dependency Subscription/yarn',
      failing(
        'subscription yarn exists, bundle y.v1 requires an operator with package: z and with version in range: >1.0.0',
      ),
    ],
    [
      'error dependency-conflict Subscription/yarn',
      failing('subscription yarn exists, subscription wool exists, a and b provide Thing (a/v1)'),
    ],
    [`error orphaned-csv ${CSV}/anvil.v1.0.0`, failing(unreferenced('anvil.v1.0.0'))],
    [`warning orphaned-csv ${CSV}/tongs.v1.0.0`, failing(unreferenced('tongs.v1.0.0'), { installed: '1.0.0' })],
    ['warning stuck-upgrade Subscription/anvil', failing(unreferenced('anvil.v1.0.0'), { installed: '1.1.0' })],
    ['info leftover-condition Subscription/anvil', failing(unreferenced('anvil.v1.0.0'), { installed: '1.0.0' })],
    ['warning no-progress Subscription/anvil', subscription('anvil')],
    ['warning no-progress InstallPlan/install-1', plan({ phase: 'Installing', startTime: minutesAgo(0) })],
    [
      `warning no-progress ${CSV}/anvil.v1.0.0`,
      csv('anvil', '1.0.0', { status: { phase: 'Installing', reason: 'InstallWaiting' } }),
    ],
    ['warning no-progress ClusterExtension/anvil', created(extension())],
  ])('gives %s', async (expected, item) => {
    const { findings } = await diagnose(alone(item));
    expect(briefly(findings)).toEqual([expected]);
    const deleting = findings
      .flatMap(({ repairs }) => repairs.flatMap(({ change }) => change.steps))
      .filter(({ action }) => action === 'delete');
    expect(deleting).toEqual([]);
  });

  it('that is healthy gives no finding, says what it shows, and what to collect', async () => {
    const input = alone(installed);
    expect((await diagnose(input)).findings).toEqual([]);
    expect(excerptOf(input.state)).toEqual({
      shows: [expect.stringContaining('has installed anvil.v1.0.0')],
      collect: expect.stringMatching(
        /^kubectl get catalogsources\S+ --all-namespaces .*\n.* subscriptions\S+ --namespace=team .*\n.* pods,jobs,events --namespace=olm -o yaml >> cluster.yaml$/,
      ),
    });
    expect(excerptOf(inputOf(running('anvil')).state)).toBeUndefined();
  });

  it("is no whole namespace, in which a neighbour's absence shows that the error is old", async () => {
    const stale = failing('no operators found in package y in the catalog referenced by subscription yarn', {
      installed: '1.0.0',
    });
    expect(briefly(await findingsOf([stale, csv('anvil', '1.0.0')]))).toEqual([
      'info leftover-condition Subscription/anvil',
    ]);
  });
});
