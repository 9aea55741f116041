import type { PublicRoute } from '@/server/http/public-api';

export const TABLES_START = '<!-- `npm run generate` writes the rest of this page from the table of operations. -->';

export function tablesOf(routes: PublicRoute[]): string {
  const row = ({ method, path, input }: PublicRoute): string => {
    const fields = Object.entries(input.shape).map(
      ([name, schema]) => `\`${name}${schema.safeParse(undefined).success ? '?' : ''}\``,
    );
    return `| \`${method} /api${path}\` | ${fields.join(', ')} |`;
  };
  return `${[TABLES_START, '', '| Route | Input |', '|---|---|', ...routes.map(row)].join('\n')}\n`;
}
