import type { Arrow, Box, Chip, Drawing } from '../drawing';

const LINE_LENGTH = 44;

/** All that a box says, line by line, for a tool that lays the graph out itself. */
export function linesOf(box: Box, drawing: Drawing): string[] {
  const tags = box.tags.map(({ text, note }) => (note ? `${text}: ${note}` : text));
  const members = box.kind === 'lane' ? cellLines(box, drawing) : wrap(box.chips.map(({ text }) => text));
  const selected = box.kind === 'group' ? box.chips.filter((chip) => chip.selected) : [];
  return [box.title, box.note, ...members, ...selected.map(({ text }) => `Selected: ${text}`), ...tags].filter(Boolean);
}

/** Without the picture's key, even a plain arrow needs its words. */
export function wordsOn({ label, kind, role }: Arrow): string {
  return `${label || kind}${role === 'not-taken' ? ', not taken' : ''}`;
}

function wrap(words: string[]): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const fits = lines.length > 0 && lines.at(-1)!.length + word.length < LINE_LENGTH;
    lines.push(fits ? `${lines.pop()}, ${word}` : word);
  }
  return lines;
}

/** Neither tool draws a table, so a lane lists its cells. Neighbours that read alike share a line. */
function cellLines({ chips }: Box, { labels }: Drawing): string[] {
  const columns = labels.filter(({ kind }) => kind === 'column');
  const places = new Map(columns.map(({ bundle }, place) => [bundle, place]));
  const runs: { first: number; last: number; fate: string }[] = [];
  for (const chip of chips) {
    const [place, fate, run] = [places.get(chip.bundle)!, fateOf(chip), runs.at(-1)];
    if (run?.fate === fate && run.last === place - 1) run.last = place;
    else runs.push({ first: place, last: place, fate });
  }
  return runs.map(
    ({ first, last, fate }) => `${columns[first]!.text}${first < last ? ` to ${columns[last]!.text}` : ''}: ${fate}`,
  );
}

function fateOf({ text, outside }: Chip): string {
  if (!/^\d/.test(text)) return text === '×' ? 'no route' : 'head';
  return `${text} ${text === '1' ? 'hop' : 'hops'}${outside ? ' after a switch' : ''}`;
}
