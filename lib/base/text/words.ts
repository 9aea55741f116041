const LIST_FORMAT = new Intl.ListFormat('en-GB');

export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}

/** "a, b and c", or "a, b and 5 more" past the limit. */
export function listOf(words: string[], limit = 5): string {
  const shown = words.length > limit ? [...words.slice(0, limit - 1), `${words.length - limit + 1} more`] : words;
  return LIST_FORMAT.format(shown);
}

/** The sentences of some texts, each only once. */
export function sayOnce(texts: string[]): string[] {
  return [...new Set(texts.flatMap((text) => text.split(/(?<=\.) (?=[A-Z])/)))];
}

/** Byte order, as Go sorts: the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
