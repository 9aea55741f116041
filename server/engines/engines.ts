import { Failure } from '@/lib/base/errors';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { listOf } from '@/lib/base/text/words';
import { findPackage } from '@/lib/catalog/model';
import type { Change } from '@/lib/changes/change';
import { findManifest } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { generationsIn } from '@/lib/state/extensions';
import { compareRows } from '@/lib/state/installed';
import {
  operatorOfPackage,
  waitingPlanOf,
  type Generation,
  type Operator,
  type PackageChoice,
} from '@/lib/state/operator';
import type { OperatorRow } from '@/lib/state/operator-row';
import { stateWithClusterCatalogs } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';
import type { Engine, InstallOrder, Pending } from './engine';
import { v0 } from './v0/engine';
import { v1 } from './v1/engine';

export const ENGINES: Record<Generation, Engine> = { v0, v1 };

export function engineOf({ generation }: { generation: Generation }): Engine {
  return ENGINES[generation];
}

/** The operators of both OLMs, with what needs attention first. */
export async function installedRows(session: Session, state: ClusterState, namespace?: string): Promise<OperatorRow[]> {
  const [own, extensions] = await Promise.all([v0.rows(session, state, namespace), v1.rows(session, state, namespace)]);
  return extensions.length === 0 ? own : [...own, ...extensions].sort(compareRows);
}

export function pendingIn(state: ClusterState, namespace?: string): Pending[] {
  return [...v0.pending(state, namespace), ...v1.pending(state, namespace)];
}

/** The newest of what waits for the operator. OLM v0 never withdraws an older plan. */
export function pendingOf(state: ClusterState, operator: Operator): Pending | undefined {
  const name = operator.generation === 'v1' ? operator.name : waitingPlanOf(state, operator)?.metadata.name;
  return engineOf(operator)
    .pending(state, operator.namespace)
    .find((pending) => pending.name === name);
}

/** The one operator of a package, once the catalogs that say where it goes have been read. */
export async function readOperator(session: Session, choice: PackageChoice): Promise<Operator> {
  const { generation, namespace } = operatorOfPackage(await session.state(), choice);
  const state = await (generation === 'v1' ? stateWithClusterCatalogs(session) : stateWithCatalogs(session, namespace));
  return operatorOfPackage(state, choice);
}

/** With no `olm`, a cluster that has both installs with the one whose catalog is named, and else with OLM v0. */
export async function buildInstall(
  session: Session,
  { olm, catalog, ...order }: InstallOrder & { olm?: Generation; catalog?: string },
): Promise<Change> {
  const state = await session.state();
  const nameOf = (id: CatalogId): string => (id.namespace === CLUSTER_CATALOG_NAMESPACE ? id.name : catalogKey(id));
  const catalogsOf = (engine: Engine): CatalogId[] =>
    engine.catalogs(state, order.namespace).filter((id) => !catalog || [id.name, catalogKey(id)].includes(catalog));
  const isV1Alone = generationsIn(state) === 'v1' || (catalogsOf(v0).length === 0 && catalogsOf(v1).length > 0);
  const generation = olm ?? (isV1Alone ? 'v1' : 'v0');
  const engine = ENGINES[generation];
  const ids = catalogsOf(engine);
  if (catalog && ids.length === 0) throw new Failure('not-found', `OLM ${generation} has no catalog ${catalog} here.`);
  const read = await Promise.all(ids.map(async (id) => ({ id, contents: await session.catalog(id, { wait: true }) })));
  const offering = read.flatMap(({ id, contents }) =>
    (
      contents.status === 'ready'
        ? findPackage(contents.catalog, order.package)
        : findManifest(state, id, order.package)
    )
      ? id
      : [],
  );
  if (offering.length === 1) return engine.install(session, offering[0]!, order);
  if (offering.length > 1) {
    const names = listOf(offering.map(nameOf));
    throw new Failure('invalid', `The catalogs ${names} all offer ${order.package}. Choose one with --from-catalog.`);
  }
  const unread = read.flatMap(({ contents }) => (contents.status === 'unavailable' ? contents.reason : []));
  throw new Failure(
    unread.length > 0 ? 'unknown' : 'not-found',
    [`No catalog of OLM ${generation}${unread[0] ? ' that can be read' : ''} offers ${order.package}.`, ...unread].join(
      ' ',
    ),
  );
}
