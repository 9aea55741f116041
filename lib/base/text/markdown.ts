import type { BlockContent, Heading, ListItem, PhrasingContent, TableRow } from 'mdast';
import { gfmTableToMarkdown } from 'mdast-util-gfm-table';
import { toMarkdown, type Options } from 'mdast-util-to-markdown';

type Nothing = undefined | null | false | '';

/** A string is always text: it can start no link, tag, mention or table cell, whoever wrote it. */
export type Inline = string | PhrasingContent | Nothing | Inline[];
export type Block = BlockContent | Nothing | Block[];

/** GitHub links addresses, mentions and issue numbers even when they are escaped. Only a comment inside one stops it. */
const INSIDE_AUTOLINK = /(?<=\/)(?=\/)|(?<=@)(?=\w)|(?<=#)(?=\d)|(?<=www)(?=\.)/i;

const OPTIONS: Options = {
  bullet: '-',
  extensions: [gfmTableToMarkdown({ tablePipeAlign: false })],
  // Strikethrough, mathematics, and an address in angle brackets that starts with a digit.
  unsafe: [...'~$<'].map((character) => ({ character, inConstruct: 'phrasing' })),
};

export function markdown(...blocks: Block[]): string {
  return toMarkdown({ type: 'root', children: present(blocks) }, OPTIONS).trimEnd();
}

export function code(text: string): Inline {
  // In a table, parsers disagree on whether a pipe after a backslash ends the cell.
  return text && { type: 'inlineCode', value: oneLine(text).replaceAll('\\|', '\\¦') };
}

export function strong(...content: Inline[]): Inline {
  const children = phrasing(content);
  return children.length > 0 && { type: 'strong', children };
}

export function heading(depth: Heading['depth'], ...content: Inline[]): Block {
  return { type: 'heading', depth, children: phrasing(content) };
}

export function paragraph(...content: Inline[]): Block {
  const children = phrasing(content);
  return children.length > 0 && { type: 'paragraph', children };
}

export function codeBlock(text: string | undefined, lang?: string): Block {
  return text && { type: 'code', lang, value: text.replace(/\r\n?/g, '\n') };
}

/** An item of `bullets` that has a list or a code block under its line. */
export function item(line: Inline, ...under: Block[]): ListItem {
  return { type: 'listItem', spread: false, children: present([paragraph(line), under]) };
}

/** Empty items are left out, and so is a list with none. */
export function bullets(items: (Inline | ListItem)[]): Block {
  const isItem = (each: Inline | ListItem): each is ListItem => (each as ListItem | undefined)?.type === 'listItem';
  const children = items.map((each) => (isItem(each) ? each : item(each))).filter((each) => each.children.length > 0);
  return children.length > 0 && { type: 'list', spread: false, children };
}

/** A table with no row is left out. */
export function table(header: Inline[], rows: Inline[][]): Block {
  const row = (cells: Inline[]): TableRow => ({
    type: 'tableRow',
    children: cells.map((cell) => ({ type: 'tableCell', children: phrasing([cell]) })),
  });
  return rows.length > 0 && { type: 'table', children: [header, ...rows].map(row) };
}

/** With nothing in its body, it says `ifEmpty`, or else is left out. */
export function section(title: Inline, body: Block, ifEmpty?: string): Block {
  const blocks = present([body]).length > 0 ? body : paragraph(ifEmpty);
  return blocks && [heading(2, title), blocks];
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ');
}

function present(blocks: Block[]): BlockContent[] {
  return blocks.flatMap((block) => (Array.isArray(block) ? present(block) : block || []));
}

function flatten(content: Inline[]): (string | PhrasingContent)[] {
  return content.flatMap((part) => (Array.isArray(part) ? flatten(part) : part || []));
}

function phrasing(content: Inline[]): PhrasingContent[] {
  // Neighbouring strings are joined first, since together they may spell what neither does alone.
  const parts: (string | PhrasingContent)[] = [];
  for (const part of flatten(content))
    parts.push(typeof part === 'string' && typeof parts.at(-1) === 'string' ? (parts.pop() as string) + part : part);
  return parts.flatMap((part, index) => {
    if (typeof part !== 'string') return part;
    const text = oneLine(index === 0 ? part.trimStart() : part);
    return (index === parts.length - 1 ? text.trimEnd() : text)
      .split(INSIDE_AUTOLINK)
      .filter(Boolean)
      .flatMap((value, at): PhrasingContent[] => [
        ...(at > 0 ? [{ type: 'html', value: '<!-- -->' } as const] : []),
        { type: 'text', value },
      ]);
  });
}
