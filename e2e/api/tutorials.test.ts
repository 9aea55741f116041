import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '@/server/testing/scratch';
import { projectRoot } from '@/server/testing/shared';
import { CLI } from '../support/app';

const FOLDER = path.join(projectRoot, 'docs/tutorials');

function inShell(command, cwd): Promise<string> {
  const env = { PATH: process.env.PATH, NODE: process.execPath, CLI, OLMSCOPE_SANDBOX_STEP_MS: '20' };
  const script = `exec 2>&1; olmscope() { "$NODE" "$CLI" "$@"; }; ${command}`;
  return new Promise((resolve) => {
    execFile('sh', ['-c', script], { cwd, env }, (_, output) => resolve(output)).stdin.end();
  });
}

/** The lines that a tutorial shows are some of the output's, in order. In them, … stands for any text. */
function asPattern(lines) {
  const escaped = lines.map((line) => line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '.*'));
  return new RegExp(escaped.map((line) => `^${line}$`).join('[^]*'), 'm');
}

describe.each(readdirSync(FOLDER).filter((file) => file.endsWith('.md')))('the tutorial %s', (file) => {
  const text = readFileSync(path.join(FOLDER, file), 'utf8');

  test('has commands that print what it shows', async () => {
    const cwd = scratch();
    cpSync(FOLDER, cwd, { recursive: true });
    const blocks = [...text.matchAll(/^```console\n([^]*?)^```/gm)].map(([, block]) => block);
    const runs = blocks.flatMap((block) => block.split(/^\$ /m).slice(1));
    expect(runs.length).toBeGreaterThan(0);
    for (const [command, ...shown] of runs.map((run) => run.trimEnd().split('\n'))) {
      expect(await inShell(command, cwd), command).toMatch(shown.length > 0 ? asPattern(shown) : /^$/);
    }
  });

  test('has pictures and links that lead to a file', () => {
    const targets = [...text.matchAll(/\]\(([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(path.join(FOLDER, target)))).toEqual([]);
  });
});
