import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { writeScratch } from '@/e2e/support/files';
import { writeFolder } from '@/e2e/support/folders';
import { toYaml } from '@/lib/base/documents/yaml';
import { subscriptionTo } from '@/lib/state/testing/namespace';
import { readRepository } from './read-repository';

const kettle = subscriptionTo('kettle', { pin: '1.0.0' });
async function read(contents) {
  const { sets, skipped } = await readRepository([writeScratch('all.yaml', contents)]);
  return [
    ...sets.flat().map(({ object, placeholders }) => (placeholders ? `its ${placeholders} is a placeholder` : object)),
    ...skipped.map(({ reason }) => reason.replace(/^\S*all\.yaml:? /, '')),
  ];
}

test('a folder gives OLM’s Subscriptions, from Lists too, and passes over the rest', async () => {
  const knative = { apiVersion: 'messaging.knative.dev/v1', kind: 'Subscription', metadata: { name: 'k' }, spec: {} };
  const alert = {
    apiVersion: 'monitoring.coreos.com/v1',
    kind: 'PrometheusRule',
    spec: { text: '{{ $labels.pod }}\nis down' },
  };
  const file = writeScratch('list.yml', toYaml({ kind: 'List', items: [knative, alert, kettle] }));
  writeScratch('README.md', '# Not: [YAML', path.dirname(file));
  expect(await readRepository([path.dirname(file)])).toEqual({
    sets: [[{ object: kettle, file }]],
    skipped: [],
    failed: [],
  });
});

test('a file that PowerShell wrote gives the same', async () => {
  expect(await read(Buffer.from(`\ufeff${toYaml(kettle).replaceAll('\n', '\r\n')}`, 'utf16le'))).toEqual([kettle]);
});

test.each([
  ['', 'no manifests'],
  ['a: [b', 'all.yaml, line'],
  ['# {{ a comment }}\na: [b', 'all.yaml, line'],
  [toYaml({ ...kettle, kind: 'subscription' }), 'kind "subscription"'],
  [toYaml({ ...kettle, apiVersion: 'operator.coreos.com/v1alpha1' }), 'Write Subscription and operators.coreos.com'],
  [toYaml({ ...kettle, spec: undefined }), 'has no spec'],
  [
    toYaml({
      apiVersion: 'olm.operatorframework.io/v1',
      kind: 'Extension',
      spec: { source: { sourceType: 'Catalog' } },
    }),
    'Write ClusterExtension',
  ],
])('input that would leave the gate with nothing to check is refused (%#)', (text, cause) =>
  expect(read(text)).rejects.toThrow(cause),
);

test.each([
  [`{{- if .Values.on }}\n${toYaml(kettle)}{{- end }}\n`, 'is a Go template'],
  [`${toYaml(kettle)}---\n{{ include "rest" . }}\n`, 'is a Go template'],
  ['kind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n', 'is a Go template'],
  [toYaml(kettle).replace('stable', '{{ .Values.channel }}'), 'its spec.channel is a placeholder'],
  [toYaml(kettle).replace('stable', '"{{ .Values.channel }}"'), 'its spec.channel is a placeholder'],
  [toYaml(kettle).replace('1.0.0', '${VERSION}'), 'its olmscope/pin is a placeholder'],
])('a template is named as not checked (%#)', async (text, why) =>
  expect(await read(text)).toEqual([expect.stringContaining(why)]),
);

describe('an ACM policy', () => {
  const acm = (kind, spec) => ({ apiVersion: 'policy.open-cluster-management.io/v1', kind, spec });
  const policy = (spec, kind = 'ConfigurationPolicy') =>
    toYaml(acm('Policy', { 'policy-templates': [{ objectDefinition: acm(kind, spec) }] }));
  const having = (objectDefinition, complianceType = 'musthave') => ({
    'object-templates': [{ complianceType, objectDefinition }],
  });

  test('gives what must be there, and not what must not or is only watched', async () => {
    expect(await read(policy(having(kettle, 'mustonlyhave')))).toEqual([kettle]);
    expect(await read(policy({ 'object-templates-raw': toYaml(having(kettle)['object-templates']) }))).toEqual([
      kettle,
    ]);
    expect(await read(policy(having(kettle, 'Mustnothave')))).toEqual([]);
    expect(await read(policy(having({ ...kettle, spec: undefined, status: { state: 'AtLatestKnown' } })))).toEqual([]);
  });

  test('takes its namespaces from its selector', async () => {
    const spec = { ...having({ ...kettle, metadata: { name: 'kettle' } }), namespaceSelector: { include: ['a', 'b'] } };
    expect((await read(policy(spec))).map(({ metadata }) => metadata.namespace)).toEqual(['a', 'b']);
  });

  test('may be an OperatorPolicy', async () => {
    const text = policy({ subscription: { ...kettle.spec, namespace: 'team' } }, 'OperatorPolicy');
    expect(await read(text)).toEqual([{ ...kettle, metadata: { name: 'kettle', namespace: 'team' } }]);
  });

  test('is not checked where it is partial or templated', async () => {
    expect(await read(policy(having({ ...kettle, spec: { channel: 'fast' } })))).toEqual([
      expect.stringContaining('only a part'),
    ]);
    const raw = '{{ range $n := .Names }}\n- objectDefinition: {kind: Subscription}\n{{ end }}';
    expect(await read(policy({ 'object-templates-raw': raw }))).toEqual([expect.stringContaining('is a Go template')]);
  });
});

test('an OpenShift Template is filled with its defaults, as they were typed', async () => {
  const objects = [
    subscriptionTo('kettle', { pin: '${{PIN}}', channel: 'stable-${MINOR}' }),
    subscriptionTo('stove', { channel: '${ASKED}' }),
  ];
  const parameters =
    'parameters:\n- {name: PIN, value: 1.0.0}\n- {name: MINOR, value: 4.10}\n- {name: ASKED, required: true}\n';
  expect(
    await read(toYaml({ apiVersion: 'template.openshift.io/v1', kind: 'Template', objects }) + parameters),
  ).toEqual([
    subscriptionTo('kettle', { pin: '1.0.0', channel: 'stable-4.10' }),
    expect.stringContaining('its spec.channel is a placeholder'),
  ]);
});

test('what another object applies is checked, or else its file is named', async () => {
  const wrapper = (kind, fields) => toYaml({ apiVersion: 'example.test/v1', kind, metadata: { name: 'a' }, ...fields });
  expect(await read(wrapper('SelectorSyncSet', { spec: { resources: [kettle] } }))).toEqual([kettle]);
  expect(await read(wrapper('ManifestWork', { spec: { workload: { manifests: [kettle] } } }))).toEqual([kettle]);
  const named = [expect.stringMatching(/a Subscription within a \w+ was not checked/)];
  expect(await read(wrapper('Rollout', { spec: { steps: [{ apply: kettle }] } }))).toEqual(named);
  expect(await read(wrapper('ConfigMap', { data: { 'kettle.yaml': toYaml(kettle) } }))).toEqual(named);
  const reference = { apiVersion: kettle.apiVersion, kind: 'Subscription', name: 'kettle' };
  expect(await read(wrapper('Kustomization', { spec: { healthChecks: [reference] } }))).toEqual([]);
});

describe('a PolicyGenerator', () => {
  const stove = subscriptionTo('stove');
  async function generate(manifests, policy = {}) {
    const generator = {
      apiVersion: 'policy.open-cluster-management.io/v1',
      kind: 'PolicyGenerator',
      policies: [{ manifests, ...policy }],
    };
    const root = writeFolder(
      {
        'kustomization.yaml': toYaml({ namespace: 'policies', resources: ['base'] }),
        'base/kustomization.yaml': toYaml({ generators: ['generator.yaml'] }),
        'base/generator.yaml': toYaml(generator),
        'base/source/kettle.yaml': toYaml(kettle),
        'base/source/stove.yaml': toYaml(stove),
      },
      'policies',
    );
    const { sets, failed } = await readRepository([root]);
    return [
      ...sets.flat().map(({ object: { metadata, spec } }) => `${metadata.namespace}/${spec.name} ${spec.channel}`),
      ...failed.map(({ reason }) => reason),
    ];
  }
  const fast = { spec: { channel: 'fast' } };

  test('patches a lone manifest, and among several the one that is named', async () => {
    expect(await generate([{ path: 'source/kettle.yaml', patches: [fast] }])).toEqual(['team/kettle fast']);
    const patches = [{ kind: 'Subscription', metadata: { name: 'stove' }, ...fast }];
    expect(await generate([{ path: 'source', patches }])).toEqual(['team/kettle stable', 'team/stove fast']);
    expect(await generate([{ path: 'source' }], { complianceType: 'mustnothave' })).toEqual([]);
  });

  test.each([
    [{ path: 'source', patches: [fast] }, 'matches no manifest'],
    [{ path: 'absent.yaml' }, 'does not exist'],
    [{ path: '../kustomization.yaml' }, 'is outside'],
  ])('is not checked with %j', async (manifest, why) =>
    expect(await generate([manifest])).toEqual([expect.stringContaining(why)]),
  );
});

test('a kustomization with nothing to render it is refused, and both programs are named', async () => {
  const folder = path.dirname(writeScratch('kustomization.yaml', 'resources: []'));
  vi.stubEnv('PATH', folder);
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(readRepository([folder])).rejects.toThrow('neither kubectl nor kustomize');
});
