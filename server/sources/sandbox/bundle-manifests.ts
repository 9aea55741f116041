import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, Descriptor, InstallModeType } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { manifest } from '@/server/sources/olm-model/ownership';
import { csvNameOf, groupOf, packageNameOf, pluralOf, type Recipe, type Traits } from './recipe';

const MODES: InstallModeType[] = ['OwnNamespace', 'SingleNamespace', 'MultiNamespace', 'AllNamespaces'];
const MANAGE = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

const descriptor = (path: string, displayName: string, trait: string): Descriptor => ({
  path,
  displayName,
  'x-descriptors': [`urn:alm:descriptor:${trait}`],
});
const DESCRIPTORS = {
  specDescriptors: [
    descriptor('replicas', 'Replicas', 'com.tectonic.ui:podCount'),
    descriptor('host', 'Host', 'com.tectonic.ui:text'),
  ],
  statusDescriptors: [
    descriptor('url', 'Address', 'org.w3:link'),
    descriptor('credentials', 'Credentials', 'io.kubernetes:Secret'),
  ],
};

export function installModes(supported = MODES): object[] {
  return MODES.map((type) => ({ type, supported: supported.includes(type) }));
}

export function deploymentSpec(labels: Record<string, string>, container: object, serviceAccountName?: string): object {
  const template = { metadata: { labels }, spec: { serviceAccountName, containers: [container] } };
  return { replicas: 1, selector: { matchLabels: labels }, template };
}

/** The CSV, the CRD and whatever else the bundle of this version ships. */
export function bundleManifests(
  recipe: Recipe,
  version: string,
  traits: Traits,
): [ClusterServiceVersion, ...KubeObject[]] {
  return [csvOf(recipe, version, traits), crdOf(recipe, traits), ...(traits.ships ?? [])];
}

function csvOf(recipe: Recipe, version: string, traits: Traits): ClusterServiceVersion {
  const { name, kind, summary } = recipe;
  const operator = packageNameOf(name);
  const image = `registry.example/${traits.imagePath ?? name}/operator:${version}`;
  const apiVersion = traits.apiVersions?.at(-1) ?? 'v1';
  const required = Object.fromEntries((traits.requiredFields ?? []).map((field) => [field, 'default']));
  const spec = { replicas: 1, ...required };
  const example = { apiVersion: `${groupOf(recipe)}/${apiVersion}`, kind, metadata: { name: 'example' }, spec };
  const annotations = {
    'alm-examples': JSON.stringify([example]),
    capabilities: recipe.capabilities ?? 'Basic Install',
    categories: recipe.category,
    containerImage: image,
    description: summary,
    ...recipe.annotations,
    ...(traits.maxOpenShiftVersion && {
      'olm.properties': JSON.stringify([{ type: 'olm.maxOpenShiftVersion', value: traits.maxOpenShiftVersion }]),
    }),
    ...(recipe.suggestedNamespace && { 'operatorframework.io/suggested-namespace': recipe.suggestedNamespace }),
  };
  const rules = [
    { apiGroups: [groupOf(recipe)], resources: [pluralOf(recipe), `${pluralOf(recipe)}/status`], verbs: MANAGE },
    { apiGroups: ['apps'], resources: ['deployments'], verbs: MANAGE },
    { apiGroups: [''], resources: ['services', 'configmaps', 'secrets'], verbs: MANAGE },
    { apiGroups: ['networking.k8s.io'], resources: ['ingresses'], verbs: MANAGE },
  ];
  const pod = deploymentSpec({ [traits.selectorKey ?? 'app']: operator }, { name: 'manager', image }, operator);
  const install = {
    deployments: [{ name: operator, spec: pod }],
    permissions: [{ serviceAccountName: operator, rules }],
    clusterPermissions: traits.clusterRules && [{ serviceAccountName: operator, rules: traits.clusterRules }],
  };
  const api = { name: `${pluralOf(recipe)}.${groupOf(recipe)}`, version: apiVersion, kind, displayName: kind };
  const description = [
    summary,
    recipe.about,
    `## Using it\n\nCreate a \`${kind}\` in a namespace that the operator watches. The operator makes a Deployment, ` +
      'a Service, a ConfigMap, a Secret and an Ingress for it, and puts back any of them that is deleted.',
    '*This operator is invented, and runs only in the sandbox.*',
  ];
  return manifest(
    RESOURCES.csvs,
    { name: csvNameOf(name, version), annotations },
    {
      spec: {
        displayName: name[0]!.toUpperCase() + name.slice(1),
        description: description.filter(Boolean).join('\n\n'),
        version,
        provider: { name: recipe.provider },
        keywords: [name, recipe.category.toLowerCase()],
        minKubeVersion: traits.minKubeVersion,
        installModes: installModes(traits.modes),
        customresourcedefinitions: {
          owned: [{ ...api, ...DESCRIPTORS, description: `One ${kind} for the operator to run.` }],
        },
        install: { strategy: 'deployment', spec: install },
      },
    },
  );
}

function crdOf(recipe: Recipe, { apiVersions = ['v1'], fields = [], requiredFields }: Traits): KubeObject {
  const properties = {
    replicas: { type: 'integer', minimum: 1, maximum: 5, description: 'How many Pods to run.' },
    host: { type: 'string', description: 'The host name of its Ingress.' },
    ...Object.fromEntries([...fields, ...(requiredFields ?? [])].map((field) => [field, { type: 'string' }])),
  };
  const openAPIV3Schema = {
    type: 'object',
    properties: {
      spec: { type: 'object', required: requiredFields, properties },
      status: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    },
  };
  const names = { kind: recipe.kind, plural: pluralOf(recipe) };
  return crdManifest({ group: groupOf(recipe), ...names, namespaced: true }, apiVersions, openAPIV3Schema);
}

export function crdManifest(
  { group, kind, plural, namespaced }: { group: string; kind: string; plural: string; namespaced: boolean },
  versionNames: string[],
  openAPIV3Schema: object,
): KubeObject {
  const versions = versionNames.map((name) => ({
    name,
    served: true,
    storage: name === versionNames.at(-1),
    schema: { openAPIV3Schema },
    subresources: { status: {} },
  }));
  const spec = { group, scope: namespaced ? 'Namespaced' : 'Cluster', names: { kind, plural }, versions };
  return manifest(RESOURCES.crds, { name: `${plural}.${group}` }, { spec });
}
