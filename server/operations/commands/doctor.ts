import * as z from 'zod';
import { isError } from '@/lib/base/check/finding';
import { CAUSES } from '@/lib/features/doctor/diagnose-namespace';
import { doctorLines } from '@/lib/features/doctor/report';
import type { ClusterState } from '@/lib/state/cluster-state';
import { markdownOf, doctorReport } from '@/server/features/doctor/report';
import { command } from '../command';
import { findingReply, formatFlag, toggle } from '../fields';

export default command({
  input: z.object({
    format: formatFlag(['text', 'markdown'], 'markdown gives a report to paste into a ticket', { conflicts: ['json'] }),
    verbose: toggle('give the evidence of every finding, and what each repair would do', { isLocal: true }),
  }),
  reply: z.object({
    findings: z.array(
      findingReply.extend({
        cause: z.string(),
        namespace: z.string(),
        object: z.string(),
        evidence: z.array(z.object({ object: z.string(), note: z.string() })),
        repair: z.string(),
        fixes: z.array(z.object({ kind: z.string(), summary: z.string(), refusal: z.string().nullish() })),
      }),
    ),
    unchecked: z.array(z.object({ rule: z.string(), reason: z.string() })),
    olm: z.object({ verdict: z.string() }),
    excerpt: z.object({ shows: z.array(z.string()), collect: z.string() }).optional(),
  }),
  uncheckedRules: CAUSES.map(({ rule }) => rule),
  async run(caller, { namespace, format, verbose }) {
    const session = await caller.session({ packages: 'subscribed' });
    const report = await doctorReport(session, { namespace }, true);
    return {
      reply: report,
      text: () =>
        format === 'markdown' ? markdownOf(session, report, { namespace }).split('\n') : doctorLines(report, verbose),
      fails: report.findings.some(isError),
      unchecked: report.unchecked,
      incomplete:
        report.excerpt && report.findings.length === 0 && !hasOperators(await session.state())
          ? 'These objects alone show no operator.'
          : undefined,
    };
  },
});

function hasOperators({ subscriptions, csvs, installPlans, clusterExtensions }: ClusterState): boolean {
  return [subscriptions, csvs, installPlans, clusterExtensions].some((kind) => kind?.items.length);
}
