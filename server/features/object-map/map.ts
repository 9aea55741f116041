import { Failure } from '@/lib/base/errors';
import { idOf } from '@/lib/base/kube/objects';
import { refOf, RESOURCES } from '@/lib/base/kube/resources';
import { inspectionOf, type Inspection } from '@/lib/changes/inspection';
import { drawMap } from '@/lib/features/object-map/object-map';
import type { MapView } from '@/lib/features/object-map/views';
import { copiedFrom } from '@/lib/state/csv';
import type { OperatorName } from '@/lib/state/find-operator';
import { csvsOf, operatorNamed } from '@/lib/state/operator';
import { memberKey } from '@/lib/state/operator-objects/member';
import { kubectlContextOf } from '@/lib/state/source-info';
import { engineOf } from '@/server/engines/engines';
import type { Session } from '@/server/session/session';
import { getNamed } from '@/server/sources/cluster';

export async function mapView(session: Session, address: OperatorName): Promise<MapView> {
  const state = await session.state();
  const operator = operatorNamed(state, address);
  const { namespace, generation, watches } = operator;
  const { members, unread } = await engineOf(operator).objects(session, operator);
  const origin = csvsOf(operator).map(copiedFrom).find(Boolean);
  const { nodes, edges } = drawMap(members, unread, generation);
  // What a copy's namespace lacks is not missing: it is where the original is.
  const elsewhere = origin && `The operator is installed in namespace ${origin}, and this is only a copy of its CSV.`;
  return {
    nodes: nodes.map((node) => (node.objects.length === 0 && elsewhere ? { ...node, unread: elsewhere } : node)),
    edges,
    runsIn: origin ?? namespace,
    watches,
    isCopy: Boolean(origin),
  };
}

/** Only an object on the map can be read this way. */
export async function inspectMember(session: Session, request: OperatorName & { member: string }): Promise<Inspection> {
  const operator = operatorNamed(await session.state(), request);
  const { members, types } = await engineOf(operator).objects(session, operator);
  const { object } = members.find((member) => memberKey(idOf(member.object)) === request.member) ?? {};
  const type = object && (types.get(object.kind) ?? Object.values(RESOURCES).find(({ kind }) => kind === object.kind));
  if (!type) throw new Failure('not-found', 'That object is gone, or no longer part of this operator.');
  return inspectionOf(type, await getNamed(session.cluster, refOf(type, object)), kubectlContextOf(session.info));
}
