import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { readClaims } from './claims';
import { readRecorded, recorded } from './testing/recorded';

const SUB = 'Subscription';
const CSV = 'ClusterServiceVersion';

it('reads the clauses of a solver error in any order', () => {
  const clauses = [
    'subscription a exists',
    'bundle a.v1 requires an operator providing an API with group: g, version: v1, kind: K',
    'no operators found in channel beta, 2 of package p in the catalog referenced by subscription b',
    'clusterserviceversion c.v1 exists and is not referenced by a subscription',
  ];
  for (const turn of clauses.keys()) {
    const message = `constraints not satisfiable: ${[...clauses.slice(turn), ...clauses.slice(0, turn)].join(', ')}`;
    expect(readClaims(message)).toEqual([
      { kind: 'no-channel', name: 'b', value: 'beta, 2' },
      { kind: 'subscription-exists', name: 'a', value: '' },
      { kind: 'unreferenced-csv', name: 'c.v1', value: '' },
      { kind: 'requires', name: 'a.v1', value: 'providing an API with group: g, version: v1, kind: K' },
    ]);
  }
});

describe.skipIf(lacksShared())('older wordings', () => {
  it.each([
    'error using catalogsource team-14/team-catalog: failed to list bundles',
    '[failed to populate resolver cache from source team-catalog/team-14: failed to list bundles]',
    'error using catalog team-catalog (in namespace team-14): failed to list bundles',
  ])('finds the catalog from "%s" alone', async (message) => {
    const cluster = await recorded(['team-14']);
    cluster.setCondition('ResolutionFailed', message);
    cluster.forbidden = ['CatalogSource'];
    expect(await cluster.findings()).toMatchObject([
      {
        rule: 'catalog-unreachable',
        subject: { namespace: 'team-14', name: 'team-catalog' },
        evidence: [{ raw: message }],
      },
    ]);
  });

  const PULL = 'unpack job not completed: Unpack pod(olm/x) container(pull) is pending. Reason: ImagePullBackOff';

  it('takes BundleUnpacking for a failure only where it mentions the pull', async () => {
    const cluster = await recorded(['team-15']);
    cluster.setCondition('BundleUnpackFailed', undefined);
    cluster.forbidden = ['Job'];
    cluster.setCondition('BundleUnpacking', 'unpack job not completed');
    expect(await cluster.problems()).toEqual([]);
    cluster.setCondition('BundleUnpacking', PULL);
    expect(await cluster.problems()).toEqual(['bundle-unpack-failed Subscription/spruce-operator']);
  });

  it.each([
    ['Installing', 'BundleLookupPending', PULL, 'Subscription/olive-operator'],
    ['Failed', 'BundleLookupFailed', 'Job was active longer than specified deadline', 'InstallPlan/install-vbf49'],
  ])('reads the bundleLookups of a plan that is %s', async (phase, type, message, object) => {
    const cluster = await recorded(['team-34']);
    const plan = cluster.find('InstallPlan');
    plan.status = {
      phase,
      bundleLookups: [{ ...plan.status.bundleLookups[0], conditions: [{ type, status: 'True', message }] }],
    };
    expect(await cluster.problems()).toEqual([`bundle-unpack-failed ${object}`]);
  });

  it('finds an immutable selector from the history alone, and from the objects alone', async () => {
    const expected = [`immutable-selector ${CSV}/yew-operator.v1.1.0`];
    const cluster = await recorded(['team-20']);
    cluster.forbidden = ['Deployment'];
    expect(await cluster.problems()).toEqual(expected);
    cluster.forbidden = [];
    delete cluster.find(CSV, 'v1.1.0').status.conditions;
    expect(await cluster.problems()).toEqual(expected);
  });
});

describe.skipIf(lacksShared())('what is merely in progress', () => {
  it('is no problem after any event of a real install, upgrade and uninstall', async () => {
    const cluster = await recorded(undefined, 'walkthrough/1-install-waiting.json');
    const specs = new Map(
      ['2-upgrade-waiting', '3-upgraded']
        .flatMap((name) => readRecorded(`walkthrough/${name}.json`).items)
        .map((item) => [item.metadata.name, item]),
    );
    const kept = ['OperatorGroup', 'CatalogSource'];
    cluster.items = cluster.items.filter(({ kind }) => kept.includes(kind));
    const events = readFileSync(sharedPath('recordings/walkthrough/events.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const relevant = events.filter(
      ({ object }) =>
        object &&
        [...kept, SUB, CSV, 'InstallPlan'].includes(object.kind) &&
        !object.metadata.labels?.['olm.copiedFrom'],
    );
    expect(relevant.length).toBeGreaterThan(50);
    for (const { ms, type, object } of relevant) {
      const { kind, metadata } = object;
      cluster.remove(cluster.find(kind, metadata.name, metadata.namespace));
      if (kind === CSV) object.spec = { ...specs.get(metadata.name)?.spec, ...object.spec };
      if (type !== 'DELETED') cluster.items.push(object);
      expect(await cluster.problems(), `${ms} ms, ${type} ${kind}`).toEqual([]);
    }
  });

  it('waits for a Pod that is starting, and not for one that fails', async () => {
    const cluster = await recorded(['team-25']);
    Object.assign(cluster.find(CSV).status, { phase: 'Installing', reason: 'InstallWaiting' });
    expect(await cluster.problems()).toEqual([`operator-not-ready ${CSV}/ebony-operator.v1.0.0`]);
    cluster.find('Pod').status.containerStatuses[0].state.waiting = { reason: 'ContainerCreating' };
    expect(await cluster.problems()).toEqual([]);
  });

  it.each([
    ['team-20', (cluster) => cluster.remove(cluster.find('Deployment'))],
    ['team-06', (cluster) => cluster.remove(cluster.find('OperatorGroup', 'extra'))],
    ['team-07', (cluster) => (cluster.find('OperatorGroup').spec = {})],
    ['team-09', (cluster) => (cluster.find(SUB).spec.channel = 'stable')],
    [
      'team-26',
      (cluster) =>
        (cluster.find('OperatorCondition', 'v1.0.0').spec.overrides = [{ type: 'Upgradeable', status: 'True' }]),
    ],
  ])('believes a repair in %s that OLM has yet to notice', async (namespace, repair) => {
    const cluster = await recorded([namespace]);
    repair(cluster);
    expect((await cluster.findings()).filter(({ severity }) => severity === 'error')).toEqual([]);
  });

  it('stops waiting for a Subscription that OLM never acts on', async () => {
    const cluster = await recorded(['team-09']);
    Object.assign(cluster.find(SUB), { status: undefined }).spec.channel = 'stable';
    expect(await cluster.problems()).toEqual([]);
    expect(await cluster.problems({ minutesLater: 20 })).toEqual(['no-progress Subscription/maple-operator']);
  });
});

describe.skipIf(lacksShared())('roots, symptoms and bystanders', () => {
  it('makes one finding of a global catalog that is down', async () => {
    const namespaces = ['team-01', 'team-02', 'team-35'];
    const cluster = await recorded(namespaces);
    cluster.find('CatalogSource', 'staging', 'olm').status.connectionState.lastObservedState = 'TRANSIENT_FAILURE';
    for (const namespace of namespaces)
      cluster.setCondition('ResolutionFailed', 'error using catalogsource olm/staging-operators: down', namespace);
    const findings = await cluster.findings();
    expect(findings).toMatchObject([{ rule: 'catalog-unreachable', severity: 'error', subject: { namespace: 'olm' } }]);
    expect(findings[0].bystanders).toHaveLength(5);
  });

  it('folds the unmet requirements and the false orphan under a failed plan, and names the neighbour', async () => {
    const cluster = await recorded(['team-16', 'team-35']);
    cluster.addNeighbour();
    const [finding, ...rest] = await cluster.findings();
    expect(rest).toEqual([]);
    expect(finding).toMatchObject({ rule: 'crd-stored-version', bystanders: [{ name: 'poplar-operator' }] });
    expect(finding.symptoms.map(({ summary }) => summary)).toEqual([
      expect.stringMatching(/cannot start/),
      expect.stringMatching(/Do not delete/),
    ]);
  });

  it.each([
    ['its new CSV', CSV, 'v1.1.0'],
    ['its plan', 'InstallPlan', 'xgj4m'],
  ])('still finds the failed plan, and no orphan, once someone has deleted %s', async (_, kind, name) => {
    const cluster = await recorded(['team-16']);
    cluster.remove(cluster.find(kind, name));
    expect(await cluster.problems()).toEqual(['crd-stored-version InstallPlan/install-xgj4m']);
  });

  it('leaves alone a CSV with no Subscription that blocks nothing', async () => {
    const cluster = await recorded(['team-12']);
    cluster.remove(cluster.find(SUB));
    expect(await cluster.findings()).toEqual([]);
  });

  it('finds a dependency whose generating plan was deleted', async () => {
    const cluster = await recorded(['team-02']);
    cluster.remove(cluster.find('InstallPlan'));
    expect(await cluster.problems()).toEqual([]);
    delete cluster.find(SUB, 'birch').status.installPlanRef;
    expect(await cluster.problems()).toEqual([
      'generating-plan-deleted Subscription/birch-operator-stable-example-operators-olm',
    ]);
  });

  it('finds a catalog in a namespace that is neither its own nor the global one', async () => {
    const cluster = await recorded(['team-35']);
    const source = structuredClone(cluster.find('CatalogSource', 'example', 'olm'));
    source.metadata.namespace = cluster.find(SUB).spec.sourceNamespace = 'elsewhere';
    cluster.items.push(source);
    expect(await cluster.findings()).toMatchObject([
      { rule: 'unknown-catalog', advice: expect.stringContaining('olm/example-operators') },
    ]);
  });

  it('finds an upgrade that lacks a dependency, which blocks nobody and sets no error', async () => {
    const cluster = await recorded(['team-03']);
    cluster.remove(cluster.find('InstallPlan', 'j7l4q'));
    Object.assign(cluster.find(SUB).status, {
      state: 'AtLatestKnown',
      currentCSV: 'elm-operator.v1.0.0',
      conditions: [],
    });
    for (const bundle of cluster.pkg('elm-operator').bundles.slice(1))
      bundle.requires = [{ type: 'label', label: 'absent' }];
    expect(await cluster.findings()).toMatchObject([{ rule: 'missing-dependency', bystanders: [] }]);
  });

  it('finds a deprecation in the catalog alone, and drops one about a channel that was left', async () => {
    const cluster = await recorded(['team-29', 'team-35']);
    cluster.setCondition('ChannelDeprecated', 'olm.channel/old: Gone.', 'team-35');
    for (const type of ['Deprecated', 'ChannelDeprecated']) cluster.setCondition(type, undefined);
    expect(await cluster.problems()).toEqual(['deprecated Subscription/iroko-operator']);
  });
});

describe.skipIf(lacksShared())('leftovers and the unrecognised', () => {
  it('notes a leftover on a healthy operator, and offers a nudge where it has stalled an upgrade', async () => {
    const cluster = await recorded(['team-01']);
    expect(await cluster.findings()).toMatchObject([
      { rule: 'leftover-condition', severity: 'info', advice: expect.stringMatching(/^Nothing/) },
    ]);
    const pkg = cluster.pkg('alder-operator');
    pkg.bundles.push({ name: 'alder-operator.v3.0.0', version: '3.0.0', provides: [], requires: [] });
    pkg.channels
      .find(({ name }) => name === 'stable')
      .entries.push({ name: 'alder-operator.v3.0.0', replaces: 'alder-operator.v2.0.0' });
    expect(await cluster.findings({ minutesLater: 2 })).toMatchObject([
      {
        severity: 'warning',
        summary: expect.stringContaining('has not started the upgrade'),
        repairs: [{ id: 'nudge' }],
      },
    ]);
  });

  const raw = 'the moon is in the wrong phase';
  it.each([
    [
      'a plan',
      'team-22',
      (cluster) => Object.assign(cluster.find('InstallPlan').status, { message: raw, conditions: [] }),
    ],
    [
      'a CSV',
      'team-35',
      (cluster) => Object.assign(cluster.find(CSV).status, { phase: 'Failed', reason: 'Novel', message: raw }),
    ],
    [
      'a resolution',
      'team-15',
      (cluster) => (
        cluster.setCondition('BundleUnpackFailed', undefined),
        cluster.setCondition('ResolutionFailed', raw)
      ),
    ],
  ])('shows the raw text of %s that fails in a new way', async (_, namespace, breakIt) => {
    const cluster = await recorded([namespace]);
    breakIt(cluster);
    const findings = await cluster.findings();
    expect(findings).toMatchObject([{ rule: 'unknown', severity: 'error' }]);
    expect(findings[0].evidence[0].raw).toBe(raw);
    expect(findings[0].evidence.at(-1).note).toMatch(/^Ruled out/);
  });
});
