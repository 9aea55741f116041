import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Family } from '@/server/features/rules/rules';
import { root } from './project.js';

const NOTICE = '`npm run generate` writes this file';

const textOf = (file: string): string => readFileSync(path.join(root, file), 'utf8');

/** The index of each `checks` folder, by its path. Bundlers share no way to import a whole folder. */
export function checkIndexes(): [file: string, text: string][] {
  const folders = readdirSync(path.join(root, 'lib'), { recursive: true, encoding: 'utf8' })
    .filter((name) => path.basename(name) === 'checks')
    .map((name) => path.join('lib', name));
  return folders.map((folder) => {
    const names = readdirSync(path.join(root, folder))
      .filter((name) => name.endsWith('.ts') && /^export default /m.test(textOf(path.join(folder, name))))
      .map((name) => path.basename(name, '.ts'))
      .sort();
    const local = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    const lines = [
      `// ${NOTICE}.`,
      ...names.map((name) => `import ${local(name)} from './${name}';`),
      '\n// prettier-ignore\nconst checks = [',
      ...names.map((name) => `  ${local(name)},`),
      '].flat();\n\nexport { checks };\n',
    ];
    return [path.join(folder, 'index.ts'), lines.join('\n')];
  });
}

/** The pages that are made from the code, by their paths. They load the checks, so the indexes come first. */
export async function generatedDocs(): Promise<[file: string, text: string][]> {
  const { FAMILIES } = await import('@/server/features/rules/rules');
  const { publicRoutes } = await import('@/server/http/public-api');
  const { TABLES_START, tablesOf } = await import('./http-doc');
  return [
    ['docs/rules.md', rulesPage(FAMILIES)],
    ['docs/http.md', textOf('docs/http.md').split(TABLES_START)[0] + tablesOf(await publicRoutes())],
  ];
}

function rulesPage(families: Family[]): string {
  const row = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const section = ({ title, commands, checks }: Family): string[] => [
    `\n## ${title}\n`,
    `Reported by ${commands.map((command) => `\`${command}\``).join(', ')}.\n`,
    '| Rule | Severity | When | What to do |\n|---|---|---|---|',
    ...checks.map(({ rule, title: name, severity, about, advice }) =>
      row([`\`${rule}\``, severity, `**${name}.** ${about}`, advice]),
    ),
  ];
  const introduction = [
    `# Rules\n\n<!-- ${NOTICE} from the checks. -->\n`,
    'These are all the checks that olmscope has, as `olmscope rules` lists them. The severity and advice are the usual ones. A',
    'finding gives its own where it knows more.',
  ];
  return `${[...introduction, ...families.flatMap(section)].join('\n')}\n`;
}
