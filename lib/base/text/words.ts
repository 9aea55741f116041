// Starting Intl would add some 20 ms to every command, so the usual cases do without it.

export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${count < 1000 ? count : count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}

/** "a, b and c", or "a, b and 5 more" past the limit. */
export function listOf(words: string[], limit = 5): string {
  const shown = words.length > limit ? [...words.slice(0, limit - 1), `${words.length - limit + 1} more`] : words;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** The sentences of some texts, each only once. */
export function sayOnce(texts: string[]): string[] {
  return [...new Set(texts.flatMap((text) => text.split(/(?<=\.) (?=[A-Z])/)))];
}

/** Byte order, as Go sorts: the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
