import { readDocuments, typedText } from '@/lib/base/documents/parse';
import { Failure } from '@/lib/base/errors';
import { isKubeObject, isRecord, type KubeObject } from '@/lib/base/kube/objects';
import { ANNOTATIONS } from '@/lib/state/annotations';
import { WINDOW_ANNOTATION } from '@/lib/state/window';
import { mappingOf, unwrap, type Embedded } from './wrappers';

/** The kinds that `pins check` reads, with the fields of each on which its answer depends. */
const KINDS = {
  Subscription: {
    apiVersion: 'operators.coreos.com/v1alpha1',
    fields: ['name', 'channel', 'source', 'sourceNamespace', 'startingCSV', 'installPlanApproval'],
  },
  OperatorGroup: { apiVersion: 'operators.coreos.com/', fields: ['targetNamespaces'] },
  CatalogSource: { apiVersion: 'operators.coreos.com/', fields: [] },
  ClusterExtension: { apiVersion: 'olm.operatorframework.io/v1', fields: ['source', 'config.inline.watchNamespace'] },
  ClusterCatalog: { apiVersion: 'olm.operatorframework.io/v1', fields: ['priority', 'availabilityMode'] },
  Namespace: { apiVersion: 'v1', fields: [] },
};
type Kind = keyof typeof KINDS;

/** Of Go, Jinja, OpenShift, Flux, kustomize, envsubst and Argo CD's plugins. A range such as `<v2 >v1` is none. */
const PLACEHOLDER = /\{\{|\$[{(A-Za-z_]|<(?![vxX]\b|v\d)[A-Za-z_][^<>]*>/;
/** Outside a comment. */
const GO_ACTION = /^[^#\n]*\{\{/m;

export interface Declared<T extends KubeObject = KubeObject> extends Omit<Embedded, 'value'> {
  object: T;
  /** The file or the kustomization that it comes from. */
  file: string;
  /** The fields and annotations whose values a tool fills in later. */
  placeholders?: string[];
}

export interface Manifests {
  declared: Declared[];
  /** What could not be checked, each in a sentence that names its file. */
  skipped: { file: string; reason: string }[];
  /** Of any kind. */
  documents: number;
}

export function ofKind<T extends KubeObject>(declared: Declared[], kind: string): Declared<T>[] {
  return declared.filter(({ object }) => object.kind === kind) as Declared<T>[];
}

/** OLM's objects in one file. */
export function findManifests(text: string, file: string): Manifests {
  const documents = [...readDocuments(text)].filter(({ value, problem }) => problem || value != null);
  const template = (outcome: string): Manifests['skipped'] => [
    { file, reason: `${file} is a Go template, so ${outcome}. Render it first, as with helm template.` },
  ];
  // One branch of a template may well be valid YAML, so no document of such a file can be trusted.
  const isTemplate = documents.some(
    ({ value, problem, text }) => (problem || (isRecord(value) && !value.kind)) && GO_ACTION.test(text),
  );
  if (isTemplate) return { declared: [], skipped: template('it was not checked'), documents: documents.length };
  const problem = documents.find((each) => each.problem)?.problem;
  if (problem) throw new Failure(problem.kind, `${file}, line ${problem.line}: ${problem.message}.`);
  const found = manifestsAmong(
    documents.map(({ value }) => value),
    file,
  );
  const isNamed = found.skipped.length > 0 || found.declared.some(({ placeholders }) => placeholders);
  const hasAction = documents.some(({ value, text }) => GO_ACTION.test(text) && hasBareAction(value));
  return hasAction && !isNamed ? { ...found, skipped: template('only its plain objects were checked') } : found;
}

/** OLM's objects among documents, and within those that wrap others. */
export function manifestsAmong(documents: unknown[], file: string): Manifests {
  const found: Manifests = { declared: [], skipped: [], documents: documents.length };
  const skip = (reason: string): void => void found.skipped.push({ file, reason: `${file}: ${reason}` });
  for (const embedded of documents.flatMap(unwrap)) {
    if ('skipped' in embedded) {
      skip(embedded.skipped);
      continue;
    }
    const { value, ...origin } = embedded;
    const kind = kindOf(value, file);
    if (!kind) continue;
    const gap = whyUncheckable(kind, embedded);
    const placeholders = placeholdersIn(kind, value);
    if (!gap) {
      const object = requireShape(kind, value, file);
      found.declared.push({ object, file, ...origin, ...(placeholders.length > 0 && { placeholders }) });
    } else if (kind !== 'CatalogSource') skip(`one ${kind} was not checked, because ${gap}.`);
  }
  return found;
}

function kindOf({ apiVersion, kind, spec }: Record<string, unknown>, file: string): Kind | undefined {
  const has = (...fields: string[]): boolean => isRecord(spec) && fields.every((field) => field in spec);
  const known = Object.hasOwn(KINDS, String(kind)) ? (kind as Kind) : undefined;
  // Knative, ACM and others have Subscriptions too, so the group decides.
  const isOfOlm = known && String(apiVersion).split('/')[0] === KINDS[known].apiVersion.split('/')[0];
  if (isOfOlm && known !== 'Subscription' && known !== 'ClusterExtension') return known;
  const likeness = has('name', 'source', 'sourceNamespace')
    ? 'Subscription'
    : isRecord(spec) && isRecord(spec.source) && spec.source.sourceType === 'Catalog'
      ? 'ClusterExtension'
      : undefined;
  const meant = isOfOlm ? known : likeness;
  if (!meant || (kind === meant && apiVersion === KINDS[meant].apiVersion)) return meant;
  // A mistyped one must not pass the gate as some other kind.
  const given = `kind ${JSON.stringify(kind ?? null)} and apiVersion ${JSON.stringify(apiVersion ?? null)}`;
  throw new Failure('invalid', `${file} has a ${meant} with ${given}. Write ${meant} and ${KINDS[meant].apiVersion}.`);
}

function whyUncheckable(kind: Kind, { value, isPartial }: Embedded): string | undefined {
  const [metadata, spec] = [mappingOf(value.metadata), mappingOf(value.spec)];
  const place = {
    'metadata.name': metadata.name,
    'metadata.namespace': metadata.namespace,
    'spec.namespace': spec.namespace,
  };
  const open = Object.entries(place).find(([, field]) => hasPlaceholder(field));
  if (open) return `its ${open[0]} is a placeholder that has no value here`;
  const needed = {
    Subscription: [spec.name, spec.source, spec.sourceNamespace],
    ClusterExtension: [mappingOf(mappingOf(spec.source).catalog).packageName],
  };
  const isWhole = [metadata.name, ...(needed[kind as keyof typeof needed] ?? [])].every(Boolean);
  return isPartial && !isWhole ? 'the policy gives only a part of it' : undefined;
}

function placeholdersIn(kind: Kind, { metadata, spec }: Record<string, unknown>): string[] {
  const valueAt = (path: string): unknown => path.split('.').reduce((outer, name) => mappingOf(outer)[name], spec);
  const fields = [
    ...Object.entries(mappingOf(mappingOf(metadata).annotations)).filter(
      ([name]) => name === ANNOTATIONS.pin || name === WINDOW_ANNOTATION,
    ),
    ...KINDS[kind].fields.map((path) => [`spec.${path}`, valueAt(path)] as const),
  ];
  return fields.filter(([, field]) => hasPlaceholder(field)).map(([name]) => name);
}

export function isPlaceholder(field: unknown): boolean {
  return typeof field === 'string' ? PLACEHOLDER.test(field) : isRecord(field) && String({}) in field;
}

function hasPlaceholder(field: unknown): boolean {
  return (
    isPlaceholder(field) || (typeof field === 'object' && field !== null && Object.values(field).some(hasPlaceholder))
  );
}

/** YAML reads an unquoted `{{ action }}` as a mapping whose key is a mapping, and such a key is turned into text. */
function hasBareAction(field: unknown): boolean {
  return (
    typeof field === 'object' && field !== null && (String({}) in field || Object.values(field).some(hasBareAction))
  );
}

function requireShape(kind: Kind, object: unknown, file: string): KubeObject {
  if (!isKubeObject(object)) throw new Failure('invalid', `${file}: one ${kind} has no metadata.name that is text.`);
  const { metadata, spec } = object;
  const invalid = (what: string): Failure => new Failure('invalid', `${file}: ${kind} ${metadata.name} ${what}.`);
  if (!isRecord(spec) && (kind === 'Subscription' || kind === 'ClusterExtension')) {
    throw invalid('has no spec. If it is a patch, check the folder of its kustomization instead');
  }
  if (metadata.annotations != null && !isRecord(metadata.annotations)) {
    throw invalid('has annotations that are not a mapping');
  }
  if (metadata.namespace != null && typeof metadata.namespace !== 'string') {
    throw invalid(`has a namespace that is not text. Quote it: "${typedText(metadata, 'namespace') ?? 'NAME'}"`);
  }
  return object;
}
