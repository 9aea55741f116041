import { Failure } from '@/lib/base/errors';
import { listOf } from '@/lib/base/text/words';
import { findPackage } from '@/lib/catalog/model';
import type { Change } from '@/lib/changes/change';
import { findManifest } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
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

const ENGINES: Record<Generation, Engine> = { v0, v1 };

export function engineOf({ generation }: { generation: Generation }): Engine {
  return ENGINES[generation];
}

/** The operators of both OLMs, with what needs attention first. */
export async function installedRows(session: Session, state: ClusterState, namespace?: string): Promise<OperatorRow[]> {
  const [own, extensions] = await Promise.all([v0.rows(session, state, namespace), v1.rows(session, state, namespace)]);
  return extensions.length === 0 ? own : [...own, ...extensions].sort(compareRows);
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

/** With no `olm`, a package that both OLMs offer is installed by OLM v0. */
export async function buildInstall(
  session: Session,
  { olm, catalog, ...order }: InstallOrder & { olm?: Generation; catalog?: string },
): Promise<Change> {
  const state = await session.state();
  const unread: string[] = [];
  let hasCatalog = false;
  for (const engine of olm ? [ENGINES[olm]] : [v0, v1]) {
    const ids = engine.catalogs(state, order.namespace);
    const offers = async (id: CatalogId): Promise<CatalogId[]> => {
      if (catalog && catalog !== id.name && catalog !== catalogKey(id)) return [];
      hasCatalog = true;
      const read = await session.catalog(id, { wait: true });
      if (read.status === 'ready') return findPackage(read.catalog, order.package) ? [id] : [];
      if (read.status === 'unavailable') unread.push(read.reason);
      return findManifest(state, id, order.package) ? [id] : [];
    };
    const offering = (await Promise.all(ids.map(offers))).flat();
    if (offering.length === 1) return engine.install(session, offering[0]!, order);
    if (offering.length === 0) continue;
    const names = listOf(offering.map((id) => (engine === v1 ? id.name : catalogKey(id))));
    throw new Failure('invalid', `The catalogs ${names} all offer ${order.package}. Choose one with --from-catalog.`);
  }
  const whose = olm ? ` of OLM ${olm}` : '';
  if (catalog && !hasCatalog) throw new Failure('not-found', `There is no catalog ${catalog}${whose}.`);
  if (unread.length === 0) throw new Failure('not-found', `No catalog${whose} offers ${order.package}.`);
  throw new Failure('unknown', [`No catalog${whose} that can be read offers ${order.package}.`, ...unread].join(' '));
}
