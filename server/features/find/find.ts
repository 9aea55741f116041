import { messageOf } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { mapInTurns } from '@/lib/base/turns';
import { findBundle, findPackage, type Bundle } from '@/lib/catalog/model';
import {
  findOperators,
  findPackages,
  type FindResult,
  type OperatorMatch,
  type Searched,
} from '@/lib/features/find/find';
import { imagesOfCsv, imagesOfOperand, imageWith, listedImages, type OperandImage } from '@/lib/features/find/images';
import { parseFindQuery, type FindInput } from '@/lib/features/find/query';
import type { RolesAndBindings } from '@/lib/features/find/rights';
import { contentsOf, findManifest } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { isKnown, type Collection } from '@/lib/state/collection';
import { extensionsIn } from '@/lib/state/extensions';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import { crdNamesOf, operatorsUnder, routeOfOperator, type Operator, type OperatorHop } from '@/lib/state/operator';
import { engineOf } from '@/server/engines/engines';
import { findBundleContents } from '@/server/preflight/bundle-contents';
import { crdTypeFinder } from '@/server/session/crd-types';
import type { Session } from '@/server/session/session';

const SHOWN_IN_THE_BOX = 30;
const READS_AT_ONCE = 8;

/** What a search has not seen, each said once. */
type Gaps = Set<string>;

interface SearchedOperator extends Searched {
  operator: Operator;
}

export async function find(session: Session, input: FindInput & { namespace?: string }): Promise<FindResult> {
  const { namespace } = input;
  const query = parseFindQuery(input);
  const state = await session.state();
  const hasCluster = session.info.kind !== 'catalogs';
  const gaps: Gaps = new Set();
  if (hasCluster) {
    noteGap(gaps, 'Subscriptions', state.subscriptions, namespace);
    noteGap(gaps, 'CSVs', state.csvs, namespace);
    // A recording from before OLM v1 does not name its kinds.
    if (extensionsIn(state).status !== 'unknown') noteGap(gaps, 'ClusterExtensions', extensionsIn(state));
  }
  if (!query.can) noteGap(gaps, 'catalogs', state.packageManifests, namespace);

  // An operator that is installed elsewhere may still run an image in the namespace, for one of its resources there.
  const isThere = (operator: Operator): boolean => !namespace || operator.namespace === namespace;
  const operators = [...operatorsUnder(state, 'v0'), ...operatorsUnder(state, 'v1')].filter(
    (operator) => isThere(operator) || (query.image && watches(operator, namespace)),
  );
  const searched = await Promise.all(
    operators.map(async (operator) => ({
      ...(await searchedOf(session, state, operator, gaps)),
      onlyOperands: !isThere(operator),
    })),
  );
  if (query.image) await addOperandImages(session, searched, { image: query.image, namespace }, gaps);
  const rbac = query.can && hasCluster ? await readRbac(session, gaps) : { roles: [], bindings: [] };
  const found = findOperators(query, searched, rbac);
  return {
    matches: query.image ? await withClearance(session, state, found.matches, searched, query.image) : found.matches,
    packages: findPackages(query, state.packageManifests.items),
    notChecked: [...gaps, ...found.notChecked],
  };
}

/** For the header's box, whose size does not depend on the cluster's. */
export async function findFirst(session: Session, { q }: { q: string }): Promise<FindResult & { more: number }> {
  const { matches, packages, notChecked } = await find(session, { text: q });
  const more = [matches, packages].reduce((sum, { length }) => sum + Math.max(length - SHOWN_IN_THE_BOX, 0), 0);
  return {
    matches: matches.slice(0, SHOWN_IN_THE_BOX),
    packages: packages.slice(0, SHOWN_IN_THE_BOX),
    notChecked,
    more,
  };
}

function noteGap(gaps: Gaps, what: string, collection: Collection, namespace?: string): void {
  if (!isKnown(collection, namespace)) gaps.add(`Not all ${what} were searched. ${collection.reason ?? ''}`.trim());
}

function watches({ watches: targets = [ALL_NAMESPACES] }: Operator, namespace: string | undefined): boolean {
  return namespace === undefined || targets.includes(ALL_NAMESPACES) || targets.includes(namespace);
}

function listedBundle(
  state: ClusterState,
  catalog: CatalogId | undefined,
  pkg: string | undefined,
  name: string,
): Bundle | undefined {
  const contents = catalog && contentsOf(state, catalog);
  const found = contents && findPackage(contents, pkg);
  return found && findBundle(found, name);
}

async function searchedOf(
  session: Session,
  state: ClusterState,
  operator: Operator,
  gaps: Gaps,
): Promise<SearchedOperator> {
  const { generation, namespace, name, catalog } = operator;
  const csvs = await engineOf(operator)
    .csvs(session, operator)
    .catch((error) => {
      gaps.add(`Extensions were searched by name alone. ${messageOf(error)}`);
      return [];
    });
  const bundles = csvs.flatMap(({ metadata }) => listedBundle(state, catalog, operator.package, metadata.name) ?? []);
  const [newest, listing] = [csvs.at(-1), catalog && findManifest(state, catalog, operator.package)];
  const described = [newest?.spec, bundles.at(-1)?.csv, listing?.status?.channels?.[0]?.currentCSVDesc];
  const title = described.find((each) => each?.displayName)?.displayName ?? operator.package ?? name;
  // Until an upgrade has succeeded, the old version is the one that is there.
  const version =
    newest?.status?.phase === 'Succeeded' ? operator.version : (csvs[0]?.spec?.version ?? operator.version);
  const row = {
    namespace,
    name,
    title,
    version,
    package: operator.package,
    generation: generation === 'v1' ? generation : undefined,
  };
  return { operator, row, csvs, bundleImages: bundles.flatMap(listedImages) };
}

/** Each CRD's resources are listed once, however many operators own it. */
async function addOperandImages(
  session: Session,
  searched: SearchedOperator[],
  { image, namespace }: { image: string; namespace?: string },
  gaps: Gaps,
): Promise<void> {
  const owned = searched.flatMap((each) =>
    [...new Set(each.csvs.flatMap(({ spec }) => crdNamesOf(spec)))].map((crd) => ({ crd, each })),
  );
  const unread = new Map<string, string>();
  const typeOf = await crdTypeFinder(session);
  await mapInTurns(
    groupBy(owned, ({ crd }) => crd),
    READS_AT_ONCE,
    async ([crd, owners]) => {
      const operators = owners.map(({ each }) => each.operator);
      const resources = await typeOf(crd)
        .then((type) => type && readResources(session, type, operators, namespace))
        .catch((error) => ({ items: [], gap: messageOf(error) }));
      if (resources?.gap) unread.set(crd, resources.gap);
      const named = (resources?.items ?? []).flatMap(imagesOfOperand).filter((each) => imageWith(image, [each.image]));
      const byNamespace = groupBy(named, (each) => each.namespace);
      for (const { each } of owners) {
        const { watches: targets = [ALL_NAMESPACES] } = each.operator;
        const own: OperandImage[] = targets.includes(ALL_NAMESPACES)
          ? named
          : [undefined, ...targets].flatMap((target) => byNamespace.get(target) ?? []);
        each.operands = [...(each.operands ?? []), ...own];
      }
    },
  );
  const crds = [...unread.keys()].sort();
  if (crds[0]) gaps.add(`The resources of ${listOf(crds, 3)} were not all searched. ${unread.get(crds[0])}`);
}

/** Someone who may not list across the cluster may still list where the operators watch. */
async function readResources(
  session: Session,
  type: ResourceType,
  operators: Operator[],
  only: string | undefined,
): Promise<{ items: KubeObject[]; gap?: string }> {
  const namespace = type.namespaced ? only : undefined;
  const all = await session.read(type, { namespace });
  if (isKnown(all, namespace)) return all;
  const targets = [...new Set(operators.flatMap((operator) => operator.watches ?? ALL_NAMESPACES))];
  const isNarrower = type.namespaced && !only && !targets.includes(ALL_NAMESPACES);
  const isSeen = isNarrower && targets.every((target) => isKnown(all, target));
  return { items: all.items, gap: isSeen ? undefined : (all.reason ?? 'Only some namespaces can be read.') };
}

/** Adds to each match the first version on its route that no longer has the image, or why there is none. */
async function withClearance(
  session: Session,
  state: ClusterState,
  matches: OperatorMatch[],
  searched: SearchedOperator[],
  image: string,
): Promise<OperatorMatch[]> {
  const keyOf = ({ generation, namespace, name }: Searched['row']): string => `${generation} ${namespace} ${name}`;
  const byKey = new Map(searched.map((each) => [keyOf(each.row), each]));
  const csvsRead = new Map<string, ClusterServiceVersion>();

  /** A listing leaves out some images, such as those in variables. So it proves a lack only where it had the image. */
  async function hasImage({ operator, bundleImages }: SearchedOperator, hop: OperatorHop): Promise<boolean | string> {
    const listed = listedBundle(state, hop.catalog, operator.package, hop.csv);
    if (listed && imageWith(image, listedImages(listed))) return true;
    const key = `${hop.catalog && catalogKey(hop.catalog)} ${hop.csv}`;
    if (csvsRead.has(key)) return imageWith(image, imagesOfCsv(csvsRead.get(key)!)) !== undefined;
    const { objects } = await findBundleContents(session, {
      ...hop,
      package: operator.package,
      namespace: operator.namespace,
    });
    const csv = objects.known
      ? (objects.value.find(({ kind }) => kind === RESOURCES.csvs.kind) as ClusterServiceVersion | undefined)
      : undefined;
    if (csv) return imageWith(image, imagesOfCsv(csvsRead.set(key, csv).get(key)!)) !== undefined;
    if (listed?.relatedImages && imageWith(image, bundleImages)) return false;
    return objects.known ? `The bundle ${hop.csv} has no CSV.` : objects.reason;
  }

  async function clear(match: OperatorMatch): Promise<Pick<OperatorMatch, 'clearedBy' | 'outlook'>> {
    const each = byKey.get(keyOf({ ...match, package: undefined }))!;
    const stays = (outlook: string): Pick<OperatorMatch, 'clearedBy' | 'outlook'> => ({ clearedBy: null, outlook });
    const isItsOwn = !each.onlyOperands && imageWith(image, [...each.csvs.flatMap(imagesOfCsv), ...each.bundleImages]);
    if (!isItsOwn) return stays('No upgrade changes what a resource names. Edit the resource.');
    const { hops, gap } = routeOfOperator(state, each.operator);
    const arriving = each.csvs.length > 1 ? each.csvs.at(-1) : undefined;
    const underWay = arriving?.spec?.version
      ? [{ csv: arriving.metadata.name, version: arriving.spec.version, catalog: each.operator.catalog }]
      : [];
    for (const hop of [...underWay, ...hops]) {
      const has = await hasImage(each, hop);
      if (typeof has === 'string') return stays(`Whether ${hop.version} has it is unknown. ${has}`);
      const rest = match.operands?.length ? ' Its resources still name it.' : '';
      if (!has) return { clearedBy: hop.version, outlook: `${hop.version} no longer has it.${rest}` };
    }
    if (gap) return stays(`Whether a later version drops it is unknown. ${gap}`);
    return stays(hops.length > 0 ? `Every version up to ${hops.at(-1)!.version} has it.` : 'No upgrade lies ahead.');
  }

  return mapInTurns(matches, READS_AT_ONCE, async (match) => ({ ...match, ...(await clear(match)) }));
}

/** Listed once for each question, because watching every role of a cluster would cost more than it saves. */
async function readRbac(session: Session, gaps: Gaps): Promise<RolesAndBindings> {
  const { roles, clusterRoles, roleBindings, clusterRoleBindings } = RESOURCES;
  const lists = await Promise.all(
    [roles, clusterRoles, roleBindings, clusterRoleBindings].map((type) => session.read(type)),
  );
  const unread = lists.find((list) => !isKnown(list));
  if (unread) noteGap(gaps, 'roles besides those that a CSV asks for', unread);
  const [own = [], wide = [], ...bindings] = lists.map(({ items }) => items);
  return { roles: [...own, ...wide], bindings: bindings.flat() };
}
