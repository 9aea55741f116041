import * as z from 'zod';
import { parseDocuments } from '@/lib/base/documents/parse';
import { Failure } from '@/lib/base/errors';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { isKubeObject, isRecord, type KubeObject } from '@/lib/base/kube/objects';
import { countOf } from '@/lib/base/text/words';
import type { FileTree } from '@/lib/catalog/files/file-tree';
import { parseImageReference } from '@/lib/catalog/image-reference';
import { checkManifest } from '@/lib/preflight/manifest-shape';
import { compareCrdSets, crdsAsApplied, type CrdComparison } from '@/lib/preflight/v1/crd-report';
import { describeCrdChange } from '@/lib/preflight/v1/crd-safety';
import { diskTree } from '@/server/catalogs/disk-tree';
import { nameOfInput, type InputFile } from '@/server/sources/read-text';
import { command, type Caller } from '../command';
import { fileOperand } from '../fields';

const KINDS = ['CustomResourceDefinition', 'ClusterServiceVersion'];

export default command({
  input: z.object({
    old: fileOperand('<old>', 'a file of CRDs, a bundle folder, docker://BUNDLE-IMAGE, or - for standard input'),
    new: fileOperand('<new>', 'the same, after the upgrade'),
  }),
  reply: z.object({
    crds: z.array(
      z.object({ name: z.string(), changes: z.array(z.object({ v1Safe: z.boolean() })), v1Safe: z.boolean() }),
    ),
  }),
  hasSource: false,
  async run(caller, { old: before, new: after }) {
    if (before === '-' && after === '-')
      throw new Failure('invalid', 'Standard input can be read only once, so only one side may be -.');
    const crds = compareCrdSets(await readCrds(caller, before), await readCrds(caller, after));
    return { reply: { crds }, text: () => formatComparisons(crds), fails: crds.some(({ v1Safe }) => !v1Safe) };
  },
});

async function readCrds(caller: Caller, file: InputFile): Promise<Crd[]> {
  const location = nameOfInput(file);
  const objects = (await readObjects(await treeAt(caller, file))).filter(({ kind }) => KINDS.includes(kind));
  if (objects.length === 0) throw new Failure('invalid', `${location} holds no CRD, and is no bundle.`);
  for (const object of objects) {
    const checked = checkManifest(object);
    if (!checked.known) throw new Failure('invalid', `${location}: ${checked.reason}`);
  }
  const crds = crdsAsApplied(objects);
  const names = crds.map(({ metadata }) => metadata.name).sort();
  const repeated = names.find((name, at) => name === names[at + 1]);
  if (repeated)
    throw new Failure('invalid', `${location} holds the CRD ${repeated} more than once. Name one bundle, or one file.`);
  const empty = crds.find(({ spec }) => !spec?.versions?.length && !('version' in (spec ?? {})));
  if (empty) throw new Failure('invalid', `${location}: the CRD ${empty.metadata.name} has no versions.`);
  return crds;
}

async function treeAt(caller: Caller, location: InputFile): Promise<FileTree> {
  if (typeof location === 'object') {
    const { name, text } = location;
    return { name, paths: [name], read: () => text, label: () => name };
  }
  if (!location.startsWith('docker://')) return diskTree(location);
  const { imageTree } = await import('@/server/catalogs/images/image-tree');
  return imageTree(parseImageReference(location.slice('docker://'.length)), caller.say);
}

async function readObjects(tree: FileTree): Promise<KubeObject[]> {
  // Beside its manifests, a bundle folder may hold tests and samples.
  const manifests = tree.paths.filter((path) => path.startsWith('manifests/'));
  const paths =
    manifests.length > 0
      ? manifests
      : tree.paths.filter((path) => tree.paths.length === 1 || /\.(ya?ml|json)$/i.test(path));
  const objects: KubeObject[] = [];
  for (const path of paths) {
    const file = tree.label(path);
    for (const item of parseDocuments(await tree.read(path), file).flatMap(itemsOf)) {
      if (isKubeObject(item)) objects.push(item);
      else if (isRecord(item) && item.kind === KINDS[0])
        throw new Failure('invalid', `${file} holds a CRD with no apiVersion or metadata.name.`);
    }
  }
  return objects;
}

function itemsOf(document: unknown): unknown[] {
  if (Array.isArray(document)) return document;
  if (!isRecord(document) || !Array.isArray(document.items)) return [document];
  // The API server's own list leaves the type out of its items.
  const type = document.kind === `${KINDS[0]}List` ? { apiVersion: document.apiVersion, kind: KINDS[0] } : {};
  return document.items.map((item) => ({ ...type, ...item }));
}

function formatComparisons(crds: CrdComparison[]): string[] {
  const unsafe = crds.filter(({ v1Safe }) => !v1Safe).length;
  return [
    ...crds.flatMap(({ name, changes, v1Safe }) => [
      `${v1Safe ? (changes.length > 0 ? 'safe' : 'unchanged') : 'unsafe'}  ${name}`,
      ...changes
        .toSorted((a, b) => Number(a.v1Safe) - Number(b.v1Safe))
        .map((change) => `  ${change.v1Safe ? 'allowed' : 'refused'}  ${describeCrdChange(change)}`),
    ]),
    `${countOf(crds.length, 'CRD')}, ${unsafe} that OLM v1 would refuse.`,
  ];
}
