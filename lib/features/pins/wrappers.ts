import { readDocuments, typedText } from '@/lib/base/documents/parse';
import { isRecord } from '@/lib/base/kube/objects';

type Fields = Record<string, unknown>;

export interface Embedded {
  value: Fields;
  /** A policy may give only the fields that it cares about. */
  isPartial?: boolean;
  /** An OperatorPolicy makes an OperatorGroup where its namespace has none. */
  makesGroup?: boolean;
}

type Unwrapped = Embedded | { skipped: string };

const ACM_GROUP = 'policy.open-cluster-management.io/';
/** By kind, where in its `spec` an object keeps those that it applies. */
const HELD_AT = new Map([
  ['SyncSet', 'resources'],
  ['SelectorSyncSet', 'resources'],
  ['ManifestWork', 'workload.manifests'],
  ['ManifestWorkReplicaSet', 'manifestWorkTemplate.workload.manifests'],
  ['Object', 'forProvider.manifest'],
]);
const OLM_GROUP = /operators\.coreos\.com\/v|olm\.operatorframework\.io\/v/;
const KIND_IN_TEXT = /\bkind"?:\s*["']?(Subscription|ClusterExtension|OperatorGroup)\b/;

export const mappingsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isRecord) : []);
export const mappingOf = (value: unknown): Fields => (isRecord(value) ? value : {});
const isForbidding = ({ complianceType }: Fields): boolean => String(complianceType).toLowerCase() === 'mustnothave';

/** The objects that applying a document would make: itself, or what it wraps. */
export function unwrap(document: unknown): Unwrapped[] {
  if (Array.isArray(document)) return document.flatMap(unwrap);
  if (!isRecord(document)) return [];
  if (Array.isArray(document.items)) return unwrap(document.items);
  const { apiVersion, kind } = document;
  const isTemplate = kind === 'Template' || String(apiVersion).startsWith('template.openshift.io/');
  if (isTemplate && Array.isArray(document.objects)) return unwrap(processTemplate(document));
  const spec = mappingOf(document.spec);
  if (!String(apiVersion).startsWith(ACM_GROUP)) {
    const path = HELD_AT.get(String(kind))?.split('.');
    const held = path ? unwrap(path.reduce((outer: unknown, name) => mappingOf(outer)[name], spec)) : [];
    const rest = { ...document, metadata: null, status: null, ...(path && { spec: { ...spec, [path[0]!]: null } }) };
    const hidden = !OLM_GROUP.test(String(apiVersion)) && olmKindIn(Object.values(rest));
    const skipped = `a ${hidden} within a ${kind ?? 'document'} was not checked, because olmscope does not know how that applies it.`;
    return [{ value: document }, ...held, ...(hidden ? [{ skipped }] : [])];
  }
  if (kind === 'PolicyGenerator')
    return [{ skipped: 'a PolicyGenerator was not checked. Check the folder of its kustomization instead.' }];
  if (kind === 'ConfigurationPolicy') return configuredBy(spec);
  if (kind === 'OperatorPolicy') return isForbidding(spec) ? [] : installedBy(spec);
  return mappingsIn(spec['policy-templates']).flatMap(({ objectDefinition }) => unwrap(objectDefinition));
}

/** The kind of an OLM object or patch that is nested in a value, or written out in its text. A mere reference is none. */
function olmKindIn(value: unknown): string | undefined {
  if (typeof value === 'string') return OLM_GROUP.test(value) ? KIND_IN_TEXT.exec(value)?.[1] : undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  const { apiVersion, kind, spec, data, patch } = mappingOf(value);
  const own = (spec ?? data ?? patch) ? olmKindIn(`${apiVersion} kind: ${kind}`) : undefined;
  return own ?? Object.values(value).map(olmKindIn).find(Boolean);
}

/** As `oc process` does with no parameter given. One with no default stays a placeholder. */
function processTemplate({ objects, parameters }: Fields): unknown {
  const defaults = new Map(mappingsIn(parameters).map((parameter) => [parameter.name, typedText(parameter, 'value')]));
  const fill = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(fill);
    if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, fill(inner)]));
    if (typeof value !== 'string') return value;
    return value.replace(/\$\{\{(\w+)\}\}|\$\{(\w+)\}/g, (whole, raw, text) => defaults.get(raw ?? text) ?? whole);
  };
  return fill(objects);
}

function configuredBy(spec: Fields): Unwrapped[] {
  let templates = spec['object-templates'];
  const raw = spec['object-templates-raw'];
  if (typeof raw === 'string') {
    const [document] = readDocuments(raw);
    if (document?.problem || /^\s*\{\{/m.test(raw)) {
      const skipped = 'the object-templates-raw of a policy is a Go template, so it was not checked.';
      return /Subscription|ClusterExtension|OperatorGroup/.test(raw) ? [{ skipped }] : [];
    }
    templates = document?.value;
  }
  const { include } = mappingOf(spec.namespaceSelector);
  return mappingsIn(templates)
    .filter((template) => !isForbidding(template))
    .flatMap(({ objectDefinition }) => unwrap(objectDefinition))
    .flatMap((each): Unwrapped[] => {
      if ('skipped' in each) return [each];
      const { value } = each;
      // One with a status and no spec only watches an object that something else makes.
      if (value.status && !value.spec) return [];
      const metadata = mappingOf(value.metadata);
      if (metadata.namespace || !Array.isArray(include)) return [{ value, isPartial: true }];
      return include.map((namespace) => ({
        value: { ...value, metadata: { ...metadata, namespace } },
        isPartial: true,
      }));
    });
}

/** An OperatorPolicy holds the spec of a Subscription, which is named after its package, and of its OperatorGroup. */
function installedBy({ subscription, operatorGroup }: Fields): Unwrapped[] {
  const { namespace, ...spec } = mappingOf(subscription);
  const { name, namespace: groupNamespace = namespace, ...groupSpec } = mappingOf(operatorGroup);
  const part = (kind: string, version: string, metadata: Fields, fields: Fields): Embedded => ({
    value: { apiVersion: `operators.coreos.com/${version}`, kind, metadata, spec: fields },
    isPartial: true,
  });
  return [
    { ...part('Subscription', 'v1alpha1', { name: spec.name, namespace }, spec), makesGroup: true },
    ...(name ? [part('OperatorGroup', 'v1', { name, namespace: groupNamespace }, groupSpec)] : []),
  ];
}
