import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { basicTemplate, bundleFolder, inFolder } from '@/lib/catalog/testing/bundle-folders';
import { chain, loadFiles } from '@/lib/catalog/testing/packages';
import { recordingOptions } from '@/server/testing/sessions';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { startGrpcRegistry } from '../cluster';
import { runCli, runJson } from '../support/app';
import { catalogText, writeScratch } from '../support/files';
import { writeFolder } from '../support/folders';

const LINE = chain('1.0.0', '1.1.0', '1.2.0');
const fileOf = (entries) => writeScratch('kettle.json', catalogText(entries));

describe('lint in CI', () => {
  const files = {
    ...bundleFolder('1.0.0', '1.0.0'),
    ...bundleFolder('1.1.0', '1.1.0', { app: 'new', spec: { replaces: 'kettle.v1.0.0' } }),
  };
  const checkout = writeFolder(inFolder('operators/my kettle', files), 'checkout');
  const lint = (format) =>
    runCli(['lint', 'my kettle', '--format', format], {
      cwd: `${checkout}/operators`,
      env: { GITHUB_WORKSPACE: checkout },
    });

  it("gives SARIF each finding's path from the top of the checkout", async () => {
    const { version, runs } = JSON.parse((await lint('sarif')).stdout);
    const artifactLocation = { uri: 'operators/my%20kettle/1.1.0/manifests/csv.yaml' };
    expect([version, runs[0].results]).toMatchObject([
      '2.1.0',
      [
        {
          ruleId: 'immutable-selector',
          level: 'warning',
          locations: [{ physicalLocation: { artifactLocation, region: { startLine: 1 } } }],
        },
      ],
    ]);
  });

  it('gives GitHub one line for each', async () => {
    expect((await lint('github')).stdout).toMatch(
      /^::warning file=operators\/my kettle\/1.1.0\/manifests\/csv.yaml,line=1,title=immutable-selector::.*%0AFix: Keep the old selector.*\n0 errors, 1 warning, 0 notes\n$/,
    );
  });
});

describe('a registry that fails to serve one package', () => {
  it('loses that package alone, which no command takes for a removal', async () => {
    const text = ['kettle', 'stove'].map((name) => catalogText(LINE, { name })).join('');
    const registry = await startGrpcRegistry(await loadFiles({ 'catalog.json': text }));
    onTestFinished(() => registry.stop());
    const address = `grpc://127.0.0.1:${registry.port}`;
    registry.brokenPackages = ['kettle'];
    const { code, stdout, stderr } = await runCli(['graph', address, '--json']);
    expect([code, JSON.parse(stdout).channels]).toMatchObject([0, [{ package: 'stove' }]]);
    expect(stderr).toContain('Package kettle could not be read. Its GetPackage call failed');
    expect(await runJson(['lint', address])).toMatchObject({ code: 1, findings: [{ rule: 'unreadable-package' }] });
    expect(await runCli(['diff', writeScratch('before.json', text), address])).toMatchObject({ code: 2 });
    registry.brokenPackages = ['kettle', 'stove'];
    expect(await runCli(['graph', address])).toMatchObject({ code: 2, stdout: '' });
  });
});

describe('the catalog commands', () => {
  it('route lists the hops, and exits 1 where there is no way', async () => {
    const route = (...flags) => runJson(['route', '-', '--package', 'kettle', ...flags], { input: catalogText(LINE) });
    expect(await route('--from', '1.1.0')).toMatchObject({
      code: 0,
      reachable: true,
      hops: [{ channel: 'stable', bundle: 'kettle.v1.2.0', version: '1.2.0' }],
    });
    expect(await route('--from', 'kettle.v1.2.0', '--to', '1.0.0')).toMatchObject({ code: 1, reachable: false });
  });

  it('lint exits 1 on an error, and on a warning only with --strict', async () => {
    expect(await runJson(['lint', fileOf({ ...LINE, '2.0.0': {} })])).toMatchObject({
      code: 1,
      valid: false,
      findings: [{ rule: 'multiple-heads', severity: 'error', package: 'kettle', channel: 'stable' }],
    });
    const downgrading = fileOf(chain('1.1.0', '1.0.0'));
    expect(await runJson(['lint', downgrading])).toMatchObject({ code: 0, valid: true });
    expect(await runJson(['lint', downgrading, '--strict'])).toMatchObject({ code: 1, valid: true });
  });

  it('lint exits 2 for a bundle that it could not read, unless that is accepted by name', async () => {
    const folder = writeFolder({ ...bundleFolder('1.0.0', '1.0.0'), 'basic.yaml': basicTemplate(['1.0.0', '1.1.0']) });
    expect(await runJson(['lint', folder, '--strict'])).toMatchObject({ code: 2, valid: null });
    const accepted = await runCli(['lint', folder, '--strict', '--allow-unchecked', 'template-bundle-not-found']);
    expect(accepted).toMatchObject({ code: 0, stdout: expect.stringContaining('kettle-bundle:v1.1.0 was not found') });
  });

  it("diff writes a comment with what a new hop's manifests bring", async () => {
    const old = bundleFolder('1.0.0', '1.0.0');
    const next = bundleFolder('1.1.0', '1.1.0', { app: 'renamed', spec: { replaces: 'kettle.v1.0.0' } });
    expect(await runCli(['diff', writeFolder(old), writeFolder(next), '--format', 'markdown'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(
        /^## Nobody is stranded\n.*From 1.0.0 to 1.1.0: Deployment kettle changes its selector.*```mermaid/s,
      ),
    });
  });

  it('diff exits 1 only where a version is stranded', async () => {
    const pruned = (edges) => runJson(['diff', fileOf(LINE), fileOf({ '1.2.0': { replaces: '1.1.0', ...edges } })]);
    expect(await pruned({})).toMatchObject({
      code: 1,
      stranded: [{ package: 'kettle', channel: 'stable', bundle: 'kettle.v1.0.0' }],
    });
    expect(await pruned({ skipRange: '<1.2.0' })).toMatchObject({ code: 0, stranded: [] });
  });

  it.each([
    ['svg', '<svg'],
    ['mermaid', 'graph LR'],
    ['dot', 'digraph'],
  ])('graph exports %s', async (format, start) => {
    expect((await runCli(['graph', fileOf(LINE), '--format', format])).stdout).toContain(start);
  });

  it('graph gives the line and the hops to the head', async () => {
    const { channels } = await runJson(['graph', fileOf({ ...LINE, '1.3.0': { replaces: '1.2.0' } })]);
    expect(channels[0].line).toEqual(['kettle.v1.0.0', 'kettle.v1.1.0', 'kettle.v1.2.0', 'kettle.v1.3.0']);
    expect(channels[0].hops).toEqual({
      'kettle.v1.0.0': 3,
      'kettle.v1.1.0': 2,
      'kettle.v1.2.0': 1,
      'kettle.v1.3.0': 0,
    });
  });

  it('graph exports the view and the route that are asked for, and refuses what it would ignore', async () => {
    const file = fileOf({ '1.1.0': { skipRange: '<1.1.0' }, '1.2.0': { replaces: '1.1.0' } });
    const graph = (...flags) => runCli(['graph', file, ...flags]);
    expect((await graph('--format', 'dot', '--from', '0.9.0')).stdout).toContain('0.9.0\\n2 hops to go');
    expect((await graph('--format', 'dot', '--view', 'declared')).stdout).toContain('label="<1.1.0');
    expect(await graph('--format', 'dot', '--from', 'old')).toMatchObject({ code: 2, stdout: '' });
    expect(await graph('--json', '--olm-v1')).toMatchObject({ code: 2, stderr: expect.stringContaining('--format') });
  });
});

describe.skipIf(lacksShared())('the commands, on the recordings', () => {
  const { snapshot, catalog } = recordingOptions('troubled/cluster.json');
  const source = ['--snapshot', snapshot, ...catalog.flatMap((each) => ['--catalog', each])];
  const read = (file) => readFileSync(sharedPath(file), 'utf8');
  const expected = () => JSON.parse(read('recordings/troubled/cluster.expected.json'));
  const byChannel = (channels) =>
    Object.fromEntries(
      channels.map(({ package: name, channel, head, next, error }) => [
        `${name}/${channel}`,
        error ? 'error' : { head, next },
      ]),
    );

  it.each(['community-v4.20', 'generated'])('graph agrees with the resolver on %s', async (name) => {
    const answers = read(`answers/${name}.next.jsonl`)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const { code, channels } = await runJson(['graph', sharedPath('catalogs', name)]);
    expect(code).toBe(0);
    expect(byChannel(channels)).toMatchObject(byChannel(answers));
  });

  it('graph reads the same from the recorded gRPC replies as from the files', async () => {
    const registry = await startGrpcRegistry(async () => sharedPath('recordings/walkthrough/grpc'));
    onTestFinished(() => registry.stop());
    const { channels } = await runJson(['graph', `grpc://127.0.0.1:${registry.port}`]);
    const files = await runJson(['graph', sharedPath('recordings/walkthrough/catalogs/community-operators')]);
    expect(channels.length).toBeGreaterThan(3);
    expect(byChannel(channels)).toEqual(byChannel(files.channels));
  });

  it('plans predicts exactly the expected failures, and the permissions gained', async () => {
    const { code, plans } = await runJson(['plans', ...source]);
    const failing = Object.entries(expected()).filter(([, { willFail }]) => willFail);
    expect(code).toBe(1);
    expect(plans.flatMap(({ namespace, willFail }) => willFail.map((cause) => [namespace, cause]))).toEqual(
      failing.map(([namespace, { willFail }]) => [namespace, willFail]),
    );
    const { gained, changes } = plans.find(({ namespace }) => namespace === 'team-03');
    expect(gained.map(({ group, resource, verb }) => [group, resource, verb]).sort()).toEqual(
      expected()['team-03'].gained,
    );
    expect(changes).toEqual([{ package: 'elm-operator', from: '1.0.0', to: '1.1.0' }]);
  });

  it('doctor names the cause and the culprit, and exits 1', async () => {
    const { code, findings } = await runJson(['doctor', ...source, '--namespace', 'team-12']);
    const { cause, culprit } = expected()['team-12'];
    expect([code, findings[0]]).toMatchObject([1, { cause, object: culprit, namespace: 'team-12', severity: 'error' }]);
  });
});
