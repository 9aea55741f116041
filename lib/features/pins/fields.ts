import { closest, distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { typedText } from '@/lib/base/documents/parse';
import { isRecord, type KubeObject } from '@/lib/base/kube/objects';

/** Fields are optional unless `required` names them. */
function fields(shape: Record<string, z.ZodType>, ...required: string[]): z.ZodType {
  const entries = Object.entries(shape).map(([name, type]) => [name, required.includes(name) ? type : type.optional()]);
  return z.strictObject(Object.fromEntries(entries), {
    error: (issue) => (issue.code === 'unrecognized_keys' ? Object.keys(shape).join(' ') : undefined),
  });
}

const all = (type: z.ZodType, names: string): Record<string, z.ZodType> =>
  Object.fromEntries(names.split(' ').map((name) => [name, type]));

const TEXT = z.string();
const TEXTS = z.array(TEXT);
const LABELS = z.record(TEXT, TEXT);
/** Kubernetes' own types, whose insides are not checked. */
const MAPPING = z.looseObject({});
const SELECTOR = fields({
  matchLabels: LABELS,
  matchExpressions: z.array(fields({ key: TEXT, operator: TEXT, values: TEXTS }, 'key', 'operator')),
});
const METADATA = fields({
  ...all(TEXT, 'name namespace'),
  ...all(LABELS, 'labels annotations'),
  ...all(z.unknown(), 'generateName uid resourceVersion generation selfLink finalizers ownerReferences managedFields'),
  ...all(z.unknown(), 'creationTimestamp deletionTimestamp deletionGracePeriodSeconds'),
});

const OPERATOR_CONFIG = fields({
  ...all(LABELS, 'annotations nodeSelector'),
  affinity: fields(all(MAPPING, 'nodeAffinity podAffinity podAntiAffinity')),
  env: z.array(fields({ name: TEXT, value: TEXT, valueFrom: MAPPING }, 'name')),
  envFrom: z.array(fields({ prefix: TEXT, configMapRef: MAPPING, secretRef: MAPPING })),
  resources: fields({ limits: MAPPING, requests: MAPPING, claims: z.array(MAPPING) }),
  selector: SELECTOR,
  tolerations: z.array(fields({ ...all(TEXT, 'key operator value effect'), tolerationSeconds: z.int() })),
  volumeMounts: z.array(
    fields(
      { ...all(TEXT, 'name mountPath mountPropagation recursiveReadOnly subPath subPathExpr'), readOnly: z.boolean() },
      'name',
      'mountPath',
    ),
  ),
  volumes: z.array(MAPPING),
});

const CATALOG_FILTER = fields(
  {
    ...all(TEXT, 'packageName version'),
    channels: TEXTS,
    selector: SELECTOR,
    upgradeConstraintPolicy: z.enum(['CatalogProvided', 'SelfCertified']),
  },
  'packageName',
);

/** The `spec` of each kind, as its CRD has it. A test holds these to OLM's own. */
export const SPECS = {
  Subscription: fields(
    {
      ...all(TEXT, 'name source sourceNamespace channel startingCSV'),
      // The CRD takes any text, and OLM reads all but Manual as Automatic.
      installPlanApproval: z.enum(['Manual', 'Automatic']),
      config: OPERATOR_CONFIG,
    },
    'name',
    'source',
    'sourceNamespace',
  ),
  OperatorGroup: fields({
    targetNamespaces: TEXTS,
    selector: SELECTOR,
    serviceAccountName: TEXT,
    staticProvidedAPIs: z.boolean(),
    upgradeStrategy: z.enum(['Default', 'TechPreviewUnsafeFailForward']),
  }),
  CatalogSource: fields(
    {
      ...all(TEXT, 'sourceType image address configMap displayName description publisher'),
      ...all(MAPPING, 'grpcPodConfig icon'),
      priority: z.int(),
      secrets: TEXTS,
      updateStrategy: fields({ registryPoll: fields({ interval: TEXT }) }),
    },
    'sourceType',
  ),
  ClusterExtension: fields(
    {
      namespace: TEXT,
      serviceAccount: fields({ name: TEXT }, 'name'),
      source: fields({ sourceType: z.enum(['Catalog']), catalog: CATALOG_FILTER }, 'sourceType', 'catalog'),
      install: fields({
        preflight: fields({ crdUpgradeSafety: fields({ enforcement: z.enum(['None', 'Strict']) }, 'enforcement') }),
      }),
      config: fields(
        { configType: z.enum(['Inline']), inline: fields({ watchNamespace: TEXT, deploymentConfig: MAPPING }) },
        'configType',
        'inline',
      ),
      progressDeadlineMinutes: z.int(),
    },
    'namespace',
    'serviceAccount',
    'source',
  ),
  ClusterCatalog: fields(
    {
      source: fields(
        { type: z.enum(['Image']), image: fields({ ref: TEXT, pollIntervalMinutes: z.int() }, 'ref') },
        'type',
        'image',
      ),
      priority: z.int(),
      availabilityMode: z.enum(['Available', 'Unavailable']),
    },
    'source',
  ),
};

const VERSIONS: Record<string, string[]> = { OperatorGroup: ['v1', 'v1alpha2'], CatalogSource: ['v1alpha1'] };

const OBJECTS = new Map(
  Object.entries(SPECS).map(([kind, spec]) => {
    const versions = VERSIONS[kind]?.map((version) => `operators.coreos.com/${version}`);
    const apiVersion = versions ? z.enum(versions) : TEXT;
    return [kind, fields({ apiVersion, kind: TEXT, metadata: METADATA, spec, status: z.unknown() })];
  }),
);

export interface FieldFault {
  kind: 'unknown' | 'missing' | 'invalid';
  /** Such as `spec.config.env[0].value`. */
  path: string;
  value?: unknown;
  summary: string;
  advice: string;
}

const TYPES: Record<string, string> = {
  string: 'text',
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a whole number',
};

/** Where an object departs from its CRD. */
export function fieldFaultsOf(object: KubeObject): FieldFault[] {
  const { error } = OBJECTS.get(object.kind!)?.safeParse(withoutBlanks(object), { reportInput: true }) ?? {};
  return (error?.issues ?? []).flatMap((issue): FieldFault[] => {
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => unknownField(object, issue.path, key, issue.message.split(' ')));
    const [path, value] = [toDotPath(issue.path), issue.input];
    if (value === undefined)
      return [{ kind: 'missing', path, summary: `It has no ${path}, which is required.`, advice: 'Add it.' }];
    const fault = { kind: 'invalid', path, value } as const;
    if (issue.code === 'invalid_value') {
      const effect = path === 'spec.installPlanApproval' ? 'OLM takes for Automatic' : 'the API server refuses';
      const summary = `Its ${path} is ${JSON.stringify(value)}, which ${effect}.`;
      return [{ ...fault, summary, advice: `Write ${issue.values.join(' or ')}.` }];
    }
    const expected = TYPES[issue.code === 'invalid_type' ? issue.expected : 'int'] ?? 'a mapping';
    const parent = issue.path.slice(0, -1).reduce((outer: object, key) => outer[key as never], object);
    const typed = expected === 'text' && typedText(parent, issue.path.at(-1) as string);
    const advice = typed ? `Quote it: "${typed}".` : `Write ${expected}.`;
    return [{ ...fault, summary: `Its ${path} is not ${expected}, which the API server refuses.`, advice }];
  });
}

function unknownField({ kind }: KubeObject, parent: PropertyKey[], key: string, known: string[]): FieldFault {
  const path = toDotPath([...parent, key]);
  const near = known.find((name) => name.toLowerCase() === key.toLowerCase()) ?? closest(key, known);
  const isSlip = distance(near.toLowerCase(), key.toLowerCase()) <= 2;
  return {
    kind: 'unknown',
    path,
    summary: `${kind} has no field ${path}, so it is dropped or refused.`,
    advice: isSlip ? `Write ${near}.` : 'Correct its name or its indentation, or remove it.',
  };
}

/** The API server drops a null, and OLM reads an empty approval or source as none. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!isRecord(value)) return value;
  const isBlank = (key: string, inner: unknown): boolean =>
    inner === null || (inner === '' && /^(installPlanApproval|source)$/.test(key));
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) => (isBlank(key, inner) ? [] : [[key, withoutBlanks(inner)]])),
  );
}
