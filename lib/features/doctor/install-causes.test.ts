import { describe, expect, it } from 'vitest';
import {
  briefly,
  condition,
  csv,
  cycling,
  failedPlan,
  findingsOf,
  group,
  minutesAgo,
  object,
  running,
  stepsOf,
  subscription,
} from './testing/invented';

const CSV = 'ClusterServiceVersion';
const subscribed = (options = {}) => subscription('anvil', { installed: '1.0.0', ...options });
const pending = { phase: 'Pending', reason: 'RequirementsNotMet' };

describe('a failed plan', () => {
  const validating = `error validating existing CRs against new CRD's schema for "things.anvil.example.com": `;
  const withPlan = (message, steps?, phase?) =>
    findingsOf([
      subscribed(),
      csv('anvil', '1.0.0', { status: pending }),
      failedPlan('anvil.v1.0.0', message, steps, phase),
    ]);

  it.each([
    [
      'conversion-webhook-down',
      `${validating}error listing resources in X: conversion webhook for a/v1, Kind=Thing failed: Post "https://a.team.svc": EOF`,
    ],
    ['crd-schema-conflict', `${validating}error validating a/v1, Kind=Thing "team/one": spec.size: Required value`],
    ['api-outage', `${validating}error listing resources in X: etcdserver: leader changed`],
    [
      'step-rejected',
      'error updating rolebinding x: RoleBinding.rbac "x" is invalid: roleRef: Invalid value: y: cannot change roleRef',
    ],
    ['step-rejected', 'PriorityClass "x" is invalid: value: Forbidden: may not be changed; such updates are forbidden'],
    ['step-rejected', 'error creating service: admission webhook "gate.example" denied the request: no'],
    ['step-rejected', `configmaps "x" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no`],
    ['install-forbidden', 'roles.rbac is forbidden: User "u" cannot create resource "roles"'],
    ['plan-too-large', 'error creating crd: rpc error: trying to send message larger than max (3000000 vs. 2097152)'],
    ['unsupported-kind', 'the InstallPlan contains invalid data'],
  ])('is %s, and nothing else, for: %s', async (cause, message) => {
    expect(briefly(await withPlan(message))).toEqual([`error ${cause} InstallPlan/install-1`]);
  });

  it("names the unsupported kind from the step's status, whatever the message", async () => {
    const [finding] = await withPlan('reworded', [['StatefulSet', 'store', 'UnsupportedResource']]);
    expect(finding).toMatchObject({
      rule: 'unsupported-kind',
      summary: expect.stringContaining('StatefulSet store'),
      repairs: [],
    });
  });

  it('names the rejected step and its field, and never advises deleting a CRD', async () => {
    const steps = [
      ['Service', 'metrics', 'Unknown'],
      ['CustomResourceDefinition', 'things', 'Unknown'],
    ];
    const [finding] = await withPlan(
      'CustomResourceDefinition "things" is invalid: spec.scope: field is immutable',
      steps,
    );
    expect(finding.summary).toContain('CustomResourceDefinition things, because its spec.scope cannot be changed');
    expect(finding.advice).toContain('destroys its resources');
  });

  it('is reported alone, but not once a newer plan exists', async () => {
    const plan = failedPlan('anvil.v1.0.0', 'risk of data loss updating "things"');
    const newer = object('InstallPlan', 'install-2', {
      spec: { generation: 2, clusterServiceVersionNames: ['anvil.v2.0.0'] },
      status: { phase: 'Complete' },
    });
    const unknown = ['Subscription', CSV, 'OperatorGroup'];
    expect(briefly(await findingsOf([plan], { unknown }))).toEqual(['error crd-stored-version InstallPlan/install-1']);
    expect(await findingsOf([plan, newer], { unknown })).toEqual([]);
  });

  it.each([
    ['bundle-unpack-failed', 'bundle unpacking failed. Reason: DeadlineExceeded, and Message: Job was active too long'],
    ['no-operator-group', 'no operator group found that is managing this namespace'],
    ['multiple-operator-groups', 'more than one operator group(s) are managing this namespace count=2'],
    ['missing-api', 'api-server resource not found installing ServiceMonitor metrics'],
    ['crd-schema-conflict', `${validating}spec.size: Required value`],
  ])('is %s where it is all that can be read', async (cause, message) => {
    const unknown = ['Subscription', CSV, 'OperatorGroup'];
    const findings = await findingsOf([failedPlan('anvil.v1.0.0', message)], { unknown });
    expect(briefly(findings)).toEqual([`error ${cause} InstallPlan/install-1`]);
  });

  it.each(['BundleUnpackFailed', 'ResolutionFailed'])(
    'does not blame the image for a plan that could not be stored, as %s says',
    async (type) => {
      const status = condition(type, 'error ensuring InstallPlan: Request entity too large: limit is 3145728');
      expect(briefly(await findingsOf([subscription('anvil', { status })]))).toEqual([
        'error plan-too-large Subscription/anvil',
      ]);
    },
  );
});

describe('a failing CSV', () => {
  const refused = (field) =>
    cycling(
      'InstallComponentFailed',
      `install strategy failed: Deployment.apps "anvil" is invalid: spec.template.spec.${field}: Invalid value`,
    );

  it('blames only the key of spec.config that the refusal is about', async () => {
    const sub = subscribed({ spec: { config: { env: [{ name: 'A' }], tolerations: [{ operator: 'Maybe' }] } } });
    const findings = await findingsOf([sub, csv('anvil', '1.0.0', { status: refused('tolerations[0].operator') })]);
    expect(briefly(findings)).toEqual(['error invalid-subscription-config Subscription/anvil']);
    expect(findings[0].repairs[0].change.steps[0]).toHaveProperty('patch', { spec: { config: { tolerations: null } } });
    const other = await findingsOf([sub, csv('anvil', '1.0.0', { status: refused('containers[0].ports[0]') })]);
    expect(other.map(({ rule }) => rule)).not.toContain('invalid-subscription-config');
  });

  it.each([
    ['InvalidWebhookDescription', 'CSV contains repeated WebhookDescription name'],
    ['InstallComponentFailed', 'install strategy failed: csv anvil.v1.0.0 does not own CRD others.example.com'],
  ])('finds an invalid webhook from %s', async (reason, message) => {
    const findings = await findingsOf([subscribed(), csv('anvil', '1.0.0', { status: cycling(reason, message) })]);
    expect(briefly(findings)).toEqual([`error invalid-webhook ${CSV}/anvil.v1.0.0`]);
  });

  it('forgets a failure that the CSV has got past', async () => {
    const installing = { phase: 'Installing', reason: 'InstallWaiting' };
    const status = {
      ...installing,
      conditions: [...cycling('InvalidWebhookDescription', 'no').conditions, installing],
    };
    expect(await findingsOf([subscribed(), csv('anvil', '1.0.0', { status })])).toEqual([]);
  });

  it("names the CSV that owns its CRD, and deletes that only where it is the same operator's older version", async () => {
    const status = cycling('OwnerConflict', 'conflicting CRD owner in namespace');
    const newer = [subscription('anvil', { installed: '2.0.0' }), csv('anvil', '2.0.0', { status })];
    const [finding] = await findingsOf([newer, csv('anvil', '1.0.0')]);
    expect(finding).toMatchObject({
      rule: 'crd-owner-conflict',
      summary: expect.stringContaining('anvil.v1.0.0 already owns'),
    });
    expect(stepsOf(finding.repairs[0])).toEqual([`delete ${CSV}/anvil.v1.0.0`]);
    const { customresourcedefinitions } = csv('anvil', '1.0.0').spec;
    const [foreign] = await findingsOf([newer, csv('tongs', '0.1.0', { spec: { customresourcedefinitions } })]);
    expect(foreign).toMatchObject({ rule: 'crd-owner-conflict', repairs: [] });
  });

  it('serves a version again, and folds the successor that waits for it', async () => {
    const versions = [
      { name: 'v1', served: false },
      { name: 'v2', served: true, storage: true },
    ];
    const findings = await findingsOf([
      subscription('anvil', { installed: '2.0.0' }),
      csv('anvil', '1.0.0', { status: pending }),
      csv('anvil', '2.0.0', {
        spec: { replaces: 'anvil.v1.0.0' },
        status: { phase: 'Pending', reason: 'RequirementsUnknown', lastTransitionTime: minutesAgo(50) },
      }),
      object('CustomResourceDefinition', 'things.anvil.example.com', { spec: { versions } }),
    ]);
    expect(briefly(findings)).toEqual([`error api-no-longer-served ${CSV}/anvil.v1.0.0`]);
    expect(findings[0].repairs[0].change.steps[0]).toHaveProperty('patch.spec.versions', [
      { name: 'v1', served: true },
      versions[1],
    ]);
  });

  it('is still a problem after its cause is repaired, for as long as it is Failed', async () => {
    const failed = csv('anvil', '1.0.0', {
      status: { phase: 'Failed', reason: 'CannotModifyStaticOperatorGroupProvidedAPIs' },
    });
    const isStatic = group({ targetNamespaces: ['team'], staticProvidedAPIs: true });
    expect(briefly(await findingsOf([subscribed(), failed, isStatic]))).toEqual([
      'error static-operator-group OperatorGroup/default',
    ]);
    expect(briefly(await findingsOf([subscribed(), failed]))).toEqual([`warning awaiting-retry ${CSV}/anvil.v1.0.0`]);
  });

  it.each([
    'NoOperatorGroup',
    'TooManyOperatorGroups',
    'UnsupportedOperatorGroup',
    'NoTargetNamespaces',
    'InterOperatorGroupOwnerConflict',
    'CannotModifyStaticOperatorGroupProvidedAPIs',
    'OwnerConflict',
    'RequirementsNotMet',
    'InstallComponentFailed',
    'InstallCheckFailed',
    'ComponentUnhealthy',
    'NeedsReinstall',
    'APIServiceResourcesUnhealthy',
    undefined,
  ])('is a problem from the moment that it is Failed with %s, whatever else is in order', async (reason) => {
    const metadata = { creationTimestamp: minutesAgo(0) };
    const failed = csv('anvil', '1.0.0', { metadata, status: { phase: 'Failed', reason } });
    const [finding] = await findingsOf([subscribed(), failed]);
    expect(['error', 'warning']).toContain(finding?.severity);
  });

  it('quotes a failure that no rule knows, and rules out only what it could read', async () => {
    const items = [
      subscribed(),
      csv('anvil', '1.0.0', { status: { phase: 'Failed', reason: 'Novel', message: 'odd' } }),
    ];
    const [{ evidence }] = await findingsOf(items);
    expect(evidence).toMatchObject([
      { raw: 'odd' },
      { note: 'The log of olm-operator could not be read' },
      { note: expect.stringMatching(/^Ruled out: .*OperatorGroup.*install mode.*failed plan/) },
    ]);
    const [blind] = await findingsOf(items, { unknown: ['OperatorGroup', 'InstallPlan'] });
    expect(blind.evidence.at(-1).note).toBe('Too little could be read to rule anything out');
  });
});

describe('a group whose selector matches nothing', () => {
  const selector = { matchLabels: { team: 'nobody' } };

  it('is found in silence, but not in its first minute', async () => {
    const fresh = group({ selector }, { metadata: { creationTimestamp: minutesAgo(0.2) } });
    expect(briefly(await findingsOf([subscription('anvil'), group({ selector })]))).toEqual([
      'error no-target-namespaces OperatorGroup/default',
    ]);
    expect(await findingsOf([subscription('anvil'), fresh])).toEqual([]);
    expect(await findingsOf([running('anvil'), group({ selector }, { status: { namespaces: ['team'] } })])).toEqual([]);
  });
});
