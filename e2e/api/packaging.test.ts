import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { chromium } from '@playwright/test';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { parseDocuments } from '@/lib/base/documents/parse';
import { lacks, projectRoot } from '@/server/testing/shared';
import { findChromium } from '../../scripts/tools.js';
import { lacksCluster, startCluster } from '../cluster';
import { runJson, startApp } from '../support/app';
import { catalogText, writeScratch } from '../support/files';
import { startSharedApp } from '../support/shared-app';

const scratch = mkdtempSync(path.join(tmpdir(), 'olmscope-packaging-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Neither the npm that runs the tests nor Vitest may leave its settings to these commands. */
const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache)$)|NODE_ENV$|VITEST)/.test(name)),
);
const shell = async (script, cwd, env = {}) =>
  (await promisify(execFile)('sh', ['-ec', script], { cwd, env: { ...cleanEnv, ...env }, maxBuffer: 2 ** 26 })).stdout;

function folder(name) {
  mkdirSync(path.join(scratch, name));
  return path.join(scratch, name);
}

/** What a clone of the working tree would hold. */
async function copyOfSource(name) {
  const files = await shell('git ls-files --cached --others --exclude-standard --deduplicate', projectRoot);
  const target = folder(name);
  for (const file of files.trim().split('\n')) cpSync(path.join(projectRoot, file), path.join(target, file));
  return target;
}

async function expectInstallWorks(home) {
  const options = { cli: path.join(home, 'node_modules/.bin/olmscope'), cwd: home };
  writeScratch('kettle.json', catalogText({ '1.0.0': {} }), path.join(home, 'mine'));
  const app = await startApp(['--sandbox', '--catalog', './mine'], options);
  onTestFinished(() => app.stop());
  const [script] = /\/_next\/static\/[^"]+\.js/.exec(await (await app.request('/')).text());
  expect((await app.request(script)).status).toBe(200);
  expect((await app.get('plans')).plans).toHaveLength(3);
  expect((await app.get('packages/search?query=q%3Dkettle')).cards).toMatchObject([{ name: 'kettle' }]);
  expect(await runJson(['lint', 'mine'], options)).toMatchObject({ code: 0, valid: true });
  // This one is answered by a worker thread.
  expect(await app.get('v1/lint?catalog=mine')).toMatchObject({ valid: true });
  const plugin = { ...options, cli: path.join(home, 'node_modules/.bin/kubectl-olmscope') };
  expect(await runJson(['doctor', '--sandbox'], plugin)).toMatchObject({ code: 1 });
  expect(existsSync(path.join(home, 'node_modules/olmscope/deploy/templates/_folders.tpl'))).toBe(true);
}

describe('installed outside the checkout', { timeout: 1_200_000 }, () => {
  it('from npm pack', async () => {
    const home = folder('packed');
    await shell('npm pack --pack-destination "$HOME_OF_INSTALL"', projectRoot, { HOME_OF_INSTALL: home });
    await shell('npm install --prefix . --no-audit --prefer-offline ./olmscope-*.tgz', home);
    await expectInstallWorks(home);
  });

  it('from a git URL', async () => {
    const [repository, home] = [await copyOfSource('repository'), folder('from-git')];
    await shell(
      'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm Test',
      repository,
    );
    await shell('npm install --prefix . --no-audit --prefer-offline "git+file://$REPOSITORY"', home, {
      REPOSITORY: repository,
    });
    await expectInstallWorks(home);
  });

  const executablePath = findChromium(chromium.executablePath());
  it.skipIf(lacksCluster() || lacks(executablePath, 'Put Chromium on PATH.'))(
    'by the Dockerfile’s steps, started as the Deployment starts it, under a sub-path behind a proxy',
    async () => {
      const dockerfile = readFileSync(path.join(projectRoot, 'Dockerfile'), 'utf8');
      const [build, install] = [...dockerfile.matchAll(/^RUN (.*)$/gm)].map(([, command]) => command);
      const [source, home] = [await copyOfSource('src'), folder('app')];
      await shell(`${build} && cp -r package/. ../app`, source, { OLMSCOPE_BASE_PATH: '/tools/olm' });
      await shell(install, home);
      const versionsIn = (file) =>
        Object.entries(JSON.parse(readFileSync(file, 'utf8')).packages).map(
          ([name, { version }]) => `${name} ${version}`,
        );
      expect(versionsIn(path.join(projectRoot, 'package-lock.json'))).toEqual(
        expect.arrayContaining(versionsIn(path.join(home, 'node_modules/.package-lock.json'))),
      );
      const cli = JSON.parse(/^ENTRYPOINT (.*)$/m.exec(dockerfile)[1])[1].replace('/app', home);
      const [deployment] = parseDocuments(
        readFileSync(path.join(projectRoot, 'deploy/dashboard/deployment.yaml'), 'utf8'),
        'deployment',
      );
      const argsFor = (url, port) =>
        deployment.spec.template.spec.containers[0].args.map((arg) =>
          arg.replace('$(PUBLIC_URL)', url).replace('7750', port).replace('0.0.0.0', '127.0.0.1'),
        );

      const cluster = await startCluster();
      onTestFinished(() => cluster.stop());
      await cluster.playScenes('databases');
      await shell('touch ../started', home);
      const app = await startSharedApp(cluster, { cli, cwd: home, subPath: '/tools/olm', argsFor });
      onTestFinished(() => app.stop());
      const browser = await chromium.launch({ executablePath });
      onTestFinished(() => browser.close());
      const page = await browser.newPage();
      await page.goto(app.url);
      await page.getByLabel('Token').fill(cluster.tokens.admin);
      const failed = [];
      page.on('response', (response) => response.status() >= 400 && failed.push(response.url()));
      await page.getByRole('button', { name: 'Sign in' }).click();
      await page.getByRole('link', { name: 'Tidepool', exact: true }).click();
      await page.getByRole('button', { name: 'Approve', exact: true }).click();
      await cluster.startModel();
      await page.getByRole('option', { name: /^2\.2\.0.*Installed/ }).waitFor();
      expect(page.url()).toContain('/tools/olm/operators/databases/');
      expect(failed).toEqual([]);
      expect(
        await shell('find . -newer ../started', home),
        'files written, on what must be a read-only file system',
      ).toBe('');
    },
  );
});
