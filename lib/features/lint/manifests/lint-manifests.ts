import { checksOf, runChecks, type CheckResult, type Rule } from '@/lib/base/check/check';
import { outOfReach, unknown } from '@/lib/base/check/fact';
import { messageOf } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { versionsOf } from '@/lib/base/kube/schema';
import { listOf } from '@/lib/base/text/words';
import { headsOf } from '@/lib/catalog/channel-order';
import { matchingBundles } from '@/lib/catalog/find-bundle';
import { labelOf, newestFirst } from '@/lib/catalog/labels';
import type { BundleManifests, FoundManifests, ManifestReader } from '@/lib/catalog/manifests';
import type { Bundle, Catalog, CatalogFinding, CatalogPackage } from '@/lib/catalog/model';
import { storedVersionsOf } from '@/lib/preflight/crd-replacements';
import { checkManifest } from '@/lib/preflight/manifest-shape';
import { lintedOf, MANIFESTS_RULE, NO_MANIFESTS, type Linted } from '../lint';
import { predecessorsIn } from '../package-check';
import { checks } from './checks';
import type { BundleAspects, Shipped } from './manifest-check';

export interface ManifestSources {
  catalog: Catalog;
  others: Catalog[];
  /** Reads a bundle's image, where that is allowed. */
  pull?: (bundle: Bundle) => Promise<FoundManifests>;
}

/** For each bundle, those from which OLM moves to it. */
type Predecessors = Map<string, Set<string>>;

/** What kept the checks from running on some bundles of a package. */
interface Obstacles {
  pkg: CatalogPackage;
  unread: { bundle: string; reason: string; isGap: boolean }[];
  malformed: { bundle: string; reason: string; place?: { file: string; line: number } }[];
}

const obstacleCheck = checksOf<Obstacles, CatalogFinding>();

const OBSTACLE_CHECKS = [
  obstacleCheck({
    rule: 'malformed-manifest',
    title: 'Malformed manifest',
    about: 'A field of a CSV, a CRD or a role has a type that Kubernetes cannot decode.',
    severity: 'error',
    advice: 'Give the field the type that its kind defines, with quotes around text that looks like a number.',
    run: ({ pkg, malformed }) =>
      malformed.map(({ bundle, reason, place }) => ({
        subject: { package: pkg.name, bundle, ...place },
        summary: `In ${labelOf(pkg, bundle)}: ${reason}`,
      })),
  }),
  obstacleCheck({
    rule: MANIFESTS_RULE,
    title: 'Manifests not read',
    about:
      "Some of a package's manifests are at hand, and these are not. It is a gap where reading failed, or where others were supplied.",
    severity: 'info',
    advice: 'Supply the folder of each of those bundles.',
    *run({ pkg, unread }) {
      const last = unread.findLast(({ isGap }) => isGap) ?? unread.at(-1);
      if (!last) return;
      const labels = listOf(unread.map(({ bundle }) => labelOf(pkg, bundle)));
      const summary = `The upgrades to and from ${labels} were not checked. ${last.reason}`;
      const flagAdvice = 'Name them with --with, or allow their images with --pull.';
      yield { subject: { package: pkg.name, bundle: last.bundle }, summary, flagAdvice };
      yield (last.isGap ? unknown : outOfReach)(`${pkg.name}: ${summary}`);
    },
  }),
];

export const MANIFEST_CHECKS: Rule[] = [...checks, ...OBSTACLE_CHECKS];

const ASPECTS = checks.flatMap(({ aspect }) => aspect ?? []);
const isCsv = ({ kind }: KubeObject): boolean => kind === 'ClusterServiceVersion';
const isCrd = ({ kind }: KubeObject): boolean => kind === 'CustomResourceDefinition';

/** Checks each bundle of a channel and each hop that OLM takes, or `only` some hops and their bundles. Every bundle is read once. */
export async function lintManifests(
  pkg: CatalogPackage,
  { catalog, others, pull }: ManifestSources,
  only?: Predecessors,
): Promise<Linted> {
  const entries = new Set(
    only
      ? [...only].flatMap(([to, froms]) => [to, ...froms])
      : pkg.channels.flatMap((channel) => channel.entries.map(({ name }) => name)),
  );
  const bundles = newestFirst(pkg)
    .toReversed()
    .filter(({ name, isUnread }) => entries.has(name) && !isUnread)
    .map((bundle) => ({
      bundle,
      own: catalog.manifestReader?.(pkg.name, bundle.name),
      supplied: readerIn(others, pkg, bundle),
    }));
  if (!pull && !bundles.some(({ own, supplied }) => own ?? supplied)) return NO_MANIFESTS;
  // Whoever supplies manifests expects the upgrades to be checked. A catalog by itself may simply not hold them.
  const isExpected = Boolean(pull) || bundles.some(({ own, supplied }) => !own && supplied);

  const obstacles: Obstacles = { pkg, unread: [], malformed: [] };
  const heads = new Set(pkg.channels.flatMap(headsOf).map(({ name }) => name));
  const intern = interner();
  const storedBy = new Map<string, Crd[]>();
  const read = new Map<string, BundleAspects>();
  const distinct: BundleAspects['aspects'][] = [];
  const later = new Set(bundles.map(({ bundle }) => bundle.name));
  const pending: (() => CheckResult<CatalogFinding>[])[] = [];
  const results: CheckResult<CatalogFinding>[] = [];
  // Oldest first, so that what a cluster has stored by each bundle is known when its successor is judged.
  for (const { bundle, own, supplied } of bundles) {
    const { name } = bundle;
    later.delete(name);
    const manifests = await manifestsOf(bundle, own ?? supplied, pull);
    if (typeof manifests === 'string' || !manifests?.objects.some(isCsv)) {
      const isFailure = typeof manifests === 'string';
      const reason = isFailure ? manifests : `The manifests of ${name} are not at hand.`;
      obstacles.unread.push({ bundle: name, reason, isGap: isFailure || isExpected });
      continue;
    }
    const objects = wellFormed(name, manifests, obstacles);
    if (!objects) continue;

    const froms = [...((only ?? predecessorsIn(pkg)).get(name) ?? [])];
    const shipped = shippedOf(objects, new Set(froms.map((from) => storedBy.get(from))));
    storedBy.set(
      name,
      intern(shipped.crds.map(({ metadata: { name }, status }) => ({ metadata: { name }, status }) as Crd)),
    );
    const picked = new Map(ASPECTS.map((aspect) => [aspect, intern(aspect(shipped))]));
    const aspects = distinct.find((other) => ASPECTS.every((each) => other.get(each) === picked.get(each))) ?? picked;
    if (aspects === picked) distinct.push(picked);
    const rank = read.size;
    read.set(name, { name, rank, aspects });
    const places =
      manifests.places &&
      new Map([...manifests.places].map(([{ kind, metadata }, place]) => [`${kind} ${metadata.name}`, place]));
    const judge = (): CheckResult<CatalogFinding>[] => {
      const known = froms.map((from) => read.get(from)).filter((each) => each !== undefined);
      const predecessors = [...groupBy(known, (each) => each.aspects).values()];
      return runChecks(checks, {
        ...shipped,
        pkg,
        bundle,
        name,
        rank,
        aspects,
        places,
        predecessors,
        isHead: heads.has(name),
      });
    };
    // Only a downgrade comes from a bundle that is still to be read.
    if (froms.some((from) => later.has(from))) pending.push(judge);
    else results.push(...judge());
  }
  return lintedOf([...results, ...pending.flatMap((judge) => judge()), ...runChecks(OBSTACLE_CHECKS, obstacles)]);
}

function readerIn(
  catalogs: Catalog[],
  pkg: CatalogPackage,
  { name, version, image }: Bundle,
): ManifestReader | undefined {
  return matchingBundles(catalogs, { packageName: pkg.name, name, version, image })
    .map((found) => found.catalog.manifestReader?.(found.pkg.name, found.bundle.name))
    .find(Boolean);
}

/** Text is why reading failed, and nothing means that there is nowhere to read from. */
async function manifestsOf(
  bundle: Bundle,
  reader: ManifestReader | undefined,
  pull: ManifestSources['pull'],
): Promise<BundleManifests | string | undefined> {
  const pulled = !reader && bundle.image ? await pull?.(bundle) : undefined;
  if (pulled && !pulled.known) return pulled.reason;
  try {
    const manifests = pulled?.value ?? (await reader?.());
    return manifests?.problems[0] ?? manifests;
  } catch (error) {
    return `The manifests of ${bundle.name} cannot be read. ${messageOf(error)}`;
  }
}

function wellFormed(
  bundle: string,
  { objects, places }: BundleManifests,
  { malformed }: Obstacles,
): KubeObject[] | undefined {
  const checked = objects.flatMap((object) => {
    const fact = checkManifest(object);
    if (!fact.known) malformed.push({ bundle, reason: fact.reason, place: places?.get(object) });
    return fact.known ? fact.value : [];
  });
  return checked.length === objects.length ? checked : undefined;
}

/** A cluster has stored this bundle's versions, and those of any earlier one. A version that it drops was migrated. */
function shippedOf(manifests: KubeObject[], earlier: Set<Crd[] | undefined>): Shipped {
  const objects = manifests.map((object) => {
    if (!isCrd(object)) return object;
    const crd = { ...object, status: {} } as Crd;
    const before = [...earlier].flatMap(
      (crds) => crds?.find(({ metadata }) => metadata.name === crd.metadata.name) ?? [],
    );
    const stored = new Set([crd, ...before].flatMap((each) => each.status?.storedVersions ?? storedVersionsOf(each)));
    const storedVersions = versionsOf(crd).flatMap(({ name }) => (stored.has(name) ? name : []));
    return { ...crd, status: { storedVersions } };
  });
  return { objects, csv: objects.find(isCsv) as ClusterServiceVersion, crds: objects.filter(isCrd) as Crd[] };
}

/** Gives one array for all equal lists, and one object for all equal items. */
function interner(): <T extends object>(items: T[]) => T[] {
  const items = new Map<string, { id: number; item: object }>();
  const lists = new Map<string, object[]>();
  return <T extends object>(given: T[]): T[] => {
    const kept = given.map((item) => {
      const text = JSON.stringify(item);
      return items.get(text) ?? items.set(text, { id: items.size, item }).get(text)!;
    });
    const key = kept.map(({ id }) => id).join();
    if (!lists.has(key))
      lists.set(
        key,
        kept.map(({ item }) => item),
      );
    return lists.get(key) as T[];
  };
}
