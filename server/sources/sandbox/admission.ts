import { isDeepStrictEqual } from 'node:util';
import { Failure } from '@/lib/base/errors';
import type { CustomResourceDefinition, Deployment } from '@/lib/base/kube/builtin';
import { isRecord, type KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { asSchema, propertiesOf, type Schema } from '@/lib/base/kube/schema';
import { schemaErrors } from '@/server/sources/olm-model/schema-errors';

const LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const SUBDOMAIN = /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const PATH_SEGMENT = /^[^/%]+$/;

/** Refuses what an API server would, and fills in what it would. */
export function admit(
  type: ResourceType,
  object: KubeObject,
  previous: KubeObject | undefined,
  schema: Schema | undefined,
): KubeObject {
  const { name } = object.metadata;
  const { apiVersion, kind: givenKind, metadata, ...body } = object;
  const errors = [...nameErrors(type, name), ...unknownFields(schema, body, ''), ...schemaErrors(schema, object)];
  if (type.kind === RESOURCES.deployments.kind && previous) {
    const [was, is] = [previous, object].map((deployment) => (deployment as Deployment).spec?.selector);
    if (!isDeepStrictEqual(was, is))
      errors.push(`spec.selector: Invalid value: ${JSON.stringify(is)}: field is immutable`);
  }
  if (errors.length > 0) {
    const kind = type.group ? `${type.kind}.${type.group}` : type.kind;
    throw new Failure('invalid', `${kind} "${name}" is invalid: ${errors.join(', ')}`);
  }
  if (type.kind === RESOURCES.crds.kind) return established(object as CustomResourceDefinition);
  if (type.kind !== RESOURCES.namespaces.kind) return object;
  const labels = { ...object.metadata.labels, 'kubernetes.io/metadata.name': name };
  return { ...object, metadata: { ...object.metadata, labels }, status: { phase: 'Active' } };
}

function nameErrors({ kind, group }: ResourceType, name: string | undefined): string[] {
  if (!name) return ['metadata.name: Required value: name or generateName is required'];
  const isRbac = group === RESOURCES.roles.group;
  if ((isRbac ? PATH_SEGMENT : kind === RESOURCES.namespaces.kind ? LABEL : SUBDOMAIN).test(name)) return [];
  const rule = isRbac ? "may not contain '/' or '%'" : "must be lower case letters, digits and '-', as in RFC 1123";
  return [`metadata.name: Invalid value: "${name}": ${rule}`];
}

/** Writes are strict, as kubectl's are: a misspelt field is refused, not dropped. */
function unknownFields(schema: Schema | undefined, value: unknown, path: string): string[] {
  if (!schema?.properties || schema['x-kubernetes-preserve-unknown-fields'] || !isRecord(value)) return [];
  const known = propertiesOf(schema);
  return Object.entries(value).flatMap(([key, child]) =>
    known.has(key) ? unknownFields(known.get(key), child, `${path}${key}.`) : [`unknown field "${path}${key}"`],
  );
}

/** What a reader gets of a stored value. It shares no code with the review's prediction, so that it can contradict it. */
export function pruned(schema: Schema | undefined, value: unknown, kept: string[] = []): unknown {
  if (!schema) return value;
  if (Array.isArray(value)) return value.map((item) => pruned(asSchema(schema.items), item));
  if (!isRecord(value)) return value;
  const known = propertiesOf(schema);
  const entries = Object.entries(value).flatMap(([key, child]) => {
    const own = known.get(key) ?? asSchema(schema.additionalProperties);
    if (own && !kept.includes(key)) return [[key, pruned(own, child)]];
    return kept.includes(key) || schema['x-kubernetes-preserve-unknown-fields'] ? [[key, child]] : [];
  });
  return Object.fromEntries(entries);
}

function established(crd: CustomResourceDefinition): CustomResourceDefinition {
  const storage = crd.spec?.versions?.filter((version) => version.storage).map(({ name }) => name) ?? [];
  const conditions = [
    { type: 'NamesAccepted', status: 'True', reason: 'NoConflicts', message: 'no conflicts found' },
    {
      type: 'Established',
      status: 'True',
      reason: 'InitialNamesAccepted',
      message: 'the initial names have been accepted',
    },
  ];
  return {
    ...crd,
    status: { conditions, storedVersions: [...new Set([...(crd.status?.storedVersions ?? []), ...storage])] },
  };
}
