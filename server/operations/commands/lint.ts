import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { tally } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import { placedMessage, type Finding } from '@/lib/catalog/finding';
import type { Catalog } from '@/lib/catalog/model';
import { githubAnnotations, toSarif } from '@/lib/features/lint/ci-formats';
import { lintCatalog } from '@/lib/features/lint/lint';
import { lintLines } from '@/lib/features/lint/report';
import manifest from '@/package.json';
import type { BundleFinder } from '@/server/catalogs/bundle-finder';
import { command } from '../command';
import { catalogOperand, formatFlag, toggle } from '../fields';

const nullableText = z.string().nullable();
const lintFinding = z.object({
  rule: z.string(),
  severity: z.string(),
  package: nullableText,
  channel: nullableText,
  bundle: nullableText,
  message: z.string(),
});

export default command({
  about: 'report all that opm validate rejects, and what it misses; exits 1 on errors',
  input: z.object({
    catalog: catalogOperand(),
    format: formatFlag(['sarif', 'github'], 'print SARIF, or annotations for GitHub Actions'),
    strict: toggle('exit 1 on warnings too'),
    info: toggle('list the notes too, as --json always does', { isLocal: true }),
  }),
  reply: z.object({ valid: z.boolean(), findings: z.array(lintFinding) }),
  async run(caller, { catalog: location, format, json, strict, info = false }) {
    if (json && format === 'github')
      throw new Failure('invalid', '--format github is not JSON, so it cannot go with --json.');
    const {
      catalogs: [catalog],
      bundles,
    } = await caller.catalogs([location], { lint: true });
    const report = lintCatalog(catalog!, bundles.others, await preflightFindings(catalog!, bundles));
    const { valid, findings } = report;
    const shown = findings.filter(({ severity }) => info || severity !== 'info');
    return {
      reply: { valid, findings: findings.map(toJson), templates: catalog!.reading?.templates },
      text: () => (format ? [...githubAnnotations(shown, pathOf), tally(findings)] : lintLines(report, info)),
      standardJson: format === 'sarif' && toSarif(findings, manifest.version, pathToFileURL(`${root()}/`).href, uriOf),
      fails: !valid || (strict && findings.some(({ severity }) => severity === 'warning')),
    };
  },
});

/** Most catalogs hold no manifests, and their lint does not even load the preflight. */
async function preflightFindings(catalog: Catalog, bundles: BundleFinder): Promise<Finding[]> {
  const mayPull = bundles.pullIfAllowed !== undefined;
  if (!mayPull && ![catalog, ...bundles.others].some(({ manifestReader }) => manifestReader)) return [];
  const { bundleFindings } = await import('@/lib/features/lint/bundle-rules');
  const findings: Finding[][] = [];
  for (const pkg of catalog.packages) {
    findings.push(
      await bundleFindings(pkg, (bundle) => bundles.manifests({ packageName: pkg.name, ...bundle }, catalog), mayPull),
    );
  }
  return findings.flat();
}

function toJson(finding: Finding): z.input<typeof lintFinding> & Record<string, unknown> {
  const {
    rule,
    severity,
    package: name = null,
    channel = null,
    bundle = null,
    fix,
    file = null,
    line = null,
  } = finding;
  return { rule, severity, package: name, channel, bundle, message: placedMessage(finding), fix, file, line };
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
