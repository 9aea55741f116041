import type { ExpectationOf, SeenOutcome } from '@/lib/changes/expectation';
import { isSameObject } from '@/lib/features/doctor/finding';
import type { Session } from '@/server/session/session';
import { blindSpotOf, diagnosisOf } from './diagnosis';

/** A problem is gone only once the doctor can look, and finds neither it nor another in its place. */
export async function observeProblem(
  session: Session,
  { namespace, cause, object }: ExpectationOf<'problem-gone'>,
): Promise<SeenOutcome> {
  const { findings } = await diagnosisOf(session, { namespace });
  const own = findings.filter((finding) => isSameObject(finding.subject, object));
  const remaining =
    own.find((finding) => finding.rule === cause) ??
    own.find(({ severity }) => severity === 'error') ??
    findings.find((finding) => finding.rule === 'awaiting-retry' && finding.subject.namespace === namespace);
  if (remaining) return { status: 'pending', happened: remaining.summary, object: remaining.subject };
  const blindSpot = await blindSpotOf(session, namespace);
  return blindSpot?.kind === 'unreadable'
    ? { status: 'unknown', happened: blindSpot.reason }
    : { status: 'met', happened: 'The doctor no longer finds it.' };
}
