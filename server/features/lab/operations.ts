import * as z from 'zod';
import { COURSES, ON_ANY_CLUSTER } from '@/lib/features/lab/courses';
import { operatorsFor } from '@/lib/features/lab/operators';
import { action, read } from '@/server/session/operation';
import { resetSandbox } from '@/server/session/runtime';

export default [
  read({
    name: 'lab/operators',
    about: 'The operators that a lab can follow on this cluster',
    input: z.object({ lab: z.enum(ON_ANY_CLUSTER), scope: z.string().optional() }),
    run: async (session, { lab, scope }) => operatorsFor(lab, await session.state(), scope),
  }),
  action({
    name: 'sandbox/reset',
    about: 'Starts the sandbox afresh, or only the namespace of one lab',
    input: z.object({ lab: z.enum(COURSES.map(({ id }) => id)).optional() }),
    run: (session, { lab }) => resetSandbox(session, lab),
  }),
];
