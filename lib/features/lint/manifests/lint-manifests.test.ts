import { describe, expect, it } from 'vitest';
import { catalogText } from '@/e2e/support/files';
import { gapsIn } from '@/lib/base/check/check';
import { toYaml } from '@/lib/base/documents/yaml';
import { bundleFolder } from '@/lib/catalog/testing/bundle-folders';
import { chain, loadFiles } from '@/lib/catalog/testing/packages';
import { lintCatalog } from '../lint';
import { lintManifests } from './lint-manifests';

const crd = (...versions) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'pots.example.test' },
  spec: {
    group: 'example.test',
    scope: 'Namespaced',
    names: { plural: 'pots', kind: 'Pot' },
    versions: versions.map((name, at) => ({
      name,
      served: true,
      storage: at === 0,
      schema: { openAPIV3Schema: { type: 'object' } },
    })),
  },
});
const object = (kind, fields = {}) => ({ apiVersion: 'v1', kind, metadata: { name: 'extra' }, ...fields });

/** Versions 1.0.0, 1.1.0 and so on, each replacing the one before. */
const foldersOf = (...bundles) =>
  Object.assign(
    {},
    ...bundles.map(({ spec, ...options }, at) =>
      bundleFolder(`1.${at}.0`, `1.${at}.0`, {
        ...options,
        spec: { ...(at > 0 && { replaces: `kettle.v1.${at - 1}.0` }), ...spec },
      }),
    ),
  );

async function lint(files, others = []) {
  const catalog = await loadFiles(files);
  return lintCatalog(catalog, others, [await lintManifests(catalog.packages[0], { catalog, others })]);
}
const findingsIn = async (...given) => (await lint(...given)).findings;
const summary = (findings) =>
  findings.map(({ severity, rule, subject }) =>
    `${severity} ${rule} ${subject.bundle?.slice(8)} ${subject.file ?? ''}`.trim(),
  );
const warningsIn = async (...bundles) =>
  summary(await findingsIn(foldersOf(...bundles))).filter((line) => line.startsWith('warning'));

describe('the preflight along edges', () => {
  it('finds nothing in a harmless upgrade', async () => {
    expect(
      await findingsIn(foldersOf({ objects: [crd('v1')] }, { objects: [crd('v2', 'v1'), object('Service')] })),
    ).toEqual([]);
  });

  const webhook = {
    generateName: 'all.example.test',
    deploymentName: 'kettle',
    type: 'ValidatingAdmissionWebhook',
    rules: [{ apiGroups: ['*'] }],
  };
  const frozen = (value) => object('ConfigMap', { immutable: true, data: { value } });
  it.each([
    ['immutable-selector', {}, { app: 'renamed' }, 'csv'],
    ['crd-stored-version', { objects: [crd('v1')] }, { objects: [crd('v2')] }, 'object-0'],
    ['unsupported-kind', {}, { objects: [object('Service'), object('Job')] }, 'object-1'],
    ['invalid-webhook', {}, { spec: { webhookdefinitions: [webhook] } }, 'csv'],
    ['step-rejected', { objects: [frozen('a')] }, { objects: [frozen('b')] }, 'object-0'],
  ])('warns of %s, in the file at fault', async (rule, before, after, file) => {
    expect(await warningsIn(before, after)).toEqual([`warning ${rule} 1.1.0 1.1.0/manifests/${file}.yaml`]);
  });

  it('remembers what was stored two releases ago', async () => {
    const bundles = [crd('v1'), crd('v2', 'v1'), crd('v2')].map((each) => ({ objects: [each] }));
    expect(await warningsIn(...bundles)).toEqual(['warning crd-stored-version 1.2.0 1.2.0/manifests/object-0.yaml']);
  });

  it('lets a version go that was only served', async () => {
    expect(await warningsIn({ objects: [crd('v2', 'v1')] }, { objects: [crd('v2')] })).toEqual([]);
  });

  it('follows the edge that OLM takes, and not the one that it skips', async () => {
    const skipping = { spec: { skips: ['kettle.v1.0.0'] } };
    const findings = await findingsIn(foldersOf({ app: 'old' }, {}, skipping));
    expect(findings).toMatchObject([
      { subject: { bundle: 'kettle.v1.2.0' }, summary: expect.stringMatching(/^From 1.0.0 to 1.2.0: /) },
    ]);
  });

  it('notes the permissions gained, and what OLM v1 refuses', async () => {
    const rules = [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'] }];
    const spec = { installModes: [{ type: 'MultiNamespace', supported: true }] };
    expect(await findingsIn(foldersOf({ spec }, { rules, spec }))).toMatchObject([
      { rule: 'unsupported-bundle', severity: 'info' },
      { rule: 'permissions-gained', severity: 'info', summary: expect.stringMatching(/gains 1 permission.*secrets/) },
    ]);
  });

  it("takes a rendered catalog's manifests from elsewhere, and says which it lacks", async () => {
    const rendered = { 'catalog.json': catalogText(chain('1.0.0', '1.1.0', '1.2.0')) };
    expect(await findingsIn(rendered)).toEqual([]);
    expect(summary(await findingsIn(rendered, [await loadFiles(foldersOf({}, { app: 'renamed' }))]))).toEqual([
      'warning immutable-selector 1.1.0 1.1.0/manifests/csv.yaml',
      'info manifests-not-checked 1.2.0 catalog.json',
    ]);
  });
});

describe('a bundle by itself', () => {
  const modes = (...types) => ({ installModes: types.map((type) => ({ type, supported: true })) });
  const maximum = (value) => ({
    '1.0.0/metadata/properties.yaml': `properties: [{type: olm.maxOpenShiftVersion, value: ${value}}]`,
  });
  const owning = (fields) => ({
    customresourcedefinitions: { owned: [{ name: 'pots.example.test', version: 'v1', kind: 'Pot', ...fields }] },
  });
  const labels = { app: 'kettle' };
  const deploying = ({
    name = 'kettle',
    selector = { matchLabels: labels },
    containers = [{ name: 'a', image: 'a' }],
  }) => ({
    install: {
      spec: { deployments: [{ name, spec: { selector, template: { metadata: { labels }, spec: { containers } } } }] },
    },
  });
  const hook = { generateName: 'a', type: 'ValidatingAdmissionWebhook' };
  const old = { ...crd('v1'), apiVersion: 'apiextensions.k8s.io/v1beta1' };

  it.each([
    ['warning invalid-install-modes', { spec: modes() }],
    ['warning invalid-install-modes', { spec: modes('AllNamespaces', 'AllNamespaces') }],
    ['warning invalid-install-modes', { spec: modes('allnamespaces') }],
    ['warning invalid-min-kube-version', { spec: { minKubeVersion: '1.27' } }],
    ['', { spec: { minKubeVersion: 'v1.27.0' } }],
    ['warning invalid-max-openshift-version', {}, maximum('4.18.2')],
    ['warning invalid-max-openshift-version', {}, maximum('latest')],
    ['', {}, maximum('4.10')],
    ['error owned-crd-missing', { spec: owning() }],
    ['error owned-crd-missing', { spec: owning({ version: 'v2' }), objects: [crd('v1')] }],
    ['error owned-crd-missing', { spec: owning({ kind: 'Pan' }), objects: [crd('v1')] }],
    ['', { spec: owning(), objects: [crd('v1')] }],
    ['warning v1beta1-crd', { objects: [old] }],
    ['', { objects: [old] }, maximum('"4.8"')],
    ['warning invalid-deployment', { spec: deploying({ name: 'Kettle_1' }) }],
    ['warning invalid-deployment', { spec: deploying({ selector: {} }) }],
    ['warning invalid-deployment', { spec: deploying({ selector: { matchLabels: { app: 'stove' } } }) }],
    ['warning invalid-deployment', { spec: deploying({ containers: [] }) }],
    ['warning invalid-deployment', { spec: deploying({ containers: [{ name: 'a' }] }) }],
    ['warning invalid-webhook', { spec: { webhookdefinitions: [{ ...hook, deploymentName: 'stove' }] } }],
    ['', { spec: { webhookdefinitions: [{ ...hook, deploymentName: 'kettle' }] } }],
    ['error malformed-manifest', { spec: { install: { spec: { deployments: 'none' } } } }],
  ])('gives "%s" with %j', async (expected, bundle, files = {}) => {
    const findings = (await findingsIn({ ...foldersOf(bundle), ...files })).filter(
      ({ severity }) => severity !== 'info',
    );
    expect(findings.map(({ severity, rule }) => `${severity} ${rule}`).join()).toBe(expected);
  });

  it('may not drop an install mode that its predecessor has', async () => {
    const [both, one] = [{ spec: modes('AllNamespaces', 'OwnNamespace') }, { spec: modes('AllNamespaces') }];
    expect(await warningsIn(both, one)).toEqual(['warning unsupported-install-mode 1.1.0 1.1.0/manifests/csv.yaml']);
    expect(await warningsIn(one, both)).toEqual([]);
  });
});

describe('a bundle that was not read', () => {
  const rendered = { 'catalog.json': catalogText(chain('1.0.0', '1.1.0')) };
  const gaps = async (...given) => gapsIn((await lint(...given)).unchecked).map(({ rule }) => rule);

  it('is a gap where others were supplied or reading failed, and not in a catalog that holds none', async () => {
    expect(await gaps(rendered)).toEqual([]);
    expect(await gaps(rendered, [await loadFiles(foldersOf({}, {}))])).toEqual([]);
    expect(await gaps(rendered, [await loadFiles(foldersOf({}))])).toEqual(['manifests-not-checked']);
    expect(await gaps({ ...foldersOf({}), '1.0.0/manifests/more': 'a: [' })).toEqual(['manifests-not-checked']);
  });
});

describe('a semver template', () => {
  it('has each bundle read once, and a fault said once for all the hops that share it', async () => {
    const bundles = Array.from({ length: 40 }, (_, at) => (at < 39 ? {} : { app: 'renamed' }));
    const Bundles = bundles.map((_, at) => ({ Image: `example.test/kettle-bundle:1.${at}.0` }));
    const read = await loadFiles({
      ...foldersOf(...bundles),
      'semver.yaml': toYaml({ Schema: 'olm.semver', Stable: { Bundles } }),
    });
    let reads = 0;
    const manifestReader =
      (...names) =>
      () => (reads++, read.manifestReader(...names)());
    const { findings } = await lintManifests(read.packages[0], { catalog: { ...read, manifestReader }, others: [] });
    expect(reads).toBe(40);
    expect(findings).toMatchObject([
      { rule: 'immutable-selector', summary: expect.stringMatching(/^From 1.0.0, 1.1.0 and 37 more to 1.39.0/) },
    ]);
  });
});
