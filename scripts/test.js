import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { installTools } from './install-tools.js';
import { binOf, root } from './project.js';
import { ensureBuilt, ensureInstalled } from './setup.js';

const NEEDS_BROWSER = 'Put Chromium on PATH, or set OLMSCOPE_CHROMIUM to its executable.';
const NEEDS_CLUSTER = 'Put kube-apiserver, etcd and kubectl in KUBEBUILDER_ASSETS or on PATH, or install micromamba.';

/** @typedef {{ passed: number, failed: number, skipped: number, failures: string[] }} Counts */
/** @typedef {{ name: string, command: string[], count?: (results: any) => Counts, lacks?: string | false }} Suite */
/** @typedef {{ line: string, isFailure: boolean, counts?: Counts }} Report */

ensureInstalled();
const isCi = process.env.CI === 'true';
const scratch = mkdtempSync(path.join(tmpdir(), 'olmscope-test-'));
/** @param {string} name */
const resultsOf = (name) => path.join(scratch, `${name}.json`);

/**
 * @param {string} name
 * @param {string} project
 * @returns {Suite}
 */
const vitest = (name, project) => ({
  name,
  command: [
    ...[binOf('vitest'), 'run', '--project', project],
    ...['--reporter=default', '--reporter=json', `--outputFile=${resultsOf(name)}`],
  ],
  count: ({ numPassedTests: passed, numFailedTests: failed, numTotalTests: total, testResults }) => ({
    passed,
    failed,
    skipped: total - passed - failed,
    failures: testResults.flatMap((file) => {
      const tests = file.assertionResults.filter(({ status }) => status === 'failed').map(({ title }) => title);
      return file.status === 'failed' ? `${path.relative(root, file.name)}: ${tests.join('; ') || file.message}` : [];
    }),
  }),
});

const failedSpecs = ({ specs = [], suites = [] }) => [
  ...specs.filter(({ ok }) => !ok).map(({ file, title }) => `${file}: ${title}`),
  ...suites.flatMap(failedSpecs),
];

/** @type {Suite} */
const BROWSER = {
  name: 'browser tests',
  command: [binOf('@playwright/test', 'playwright'), 'test', '--reporter=list,json'],
  count: ({ stats, suites }) => ({
    passed: stats.expected,
    failed: stats.unexpected + stats.flaky,
    skipped: stats.skipped,
    failures: failedSpecs({ suites }),
  }),
};

/**
 * Lanes run side by side, since the slow suites spend much of their time waiting.
 * @returns {Promise<Suite[][]>}
 */
async function lanes() {
  const cache = ['--cache', '--cache-location', 'node_modules/.cache/eslint'];
  const statics = [
    { name: 'lint', command: [binOf('eslint'), '--max-warnings', '0', ...cache, '.'] },
    { name: 'layers', command: [binOf('dependency-cruiser', 'depcruise'), 'app', 'components', 'lib', 'server'] },
    { name: 'dead code', command: [binOf('knip')] },
    { name: 'types', command: [binOf('typescript', 'tsc'), '--strict', '--noEmit'] },
  ];
  const unit = vitest('unit tests', 'unit');
  if (process.argv.includes('--quick')) return [statics, [unit]];
  ensureBuilt();
  const { hasBrowser, hasCluster } = await installTools();
  return [
    [unit, { ...BROWSER, lacks: !hasBrowser && NEEDS_BROWSER }],
    [...statics, { ...vitest('API-server tests', 'api'), lacks: !hasCluster && NEEDS_CLUSTER }],
  ];
}

/** @param {Omit<Counts, 'failures'>} counts */
const inWords = ({ passed, failed, skipped }) => `${passed} passed, ${failed} failed, ${skipped} skipped`;

/**
 * Prints a suite's output when it ends, so that the lanes do not interleave.
 * @param {Suite} suite
 * @returns {Promise<Report>}
 */
async function run({ name, command, count, lacks }) {
  if (lacks) return { line: `${name}: not run. ${lacks}`, isFailure: isCi };
  const [results, log] = [resultsOf(name), path.join(scratch, `${name}.log`)];
  console.log(`Running ${name}. Follow it in ${log}`);
  const output = openSync(log, 'w');
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: results };
  const [status] = await once(
    spawn(process.execPath, command, { cwd: root, stdio: ['ignore', output, output], env }),
    'exit',
  );
  console.log(`\n== ${name}\n${readFileSync(log, 'utf8')}`);
  const counts = count && existsSync(results) ? count(JSON.parse(readFileSync(results, 'utf8'))) : undefined;
  const isFailure = status !== 0 || (isCi && Boolean(counts?.skipped));
  const outcome = isFailure ? 'FAILED' : counts?.skipped ? 'incomplete' : 'ok';
  const line = [`${name}: ${outcome}${counts ? ` (${inWords(counts)})` : ''}`, ...(counts?.failures ?? [])];
  return { line: line.join('\n  '), isFailure, counts };
}

/** @param {Suite[]} lane */
async function runInTurn(lane) {
  const reports = [];
  for (const suite of lane) reports.push(await run(suite));
  return reports;
}

const reports = (await Promise.all((await lanes()).map(runInTurn))).flat();
rmSync(scratch, { recursive: true });

/** @param {'passed' | 'failed' | 'skipped'} key */
const total = (key) => reports.reduce((sum, { counts }) => sum + (counts?.[key] ?? 0), 0);
console.log(`\n${reports.map(({ line }) => line).join('\n')}`);
if (total('skipped') > 0) console.log('Each skipped suite says above what it needs.');
console.log(inWords({ passed: total('passed'), failed: total('failed'), skipped: total('skipped') }));
process.exitCode = reports.some(({ isFailure }) => isFailure) ? 1 : 0;
