import { messageOf } from '@/lib/base/errors';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { findBundle } from '@/lib/catalog/model';
import { findOperators, findPackages, type Found, type Searched } from '@/lib/features/find/find';
import { parseFindQuery, type FindInput } from '@/lib/features/find/query';
import type { Rbac } from '@/lib/features/find/rights';
import { subscribedPackage } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown, type Collection } from '@/lib/state/collection';
import { extensionModels, extensionsIn } from '@/lib/state/extensions';
import { namespaceModel, namespaceModels } from '@/lib/state/namespace-model';
import { extensionRowOf, operatorRowOf } from '@/lib/state/operator-row';
import { readExtensionCsv } from '@/server/engines/v1/objects';
import { extensionDeployments } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';

const SHOWN_IN_THE_BOX = 30;

export async function find(session: Session, input: FindInput & { namespace?: string }): Promise<Found> {
  const { namespace } = input;
  const query = parseFindQuery(input);
  const state = await session.state();
  const hasCluster = session.info.kind !== 'catalogs';
  const notChecked = new Set<string>();
  const noteGap = (what: string, collection: Collection, where?: string): void => {
    if (!isKnown(collection, where)) notChecked.add(`Not all ${what} were searched. ${collection.reason ?? ''}`.trim());
  };

  if (hasCluster) {
    noteGap('Subscriptions', state.subscriptions, namespace);
    noteGap('CSVs', state.csvs, namespace);
    // A recording from before OLM v1 does not name its kinds.
    if (extensionsIn(state).status !== 'unknown') noteGap('ClusterExtensions', extensionsIn(state));
  }
  if (!query.can) noteGap('catalogs', state.packageManifests, namespace);
  const extensions = await extensionsOf(session, state, namespace, (gap) => notChecked.add(gap));
  const rbac = query.can && hasCluster ? await readRbac(session, noteGap) : { roles: [], bindings: [] };
  const found = findOperators(query, [...operatorsOf(state, namespace), ...extensions], rbac);
  return {
    matches: found.matches,
    packages: findPackages(query, state.packageManifests.items),
    notChecked: [...notChecked, ...found.notChecked],
  };
}

/** For the header's box, whose size does not depend on the cluster's. */
export async function findFirst(session: Session, { q }: { q: string }): Promise<Found & { more: number }> {
  const { matches, packages, notChecked } = await find(session, { text: q });
  const more = [matches, packages].reduce((sum, { length }) => sum + Math.max(length - SHOWN_IN_THE_BOX, 0), 0);
  return {
    matches: matches.slice(0, SHOWN_IN_THE_BOX),
    packages: packages.slice(0, SHOWN_IN_THE_BOX),
    notChecked,
    more,
  };
}

function operatorsOf(state: ClusterState, namespace: string | undefined): Searched[] {
  const now = Date.now();
  return (namespace ? [namespaceModel(state, namespace)] : namespaceModels(state)).flatMap((model) =>
    model.operators.map((operator) => {
      const { subscription, csvs } = operator;
      const pkg = subscription && subscribedPackage(state, subscription);
      const bundles = csvs.flatMap(({ metadata }) => (pkg && findBundle(pkg, metadata.name)) ?? []);
      const bundleImages = bundles.flatMap(({ image, relatedImages = [] }) => [...relatedImages, image ?? []].flat());
      return { row: operatorRowOf(model, operator, now), csvs, bundleImages };
    }),
  );
}

async function extensionsOf(
  session: Session,
  state: ClusterState,
  namespace: string | undefined,
  onGap: (gap: string) => void,
): Promise<Searched[]> {
  const models = extensionModels(state, namespace);
  const deployments = await extensionDeployments(session, state);
  return Promise.all(
    models.map(async (model) => {
      const csvs = await readExtensionCsv(session, model).then(Array.of<ClusterServiceVersion>).catch((error) => {
        onGap(`Extensions were searched by name alone. ${messageOf(error)}`);
        return [];
      });
      return { row: extensionRowOf(model, deployments), csvs, bundleImages: [] };
    }),
  );
}

/** Listed once for each question, because watching every role of a cluster would cost more than it saves. */
async function readRbac(session: Session, noteGap: (what: string, collection: Collection) => void): Promise<Rbac> {
  const { roles, clusterRoles, roleBindings, clusterRoleBindings } = RESOURCES;
  const lists = await Promise.all(
    [roles, clusterRoles, roleBindings, clusterRoleBindings].map((type) => session.read(type)),
  );
  const unread = lists.find((list) => !isKnown(list));
  if (unread) noteGap('roles besides those that a CSV asks for', unread);
  const [own = [], wide = [], ...bindings] = lists.map(({ items }) => items);
  return { roles: [...own, ...wide], bindings: bindings.flat() };
}
