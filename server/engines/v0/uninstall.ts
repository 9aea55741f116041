import { isFailure } from '@/lib/base/errors';
import { idOf } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Change } from '@/lib/changes/change';
import { warnWhereManaged } from '@/lib/changes/managed';
import {
  aftermathOf,
  describeEffectsOnOthers,
  describeSurvival,
  describeWhatFollows,
  isUninstalled,
  type Aftermath,
} from '@/lib/features/uninstall/aftermath';
import { readOperands, type Operands } from '@/lib/features/uninstall/operands';
import {
  briefOf,
  idOfOperator,
  obstaclesTo,
  ownedCrdsOf,
  uninstallChange,
  uninstallMessageOf,
} from '@/lib/features/uninstall/uninstall';
import { MAX_EXAMPLES, splitMembers, type Removal, type UninstallView } from '@/lib/features/uninstall/views';
import type { ClusterState } from '@/lib/state/cluster-state';
import { ownersOf, type CrdOwnership } from '@/lib/state/crd-ownership';
import type { InstalledOperator } from '@/lib/state/namespace-model';
import type { Reader } from '@/lib/state/reader';
import { requireOperator, watchedBy, type OperatorName } from '@/lib/state/find-operator';
import { withDependents } from '@/server/changes/dependents';
import { readCrdOwnership } from '@/server/session/crd-ownership';
import { typesOfCrds } from '@/server/session/crd-types';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';
import { readObjects } from './objects';

/** The form shows what is known so far. The change waits for the catalogs, which say what OLM does next. */
async function readAftermath(
  session: Session,
  target: OperatorName,
  wait: boolean,
): Promise<{ state: ClusterState; aftermath: Aftermath }> {
  const state = wait ? await stateWithCatalogs(session, target.namespace) : await session.state();
  return { state, aftermath: aftermathOf(state, requireOperator(state, target)) };
}

async function ownershipFor(session: Session, operator: InstalledOperator, fresh: boolean): Promise<CrdOwnership[]> {
  const { items } = await session[fresh ? 'read' : 'watched'](RESOURCES.crds, { metadataOnly: true });
  return readCrdOwnership(session, ownedCrdsOf(operator, items), { fresh });
}

async function operandsOf(
  session: Session,
  state: ClusterState,
  operator: InstalledOperator,
  ownership: CrdOwnership[],
  read: Reader,
): Promise<Operands[]> {
  const types = await typesOfCrds(
    session,
    ownership.map(({ name }) => name),
  );
  return Promise.all(
    ownership.flatMap((crd) => {
      const type = types.get(crd.name);
      const isShared = ownersOf(crd, idOfOperator(operator)).length > 0 || crd.v0.gap !== undefined;
      return type ? readOperands(read, { crd: crd.name, type, isShared }, watchedBy(state, operator)) : [];
    }),
  );
}

export async function readUninstallView(
  session: Session,
  target: OperatorName,
  also?: keyof Removal,
): Promise<UninstallView> {
  const { state, aftermath } = await readAftermath(session, target, false);
  const { operator } = aftermath;
  const ownership = await ownershipFor(session, operator, false);
  const [{ members, unread }, apis] = await Promise.all([
    readObjects(session, state, operator),
    operandsOf(session, state, operator, ownership, (type, query) => session.watched(type, query)).catch((error) =>
      isFailure(error) ? error : Promise.reject(error),
    ),
  ]);
  const known = isFailure(apis) ? [] : apis;
  const obstacles = {
    ...obstaclesTo(state, aftermath, { ownership, operands: known }),
    ...(isFailure(apis) && { operands: apis.message, crds: apis.message }),
  };
  const type = operator.subscription ? RESOURCES.subscriptions : RESOURCES.csvs;
  const crds = also === 'crds' && !obstacles.crds;
  const removal = { crds, operands: crds || (also === 'operands' && !obstacles.operands) };
  return {
    removal,
    brief: briefOf(aftermath, { ownership, operands: known }, removal),
    ...splitMembers(members, (member) => isUninstalled(aftermath, member, removal)),
    unread: [...unread.keys()],
    apis: known.map(({ crd, type, managed, all }) => ({
      crd,
      kind: type.kind,
      total: all?.length,
      managed: managed?.length,
      examples: ((crds ? all : managed) ?? []).slice(0, MAX_EXAMPLES).map(idOf),
    })),
    dependents: aftermath.dependents.map(idOf),
    survival: describeSurvival(aftermath),
    warnings: describeEffectsOnOthers(aftermath),
    forecast: describeWhatFollows(aftermath),
    message: uninstallMessageOf(operator),
    obstacles,
    permission: obstacles.uninstall
      ? { allowed: false, reason: obstacles.uninstall }
      : await session.permission({ verb: 'delete', type, namespace: target.namespace }),
  };
}

export async function buildUninstall(session: Session, target: OperatorName, removal: Removal): Promise<Change> {
  const { state, aftermath } = await readAftermath(session, target, true);
  const { operator } = aftermath;
  const ownership = await ownershipFor(session, operator, true);
  // What will be destroyed is counted afresh. A plain uninstall touches none of it, and needs no count.
  const operands =
    removal.operands || removal.crds
      ? await operandsOf(session, state, operator, ownership, (type, query) => session.read(type, query))
      : [];
  const change = uninstallChange(state, aftermath, { ownership, operands }, removal);
  return withDependents(session, warnWhereManaged(state, change), idOfOperator(operator));
}
