import { printDocument, printJson, printLines } from '@/server/cli/output';
import { withSession } from '@/server/cli/with-session';
import { markdownOf, reportOf } from '@/server/features/doctor/report';
import type { SourceOptions } from '@/server/session/open-source';
import { reportLines } from './format-report';

export function runDoctor(options: SourceOptions & { json?: boolean; format?: string }): Promise<void> {
  return withSession(options, async (session) => {
    const scope = { namespace: options.namespace };
    const report = await reportOf(session, scope, true);
    if (options.json) printJson(report);
    else if (options.format === 'markdown') printDocument(markdownOf(session, report, scope));
    else printLines(reportLines(report));
    if (report.findings.some(({ severity }) => severity === 'error')) process.exitCode = 1;
  });
}
