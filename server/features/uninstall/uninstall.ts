import type { Change } from '@/lib/changes/change';
import type { Removal, UninstallView } from '@/lib/features/uninstall/views';
import type { OperatorName } from '@/lib/state/find-operator';
import { operatorNamed } from '@/lib/state/operator';
import { engineOf } from '@/server/engines/engines';
import type { Session } from '@/server/session/session';

export async function uninstallView(
  session: Session,
  { also, ...address }: OperatorName & { also?: keyof Removal },
): Promise<UninstallView> {
  const operator = operatorNamed(await session.state(), address);
  return engineOf(operator).uninstallView(session, operator, also);
}

export async function uninstallChangeFor(
  session: Session,
  { operands, crds, ...address }: OperatorName & Removal,
): Promise<Change> {
  const operator = operatorNamed(await session.state(), address);
  return engineOf(operator).uninstall(session, operator, { operands, crds });
}
