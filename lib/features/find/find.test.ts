import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findOperators, findPackages } from './find';
import { imagesOfOperand } from './images';
import { parseFindQuery } from './query';

const NO_RBAC = { roles: [], bindings: [] };
const CERTIFICATES = { name: 'certificates.cert-manager.io', kind: 'Certificate', version: 'v1' };

function operator(name, { rules = [], clusterRules = [], targets = 'team', owned = [], container = {} } = {}) {
  const account = (held) => (held.length > 0 ? [{ serviceAccountName: name, rules: held }] : []);
  const pod = { serviceAccountName: name, containers: [{ name: 'manager', ...container }] };
  const csv = {
    metadata: { name: `${name}.v1.0.0`, namespace: 'team', annotations: { 'olm.targetNamespaces': targets } },
    spec: {
      customresourcedefinitions: { owned },
      install: {
        spec: {
          permissions: account(rules),
          clusterPermissions: account(clusterRules),
          deployments: [{ name, spec: { template: { spec: pod } } }],
        },
      },
    },
  };
  return { row: { namespace: 'team', name, title: name, package: name }, csvs: [csv], bundleImages: [] };
}

const rule = (group, resource, verb, more = {}) => ({
  apiGroups: [group],
  resources: [resource],
  verbs: [verb],
  ...more,
});
const whyBy = (input, operators, rbac = NO_RBAC) =>
  Object.fromEntries(findOperators(parseFindQuery(input), operators, rbac).matches.map(({ name, why }) => [name, why]));

describe('a question', () => {
  it.each(['get:secrets', 'can get:secrets', 'Who can  `get:secrets`?', 'who can get secrets'])(
    '%s asks about a right',
    (text) => expect(parseFindQuery({ text })).toEqual({ can: { verb: 'get', resource: 'secrets' } }),
  );

  it('takes an image with a tag for text', () =>
    expect(parseFindQuery({ text: 'anvil:latest' })).toEqual({ text: 'anvil:latest' }));

  it('may name a group and a subresource', () =>
    expect(parseFindQuery({ can: 'update:deployments.apps/scale' }).can).toEqual({
      verb: 'update',
      resource: 'deployments/scale',
      group: 'apps',
    }));

  it('is refused when it is empty or has no verb', () => {
    expect(() => parseFindQuery({ text: ' ' })).toThrow('Give a text');
    expect(() => parseFindQuery({ can: 'secrets' })).toThrow('"secrets" is not VERB:RESOURCE');
  });
});

describe('who can', () => {
  it('follows wildcards, but not into another API group', () => {
    const found = whyBy({ can: 'get:secrets' }, [
      operator('plain', { rules: [rule('', 'secrets', 'get')] }),
      operator('root', { clusterRules: [rule('*', '*', '*')] }),
      operator('global', { rules: [rule('', '*', 'get')], targets: '' }),
      operator('named', { rules: [rule('', 'secrets', 'get', { resourceNames: ['licence'] })] }),
      operator('own-group', { rules: [rule('vault.example', '*', '*'), rule('vault.example', 'secrets', 'get')] }),
      operator('lists', { rules: [rule('', 'secrets', 'list')] }),
    ]);
    expect(found).toEqual({
      plain: 'Can get secrets in team, by a rule of its CSV: apiGroups [""] resources [secrets] verbs [get].',
      root: expect.stringContaining('across the cluster'),
      global: expect.stringContaining('across the cluster'),
      named: expect.stringContaining('in team, but only licence'),
    });
  });

  it('counts a role that is bound to the service account outside the CSV', () => {
    const rbac = {
      roles: [{ kind: 'ClusterRole', metadata: { name: 'reader' }, rules: [rule('', 'secrets', 'get')] }],
      bindings: [
        {
          metadata: { name: 'extra', namespace: 'vault' },
          roleRef: { kind: 'ClusterRole', name: 'reader' },
          subjects: [
            { kind: 'ServiceAccount', name: 'bound', namespace: 'team' },
            { kind: 'ServiceAccount', name: 'other' },
          ],
        },
      ],
    };
    expect(whyBy({ can: 'get:secrets' }, [operator('bound'), operator('other')], rbac)).toEqual({
      bound: expect.stringContaining('in vault, by a rule of ClusterRole reader'),
    });
  });

  it("takes a custom resource's group from its CRD, and says when nothing names a resource", () => {
    const operators = [operator('issuer', { owned: [CERTIFICATES], rules: [rule('cert-manager.io', '*', '*')] })];
    expect(Object.keys(whyBy({ can: 'delete:certificates' }, operators))).toEqual(['issuer']);
    expect(findOperators(parseFindQuery({ can: 'get:secretz' }), operators, NO_RBAC)).toEqual({
      matches: [],
      notChecked: [expect.stringContaining('"secretz"')],
    });
  });

  it('agrees with a plain reading of RBAC', () => {
    const some = (...values) => fc.subarray(values, { minLength: 1 });
    const rules = fc.record({
      apiGroups: some('', 'apps', '*'),
      resources: some('pods', 'pods/exec', '*/exec', 'secrets', '*'),
      verbs: some('get', 'create', '*'),
    });
    const allows = ({ apiGroups, resources, verbs }, verb, resource) =>
      apiGroups.some((group) => group !== 'apps') &&
      verbs.some((each) => [verb, '*'].includes(each)) &&
      resources.some((each) => [resource, '*'].includes(each) || (each === '*/exec' && resource === 'pods/exec'));
    const asked = [fc.constantFrom('get', 'create'), fc.constantFrom('pods', 'pods/exec', 'secrets')];
    fc.assert(
      fc.property(fc.array(rules, { maxLength: 3 }), ...asked, (held, verb, resource) => {
        const found = whyBy({ can: `${verb}:${resource}` }, [operator('anvil', { rules: held })]);
        expect('anvil' in found).toBe(held.some((each) => allows(each, verb, resource)));
      }),
    );
  });
});

describe('a text', () => {
  const env = [{ name: 'RELATED_IMAGE_SOLVER', value: 'registry.example/solver:2' }];
  const operators = [
    operator('issuer', { owned: [CERTIFICATES], container: { image: 'registry.example/issuer:1', env } }),
    operator('kettle', { container: { image: 'registry.example/kettle:1' } }),
  ];

  it('finds names, CRDs and images', () => {
    expect(whyBy({ text: 'KETTLE team' }, operators)).toEqual({ kettle: 'Matches kettle, team.' });
    expect(whyBy({ text: CERTIFICATES.name }, operators)).toEqual({ issuer: `Owns the CRD ${CERTIFICATES.name}.` });
    expect(whyBy({ text: 'solver:2' }, operators)).toEqual({ issuer: 'Uses the image registry.example/solver:2.' });
  });

  it('must meet every flag beside it, and --crd is a whole name', () => {
    expect(whyBy({ text: 'kettle', crd: CERTIFICATES.name }, operators)).toEqual({});
    expect(whyBy({ crd: 'certificates.cert-manager' }, operators)).toEqual({});
    expect(Object.keys(whyBy({ crd: 'Certificate', image: 'registry.example' }, operators))).toEqual(['issuer']);
  });

  it('finds a package by a CRD that the head of any channel owns', () => {
    const channels = [
      { name: 'old' },
      { name: 'new', currentCSVDesc: { customresourcedefinitions: { owned: [CERTIFICATES] } } },
    ];
    const manifest = {
      metadata: { name: 'issuer' },
      status: { catalogSource: 'main', catalogSourceNamespace: 'olm', channels },
    };
    expect(findPackages({ text: CERTIFICATES.name }, [manifest])).toMatchObject([
      { package: 'issuer', catalog: { name: 'main' } },
    ]);
  });
});

it.each([
  [{ image: 'redis:7' }, 'spec.image redis:7'],
  [{ exporter: { sidecarImage: 'redis:7' } }, 'spec.exporter.sidecarImage redis:7'],
  [{ image: 'quay.example/argocd', version: 'v2.9' }, 'spec.image quay.example/argocd:v2.9'],
  [{ image: 'redis:7', version: '8' }, 'spec.image redis:7'],
  [{ image: { registry: 'quay.example', repository: 'a/b', tag: '1' } }, 'spec.image.repository quay.example/a/b:1'],
  [{ image: { name: 'b', digest: 'sha256:0a' } }, 'spec.image.name b@sha256:0a'],
  [{ images: { db: 'redis:7' } }, 'spec.images.db redis:7'],
  [{ containers: [{ name: 'a', image: 'redis:7' }] }, 'spec.containers[0].image redis:7'],
  [{ env: [{ name: 'RELATED_IMAGE_DB', value: 'redis:7' }] }, 'spec.env[0].value redis:7'],
  [{ version: 'docker.example/grafana/grafana:10' }, 'spec.version docker.example/grafana/grafana:10'],
  [
    { host: 'redis:6379', url: 'https://a.example/b:c', imagePullPolicy: 'Always', imagePullSecrets: [{ name: 'a' }] },
    '',
  ],
])('the images of a resource with %j', (spec, expected) => {
  const found = imagesOfOperand({ kind: 'Kettle', metadata: { name: 'a', annotations: { image: 'old' } }, spec });
  expect(found.map(({ field, image }) => `${field} ${image}`).join()).toBe(expected);
});
