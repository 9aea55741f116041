import * as z from 'zod';
import type { LabFacts, LabSubscription } from '@/lib/features/lab/progress';
import { operandScope } from '@/lib/features/operands/inputs';
import { post, read } from './endpoint';

export const getLabFacts = read<LabFacts>()(
  'lab',
  'What a trainee has done so far',
  operandScope.extend({ track: z.enum(['own', 'installed']).optional() }),
);

export const getLabSubscriptions = read<LabSubscription[]>()(
  'lab/subscriptions',
  'The Subscriptions that people made, oldest first',
  z.object({}),
);

export const restartSandbox = post<void>()('sandbox/reset', 'Starts the sandbox afresh', z.object({}));
