/** Controls, the marks that reorder text, and Unicode's own line breaks. */
const STEERS_TERMINAL = /[^\P{Cc}\t]|[\p{Bidi_Control}\u2028\u2029]/gu;
/** Those of them that `JSON.stringify` does not escape. */
const STEERS_IN_JSON = /[\x7f-\x9f\p{Bidi_Control}\u2028\u2029]/gu;

const hexOf = (character: string, digits: number): string => character.charCodeAt(0).toString(16).padStart(digits, '0');

/** Text from a catalog or a cluster must not steer the terminal or forge a line, so such characters become escapes. */
export function harmless(line: string): string {
  return line.replace(STEERS_TERMINAL, (character) =>
    character > '\xff' ? `\\u${hexOf(character, 4)}` : `\\x${hexOf(character, 2)}`,
  );
}

/** With `indent` 0 it is one line. */
export function harmlessJson(value: unknown, indent = 2): string {
  return JSON.stringify(value, undefined, indent).replace(STEERS_IN_JSON, (character) => `\\u${hexOf(character, 4)}`);
}

/** A message of several lines, such as OLM's own, marked so that none of them passes for the report's. */
export function quotedLines(text: string, indent = '    '): string[] {
  return text.split(/\r?\n/).map((line) => `${indent}| ${line}`);
}

/** Rows in aligned columns. */
export function tableLines(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(harmless));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
