import * as z from 'zod';
import { expectation } from '@/lib/changes/expectation';
import { lintCatalog } from '@/lib/features/lint/lint';
import { operandScope } from '@/lib/features/operands/inputs';
import { readPlanSummary } from '@/server/features/approvals/inbox';
import { labFacts } from '@/server/features/lab/lab';
import { readMirrorPlan } from '@/server/features/mirror/plan';
import { labOperands } from '@/server/features/operands/lab-operands';
import { listChoices, pageSize } from '@/server/features/operators/operations';
import { waitingPlansShown } from '@/server/features/operators/operators';
import { action, read } from '@/server/session/operation';
import { observe } from './observe';

/** The most that one request follows. */
const MAX_EXPECTATIONS = 500;

/** Features do not import each other, so the operations that need two of them are here. */
export default [
  action({
    name: 'changes/outcome',
    about: 'What the cluster shows of the outcome that a change expects. It writes nothing',
    input: z.object({ expected: z.array(expectation).max(MAX_EXPECTATIONS) }),
    run: (session, { expected }) => observe(session, expected),
  }),
  read({
    name: 'lab',
    about: 'What the cluster shows of the operator that a lab follows',
    input: operandScope.extend({
      crd: z.string().max(253).optional(),
      operands: z.union([z.boolean(), z.stringbool()]).optional(),
    }),
    run: (session, input) => labFacts(session, input, input.operands ? () => labOperands(session, input) : undefined),
  }),
  read({
    name: 'mirror/plan',
    about: 'What must be mirrored for every operator to reach its pin or head',
    input: z.object({ namespace: z.string().optional() }),
    run: (session, { namespace }) => readMirrorPlan(session, { namespace }, lintCatalog),
  }),
  read({
    name: 'operators/plans',
    about: 'The waiting plans of one page of operators, each with its verdict',
    input: listChoices.extend({ pageSize }),
    run: async (session, choices) => {
      const plans = await waitingPlansShown(session, choices);
      return Promise.all(plans.map((plan) => readPlanSummary(session, plan)));
    },
  }),
];
