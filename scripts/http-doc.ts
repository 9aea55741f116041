import * as z from 'zod';
import type { Operation } from '@/server/session/operation';

export const TABLES_START = '<!-- `npm run generate` writes the rest of this page from the table of operations. -->';

const HEADINGS = { read: 'Reads (GET)', action: 'Actions (POST)', change: 'Changes (POST)' };

export function tablesOf(operations: Operation[]): string {
  const row = ({ name, about, input }: Operation): string =>
    `| \`${name}\` | ${fieldsOf(input)} | ${about.replaceAll('|', '\\|')} |`;
  const sorted = operations.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const table = ([kind, heading]: string[]): string[] => [
    `\n## ${heading}\n`,
    '| Route under `/api/` | Input | What it gives or does |\n|---|---|---|',
    ...sorted.filter((operation) => operation.kind === kind).map(row),
  ];
  return `${[TABLES_START, ...Object.entries(HEADINGS).flatMap(table)].join('\n')}\n`;
}

function fieldsOf(input: z.ZodType): string {
  const describe = (schema: z.core.JSONSchema.JSONSchema): string => {
    const { properties = {}, required = [], allOf, anyOf = schema.oneOf } = schema;
    if (allOf) return allOf.map(describe).join(', ');
    if (anyOf) return anyOf.map(describe).join('; or ');
    return Object.keys(properties)
      .map((name) => `\`${name}${required.includes(name) ? '' : '?'}\``)
      .join(', ');
  };
  return describe(z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }));
}
