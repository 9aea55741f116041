import * as z from 'zod';
import type { OlmReport } from '@/lib/features/doctor/olm/inspect';
import type { Fix, ProblemCount, ProblemsView } from '@/lib/features/doctor/views';
import { change, read } from './endpoint';

export const getOlmHealth = read<OlmReport>()('olm', 'The health of OLM itself', z.object({}));

export const getProblems = read<ProblemsView>()(
  'problems',
  "The doctor's findings",
  z.object({
    namespace: z.string().optional(),
    operator: z.string().optional(),
    limit: z.coerce.number().int().positive().optional(),
    q: z.string().optional(),
    page: z.coerce.number().int().positive().optional(),
    pageOf: z.string().optional(),
  }),
);

export const getProblemCount = read<ProblemCount>()(
  'problems/count',
  'How many findings there are',
  z.object({ namespace: z.string().optional() }),
);

export const getFixes = read<Fix[]>()(
  'problems/fixes',
  "A finding's repairs, each with the reason why it is refused, if it is",
  z.object({ finding: z.string() }),
);

export const getProblemsReport = read<{ markdown: string }>()(
  'problems/report',
  'The findings as Markdown, for a ticket',
  z.object({ namespace: z.string().optional(), q: z.string().optional() }),
);

export const installOlm = change(
  'install-olm',
  "Installs OLM from a release's manifests",
  z.object({
    files: z.array(z.object({ name: z.string(), text: z.string() })).min(1),
    labels: z.record(z.string(), z.string()).default({}),
    annotations: z.record(z.string(), z.string()).default({}),
  }),
);

export const applyRepair = change(
  'repair',
  "Applies one of a finding's repairs",
  z.object({ finding: z.string(), repair: z.string() }),
);
