import { Failure } from '@/lib/base/errors';
import type { Change } from '@/lib/changes/change';
import type { Repair, RootFinding } from '@/lib/features/doctor/finding';
import type { Fix } from '@/lib/features/doctor/views';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject } from '@/lib/state/collection';
import { permissionFor } from '@/server/changes/preview-change';
import { freshSession } from '@/server/preflight/reads';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';
import { checkRepair } from './check-repair';
import { diagnosisOf } from './diagnosis';

/** Diagnoses again, so that a repair runs only while its cause is there. */
async function currentFinding(session: Session, id: string): Promise<{ state: ClusterState; finding: RootFinding }> {
  const state = await session.state({ withCatalogs: true });
  const finding = (await diagnosisOf(session)).findings.find((each) => each.id === id);
  if (!finding) throw new Failure('conflict', 'That problem is no longer there, so there is nothing to repair.');
  return { state, finding };
}

export async function repairChange(session: Session, ids: { finding: string; repair: string }): Promise<Change> {
  const { state, finding } = await currentFinding(session, ids.finding);
  const repair = finding.repairs.find(({ id }) => id === ids.repair);
  if (!repair) throw new Failure('conflict', `That repair no longer fits. ${finding.advice}`);
  // A namespace whose Subscription is gone has had no reason to read its catalogs.
  const current =
    repair.kind === 'finish-reinstall' ? await stateWithCatalogs(session, finding.subject.namespace!) : state;
  const change = await checkRepair(freshSession(session), current, finding, repair, true);
  return { record: recordOf(state, finding), ...change };
}

/** The repair of one operator's problem is in that operator's history, whichever object it edits. */
function recordOf(state: ClusterState, { operators }: RootFinding): Change['record'] {
  const { namespace, name } = operators[0] ?? {};
  const subscription = operators.length === 1 ? findObject(state.subscriptions, namespace, name) : undefined;
  return subscription && { action: 'repair', namespace: namespace!, package: subscription.spec?.name };
}

export async function fixesOf(session: Session, input: { finding: string }): Promise<Fix[]> {
  const { state, finding } = await currentFinding(session, input.finding);
  return Promise.all(finding.repairs.map(async (repair) => (await checkFix(session, state, finding, repair)).fix));
}

/** A source that cannot be written to says nothing about the repair itself, so that is no refusal. */
export async function checkFix(
  session: Session,
  state: ClusterState,
  finding: RootFinding,
  repair: Repair,
): Promise<{ fix: Fix; change: Change }> {
  const change = await checkRepair(session, state, finding, repair);
  const permission = change.refusal || session.info.readOnlyReason ? undefined : await permissionFor(session, change);
  const refusal = change.refusal ?? (permission?.allowed === false ? permission.reason : null);
  return { fix: { id: repair.id, kind: repair.kind, summary: change.title, refusal }, change };
}
