import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  stringify,
  type Node,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { Failure } from '@/lib/base/errors';

/*
 * Edits of one YAML or JSON document that splice its text, so that every other byte stays as its author wrote it.
 * Printing the parsed document again would keep its comments, but not its layout.
 */

/** Keys match in any case, as in Go. */
export type DocumentPath = (string | number)[];

type Collection = YAMLMap | YAMLSeq;

/** Sets a key of a mapping, which is added last if it is new. */
export function withValue(text: string, path: DocumentPath, value: unknown): string {
  const { parent, index } = locate(text, path);
  if (index < 0) return inserted(text, parent, parent.items.length, { [path.at(-1)!]: value });
  const old = childOf(parent, index);
  if (!isScalar(old) || typeof value !== 'string' || old.range![0] === old.range![1])
    return withValue(withoutMember(text, path), path, value);
  const quoted = { QUOTE_DOUBLE: JSON.stringify(value), QUOTE_SINGLE: `'${value.replaceAll("'", "''")}'` };
  return splice(text, old.range![0], endOf(text, old), quoted[old.type as keyof typeof quoted] ?? inFlow(text, value));
}

/** Puts an item into a list, at the place that ends the path. */
export function withItem(text: string, path: DocumentPath, value: unknown): string {
  return inserted(text, locate(text, path).parent, Number(path.at(-1)), [value]);
}

/** Removes a key or an item. Comments on the lines around it stay. */
export function withoutMember(text: string, path: DocumentPath): string {
  const { parent, index } = locate(text, path);
  const { items } = parent;
  if (index < 0 || index >= items.length) return text;
  const [start, end] = [startOf(text, parent, index), endOf(text, items[index])];
  const isOnOwnLine = !text.slice(lineStart(text, start), start).trim();
  if (!parent.flow && isOnOwnLine) return splice(text, lineStart(text, start), lineEnd(text, end), '');
  if (index + 1 < items.length) return splice(text, start, startOf(text, parent, index + 1), '');
  if (index > 0) return splice(text, endOf(text, items[index - 1]), end, '');
  return parent.flow ? splice(text, parent.range![0] + 1, parent.range![1] - 1, '') : splice(text, start, end, '');
}

/** A further document, in the manner of `model`, to follow it. */
export function documentAfter(model: string, value: unknown): string {
  if (isJson(model)) return withLineEnds(model, `\n${JSON.stringify(value, undefined, indentUnitOf(model))}`);
  return withLineEnds(model, `${model.endsWith('\n') ? '' : '\n'}---\n${inBlock(model, value)}`);
}

function locate(text: string, path: DocumentPath): { parent: Collection; index: number } {
  const indexIn = (parent: Collection, step: string | number): number =>
    isSeq(parent)
      ? Number(step)
      : parent.items.findLastIndex(({ key }) => String(key).toLowerCase() === String(step).toLowerCase());
  let node: unknown = parseDocument(text, { uniqueKeys: false }).contents;
  for (const step of path.slice(0, -1)) node = isCollection(node) ? childOf(node, indexIn(node, step)) : undefined;
  if (!isCollection(node))
    throw new Failure(
      'invalid',
      `Its ${path.findLast((step) => typeof step === 'string')} is not written out in place, as with a YAML alias.`,
    );
  return { parent: node, index: indexIn(node, path.at(-1)!) };
}

function childOf(parent: Collection, index: number): unknown {
  return isMap(parent) ? parent.items[index]?.value : parent.items[index];
}

/** `addition` is a collection of the parent's kind, with the one new member. */
function inserted(text: string, parent: Collection, index: number, addition: object): string {
  const { items, flow, range } = parent;
  if (items.length === 0) return splice(text, range![0], range![1], inFlow(text, addition));
  const isLast = index >= items.length;
  const start = startOf(text, parent, isLast ? items.length - 1 : index);
  const end = endOf(text, items[index - 1]);
  const before = text.slice(lineStart(text, start), start);
  const margin = before.replace(/\S/g, ' ');
  if (!flow) {
    const lines = inBlock(text, addition).replace(/^(?=.)/gm, margin);
    // After the item before it, so that a comment stays above the item that it is about.
    const at = index > 0 ? lineEnd(text, end) : aboveComments(text, lineStart(text, start));
    return splice(text, at, at, at > 0 && text[at - 1] !== '\n' ? `\n${lines.trimEnd()}` : lines);
  }
  const isSpread = !before.trim();
  const member =
    isSpread && isJson(text)
      ? JSON.stringify(addition, undefined, indentUnitOf(text))
          .split('\n')
          .slice(1, -1)
          .map((line) => line.slice(indentUnitOf(text).length))
          .join(`\n${margin}`)
      : inFlow(text, addition).slice(1, -1);
  const separator = isSpread ? `,\n${margin}` : isJson(text) && !/, /.test(text) ? ',' : ', ';
  return isLast ? splice(text, end, end, separator + member) : splice(text, start, start, member + separator);
}

/** In a block list, where its dash is. */
function startOf(text: string, parent: Collection, index: number): number {
  const item = parent.items[index];
  const [start] = ((isPair(item) ? item.key : item) as Node).range!;
  if (!isSeq(parent) || parent.flow) return start;
  const from = index === 0 ? lineStart(text, parent.range![0]) : lineEnd(text, endOf(text, parent.items[index - 1]));
  return (
    from + /^[ \t]*(?=-(\s|$))/m.exec(text.slice(from))!.index + parent.range![0] - lineStart(text, parent.range![0])
  );
}

/** Where its last value ends. A block's own range runs on over the comments that follow it. */
function endOf(text: string, item: unknown): number {
  if (isPair(item)) return endOf(text, item.value ?? item.key);
  if (isCollection(item) && !item.flow) return endOf(text, item.items.at(-1));
  return isNode(item) ? text.slice(0, item.range![1]).trimEnd().length : 0;
}

const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);
const lineEnd = (text: string, at: number): number => text.indexOf('\n', at) + 1 || text.length;

function aboveComments(text: string, at: number): number {
  const above = lineStart(text, at - 1);
  return at > 0 && text.slice(above, at).trimStart().startsWith('#') ? aboveComments(text, above) : at;
}

const isJson = (text: string): boolean => /^\s*\{\s*"/.test(text);
const indentUnitOf = (text: string): string => /^\s*\{\r?\n([ \t]+)/.exec(text)?.[1] ?? '';
const withLineEnds = (model: string, text: string): string =>
  model.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;

function splice(text: string, start: number, end: number, middle: string): string {
  return text.slice(0, start) + withLineEnds(text, middle) + text.slice(end);
}

/** kubectl and opm read YAML 1.1, where `no` and `4.10` need quotes. */
const STYLE = { version: '1.1', lineWidth: 0, singleQuote: true, directives: false } as const;

function inBlock(model: string, value: unknown): string {
  const [, key = '', dash = ''] = /^([ -]*)[\w"']+:[ \t]*\r?\n(?:\s*#.*\n)*( *)- /m.exec(model) ?? [];
  return stringify(value, { ...STYLE, indentSeq: dash.length > key.length });
}

function inFlow(model: string, value: unknown): string {
  if (isJson(model)) return JSON.stringify(value);
  return stringify([value], { ...STYLE, collectionStyle: 'flow', flowCollectionPadding: false })
    .trim()
    .slice(1, -1);
}
