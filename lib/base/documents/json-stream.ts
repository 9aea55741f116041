import { messageOf } from '@/lib/base/errors';
import { lineCounter, MAX_NESTING, tooDeep, type DocumentProblem, type SourceDocument } from './document';

/** A longer line is measured before it is parsed, so that absurd nesting is refused before it takes memory. */
const MAX_UNMEASURED_LINE = 2 ** 21;

/** Of a long text, this many characters in each stride are looked at for such nesting. */
const SAMPLE = { length: 2 ** 11, stride: 2 ** 17 };

/** JSON values one after another, with or without line breaks. `start` is where each begins in the text. */
export function* jsonDocuments(text: string): Generator<SourceDocument & { start: number }> {
  const lineAt = lineCounter(text);
  let previousLine = 0;
  for (let start = find(text, /\S/g, 0); start < text.length;) {
    const line = lineAt(start);
    let document =
      (line > previousLine && readWholeLine(text, start, line)) ||
      (previousLine === 0 && readWholeText(text, start, line)) ||
      readValue(text, start, line);
    if (document.problem) {
      // Whether it is JSON Lines or indented, the next document starts in the first column.
      const resume = find(text, /(?<=\n)\{/g, start + 1);
      document = { ...document, text: text.slice(start, resume) };
    }
    yield { ...document, start };
    previousLine = lineAt(start + document.text.length - 1);
    start = find(text, /\S/g, start + document.text.length);
  }
}

function find(text: string, pattern: RegExp, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

/** The quick way for JSON Lines. */
function readWholeLine(all: string, start: number, line: number): SourceDocument | undefined {
  const ahead = all.slice(start, start + MAX_UNMEASURED_LINE + 1);
  const end = ahead.indexOf('\n');
  if (end < 0 && ahead.length > MAX_UNMEASURED_LINE) return undefined;
  return readIfOneValue((end < 0 ? ahead : ahead.slice(0, end)).trimEnd(), line);
}

/** The quick way for one large value, such as a snapshot: measuring all of it would add a third to parsing it. */
function readWholeText(all: string, start: number, line: number): SourceDocument | undefined {
  if (all.length <= MAX_UNMEASURED_LINE) return undefined;
  for (let at = start; at < all.length; at += SAMPLE.stride) {
    let depth = 0;
    for (const bracket of all.slice(at, at + SAMPLE.length).match(/[[\]{}]/g) ?? []) {
      depth += bracket === '{' || bracket === '[' ? 1 : -1;
    }
    if (depth > MAX_NESTING) return undefined;
  }
  return readIfOneValue(all.slice(start).trimEnd(), line);
}

function readIfOneValue(text: string, line: number): SourceDocument | undefined {
  if (!text.endsWith('}')) return undefined;
  try {
    const value: object = JSON.parse(text);
    return nestsTooDeep(value, 1) ? { problem: tooDeep(line), text, line } : { value, text, line };
  } catch {
    return undefined;
  }
}

function nestsTooDeep(parent: object, depth: number): boolean {
  if (depth > MAX_NESTING) return true;
  // Plain loops, and no call for a leaf: a large snapshot has millions of values.
  if (Array.isArray(parent)) {
    for (let index = 0; index < parent.length; index++) {
      const child: unknown = parent[index];
      if (typeof child === 'object' && child !== null && nestsTooDeep(child, depth + 1)) return true;
    }
    return false;
  }
  for (const key in parent) {
    const child: unknown = parent[key as keyof object];
    if (typeof child === 'object' && child !== null && nestsTooDeep(child, depth + 1)) return true;
  }
  return false;
}

function readValue(all: string, start: number, line: number): SourceDocument {
  const end = endOfValue(all, start);
  if (end === undefined) return { problem: tooDeep(line), text: '', line };
  const text = all.slice(start, end);
  try {
    return { value: JSON.parse(text), text, line };
  } catch (error) {
    return { problem: describeSyntaxError(messageOf(error), text, line), text, line };
  }
}

/** Where the brackets balance, or the value is plainly broken. Nothing where it nests too deep. */
function endOfValue(text: string, start: number): number | undefined {
  let depth = 0;
  let previous = '';
  for (let at = start; at < text.length; at++) {
    const character = text[at]!;
    if (character <= ' ') continue;
    if (character === '"') at = endOfString(text, at);
    else if (character === '{' && depth > 0 && !':,['.includes(previous)) return at + 1;
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
    if (depth > MAX_NESTING) return undefined;
    if (depth <= 0) return at + 1;
    previous = character;
  }
  return text.length;
}

function endOfString(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** V8 gives either a position or a quoted excerpt around the fault. */
function describeSyntaxError(message: string, text: string, firstLine: number): DocumentProblem {
  const [, reason = message, position] = /^(.*?)(?: in JSON)? at position (\d+)/s.exec(message) ?? [];
  const [, token, cut, excerpt] = /^(Unexpected token '.'), (\.{3})?"(.*)"(?:\.{3})? is not/s.exec(message) ?? [];
  const at = excerpt ? text.indexOf(excerpt) + (cut ? 10 : 0) : Number(position ?? text.trimEnd().length);
  return { kind: 'invalid', message: `invalid JSON: ${token ?? reason}`, line: lineCounter(text, firstLine)(at) };
}
