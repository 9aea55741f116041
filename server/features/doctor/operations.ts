import * as z from 'zod';
import { action, change, read } from '@/server/session/operation';
import { olmReport, problemCount, problemsView } from './diagnosis';
import { installOlmChange } from './install-olm';
import { diagnosePaste } from './paste';
import { fixesOf, repairChange } from './repairs';
import { problemsReport } from './report';

export default [
  read({
    name: 'olm',
    about: 'The health of OLM itself',
    input: z.object({}),
    run: (session) => olmReport(session),
  }),
  read({
    name: 'problems',
    about: "The doctor's findings",
    input: z.object({
      namespace: z.string().optional(),
      operator: z.string().optional(),
      limit: z.coerce.number().int().positive().optional(),
      q: z.string().optional(),
      page: z.coerce.number().int().positive().optional(),
      pageOf: z.string().optional(),
    }),
    run: problemsView,
  }),
  read({
    name: 'problems/count',
    about: 'How many findings there are',
    input: z.object({ namespace: z.string().optional() }),
    run: problemCount,
  }),
  read({
    name: 'problems/fixes',
    about: "A finding's repairs, each with the reason why it is refused, if it is",
    input: z.object({ finding: z.string() }),
    run: fixesOf,
  }),
  read({
    name: 'problems/report',
    about: 'The findings as Markdown, for a ticket',
    input: z.object({ namespace: z.string().optional(), q: z.string().optional() }),
    run: problemsReport,
  }),
  action({
    name: 'problems/paste',
    about: 'The findings in objects from any cluster, given as YAML or JSON',
    input: z.object({ text: z.string() }),
    run: (_, { text }) => diagnosePaste(text),
  }),
  change({
    name: 'changes/install-olm',
    about: "Installs OLM from a release's manifests",
    input: z.object({
      files: z.array(z.object({ name: z.string(), text: z.string() })).min(1),
      labels: z.record(z.string(), z.string()).default({}),
      annotations: z.record(z.string(), z.string()).default({}),
    }),
    run: installOlmChange,
  }),
  change({
    name: 'changes/repair',
    about: "Applies one of a finding's repairs",
    input: z.object({ finding: z.string(), repair: z.string() }),
    run: repairChange,
  }),
];
