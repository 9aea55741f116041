import { spawnSync } from 'node:child_process';
import { existsSync, openSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { chain } from '@/lib/catalog/testing/packages';
import { CLI, runCli, spawnCli } from '../support/app';
import { catalogText, writeScratch } from '../support/files';
import { writeFolder } from '../support/folders';

const PIPE_BYTES = 65_536;
const FORGED = 'x\nerror forged\u202e\u009b\u001b[2J';
const catalog = (options = {}) => writeScratch('kettle.json', catalogText(chain('1.0.0', '1.1.0'), options));

describe('standard output', () => {
  it.runIf(existsSync('/dev/full')).each([[['--json']], [[]]])('exits 2 where it cannot be written: %j', (flags) => {
    const { status, stderr } = spawnSync(process.execPath, [CLI, 'graph', catalog(), ...flags], {
      stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
    });
    expect([status, String(stderr)]).toEqual([2, expect.stringContaining('could not be written: ENOSPC')]);
  });

  it('may be closed by its reader', async () => {
    const { child, exited } = spawnCli(['graph', catalog()]);
    child.stdout.destroy();
    expect(await exited).toMatchObject({ code: 0, stderr: '' });
  });

  it('comes whole before a message, where both share a pipe that is read slowly', () => {
    const many = chain(...Array.from({ length: 2000 }, (_, patch) => `1.0.${patch}`));
    const before = writeFolder({ 'kettle/catalog.json': catalogText(chain('1.0.0')) }, 'before');
    const after = writeFolder({ 'kettle/catalog.json': catalogText(many), 'other/catalog.json': '{' }, 'after');
    const command = [CLI, 'diff', before, after, '--json'];
    const apart = spawnSync(process.execPath, command, { encoding: 'utf8' });
    expect(apart.stdout.length).toBeGreaterThan(PIPE_BYTES);

    // The reader takes one byte, which shows that the output has begun, and then lets the pipe fill.
    const slowly = '"$@" 2>&1 | { dd bs=1 count=1 2>/dev/null; sleep 0.5; cat; }';
    const together = spawnSync('sh', ['-c', slowly, 'sh', process.execPath, ...command], { encoding: 'utf8' });
    expect(together.stdout.includes(`${apart.stdout}olmscope: The comparison is incomplete.`)).toBe(true);
  });

  it.each([
    [['graph']],
    [['lint']],
    [['route', '--package', 'kettle', '--from', '1.1.0']],
    [['graph', '--package', 'kettle', '--channel', 'absent']],
  ])('shows a name as one line of plain text: %j', async ([command, ...flags]) => {
    const file = writeScratch('kettle.json', catalogText(chain('1.1.0', '1.0.0'), { channel: FORGED }));
    const { stdout, stderr } = await runCli([command, file, ...flags]);
    expect(stdout + stderr).toContain('error forged\\u202e\\x9b\\x1b[2J');
    expect(stdout + stderr).not.toMatch(/^\s*error forged/m);
  });

  it('escapes the same in JSON, which reads back unchanged', async () => {
    const { stdout } = await runCli(['graph', catalog({ channel: FORGED }), '--json']);
    expect(stdout).toContain('x\\nerror forged\\u202e\\u009b\\u001b[2J');
    expect(JSON.parse(stdout).channels[0].channel).toBe(FORGED);
  });
});

it.each([
  [['docter'], 'doctor'],
  [['lnit', './catalog', '--strict'], 'lint'],
  [['pins', 'aprove'], 'approve'],
])('suggests the nearest command to %j', async (args, nearest) => {
  expect(await runCli(args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(new RegExp(`unknown command.*\\n.*Did you mean ${nearest}\\?`)),
  });
});
