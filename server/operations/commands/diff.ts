import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { Failure, isFailure } from '@/lib/base/errors';
import { findBundle, findPackage, type Bundle, type Catalog } from '@/lib/catalog/model';
import { requirePackage } from '@/lib/catalog/routes/endpoints';
import { comparable, describeLeftOut, diffCatalogs, type Comparable } from '@/lib/features/workbench/diff/diff';
import { extensionInputs, impactsOnExtensions, type ExtensionImpact } from '@/lib/features/workbench/diff/extensions';
import { diffLines, type CatalogComparison } from '@/lib/features/workbench/diff/report';
import { stuckAfter } from '@/lib/features/workbench/diff/stranded';
import { impactsOn, type Impact } from '@/lib/features/workbench/diff/subscribers';
import { namespaceInputs } from '@/lib/state/catalog-swap';
import type { BundleFinder } from '@/server/catalogs/bundle-finder';
import { stateOfOwners } from '@/server/session/crd-ownership';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';
import { INDEX_FILE } from '@/server/sources/snapshot/format';
import { command, type Caller, type ReadCatalogs } from '../command';
import { catalogOperand, flag, formatFlag } from '../fields';

const entries = z.array(z.object({ package: z.string(), channel: z.string().nullish(), bundle: z.string().nullish() }));
const changes = z.array(entries.element.extend({ kind: z.enum(['package', 'channel', 'bundle', 'entry']) }));

export default command({
  input: z.object({
    old: catalogOperand('<old>'),
    new: catalogOperand('<new>'),
    package: flag('<name>', 'compare only this package'),
    format: formatFlag(['markdown'], "print a comment for a catalog's pull request", { conflicts: ['json'] }),
  }),
  reply: z.object({ added: changes, removed: changes, changed: changes, stranded: entries, stuck: entries }),
  async run(caller, { namespace, package: only, format, ...named }) {
    const cluster = caller.namesCluster || namespace !== undefined;
    const { catalogs, keys, session, bundles } = await readBoth(caller, [named.old, named.new], cluster);
    const [old, now] = catalogs as [Catalog, Catalog];
    const compared = comparable(old, now, only);
    const { before, after, unreadable, leftOut, isComplete } = compared;
    if (only !== undefined && isComplete && !findPackage(old, only)) requirePackage(now, only);
    const diff = diffCatalogs(before, after);
    const { subscriptions, extensions } = session ? await impactsIn(caller, session, keys[0], namespace, compared) : {};
    const gap = describeLeftOut(compared);
    const stuck = stuckAfter(diff, after, only);
    const comparison = { diff, compared, stuck, subscriptions, extensions };
    const comment = format && (await commentOn(comparison, bundles));
    return {
      reply: { ...diff, stuck, subscriptions, extensions, unreadable, leftOut },
      text: () => (comment ? comment.split('\n') : diffLines(comparison)),
      notes: gap && isComplete ? [gap] : [],
      fails: isComplete && diff.stranded.length > 0,
      incomplete: isComplete ? undefined : (gap ?? 'Not all of the catalogs could be read.'),
    };
  },
});

async function commentOn(comparison: CatalogComparison, bundles: BundleFinder): Promise<string> {
  const { pullRequestComment } = await import('@/lib/features/workbench/diff/pull-request');
  const { lintManifests } = await import('@/lib/features/lint/manifests/lint-manifests');
  const { before, after } = comparison.compared;
  const pull = bundles.pullIfAllowed && ((bundle: Bundle) => bundles.manifests(bundle));
  return pullRequestComment(comparison, (pkg, hops) => {
    // A hop may start at a version that only the old catalog has.
    const gone = findPackage(before, pkg.name)?.bundles.filter(({ name }) => !findBundle(pkg, name)) ?? [];
    const sources = { catalog: after, others: [before, ...bundles.others], pull };
    return lintManifests({ ...pkg, bundles: [...pkg.bundles, ...gone] }, sources, hops);
  });
}

async function readBoth(caller: Caller, locations: string[], cluster: boolean): Promise<ReadCatalogs> {
  const files = caller.isLocal ? locations : [];
  // A snapshot's folder holds catalogs, and would pass for one.
  const snapshot = files.find((location) => existsSync(path.join(location, INDEX_FILE)));
  if (snapshot) throw notACatalog(snapshot);
  try {
    return await caller.catalogs(locations, { cluster });
  } catch (error) {
    if (isFailure(error, 'invalid')) await refuseSnapshots(files.filter((each) => error.message.includes(each)));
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

/** Where the old catalog is none of the cluster's, whatever installed one of its packages is taken to follow it. */
async function impactsIn(
  caller: Caller,
  session: Session,
  key: string | undefined,
  namespace: string | undefined,
  { before, after }: Comparable,
): Promise<{ subscriptions?: Impact[]; extensions?: ExtensionImpact[] }> {
  if (session.info.kind === 'catalogs') return {};
  await stateWithClusterCatalogs(session);
  const { namespaces, gap } = namespaceInputs(await session.state({ withCatalogs: true }), namespace);
  const { extensions, extensionGap } = extensionInputs(await stateOfOwners(session), namespace);
  const replaced = { key, contents: before };
  const { impacts, assumption } = namespaces ? impactsOn(namespaces, replaced, after) : {};
  for (const message of [gap, extensionGap, assumption]) if (message) caller.say(message);
  return {
    subscriptions: impacts,
    extensions: extensions?.length ? impactsOnExtensions(extensions, replaced, after) : undefined,
  };
}
