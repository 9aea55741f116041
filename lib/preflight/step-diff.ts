import { structuredPatch } from 'diff';
import type { Fact } from '@/lib/base/check/fact';
import { toYaml } from '@/lib/base/documents/yaml';
import { cleanManifest } from '@/lib/base/kube/clean-manifest';
import { isRecord, type KubeObject } from '@/lib/base/kube/objects';
import { compareText } from '@/lib/base/text/words';

const MAX_CHANGED_LINES = 5000;

export interface Hunk {
  /** The keys that lead to its first line, such as `spec.install.spec`. */
  path: string;
  /** Each starts with `+`, `-` or a space. */
  lines: string[];
}

export interface StepDetail {
  yaml: string;
  comparison:
    | { kind: 'new' | 'same' }
    | { kind: 'changed'; against: string; hunks: Hunk[] }
    | { kind: 'not-checked'; reason: string };
}

/** What the API server or OLM fills in, which is no change. */
const DEFAULTED = new Map([
  ['Service', ['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy']],
  ['ClusterServiceVersion', ['replaces']],
]);
const DEFAULT_VALUES = new Map<string, Record<string, unknown>>([
  ['Service', { type: 'ClusterIP', sessionAffinity: 'None', internalTrafficPolicy: 'Cluster' }],
  ['CustomResourceDefinition', { conversion: { strategy: 'None' } }],
  ['ClusterServiceVersion', { cleanup: { enabled: false } }],
]);

export function detailOf(planned: KubeObject, installed: Fact<KubeObject | undefined>): StepDetail {
  const yaml = toYaml(planned);
  if (!installed.known) return { yaml, comparison: { kind: 'not-checked', reason: installed.reason } };
  if (!installed.value) return { yaml, comparison: { kind: 'new' } };

  const [before, after] = [comparable(installed.value), comparable(planned)];
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_CHANGED_LINES });
  if (!patch) {
    const reason = `More than ${MAX_CHANGED_LINES.toLocaleString('en')} lines differ.`;
    return { yaml, comparison: { kind: 'not-checked', reason } };
  }
  if (patch.hunks.length === 0) return { yaml, comparison: { kind: 'same' } };
  const lines = after.split('\n');
  const hunks = patch.hunks.map((hunk) => ({ path: pathTo(lines, hunk.newStart - 1), lines: hunk.lines }));
  const against = `${installed.value.kind} ${installed.value.metadata.name}`;
  return { yaml, comparison: { kind: 'changed', against, hunks } };
}

function comparable(object: KubeObject): string {
  const { metadata, spec, ...rest } = cleanManifest(object);
  const { namespace, ...identity } = metadata;
  const defaults = DEFAULT_VALUES.get(object.kind) ?? {};
  const isAuthored = ([key, value]: [string, unknown]): boolean =>
    !DEFAULTED.get(object.kind)?.includes(key) && JSON.stringify(value) !== JSON.stringify(defaults[key]);
  const authored = isRecord(spec) ? Object.fromEntries(Object.entries(spec).filter(isAuthored)) : spec;
  return toYaml(normalize({ ...rest, metadata: identity, spec: authored }));
}

/** Sorts keys, and drops the empty `resources: {}` and the like that Go adds when it writes an object back. */
function normalize(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(normalize);
  if (!isRecord(value)) return value;
  const isFiller = (key: string, child: unknown): boolean =>
    child === null || (GO_STRUCTS.includes(key) && isRecord(child) && Object.keys(child).length === 0);
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, child]) => [key, normalize(child)] as const)
      .filter(([key, child]) => !isFiller(key, child))
      .sort(([a], [b]) => compareText(a, b)),
  );
}

const GO_STRUCTS = [
  'resources',
  'strategy',
  'metadata',
  'provider',
  'apiservicedefinitions',
  'customresourcedefinitions',
];

function pathTo(lines: string[], index: number): string {
  const indentOf = (line: string): number => line.search(/[^ -]/);
  const keys: string[] = [];
  for (let indent = indentOf(lines[index] ?? ''); indent > 0 && index-- > 0;) {
    const line = lines[index]!;
    if (indentOf(line) < 0 || indentOf(line) >= indent) continue;
    indent = indentOf(line);
    keys.unshift(line.slice(indent).split(':')[0]!);
  }
  return keys.filter((key) => key !== 'properties').join('.');
}
