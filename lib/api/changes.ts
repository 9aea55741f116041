import * as z from 'zod';
import { expectation, type Observation } from '@/lib/changes/expectation';
import { post } from './endpoint';

/** The most that one request follows. */
const MAX_EXPECTATIONS = 500;

export const observeChange = post<Observation[]>()(
  'changes/outcome',
  'What the cluster shows of the outcome that a change expects. It writes nothing',
  z.object({ expected: z.array(expectation).max(MAX_EXPECTATIONS) }),
);
