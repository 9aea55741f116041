import { readdirSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Endpoint } from '@/lib/api/endpoint';
import { root } from './project.js';

export interface Declared extends Endpoint {
  /** Its name and its file in `lib/api`. */
  name: string;
  file: string;
}

export const TABLES_START = '<!-- `npm run generate` writes the rest of this page from lib/api. -->';

const HEADINGS = { read: 'Reads (GET)', post: 'Actions (POST)', change: 'Changes (POST)' };

export async function declaredEndpoints(): Promise<Declared[]> {
  const folder = path.join(root, 'lib/api');
  const declared: Declared[] = [];
  for (const file of readdirSync(folder).filter((name) => !name.endsWith('.test.ts'))) {
    const exported = Object.entries<Endpoint>(await import(path.join(folder, file)));
    declared.push(...exported.flatMap(([name, value]) => (value?.about ? { ...value, name, file } : [])));
  }
  return declared.sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function tablesOf(endpoints: Declared[]): string {
  const row = ({ path: route, about, input, name, file }: Declared): string =>
    `| \`${route}\` | ${fieldsOf(input)} | ${about.replaceAll('|', '\\|')} | [\`${name}\`](../lib/api/${file}) |`;
  const table = ([kind, heading]: string[]): string[] => [
    `\n## ${heading}\n`,
    '| Route under `/api/` | Input | What it gives or does | Declared as |\n|---|---|---|---|',
    ...endpoints.filter((endpoint) => endpoint.kind === kind).map(row),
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
