import { gunzipSync, gzipSync } from 'node:zlib';
import { parseDocuments } from '@/lib/base/documents/parse';
import { toYaml } from '@/lib/base/documents/yaml';
import type { ConfigMap } from '@/lib/base/kube/builtin';
import { isKubeObject, type KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { hashOf, MANAGED, manifest, ownerReferencesTo } from './ownership';
import type { ChosenBundle } from './solver';
import type { World } from './world';

export function bundleConfigMapName({ bundle }: ChosenBundle): string {
  return hashOf(bundle.image ?? bundle.name, 63);
}

/** Puts a bundle's manifests in a ConfigMap beside its catalog. Only a Job that failed is kept, until someone deletes it. */
export async function unpack(world: World, choice: ChosenBundle): Promise<'done' | 'started' | 'failed'> {
  const { catalog, bundle } = choice;
  const { namespace } = catalog;
  const name = bundleConfigMapName(choice);
  if (world.find(RESOURCES.configMaps, namespace, name)) return 'done';
  if (world.find(RESOURCES.jobs, namespace, name)) return 'failed';

  const { image = '' } = bundle;
  const source = world.find(RESOURCES.catalogSources, namespace, catalog.name);
  const metadata = { name, namespace, labels: MANAGED, ownerReferences: source && ownerReferencesTo(source) };
  const manifests = world.surroundings.registry.manifests(image);
  if (manifests) {
    const annotations = { 'olm.contentEncoding': 'gzip+base64', 'olm.sourceImage': image };
    const files = manifests.map((object) => [
      `${object.metadata.name}.${object.kind.toLowerCase()}.yaml`,
      encode(object),
    ]);
    const body = { binaryData: Object.fromEntries(files) };
    await world.create(RESOURCES.configMaps, manifest(RESOURCES.configMaps, { ...metadata, annotations }, body));
    return 'started';
  }

  const labels = { ...MANAGED, 'operatorframework.io/bundle-unpack-ref': name };
  const spec = { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'pull', image }] } } };
  const job = await world.create(RESOURCES.jobs, manifest(RESOURCES.jobs, { ...metadata, labels }, { spec }));
  const failure = {
    status: 'True',
    reason: 'DeadlineExceeded',
    message: 'Job was active longer than specified deadline',
  };
  const conditions = ['FailureTarget', 'Failed'].map((type) => ({ type, ...failure }));
  await world.setStatus(RESOURCES.jobs, job, { startTime: world.timestamp(), failed: 1, conditions });
  return 'started';
}

/** OLM encodes the compressed file, and Kubernetes encodes that again. */
function encode(object: KubeObject): string {
  return btoa(gzipSync(toYaml(object)).toString('base64'));
}

export const manifestsIn = memoize(({ binaryData = {} }: ConfigMap): KubeObject[] =>
  Object.entries(binaryData)
    .flatMap(([file, value]) => parseDocuments(gunzipSync(Buffer.from(atob(value), 'base64')).toString(), file))
    .filter(isKubeObject),
);
