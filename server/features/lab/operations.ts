import * as z from 'zod';
import { action, read } from '@/server/session/operation';
import { resetSandbox } from '@/server/session/runtime';
import { labSubscriptions } from './lab';

export default [
  read({
    name: 'lab/subscriptions',
    about: 'The Subscriptions that people made, oldest first',
    input: z.object({}),
    run: labSubscriptions,
  }),
  action({
    name: 'sandbox/reset',
    about: 'Starts the sandbox afresh',
    input: z.object({}),
    run: resetSandbox,
  }),
];
