import { isRecord, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import { deploymentImages } from '@/lib/catalog/manifests';
import type { Bundle } from '@/lib/catalog/model';

export const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

/** `part` is in lower case, as a query is. */
export function imageWith(part: string, images: string[]): string | undefined {
  return images.find((image) => image.toLowerCase().includes(part));
}

/** By convention an operator is told its operands' images through `RELATED_IMAGE_…` variables. */
export const imagesOfCsv = memoize((csv: ClusterServiceVersion): string[] => {
  const variables = (csv.spec?.install?.spec?.deployments ?? [])
    .flatMap(({ spec }) => spec?.template?.spec?.containers ?? [])
    .flatMap(({ env = [] }) => env.filter(({ name }) => name?.startsWith('RELATED_IMAGE_')));
  const related = csv.spec?.relatedImages ?? [];
  return [
    ...deploymentImages(csv),
    ...related.map(({ image }) => image),
    ...variables.map(({ value }) => value),
  ].filter(isText);
});

export function listedImages({ image, relatedImages = [] }: Bundle): string[] {
  return [...relatedImages, image].filter(isText);
}

/** An image that a custom resource names. */
export interface OperandImage {
  kind: string;
  namespace?: string;
  name: string;
  /** Such as `spec.exporter.image`. */
  field: string;
  image: string;
}

/** A registry's host, a path, and a tag or a digest. Nothing but an image looks like that, whatever its field is called. */
const FULL_REFERENCE =
  /^[a-z0-9-]+(\.[a-z0-9-]+)+(:\d+)?\/[a-z0-9._/-]+(:[\w.-]+|@sha256:[0-9a-f]+|:[\w.-]+@sha256:[0-9a-f]+)$/;
const IMAGE_FIELD = /image(s|Name|Ref|Url)?$/i;
const MAX_LENGTH = 1000;

/** No schema says which field is an image, so this goes by the names that operators give such fields. */
export const imagesOfOperand = memoize((operand: KubeObject): OperandImage[] => {
  const { kind, apiVersion, metadata, ...body } = operand;
  const found: OperandImage[] = [];
  const add = (field: string, image: string): number =>
    found.push({ kind, namespace: metadata.namespace, name: metadata.name, field, image });
  const queue = Object.entries(body).map(([key, value]) => ({ field: key, value, isImage: IMAGE_FIELD.test(key) }));
  for (const { field, value, isImage } of queue) {
    if (Array.isArray(value))
      value.forEach((item, index) => queue.push({ field: `${field}[${index}]`, value: item, isImage }));
    else if (isRecord(value)) {
      const { key, image } = imageInParts(value, isImage) ?? {};
      if (image) add(`${field}.${key}`, image);
      // Each value of `images`, and the `value` of a variable such as RELATED_IMAGE_DB, is an image.
      const isMap = /images$/i.test(field) && !image;
      const isVariable = isText(value.name) && /IMAGE/.test(value.name);
      for (const [name, child] of Object.entries(value)) {
        const holdsImage = IMAGE_FIELD.test(name) || isMap || (isVariable && name === 'value');
        if (name !== key) queue.push({ field: `${field}.${name}`, value: child, isImage: holdsImage });
      }
    } else if (isText(value) && value.length <= MAX_LENGTH && (isImage || FULL_REFERENCE.test(value)))
      add(field, value);
  }
  return found;
});

/** As `{registry, repository, tag}` under a field for an image, or as an `image` beside its `version`. */
function imageInParts(parts: Record<string, unknown>, isImage: boolean): { key: string; image: string } | undefined {
  const firstOf = (...keys: string[]): string | undefined => keys.find((key) => isText(parts[key]));
  const key = firstOf('image', 'baseImage', 'imageName', ...(isImage ? ['repository', 'repo', 'name'] : []));
  if (!key) return undefined;
  const name = parts[key] as string;
  const registry = parts[firstOf('registry', 'imageRegistry') ?? ''];
  const tag = /@|:[^/]*$/.test(name) ? undefined : parts[firstOf('digest', 'tag', 'imageTag', 'version') ?? ''];
  const suffix = isText(tag) ? `${tag.includes(':') ? '@' : ':'}${tag}` : '';
  return { key, image: `${isText(registry) && !name.startsWith(registry) ? `${registry}/` : ''}${name}${suffix}` };
}
