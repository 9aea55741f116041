/** The quoted label of a node or an arrow. Entity codes keep quotes, HTML, Markdown and directives from meaning anything. */
export function mermaidLabel(lines: string[]): string {
  const escape = (line: string): string =>
    line.replace(/[^\p{L}\p{N} .,()+-]/gu, (character) => `#${character.codePointAt(0)};`);
  return `"${lines.map(escape).join('<br>') || ' '}"`;
}
