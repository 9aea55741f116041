import { Failure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import type { SourceDocument } from './document';
import { jsonDocuments } from './json-stream';
import { yamlDocuments } from './yaml-stream';

export { typedText } from './yaml-scalars';

const MAX_DOCUMENTS = 500_000;

/** Every document with its line, the empty and the broken included. */
export function* readDocuments(text: string): Generator<SourceDocument> {
  let count = 0;
  for (const document of yamlOrJsonDocuments(text)) {
    if (++count <= MAX_DOCUMENTS) yield document;
    else {
      const { line } = document;
      const message = `the file is over the limit of ${countOf(MAX_DOCUMENTS, 'document')}`;
      return yield { problem: { kind: 'too-large', message, line }, text: '', line };
    }
  }
}

/**
 * As in Kubernetes' `YAMLOrJSONDecoder`, text that starts with `{` is JSON, unless its first or second value fails and
 * the rest is YAML.
 */
function* yamlOrJsonDocuments(text: string): Generator<SourceDocument> {
  if (!/^\s*\{/.test(text)) return yield* yamlDocuments(text);
  let count = 0;
  for (const document of jsonDocuments(text)) {
    if (count++ < 2 && document.problem?.kind === 'invalid') {
      const rest = yamlDocuments(text.slice(document.start), document.line);
      const first = rest.next();
      if (first.done) return;
      if (!first.value.problem) {
        yield first.value;
        return yield* rest;
      }
    }
    yield document;
  }
}

/**
 * Every non-empty document in YAML or JSON text. `name` is what errors call the text.
 * A YAML key that is given twice keeps its last value, unless `uniqueKeys` refuses it.
 */
export function parseDocuments(text: string, name: string, { uniqueKeys = false } = {}): unknown[] {
  const values: unknown[] = [];
  for (const { value, problem, repeatedKeyLine } of readDocuments(text)) {
    if (problem) throw new Failure(problem.kind, `${name}, line ${problem.line}: ${problem.message}.`);
    if (uniqueKeys && repeatedKeyLine) {
      throw new Failure('invalid', `${name}, line ${repeatedKeyLine}: this key is given twice.`);
    }
    if (value != null) values.push(value);
  }
  return values;
}
