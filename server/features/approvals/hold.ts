import { Failure } from '@/lib/base/errors';
import type { InstallPlan } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import type { Change } from '@/lib/changes/change';
import { holdPlanChange, releaseChange } from '@/lib/changes/hold';
import type { ShownPlan } from '@/lib/features/approvals/view';
import { holdersOf } from '@/lib/state/plan';
import type { Session } from '@/server/session/session';

type PlanId = Omit<ShownPlan, 'fingerprint'>;

export async function buildHold(
  session: Session,
  { reason, at, ...id }: PlanId & { reason: string; at: string },
): Promise<Change> {
  const by = await session.cluster.whoAmI().catch(() => undefined);
  return holdPlanChange(await readPlan(session, id), { reason, at, by });
}

export async function buildRelease(session: Session, id: PlanId): Promise<Change> {
  const plan = await readPlan(session, id);
  return releaseChange(id.name, [plan, ...holdersOf(await session.state(), plan)]);
}

/** Past the cache, so that a plan approved a moment ago is not reported as held. */
async function readPlan({ cluster }: Session, { namespace, name, uid }: PlanId): Promise<InstallPlan> {
  const plan = await cluster.get({ type: RESOURCES.installPlans, namespace, name });
  if ((plan.metadata.uid ?? '') === uid) return plan;
  throw new Failure('conflict', `Plan ${name} has been replaced by another of the same name.`);
}
