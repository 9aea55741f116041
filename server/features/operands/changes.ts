import type { Change } from '@/lib/changes/change';
import { createOperand, deleteOperand, deleteOwned, editOperand } from '@/lib/features/operands/changes';
import { withDependents } from '@/server/changes/dependents';
import type { Session } from '@/server/session/session';
import { providedApis, requireType, type OperandScope } from './apis';
import { findOperandObject, type InstanceName } from './owned';

export async function buildCreate(
  session: Session,
  request: OperandScope & { api: string; yaml: string },
): Promise<Change> {
  const provided = await providedApis(session, request);
  return createOperand(requireType(provided, request.api), request.yaml, provided.into, provided.watched);
}

export async function buildEdit(
  session: Session,
  request: InstanceName & { shown: string; yaml: string },
): Promise<Change> {
  const { type, object } = await findOperandObject(session, request);
  return editOperand(type, object, request.shown, request.yaml);
}

export async function buildDelete(session: Session, request: InstanceName & { owned?: string }): Promise<Change> {
  const { type, object } = await findOperandObject(session, request);
  return withDependents(session, request.owned ? deleteOwned(type, object) : deleteOperand(type, object));
}
