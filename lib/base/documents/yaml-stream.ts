import yaml from 'js-yaml';
import { Failure, isFailure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import { lineCounter, MAX_NESTING, tooDeep, type DocumentProblem, type SourceDocument } from './document';
import { KUBERNETES_SCHEMA, settleUnquoted, Unquoted } from './yaml-scalars';

/** With its aliases written out, a file may be this many times its size, plus the allowance. */
const MAX_ALIAS_GROWTH = 20;
const ALIAS_ALLOWANCE = 2 ** 22;

/** In one list or mapping. Each item costs far more memory than the few bytes that spell it. */
const MAX_ITEMS = 1_000_000;

/** The same goes for short lists. Manifests have twice this many characters to a value, and a small file may be denser. */
const MIN_VALUE_CHARACTERS = 8;
const VALUE_ALLOWANCE = 500_000;

/** What is left of a file's limits. */
interface Budget {
  /** In characters, with aliases written out. */
  left: number;
  /** Grows with the text that has been read. Absent where the file is too small to run out. */
  values?: number;
}

/**
 * Cuts at `---` lines as Kubernetes' `YAMLReader` does. So comments above the first separator make a document of their
 * own, whose value is null, while a separator on the first or last line makes none.
 */
export function* yamlDocuments(text: string, firstLine = 1): Generator<SourceDocument> {
  const lineAt = lineCounter(text, firstLine);
  const budget = {
    left: text.length * MAX_ALIAS_GROWTH + ALIAS_ALLOWANCE,
    values: text.length > VALUE_ALLOWANCE ? VALUE_ALLOWANCE : undefined,
  };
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
    const listener = budget.values === undefined ? undefined : valueCounter(budget);
    values = yaml.loadAll(text, null, {
      schema: KUBERNETES_SCHEMA,
      json: repeatedKeyLine !== undefined,
      listener,
      ...limits,
    });
  } catch (error) {
    if (isFailure(error, 'too-large')) {
      budget.left = -1;
      return [{ problem: { kind: 'too-large', message: error.message, line }, text, line }];
    }
    if (!(error instanceof yaml.YAMLException)) throw error;
    const at = line + error.mark.line;
    if (error.reason === 'duplicated mapping key' && !repeatedKeyLine) return readChunk(text, line, budget, at);
    return [{ problem: describeYamlError(error.reason, at, text), text, line }];
  }
  const problem = settle(values, new Set(), budget, line);
  if (problem) return [{ problem, text, line }];
  return (values.length > 0 ? values : [null]).map((value) => ({ value, repeatedKeyLine, text, line }));
}

/** Stops the parser as soon as it has met too many values. A mapping's keys count beside its values. */
function valueCounter(budget: Budget): (event: yaml.EventType, state: yaml.State) => void {
  const counts = [0];
  let read = 0;
  return (event, { position }) => {
    if (event === 'close') return void counts.pop();
    if (++counts[counts.length - 1]! > MAX_ITEMS)
      throw new Failure('too-large', `a YAML list or mapping is over the limit of ${countOf(MAX_ITEMS, 'item')}`);
    counts.push(0);
    budget.values! += (position - read) / MIN_VALUE_CHARACTERS - 1;
    read = position;
    if (budget.values! >= 0) return;
    const limit = `${countOf(VALUE_ALLOWANCE, 'value')}, and one more for every ${MIN_VALUE_CHARACTERS} characters`;
    throw new Failure('too-large', `this YAML is over the limit of ${limit}`);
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
