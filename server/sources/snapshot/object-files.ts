import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { refuseLargeFile } from '@/lib/base/documents/document';
import { readDocuments } from '@/lib/base/documents/parse';
import { Failure, isFailure, messageOf } from '@/lib/base/errors';
import { isKubeObject, isRecord, type KubeObject } from '@/lib/base/kube/objects';
import { sanitize } from '@/lib/base/kube/sanitize';

const TOP_LEVEL_KEY = /^\ufeff?([A-Za-z]\w*):(?=\s|$)/gm;

interface Part {
  text: string;
  line: number;
}

/** The objects in what kubectl printed, once or several times into one file. `name` is what errors call the text. */
export function objectsInText(text: string, name: string): KubeObject[] {
  const values: unknown[] = [];
  for (const { value, problem, text: document, line, repeatedKeyLine } of readDocuments(withoutTicketMarkup(text))) {
    // The byte order mark of an appended file may be a syntax error, or hide that its first key is a repeated one.
    const mayBeAppended = !document.startsWith('{') && (repeatedKeyLine || document.includes('\n\ufeff'));
    const parts = mayBeAppended ? splitAppended(document, name, line) : [];
    if (parts.length > 1) for (const part of parts) values.push(valueOf(part, name));
    else if (problem) throw new Failure(problem.kind, `${name}, line ${problem.line}: ${problem.message}.`);
    else if (value != null) values.push(value);
  }
  return values.flatMap(itemsOf).map((item, position) => {
    if (isKubeObject(item)) return sanitize(item);
    const expected = 'A snapshot is what kubectl get … -o json or -o yaml prints.';
    throw new Failure('invalid', `${name}: item ${position + 1} lacks apiVersion, kind or metadata.name. ${expected}`);
  });
}

/** A code fence, or a prompt with the command that printed the objects. */
const TICKET_MARKUP = /^\ufeff?[ \t]*(?:```\w*|~~~\w*|(?:[^\n"]{0,80}[$%>] )?(?:kubectl|oc) [^\n]*)[ \t\r]*$/gm;

/** Text that was copied from a ticket or a terminal. The lines keep their numbers. */
function withoutTicketMarkup(text: string): string {
  const isCopied = text.slice(0, 500).trimStart().search(TICKET_MARKUP) === 0;
  return isCopied ? text.replace(TICKET_MARKUP, (line) => (/^\s{2,}/.test(line) ? line : '')) : text;
}

export async function textOfStream(stream: AsyncIterable<Buffer>, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      refuseLargeFile(name, (size += chunk.length));
      chunks.push(chunk);
    }
  } catch (error) {
    throw isFailure(error) ? error : new Failure('invalid', `${name} cannot be read: ${messageOf(error)}`);
  }
  return legacyHookDecode(Buffer.concat(chunks));
}

/**
 * `kubectl get … -o yaml >> FILE` writes no `---`, and YAML would keep only the last List. The next one begins where
 * `apiVersion` or `kind` comes again.
 */
function splitAppended(text: string, name: string, firstLine: number): Part[] {
  const starts = [0];
  const seen = new Set<string>();
  for (const { 1: key, index } of text.matchAll(TOP_LEVEL_KEY)) {
    if (seen.has(key!)) {
      if (key !== 'apiVersion' && key !== 'kind') {
        const line = firstLine + breaksIn(text.slice(0, index));
        const advice = 'If several outputs were appended to this file, put a line with --- between them.';
        throw new Failure('invalid', `${name}, line ${line}: "${key}" is given twice. ${advice}`);
      }
      starts.push(index);
      seen.clear();
    }
    seen.add(key!);
  }
  let line = firstLine;
  return starts.map((start, at) => {
    const part = { text: text.slice(start, starts[at + 1]).replace(/^\ufeff/, ''), line };
    line += breaksIn(part.text);
    return part;
  });
}

function valueOf({ text, line }: Part, name: string): unknown {
  const [{ value, problem } = {}] = readDocuments(text);
  if (problem) throw new Failure(problem.kind, `${name}, line ${line + problem.line - 1}: ${problem.message}.`);
  return value;
}

const breaksIn = (text: string): number => text.split('\n').length - 1;

/** In the API server's own lists, such as `PodList`, the items leave out their type. */
function itemsOf(document: unknown): unknown[] {
  if (Array.isArray(document)) return document.flatMap(itemsOf);
  if (!isRecord(document) || !String(document.kind).endsWith('List') || !('items' in document)) return [document];
  const kind = String(document.kind).slice(0, -'List'.length);
  const items = Array.isArray(document.items) ? document.items : [];
  return kind
    ? items.map((item) => (isRecord(item) ? { apiVersion: document.apiVersion, kind, ...item } : item))
    : items;
}
