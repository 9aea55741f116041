import yaml from 'js-yaml';
import { Failure, isFailure } from '@/lib/base/errors';
import { lineCounter, MAX_NESTING, tooDeep, type DocumentProblem, type SourceDocument } from './document';
import { KUBERNETES_SCHEMA, settleUnquoted, Unquoted } from './yaml-scalars';

/** With its aliases written out, a file may be this many times its size, plus the allowance. */
const MAX_ALIAS_GROWTH = 20;
const ALIAS_ALLOWANCE = 2 ** 22;

/** In one list or mapping. Each item costs far more memory than the few bytes that spell it. */
const MAX_ITEMS = 1_000_000;

/** What is left of a file's limit, in characters. */
interface Budget {
  left: number;
}

/**
 * Cuts at `---` lines as Kubernetes' `YAMLReader` does. So comments above the first separator make a document of their
 * own, whose value is null, while a separator on the first or last line makes none.
 */
export function* yamlDocuments(text: string, firstLine = 1): Generator<SourceDocument> {
  const lineAt = lineCounter(text, firstLine);
  const budget = { left: text.length * MAX_ALIAS_GROWTH + ALIAS_ALLOWANCE };
  let start = 0;
  for (const { 0: separator, index } of text.matchAll(/---(?<=(?:^|\n)---)[^\r\n]*(?:\r?\n)?/g)) {
    const isPlain = /^---\s*(#|$)/.test(separator);
    if (index === start && isPlain) continue;
    if (index > start) yield* readChunk(text.slice(start, index), lineAt(start), budget);
    if (budget.left < 0) return;
    if (!isPlain) {
      const line = lineAt(index);
      const message = 'invalid YAML: only a comment may follow --- on its line';
      yield { problem: { kind: 'invalid', message, line }, text: separator, line };
    }
    start = index + separator.length;
  }
  if (start < text.length) yield* readChunk(text.slice(start), lineAt(start), budget);
}

function readChunk(text: string, line: number, budget: Budget, repeatedKeyLine?: number): SourceDocument[] {
  if (/^%YAML [\d.]+\s*$/.test(text)) return [{ value: null, text, line }];
  let values: unknown[];
  try {
    const limits = { maxDepth: MAX_NESTING + 2, maxTotalMergeKeys: text.length * MAX_ALIAS_GROWTH };
    const listener = text.length > MAX_ITEMS ? itemCounter() : undefined;
    values = yaml.loadAll(text, null, {
      schema: KUBERNETES_SCHEMA,
      json: repeatedKeyLine !== undefined,
      listener,
      ...limits,
    });
  } catch (error) {
    if (isFailure(error, 'too-large'))
      return [{ problem: { kind: 'too-large', message: error.message, line }, text, line }];
    if (!(error instanceof yaml.YAMLException)) throw error;
    const at = line + error.mark.line;
    if (error.reason === 'duplicated mapping key' && !repeatedKeyLine) return readChunk(text, line, budget, at);
    return [{ problem: describeYamlError(error.reason, at, text), text, line }];
  }
  const problem = settle(values, new Set(), budget, line);
  if (problem) return [{ problem, text, line }];
  return (values.length > 0 ? values : [null]).map((value) => ({ value, repeatedKeyLine, text, line }));
}

/** Stops the parser as soon as one node has too many children. A mapping's keys count beside its values. */
function itemCounter(): (event: yaml.EventType) => void {
  const counts = [0];
  return (event) => {
    if (event === 'close') counts.pop();
    else if (++counts[counts.length - 1]! <= MAX_ITEMS) counts.push(0);
    else
      throw new Failure(
        'too-large',
        `a YAML list or mapping is over the limit of ${MAX_ITEMS.toLocaleString('en')} items`,
      );
  };
}

/** Text that was copied from a web page fails far from its cause, with a message that does not name it. */
const PASTED: [RegExp, string][] = [
  [/^```/m, 'remove the Markdown fence (```)'],
  [/^ *\u00a0|[:-]\u00a0/m, 'replace its no-break spaces (U+00A0) with plain ones'],
];

function describeYamlError(reason: string, line: number, text: string): DocumentProblem {
  if (reason.includes('maxDepth')) return tooDeep(line);
  if (reason.includes('maxTotalMergeKeys')) return tooManyAliases(line);
  const hints = PASTED.flatMap(([sign, hint]) => (sign.test(text) ? hint : []));
  return { kind: 'invalid', message: [`invalid YAML: ${reason}`, ...hints].join('; '), line };
}

function tooManyAliases(line: number): DocumentProblem {
  const message = `its YAML aliases expand past the limit of ${MAX_ALIAS_GROWTH} times its size`;
  return { kind: 'too-large', message, line };
}

/** Visits each value as often as aliases repeat it, which is what the limits are about. */
function settle(node: object, ancestors: Set<object>, budget: Budget, line: number): DocumentProblem | undefined {
  if (ancestors.has(node)) return { kind: 'invalid', message: 'a YAML alias refers to a value that holds it', line };
  if (ancestors.size > MAX_NESTING) return tooDeep(line);
  ancestors.add(node);
  const parent = node as Record<string, unknown>;
  for (const key of Array.isArray(node) ? node.keys() : Object.keys(parent)) {
    const value = parent[key];
    budget.left -= (typeof key === 'string' ? key.length : 1) + (typeof value === 'string' ? value.length : 4);
    if (budget.left < 0) return tooManyAliases(line);
    if (value instanceof Unquoted) settleUnquoted(parent, String(key), value);
    else if (typeof value === 'object' && value !== null) {
      const problem = settle(value, ancestors, budget, line);
      if (problem) return problem;
    }
  }
  ancestors.delete(node);
  return undefined;
}
