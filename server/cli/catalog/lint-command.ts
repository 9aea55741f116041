import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { tally } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import { placedMessage, type Finding } from '@/lib/catalog/finding';
import type { Catalog } from '@/lib/catalog/model';
import { githubAnnotations, toSarif } from '@/lib/features/lint/ci-formats';
import { lintCatalog } from '@/lib/features/lint/lint';
import { lintLines } from '@/lib/features/lint/report';
import manifest from '@/package.json';
import type { BundleFinder } from '@/server/catalogs/bundle-finder';
import { printJson, printLines } from '../output';
import { withCatalogs, type CatalogOptions } from '../with-catalogs';

interface LintOptions extends CatalogOptions {
  strict?: boolean;
  info?: boolean;
  format?: 'sarif' | 'github';
}

export function runLint(location: string, options: LintOptions): Promise<void> {
  const { format, json, strict, info = false } = options;
  if (json && format === 'github')
    throw new Failure('invalid', '--format github is not JSON, so it cannot go with --json.');
  return withCatalogs([location], options, { lint: true }, async ([catalog], _session, bundles) => {
    const report = lintCatalog(catalog!, bundles.others, await preflightFindings(catalog!, bundles));
    const { valid, findings } = report;
    if (!valid || (strict && findings.some(({ severity }) => severity === 'warning'))) process.exitCode = 1;
    if (format === 'sarif') printJson(toSarif(findings, manifest.version, pathToFileURL(`${root()}/`).href, uriOf));
    else if (json) printJson({ valid, findings: findings.map(toJson), templates: catalog!.reading?.templates });
    else if (!format) printLines(lintLines(report, info));
    else
      printLines([
        ...githubAnnotations(
          findings.filter(({ severity }) => info || severity !== 'info'),
          pathOf,
        ),
        tally(findings),
      ]);
  });
}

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

function toJson(finding: Finding): object {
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
