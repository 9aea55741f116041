import { Failure } from '@/lib/base/errors';
import type { Change } from '@/lib/changes/change';
import type { GoBackOffer } from '@/lib/features/approvals/go-back';
import type { OperatorName } from '@/lib/state/find-operator';
import { operatorNamed } from '@/lib/state/operator';
import { engineOf } from '@/server/engines/engines';
import type { Session } from '@/server/session/session';

export async function readGoBackOffer(session: Session, namespace: string, name: string): Promise<GoBackOffer> {
  const state = await session.state();
  const operator = operatorNamed(state, { namespace, name });
  const to = engineOf(operator).previous(state, operator);
  return to ? { to, refusal: (await engineOf(operator).goBack(session, operator, { isOffer: true })).refusal } : {};
}

export async function buildGoBack(
  session: Session,
  { csv, ...address }: OperatorName & { csv: string },
): Promise<Change> {
  const state = await session.state();
  const operator = operatorNamed(state, address);
  if (engineOf(operator).previous(state, operator)?.csv === csv) return engineOf(operator).goBack(session, operator);
  throw new Failure(
    'conflict',
    `The last upgrade of ${address.name} did not start from ${csv}, so it cannot go back there.`,
  );
}
