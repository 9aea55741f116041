import { Failure } from '@/lib/base/errors';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import type { Change } from '@/lib/changes/change';
import { deleteCrdChange, leftoverCrds, type LeftoverCrd } from '@/lib/features/uninstall/leftovers';
import { countEverywhere } from '@/lib/features/uninstall/operands';
import type { LeftoversView } from '@/lib/features/uninstall/views';
import { freshnessOf, isKnown, type Collection } from '@/lib/state/collection';
import { reasonNotToDelete } from '@/lib/state/crd-ownership';
import { extensionsIn } from '@/lib/state/extensions';
import { withDependents } from '@/server/changes/dependents';
import { typesOfCrds } from '@/server/session/crd-types';
import { readCrdOwnership, stateOfOwners } from '@/server/session/crd-ownership';
import type { Session } from '@/server/session/session';

/** Each costs a watch. */
const MAX_COUNTED = 100;

async function findLeftovers(session: Session): Promise<Pick<LeftoversView, 'blocked'> & { crds?: LeftoverCrd[] }> {
  const state = await stateOfOwners(session);
  const crds = await session.watched(RESOURCES.crds, { metadataOnly: true });
  const needed: [string, Collection][] = [
    ['CRDs', crds],
    ['ClusterServiceVersions', state.csvs],
  ];
  // A snapshot cannot say that it has none of a kind, and the rest then decides.
  if (state.subscriptions.status !== 'unknown') needed.push(['Subscriptions', state.subscriptions]);
  if (extensionsIn(state).status !== 'unknown') needed.push(['ClusterExtensions', extensionsIn(state)]);
  const [what, collection] = needed.find(([, each]) => !isKnown(each)) ?? [];
  return what && collection
    ? { blocked: { what, freshness: freshnessOf(collection) } }
    : { crds: leftoverCrds(state, crds.items) };
}

export async function leftoversView(session: Session): Promise<LeftoversView> {
  const { crds, blocked } = await findLeftovers(session);
  if (!crds) return { blocked };
  const names = crds.slice(0, MAX_COUNTED).map(({ name }) => name);
  const types = await typesOfCrds(session, names).catch(() => new Map<string, ResourceType>());
  const counted = crds.map(async (crd) => {
    const type = types.get(crd.name);
    return { ...crd, resources: type && countEverywhere(await session.watched(type, { metadataOnly: true })) };
  });
  return { crds: await Promise.all(counted) };
}

export async function deleteLeftoverChange(session: Session, { name }: { name: string }): Promise<Change> {
  const [ownership] = await readCrdOwnership(session, [name], { fresh: true });
  const reasonToKeep = reasonNotToDelete(ownership!);
  if (reasonToKeep) throw new Failure('invalid', reasonToKeep);
  const isLeftover = (await findLeftovers(session)).crds?.some((crd) => crd.name === name);
  const type = isLeftover && (await typesOfCrds(session, [name])).get(name);
  if (!type) throw new Failure('not-found', `${name} is not a CRD that an uninstalled operator is known to have left.`);
  const resources = await session.read(type, { metadataOnly: true });
  if (countEverywhere(resources) === undefined) {
    throw new Failure(
      'forbidden',
      `Its resources cannot be counted in every namespace, so it is not deleted. ${resources.reason ?? ''}`,
    );
  }
  return withDependents(session, deleteCrdChange(name, resources.items));
}
