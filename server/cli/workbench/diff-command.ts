import { existsSync } from 'node:fs';
import path from 'node:path';
import { Failure, isFailure } from '@/lib/base/errors';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { findPackage, type Catalog } from '@/lib/catalog/model';
import { requirePackage } from '@/lib/catalog/routes/endpoints';
import { comparable, describeLeftOut, type Comparable } from '@/lib/features/workbench/diff/comparable';
import { diffCatalogs } from '@/lib/features/workbench/diff/diff';
import { extensionInputs, impactsOnExtensions, type ExtensionImpact } from '@/lib/features/workbench/diff/extensions';
import { diffLines } from '@/lib/features/workbench/diff/report';
import { impactsOn, type Impact } from '@/lib/features/workbench/diff/subscribers';
import { namespaceInputs } from '@/lib/state/catalog-swap';
import { catalogKey } from '@/lib/state/cluster-state';
import { printJson, printLines, printMessage } from '@/server/cli/output';
import { stateOfOwners } from '@/server/session/crd-ownership';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';
import { INDEX_FILE } from '@/server/sources/snapshot/format';
import { withCatalogs, type CatalogOptions } from '../with-catalogs';

interface DiffOptions extends CatalogOptions {
  package?: string;
}

export async function runDiff(old: string, now: string, options: DiffOptions): Promise<void> {
  const cluster = Boolean(
    options.kubeconfig || options.context || options.namespace || options.snapshot || options.sandbox,
  );
  // A snapshot's folder holds catalogs, and would pass for one.
  const snapshot = [old, now].find((location) => existsSync(path.join(location, INDEX_FILE)));
  if (snapshot) throw notACatalog(snapshot);
  try {
    await withCatalogs([old, now], options, { cluster }, ([before, after], session) =>
      report(before!, after!, old, options, session),
    );
  } catch (error) {
    if (isFailure(error, 'invalid')) await refuseSnapshots([old, now].filter((each) => error.message.includes(each)));
    throw error;
  }
}

function notACatalog(location: string): Failure {
  const message = `${location} is a snapshot of a cluster, and diff compares catalogs. For clusters, use olmscope compare.`;
  return new Failure('invalid', message);
}

async function refuseSnapshots(locations: string[]): Promise<void> {
  const { readSnapshot } = await import('@/server/sources/snapshot/read-snapshot');
  for (const location of locations.filter(existsSync)) {
    if (await readSnapshot(location).catch(() => undefined)) throw notACatalog(location);
  }
}

async function report(
  old: Catalog,
  now: Catalog,
  source: string,
  options: DiffOptions,
  session?: Session,
): Promise<void> {
  const compared = comparable(old, now, options.package);
  const { before, after, unreadable, leftOut, isComplete } = compared;
  if (options.package !== undefined && isComplete && !findPackage(old, options.package))
    requirePackage(now, options.package);
  const diff = diffCatalogs(before, after);
  const { subscriptions, extensions } = session ? await impactsIn(session, source, options, compared) : {};
  const gap = describeLeftOut(compared);
  if (options.json) printJson({ ...diff, subscriptions, extensions, unreadable, leftOut });
  else printLines(diffLines(diff, compared, subscriptions, extensions));
  if (gap) printMessage(gap);
  if (!isComplete) process.exitCode = 2;
  else if (diff.stranded.length > 0) process.exitCode = 1;
}

/** Where the old catalog is none of the cluster's, whatever installed one of its packages is taken to follow it. */
async function impactsIn(
  session: Session,
  old: string,
  options: CatalogOptions,
  { before, after }: Comparable,
): Promise<{ subscriptions?: Impact[]; extensions?: ExtensionImpact[] }> {
  if (session.info.kind === 'catalogs') return {};
  await stateWithClusterCatalogs(session);
  const { namespaces, gap } = namespaceInputs(await session.state({ withCatalogs: true }), options.namespace);
  const { extensions, extensionGap } = extensionInputs(await stateOfOwners(session), options.namespace);
  const replaced = { key: keyOf(old, options), contents: before };
  const { impacts, assumption } = namespaces ? impactsOn(namespaces, replaced, after) : {};
  for (const message of [gap, extensionGap, assumption]) if (message) printMessage(message);
  return {
    subscriptions: impacts,
    extensions: extensions?.length ? impactsOnExtensions(extensions, replaced, after) : undefined,
  };
}

function keyOf(location: string, { catalog, clusterCatalog }: CatalogOptions): string | undefined {
  if (location.startsWith('cluster:')) return location.slice('cluster:'.length);
  const nameIn = (flags: string[] = []): string | undefined =>
    flags.find((flag) => flag.endsWith(`=${location}`))?.split('=')[0];
  const name = nameIn(clusterCatalog);
  return nameIn(catalog) ?? (name && catalogKey(clusterCatalogId(name)));
}
