import { describe, expect, it } from 'vitest';
import { CAUSES } from './diagnose-namespace';
import {
  catalogSource,
  clusterCatalog,
  condition,
  csv,
  cycling,
  extension,
  failedPlan,
  findingsOf,
  group,
  object,
  subscription,
} from './testing/invented';

// What the source of OLM v0.46 and of operator-controller can write on an object, and the cause that each is taken for.

const installed = subscription('anvil', { installed: '1.0.0' });
const RAW =
  /TRANSIENT_FAILURE|constraints not|etcdserver|rpc error|Invalid value|install-1|undefined|--[a-z]|\b[A-Z][a-z]+[A-Z]\w*(Error|Failed)\b/;

async function expectCause(items, rule, words = '', options = undefined) {
  const findings = await findingsOf(items, options);
  expect(findings.map((finding) => finding.rule)).toEqual([rule]);
  const [{ title, summary, advice, evidence }] = findings;
  expect(`${summary} ${advice}`).toMatch(words);
  expect(`${title} ${summary}`).not.toMatch(RAW);
  expect(evidence).not.toEqual([]);
  return findings[0];
}

it('every cause has a place of its own in the root order', () => {
  expect(new Set(CAUSES.map(({ order }) => order)).size).toBe(CAUSES.length);
});

describe('a CSV', () => {
  const strategy = 'install strategy failed: ';
  const FAILURES = [
    [
      'InstallComponentFailed',
      `${strategy}clusterrolebindings.rbac.authorization.k8s.io "a-service-system:auth-delegator" already exists`,
      'component-exists',
      'clusterrolebinding a-service-system:auth-delegator',
    ],
    [
      'InstallComponentFailed',
      `${strategy}rolebindings.rbac.authorization.k8s.io "a-service-auth-reader" already exists`,
      'component-exists',
      'auth-reader in kube-system',
    ],
    [
      'InstallComponentFailed',
      `${strategy}could not create service a: services "a" already exists`,
      'component-exists',
      'service a',
    ],
    [
      'InstallComponentFailed',
      `${strategy}Deployment.apps "A" is invalid: metadata.name: Invalid value: "A"`,
      'invalid-deployment',
      'its metadata.name',
    ],
    [
      'InstallComponentFailed',
      `${strategy}Deployment.apps "a" is invalid: spec.template.metadata.labels: Invalid value: x: \`selector\` does not match template \`labels\``,
      'invalid-deployment',
      'labels',
    ],
    [
      'InstallComponentFailed',
      `${strategy}could not apply service a: Service "a" is invalid: metadata.name: must be no more than 63 characters`,
      'invalid-bundle',
      'too long',
    ],
    [
      'InstallComponentFailed',
      `${strategy}admission webhook "gate" denied the request: no`,
      'operator-not-ready',
      'gate',
    ],
    ['InstallComponentFailed', `${strategy}etcdserver: leader changed`, 'api-outage', 'tries again'],
    [
      'InstallComponentFailed',
      `${strategy}pre-existing APIService v1.a is not adoptable`,
      'api-service-failed',
      'take over',
    ],
    [
      'InstallComponentFailedNoRetry',
      `${strategy}deployments.apps is forbidden: User "u" cannot create resource "deployments"`,
      'install-forbidden',
      'create deployments',
    ],
    [
      'InvalidInstallStrategy',
      'install strategy invalid: unrecognized install strategy',
      'invalid-bundle',
      'install strategy',
    ],
    ['InvalidInstallModes', 'InstallMode list contains duplicates, cannot make set', 'invalid-bundle', 'twice'],
    ['APIServiceResourceIssue', 'found APIService and service reference mismatch', 'api-service-failed', 'APIService'],
    [
      'APIServiceInstallFailed',
      'APIService install failed: strategyDetailsDeployment is missing deployment a for owned APIServices b',
      'invalid-bundle',
      'does not define',
    ],
    ['ComponentUnhealthy', 'installing: missing deployment with name=anvil', 'operator-not-ready', 'not ready'],
  ];

  it.each(FAILURES)('that is Failed with %s, "%s", is %s', async (reason, message, rule, words) => {
    await expectCause(
      [installed, csv('anvil', '1.0.0', { status: { phase: 'Failed', reason, message } })],
      rule,
      words,
    );
  });

  it.each(FAILURES.slice(0, 9))('that is between two tries after %s, "%s", is %s', async (reason, message, rule) => {
    await expectCause([installed, csv('anvil', '1.0.0', { status: cycling(reason, message) })], rule);
  });

  it.each([
    ['1.21', 'CSV version parsing error', 'invalid-min-kube-version', 'minKubeVersion, 1.21'],
    ['>=1.21.0', undefined, 'invalid-min-kube-version', 'would not help'],
    [
      '1.99.0',
      'CSV version requirement not met: minKubeVersion (1.99.0) > server version (1.34.0)',
      'requirements-not-met',
      'Upgrade the cluster',
    ],
    ['1.21.0', 'Server version discovery error', 'requirements-not-met', 'could not read'],
  ])('with minKubeVersion %s and "%s" is %s', async (minKubeVersion, message, rule, words) => {
    const requirementStatus = [{ kind: 'ClusterServiceVersion', status: 'PresentNotSatisfied', message }];
    const status = { phase: 'Pending', reason: 'RequirementsNotMet', requirementStatus };
    await expectCause([installed, csv('anvil', '1.0.0', { spec: { minKubeVersion }, status })], rule, words);
  });
});

describe('a plan', () => {
  const waiting = subscription('anvil', {
    status: { currentCSV: 'anvil.v1.0.0', installPlanRef: { name: 'install-1' } },
  });

  it.each([
    ['error creating clusterrole a: etcdserver: request timed out', 'api-outage', 'run the install again'],
    [
      'error creating role a: Post "https://10.0.0.1:443/apis": dial tcp 10.0.0.1:443: connect: connection refused',
      'api-outage',
      'again',
    ],
    ['error updating CRD "a": the server was unable to return a response in the time allotted', 'api-outage', 'again'],
    [
      'error creating service: failed calling webhook "gate": connection refused',
      'step-rejected',
      'webhook gate does not answer',
    ],
    ['secret pull does not exist - secrets "pull" not found', 'missing-pull-secret', 'Secret pull'],
    ['error finding unpacked bundle configmap for ref {}: configmap "a" not found', 'unpacked-bundle-missing', 'again'],
    ['error parsing step manifest: a: unexpected character', 'invalid-bundle', 'cannot read'],
    ['pre-existing CRD owners found for owned CRD(s) of dependent CSV tongs.v1', 'crd-owner-conflict', 'dependencies'],
    ['error creating configmap a: configmaps "a" already exists', 'component-exists', 'configmap a'],
  ])('that failed with "%s" is %s', async (message, rule, words) => {
    await expectCause([waiting, failedPlan('anvil.v1.0.0', message)], rule, words);
  });

  it("that waits for its group's account names it, until the group has found it", async () => {
    const plan = failedPlan(
      'anvil.v1.0.0',
      'please make sure the service account exists. sa=scoped operatorgroup=team/default',
      [],
      'Installing',
    );
    const scoped = (status) => group({ targetNamespaces: ['team'], serviceAccountName: 'scoped' }, { status });
    const missing = scoped(condition('OperatorGroupServiceAccount', 'ServiceAccount scoped not found'));
    await expectCause([waiting, plan, missing], 'installer-missing', 'account scoped');
    await expectCause([subscription('anvil'), missing], 'installer-missing', 'account scoped');
    await expectCause([waiting, plan], 'installer-missing', 'account scoped', { unknown: ['OperatorGroup'] });
    await expectCause([waiting, plan, scoped({ serviceAccountRef: { name: 'scoped' } })], 'awaiting-retry');
  });

  it.each([
    [['v1alpha1*'], /serves only v1alpha1.*release that serves both/],
    [['v1alpha1*', 'v1'], /make v1 the CRD's storage version, migrate/],
    [['v1alpha1', 'v1*'], /again, migrate the stored resources to v1,/],
  ])('that drops v1alpha1 from a CRD with %s gets advice that can be followed', async (names, words) => {
    const versions = names.map((name) => ({ name: name.replace('*', ''), served: true, storage: name.endsWith('*') }));
    const plan = failedPlan(
      'anvil.v1.0.0',
      'risk of data loss updating "things": new CRD removes version v1alpha1 that is listed as a stored version',
    );
    const { advice } = await expectCause(
      [waiting, plan, object('CustomResourceDefinition', 'things', { spec: { versions } })],
      'crd-stored-version',
      words,
    );
    expect(advice.includes('migrate')).toBe(names.length > 1);
  });
});

describe('a Subscription', () => {
  it.each([
    [
      'a unique replacement chain within a channel is required to determine the relative order between channel entries, but 2 replacement chains were found in channel "stable" of package "anvil": a...b, c...d',
      'broken-catalog-entry',
      'more than one head in channel stable of anvil',
    ],
    [
      'a cycle exists in the chain of replacement beginning with "a" in channel "stable" of package "anvil"',
      'broken-catalog-entry',
      'circle',
    ],
    [
      'no channel heads (entries not replaced by another entry) found in channel "stable" of package "anvil"',
      'broken-catalog-entry',
      'circle',
    ],
    ['parse olm.constraint: unexpected end', 'broken-catalog-entry', 'cannot parse'],
    [
      'constraints not satisfiable: subscription anvil exists, bundle anvil.v1.0.0 is deprecated',
      'broken-catalog-entry',
      'never install',
    ],
    [
      'constraints not satisfiable: subscription anvil exists, bundle anvil.v1.0.0 requires an operator with package: tongs and with version in range: >=2.0.0',
      'missing-dependency',
      'requires package tongs >=2.0.0',
    ],
    ['failed to retrieve properties of csv "a": invalid character', 'invalid-bundle', 'properties'],
    ['failed to list subscriptions: context deadline exceeded', 'api-outage', 'Nudge'],
  ])('that cannot resolve for "%s" is %s', async (message, rule, words) => {
    await expectCause([subscription('anvil', { status: condition('ResolutionFailed', message) })], rule, words);
  });

  it.each([
    ['missing', 'unknown-catalog'],
    ['unhealthy', 'catalog-unreachable'],
  ])('whose targeted catalog is %s is %s, unless the catalog shows otherwise', async (state, rule) => {
    const status = condition('CatalogSourcesUnhealthy', `targeted catalogsource olm/main ${state}`);
    const items = [subscription('anvil', { installed: '1.0.0', status }), csv('anvil', '1.0.0')];
    await expectCause(items, rule, 'olm/main', { lacks: ['CatalogSource'] });
    expect(await findingsOf(items)).toEqual([]);
  });

  it('is stopped in silence by an unpack timeout with no unit', async () => {
    const timeout = (value) =>
      group(undefined, { metadata: { annotations: { 'operatorframework.io/bundle-unpack-timeout': value } } });
    await expectCause([subscription('anvil'), timeout('600')], 'invalid-unpack-setting');
    expect(await findingsOf([subscription('anvil'), timeout('1h30m')])).toEqual([]);
  });
});

describe('a catalog', () => {
  it.each([
    ['SpecInvalidError', 'image and address unset: at least one must be set for sourcetype: grpc', 'Set spec.image'],
    ['SpecInvalidError', 'unknown sourcetype: GRPC', 'spec.sourceType to grpc'],
    ['SpecInvalidError', 'configmap name unset: must be set for sourcetype: internal', 'spec.configMap'],
    ['ConfigMapError', 'failed to get catalog config map a: configmap "a" not found', 'Create ConfigMap'],
    [
      'RegistryServerError',
      'couldn\'t ensure registry server - error ensuring service: a.b: Service "a.b" is invalid',
      'no dots',
    ],
  ])('that reports %s, "%s", is told: %s', async (reason, message, words) => {
    const { advice } = await expectCause(
      [catalogSource({}, { connectionState: undefined, reason, message })],
      'catalog-unreachable',
      words,
    );
    expect(advice).not.toContain('50051');
  });

  it.each([
    ['1d', '24h'],
    ['30', '15m'],
    ['10 min', '15m'],
    [undefined, '15m'],
  ])('with the poll interval %s is offered %s', async (interval, offered) => {
    const source = catalogSource({
      image: 'registry.example/a:latest',
      updateStrategy: { registryPoll: { interval } },
    });
    const { repairs } = await expectCause([source], 'invalid-poll-interval');
    expect(JSON.stringify(repairs[0].change.steps)).toContain(`"${offered}"`);
  });

  it.each([
    [
      'source catalog content: error creating image source: x509: certificate signed by unknown authority',
      'certificate authority',
    ],
    [
      'source catalog content: error applying image: catalog image is missing the required label "a"',
      'no file-based catalog',
    ],
    ['source catalog content: reading manifest 1: unauthorized', 'credentials'],
  ])('of OLM v1 that reports "%s" is told of %s', async (message, words) => {
    await expectCause(
      [clusterCatalog([{ type: 'Progressing', status: 'True', reason: 'Retrying', message }])],
      'catalog-unreachable',
      words,
    );
  });
});

describe('an extension', () => {
  const failing = (message, spec = {}, more = []) => [
    clusterCatalog(),
    extension(
      [
        {
          type: 'Progressing',
          status: 'True',
          reason: 'Retrying',
          message: `error for resolved bundle "anvil.v1.0.0" with version "1.0.0": ${message}`,
        },
        ...more,
      ],
      spec,
    ),
  ];
  const config = 'invalid ClusterExtension configuration: invalid configuration: ';

  it.each([
    [
      'operation cannot proceed due to the following validation error(s): service account "a" not found in namespace "team"',
      'installer-missing',
      'does not exist',
    ],
    [
      'pre-authorization failed: service account requires the following permissions',
      'install-forbidden',
      'lacks rights',
    ],
    ['create: failed to create: namespaces "team" not found', 'missing-namespace', 'namespace team'],
    [`${config}required field "watchNamespace" is missing`, 'invalid-extension-config', 'needs a watchNamespace'],
    [`${config}unknown field "watchNamespace"`, 'invalid-extension-config', 'Remove spec.config.inline.watchNamespace'],
    [`${config}invalid type for field "deploymentConfig.env"`, 'invalid-extension-config', 'config'],
    ['desired catalog selector is invalid: "a b"', 'invalid-extension-config', 'selector'],
    ['desired version range "one" is invalid: improper constraint', 'unknown-version', 'cannot parse'],
    ['webhookDefinitions are not supported', 'unsupported-bundle', 'has webhooks'],
    ['unsupported bundle: apiServiceDefintions are not supported', 'unsupported-bundle', 'APIService'],
    [
      'invalid target namespaces []: supported install modes [OwnNamespace] do not support targeting all namespaces',
      'unsupported-bundle',
      'install mode',
    ],
    ['bundle contains unsupported resource: Name: a, Kind: StatefulSet', 'unsupported-bundle', 'StatefulSet'],
    [
      "cluster service definition references owned custom resource definition 'a' not found in bundle",
      'invalid-bundle',
      'does not ship',
    ],
    [
      "invalid cluster service version strategy deployment name 'A': a lowercase RFC 1123",
      'invalid-deployment',
      'Deployment',
    ],
    ['Deployment.apps "a" is invalid: spec.replicas: Invalid value: -1', 'invalid-deployment', 'spec.replicas'],
    [
      'Deployment.apps "a" is invalid: spec.selector: Invalid value: {}: field is immutable',
      'immutable-selector',
      'selector',
    ],
    [
      'Service "a" is invalid: spec.clusterIP: Invalid value: "None": field is immutable',
      'step-rejected',
      'Delete Service a',
    ],
    ['admission webhook "gate" denied the request: no', 'step-rejected', 'policy'],
    [
      'webhook "a" contains forbidden rule: admission webhook rules cannot reference API group "*"',
      'invalid-webhook',
      'webhook',
    ],
    [
      'create: failed to create: Secret "sh.helm.release.v1.a.v1" is invalid: data: Too long: must have at most 1048576 bytes',
      'plan-too-large',
      'too large',
    ],
    ['another operation (install/upgrade/rollback) is in progress', 'release-stuck', 'Do not delete the extension'],
    [
      'error copying image: Source image rejected: A signature was required',
      'bundle-unpack-failed',
      'signature policy',
    ],
    ['revision object collisions in phase 0', 'ownership-conflict', 'exists already'],
    ['failed to get current release: etcdserver: request timed out', 'api-outage', 'tries again'],
  ])('that reports "%s" is %s', async (message, rule, words) => {
    await expectCause(failing(message), rule, words);
  });

  it('that names its cause in Installed alone is understood', async () => {
    const installed = { type: 'Installed', status: 'False', reason: 'Failed', message: 'namespaces "team" not found' };
    await expectCause([clusterCatalog(), extension([installed])], 'missing-namespace');
    await expectCause(failing('retrying', {}, [installed]), 'missing-namespace');
  });

  it('whose watchNamespace is ignored is told of the feature gate', async () => {
    const message = 'unsupported bundle: bundle does not support AllNamespaces install mode';
    await expectCause(
      failing(message, { config: { inline: { watchNamespace: 'team' } } }),
      'unsupported-bundle',
      'SingleOwnNamespaceInstallSupport',
    );
    expect((await expectCause(failing(message), 'unsupported-bundle')).advice).not.toContain('gate');
  });

  it.each(['service account "x" not found', 'query: failed to query with labels: serviceaccounts "x" not found'])(
    'of OpenShift 4.18 to 4.20 has its cause in Installed: %s',
    async (message) => {
      await expectCause(
        failing('retrying to get installed bundle', {}, [{ type: 'Installed', status: 'Unknown', message }]),
        'installer-missing',
      );
    },
  );
});
