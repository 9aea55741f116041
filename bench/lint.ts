import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { toYaml } from '@/lib/base/documents/yaml';
import { bundleFolder } from '@/lib/catalog/testing/bundle-folders';
import { projectRoot, sharedPath } from '@/server/testing/shared';
import { peakMemory, runNode, timeRatio } from './support/process-usage';
import type { Result } from './support/results';
import { tenfold } from './support/tenfold';

const ROUNDS = 5;

const READ_AND_PARSE = `
const fs = require('node:fs');
for (const entry of fs.readdirSync(process.argv[2], { recursive: true, withFileTypes: true })) {
  if (!entry.isFile()) continue;
  for (const line of fs.readFileSync(entry.parentPath + '/' + entry.name, 'utf8').split('\\n')) if (line) JSON.parse(line);
}`;

/** Each is a minor of its own, so that a semver template has a hop from every one to every later one. */
function writeOperator(folder: string, count: number): void {
  const versions = Array.from({ length: count }, (_, minor) => `1.${minor}.0`);
  const crd = (fields: number): object => {
    const properties = Object.fromEntries(
      Array.from({ length: fields }, (_, at) => [`field${at}`, { type: 'string' }]),
    );
    const version = {
      name: 'v1',
      served: true,
      storage: true,
      schema: { openAPIV3Schema: { type: 'object', properties } },
    };
    const spec = {
      group: 'example.test',
      scope: 'Namespaced',
      names: { plural: 'pots', kind: 'Pot' },
      versions: [version],
    };
    return {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'pots.example.test' },
      spec,
    };
  };
  // Every tenth release gains a field and a permission.
  const folders = versions.map((version, at) => {
    const step = Math.min(Math.floor(at / 10), 20);
    const rules = [
      {
        apiGroups: ['example.test'],
        resources: Array.from({ length: step + 1 }, (_, each) => `r${each}`),
        verbs: ['get'],
      },
    ];
    const spec = { replaces: at > 0 ? `kettle.v${versions[at - 1]}` : undefined };
    return bundleFolder(`bundles/${version}`, version, { spec, rules, objects: [crd(50 + step)] });
  });
  const Bundles = versions.map((version) => ({ Image: `example.test/kettle-bundle:${version}` }));
  const files = Object.assign({ 'semver.yaml': toYaml({ Schema: 'olm.semver', Stable: { Bundles } }) }, ...folders);
  for (const [name, text] of Object.entries<string>(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
}

/** Whole processes, taking turns so that the machine's load falls on all alike. Times are the best of the rounds. */
export async function benchmark(): Promise<Result[]> {
  const large = sharedPath('catalogs/community-large');
  const scratch = mkdtempSync(path.join(tmpdir(), 'olmscope-bench-'));
  try {
    const script = path.join(scratch, 'baseline.cjs');
    writeFileSync(script, READ_AND_PARSE);
    const lint = (catalog: string): string[] => [path.join(projectRoot, 'dist/cli/main.js'), 'lint', catalog, '--json'];
    const commands = [[script, large], lint(large), lint(tenfold(large, scratch))];
    const rounds = Array.from({ length: ROUNDS }, () => commands.map((args) => runNode(args)));
    const [baseline, once, tenTimes] = commands.map((_, index) => rounds.map((round) => round[index]!));
    const semver = [201, 2001].map((count) => {
      const folder = path.join(scratch, `operator-${count}`);
      writeOperator(folder, count);
      const turns = [1, 2].map(() => ['semver.yaml', 'bundles'].map((name) => runNode(lint(path.join(folder, name)))));
      const [template, folders] = [0, 1].map((index) => turns.map((turn) => turn[index]!));
      return timeRatio(`lint a semver template of ${count} bundles, against their folders`, template!, folders!, 3);
    });
    const scalars = path.join(scratch, 'scalars.yaml');
    const refusals = ['- 1\n', `- [${'1,'.repeat(19)}1]\n`].flatMap((line) => {
      writeFileSync(scalars, line.repeat(30_000_000 / line.length));
      const runs = [1, 2].map(() => runNode(lint(scalars), 2));
      const work = `refuse a 30 MB YAML list of ${line.includes('[') ? 'short lists' : 'scalars'}`;
      return [
        timeRatio(`${work}, against linting community-large`, runs, once!, 2),
        peakMemory(`${work}, peak memory`, runs, 250),
      ];
    });
    return [
      ...semver,
      ...refusals,
      timeRatio('lint community-large, against reading and parsing it', once!, baseline!, 3),
      peakMemory('lint community-large, peak memory', once!, 200),
      timeRatio('lint ten times the packages, against community-large', tenTimes!, once!, 12),
    ];
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
