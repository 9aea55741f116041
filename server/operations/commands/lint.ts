import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { Failure } from '@/lib/base/errors';
import { checks as fileChecks } from '@/lib/catalog/files/checks';
import type { Catalog } from '@/lib/catalog/model';
import {
  CATALOG_CHECKS,
  lintCatalog,
  MANIFESTS_RULE,
  NO_MANIFESTS,
  type Linted,
  type LintReport,
} from '@/lib/features/lint/lint';
import { githubAnnotations, lintJson, lintLines, toSarif } from '@/lib/features/lint/report';
import manifest from '@/package.json';
import type { BundleFinder } from '@/server/catalogs/bundle-finder';
import { command } from '../command';
import { catalogOperand, findingReply, formatFlag, toggle } from '../fields';

const nullableText = z.string().nullable();
const lintFinding = findingReply.extend({
  package: nullableText,
  channel: nullableText,
  bundle: nullableText,
  message: z.string(),
  fix: z.string(),
  file: nullableText,
  line: z.number().nullable(),
});

export default command({
  input: z.object({
    catalog: catalogOperand(),
    format: formatFlag(['sarif', 'github'], 'print SARIF, or annotations for GitHub Actions'),
    strict: toggle('exit 1 on warnings too'),
    info: toggle('list the notes too, as --json always does', { isLocal: true }),
  }),
  reply: z.object({
    valid: z.boolean().nullable(),
    findings: z.array(lintFinding),
    unchecked: z.array(z.object({ rule: z.string(), reason: z.string() })),
  }),
  uncheckedRules: [MANIFESTS_RULE, 'template-bundle-not-found'],
  async run(caller, { catalog: location, format, json, strict, info = false }) {
    if (json && format === 'github')
      throw new Failure('invalid', '--format github is not JSON, so it cannot go with --json.');
    const { catalogs, bundles } = await caller.catalogs([location], { lint: true });
    const catalog = catalogs[0]!;
    const report = lintCatalog(catalog, bundles.others, await ofManifests(catalog, bundles));
    const { valid, findings, unchecked } = report;
    // A warning that stands for a gap is no known failure.
    const gaps = new Set(unchecked.map(({ rule }) => rule));
    const isWarned = findings.some(({ rule, severity }) => severity === 'warning' && !gaps.has(rule));
    return {
      reply: { valid, findings: findings.map(lintJson), unchecked, templates: catalog.reading?.templates },
      text: () => (format ? githubAnnotations(report, info, pathOf) : lintLines(report, info)),
      standardJson: format === 'sarif' && (await sarifOf(report, location)),
      fails: valid === false || (strict && isWarned),
      unchecked,
    };
  },
});

/** Most catalogs hold no manifests, and their lint does not even load the preflight. */
async function ofManifests(catalog: Catalog, bundles: BundleFinder): Promise<Linted[]> {
  const { others, pullIfAllowed } = bundles;
  if (!pullIfAllowed && ![catalog, ...others].some(({ manifestReader }) => manifestReader)) return [NO_MANIFESTS];
  const { lintManifests } = await import('@/lib/features/lint/manifests/lint-manifests');
  const results: Linted[] = [];
  for (const pkg of catalog.packages) {
    results.push(
      await lintManifests(pkg, { catalog, others, pull: pullIfAllowed && ((bundle) => bundles.manifests(bundle)) }),
    );
  }
  return results;
}

async function sarifOf(report: LintReport, source: string): Promise<object> {
  const checks = [
    ...CATALOG_CHECKS,
    ...fileChecks,
    ...(await import('@/lib/features/lint/manifests/lint-manifests')).MANIFEST_CHECKS,
  ];
  return toSarif(report, { version: manifest.version, checks, source, root: pathToFileURL(`${root()}/`).href, uriOf });
}

/** GitHub wants paths from the top of the checkout, wherever a step runs. */
const root = (): string => path.resolve(process.env.GITHUB_WORKSPACE ?? '');

function pathOf(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  const parts = path.relative(root(), file).split(path.sep);
  return parts[0] === '..' ? path.resolve(file) : parts.join('/');
}

function uriOf(file: string): string | undefined {
  const found = pathOf(file);
  return (
    found && (path.isAbsolute(found) ? pathToFileURL(found).href : found.split('/').map(encodeURIComponent).join('/'))
  );
}
