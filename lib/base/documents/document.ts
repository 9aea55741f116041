import { Failure } from '../errors';

/** One document of a file. A broken one has a `problem`, and spoils no other. */
export interface SourceDocument {
  value?: unknown;
  problem?: DocumentProblem;
  /** Where a key is given twice. As in Kubernetes, the last value counts. */
  repeatedKeyLine?: number;
  text: string;
  /** The line on which `text` starts. */
  line: number;
}

export interface DocumentProblem {
  kind: 'invalid' | 'too-large';
  message: string;
  line: number;
}

export const MAX_NESTING = 200;

export function tooDeep(line: number): DocumentProblem {
  return { kind: 'too-large', message: `it nests deeper than the limit of ${MAX_NESTING} levels`, line };
}

/** Gives the line of each position, which must be asked for in rising order. */
export function lineCounter(text: string, firstLine = 1): (position: number) => number {
  let line = firstLine;
  let nextBreak = text.indexOf('\n');
  return (position) => {
    for (; nextBreak >= 0 && nextBreak < position; line++) nextBreak = text.indexOf('\n', nextBreak + 1);
    return line;
  };
}

/** The first line with content: past separators, comments and blank lines. */
export function contentLine({ text, line }: SourceDocument): number {
  if (text.startsWith('{')) return line;
  return lineCounter(text, line)(text.search(/^(?!---)[ \t]*[^\s#]/m));
}

/** For each one-word value of a field, the first line on which it stands. `field` must be a plain word. */
export function linesOfField({ text, line }: SourceDocument, field: string): Map<string, number> {
  const lineAt = lineCounter(text, line);
  const lines = new Map<string, number>();
  for (const match of text.matchAll(new RegExp(`\\b${field}["']?:[ \\t]*["']?([^\\s"',}]*)`, 'gi'))) {
    if (!lines.has(match[1]!)) lines.set(match[1]!, lineAt(match.index));
  }
  return lines;
}

export const MAX_FILE_BYTES = 400 * 2 ** 20;

export function refuseLargeFile(name: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new Failure('too-large', `${name} is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB.`);
}

/** The items of text that should hold JSON, such as an annotation: a list, or one value. Anything else holds none. */
export function jsonItemsIn(text: string | undefined): unknown[] {
  try {
    return [JSON.parse(text ?? '')].flat();
  } catch {
    return [];
  }
}
