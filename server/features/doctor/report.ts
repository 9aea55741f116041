import { Failure } from '@/lib/base/errors';
import { mapInTurns } from '@/lib/base/turns';
import { commandOf } from '@/lib/changes/kubectl';
import { excerptOf } from '@/lib/features/doctor/excerpt';
import { searchFindings, type RootFinding } from '@/lib/features/doctor/finding';
import { inspectOlm } from '@/lib/features/doctor/olm/inspect';
import {
  reportAsMarkdown,
  toReportedFinding,
  type DoctorReport,
  type ReportedFinding,
} from '@/lib/features/doctor/report';
import { kubectlContextOf } from '@/lib/state/source-info';
import type { Session } from '@/server/session/session';
import { blindSpotOf, diagnosisOn } from './diagnosis';
import { doctorInput } from './input';
import { checkFix } from './repairs';

const FINDINGS_AT_ONCE = 8;

interface ReportScope {
  namespace?: string;
  q?: string;
}

/** The diagnosis with each repair checked. It refuses to report that nothing is wrong where it could not look. */
export async function doctorReport(
  session: Session,
  { namespace, q }: ReportScope,
  once = false,
): Promise<DoctorReport> {
  const state = await session.state({ withCatalogs: true });
  const input = await doctorInput(session, once);
  const [{ findings, unchecked }, olm] = await Promise.all([
    diagnosisOn(session, input, { namespace }, once),
    inspectOlm(input),
  ]);
  const blindSpot = findings.length === 0 ? await blindSpotOf(session, namespace) : undefined;
  if (blindSpot) throw new Failure('unavailable', `There is nothing to diagnose. ${blindSpot.reason}`);

  const context = kubectlContextOf(session.info);
  const report = async (finding: RootFinding): Promise<ReportedFinding> => {
    const checked = await Promise.all(finding.repairs.map((repair) => checkFix(session, state, finding, repair)));
    return toReportedFinding(finding, olm.namespace, {
      fixes: checked.map(({ fix: { kind, summary, refusal } }) => ({ kind, summary, refusal })),
      repairs: checked
        .filter(({ change }) => !change.refusal)
        .map(({ change: { title, steps, consequences = [] } }) => ({
          title,
          consequences,
          commands: steps.map((step) => commandOf(step, context)),
        })),
    });
  };
  return {
    findings: await mapInTurns(searchFindings(findings, q), FINDINGS_AT_ONCE, report),
    unchecked,
    olm,
    excerpt: excerptOf(state),
  };
}

export function markdownOf({ info }: Session, report: DoctorReport, { namespace, q }: ReportScope): string {
  const subject = [info.context, namespace && `namespace ${namespace}`, q && `only what matches "${q}"`];
  return reportAsMarkdown(report, subject.filter(Boolean).join(', '));
}

export async function problemsReport(session: Session, scope: ReportScope): Promise<{ markdown: string }> {
  return { markdown: markdownOf(session, await doctorReport(session, scope), scope) };
}
