import * as z from 'zod';
import { known, unknown, type Fact } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import { sanitize } from '@/lib/base/kube/sanitize';

const MAX_DEPTH = 200;
const MAX_VALUES = 2_000_000;

/** Every field is optional and may be null, as Go reads it; other fields pass unchecked. */
const record = (shape: Record<string, z.ZodType>): z.ZodType =>
  z.looseObject(Object.fromEntries(Object.entries(shape).map(([key, type]) => [key, type.nullish()])));
const text = z.string();
const texts = z.array(text);
const list = (shape: Record<string, z.ZodType>): z.ZodType => z.array(record(shape));

const rules = list({ apiGroups: texts, resources: texts, resourceNames: texts, nonResourceURLs: texts, verbs: texts });
const permissions = list({ serviceAccountName: text, rules });
const apis = list({ name: text, group: text, version: text, kind: text });
const containers = list({ name: text, image: text });
const deployment = record({
  selector: record({ matchLabels: record({}), matchExpressions: list({ values: texts }) }),
  template: record({ spec: record({ containers, initContainers: containers, serviceAccountName: text }) }),
});
const role = record({ rules });
const binding = record({
  roleRef: record({ kind: text, name: text }),
  subjects: list({ kind: text, name: text, namespace: text }),
});

/** The fields that a review reads. No API server has validated a bundle's manifests yet. */
const SHAPES = new Map<string, z.ZodType>([
  ['Role', role],
  ['ClusterRole', role],
  ['RoleBinding', binding],
  ['ClusterRoleBinding', binding],
  [
    'CustomResourceDefinition',
    record({
      spec: record({
        group: text,
        version: text,
        names: record({ kind: text, plural: text }),
        versions: list({ name: text, schema: record({ openAPIV3Schema: record({}) }) }),
      }),
    }),
  ],
  [
    'ClusterServiceVersion',
    record({
      spec: record({
        version: text,
        minKubeVersion: text,
        installModes: list({ type: text }),
        nativeAPIs: apis,
        customresourcedefinitions: record({ owned: apis, required: apis }),
        apiservicedefinitions: record({ owned: apis, required: apis }),
        relatedImages: containers,
        webhookdefinitions: list({
          type: text,
          generateName: text,
          failurePolicy: text,
          conversionCRDs: texts,
          rules: list({ apiGroups: texts, resources: texts, operations: texts }),
        }),
        install: record({
          spec: record({
            permissions,
            clusterPermissions: permissions,
            deployments: list({ name: text, spec: deployment }),
          }),
        }),
      }),
    }),
  ],
]);

/** A manifest that is safe to review and to show, or what is wrong with it. */
export function checkManifest(object: KubeObject): Fact<KubeObject> {
  const name = `${object.kind} ${object.metadata.name}`;
  const excess = excessOf(object);
  if (excess) return unknown(`${name} ${excess}.`);
  const issue = SHAPES.get(object.kind)?.safeParse(object).error?.issues[0];
  if (issue) return unknown(`${name} is malformed at ${issue.path.join('.')}: ${issue.message}.`);
  return known(sanitize(withoutNulls(object) as KubeObject));
}

/** Counts a value each time that it is reached, so YAML aliases cannot hide a huge tree in a small file. */
function excessOf(root: unknown): string | undefined {
  let values = 0;
  let level: unknown[] = [root];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) return `is nested more than ${MAX_DEPTH} levels deep`;
    const next: unknown[] = [];
    for (const parent of level) {
      for (const child of Object.values(parent as object)) {
        if (++values > MAX_VALUES) return `holds more than ${MAX_VALUES.toLocaleString('en')} values`;
        if (typeof child === 'object' && child !== null) next.push(child);
      }
    }
    level = next;
  }
  return undefined;
}

/** To Kubernetes a null field is an absent one. Only what holds one is copied. */
function withoutNulls(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const isList = Array.isArray(value);
  let result = value as Record<string, unknown>;
  for (const key of Object.keys(value)) {
    const child = result[key];
    const cleaned = withoutNulls(child);
    if (cleaned === child && (child !== null || isList)) continue;
    if (result === value) result = (isList ? [...value] : { ...value }) as typeof result;
    if (child === null) delete result[key];
    else result[key] = cleaned;
  }
  return result;
}
