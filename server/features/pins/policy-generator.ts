import { readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { apply as mergePatch } from 'tiny-merge-patch';
import { parseDocuments } from '@/lib/base/documents/parse';
import { Failure } from '@/lib/base/errors';
import { isRecord } from '@/lib/base/kube/objects';
import { mappingOf, mappingsIn } from '@/lib/features/pins/wrappers';
import { readText } from '@/server/sources/read-text';
import { KUSTOMIZATION_FILE } from './remote-bases';

type Fields = Record<string, unknown>;

/**
 * The ConfigurationPolicies that ACM's PolicyGenerator plugin makes of its manifests and their patches. The plugin is a
 * program that the repository names, so kustomize is never allowed to run it. `render` gives a kustomization's objects.
 */
export async function generatePolicies(
  { apiVersion, policyDefaults, policies }: Fields,
  folder: string,
  render: (folder: string) => Promise<unknown[]>,
): Promise<Fields[]> {
  const generated: Fields[] = [];
  for (const policy of mappingsIn(policies)) {
    for (const manifest of mappingsIn(policy.manifests)) {
      const { complianceType, namespaceSelector } = { ...mappingOf(policyDefaults), ...policy, ...manifest };
      const objects = mappingsIn(await objectsAt(folder, String(manifest.path), render));
      for (const object of mappingsIn(manifest.patches).reduce(patched, objects)) {
        const isTemplates = 'object-templates' in object || 'object-templates-raw' in object;
        const templates = isTemplates ? object : { 'object-templates': [{ complianceType, objectDefinition: object }] };
        generated.push({ apiVersion, kind: 'ConfigurationPolicy', spec: { namespaceSelector, ...templates } });
      }
    }
  }
  return generated;
}

async function objectsAt(
  folder: string,
  name: string,
  render: (folder: string) => Promise<unknown[]>,
): Promise<unknown[]> {
  const location = path.join(folder, name);
  const stats = statSync(location, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return documentsWithin(folder, name);
  const names = readdirSync(within(folder, name));
  if (names.some((each) => KUSTOMIZATION_FILE.test(each))) return render(location);
  const files = names.filter((each) => /\.ya?ml$/.test(each));
  return (await Promise.all(files.map((each) => documentsWithin(folder, path.join(name, each))))).flat();
}

/** As kustomize and the plugin, it reads no file outside the kustomization's folder. */
export async function documentsWithin(folder: string, name: string): Promise<unknown[]> {
  return parseDocuments(await readText(within(folder, name)), path.join(folder, name));
}

function within(folder: string, name: string): string {
  const location = path.join(folder, name);
  if (!statSync(location, { throwIfNoEntry: false })) throw new Failure('invalid', `${location} does not exist.`);
  if (path.relative(realpathSync(folder), realpathSync(location)).split(path.sep)[0] === '..')
    throw new Failure('invalid', `${name} is outside ${folder}.`);
  return location;
}

/** With no schema to merge lists by, a strategic merge is a merge patch. A lone object need not be named. */
function patched(objects: Fields[], patch: Fields): Fields[] {
  const { name, namespace } = mappingOf(patch.metadata);
  const isTarget = ({ kind, metadata }: Fields): boolean =>
    objects.length === 1 ||
    (kind === patch.kind &&
      isRecord(metadata) &&
      metadata.name === name &&
      (!namespace || metadata.namespace === namespace));
  if (!objects.some(isTarget)) throw new Failure('invalid', 'A patch of its PolicyGenerator matches no manifest.');
  if (JSON.stringify(patch).includes('"$patch":'))
    throw new Failure(
      'invalid',
      'A patch of its PolicyGenerator has a $patch directive, which olmscope does not apply.',
    );
  return objects.map((object) => (isTarget(object) ? (mergePatch(object, patch) as Fields) : object));
}
