import * as z from 'zod';
import { progressOf } from '@/lib/features/install/progress';
import { installRequest } from '@/lib/features/install/request';
import { change, read } from '@/server/session/operation';
import { installChangeFor, installView } from './install';

export default [
  read({
    name: 'install',
    about: 'The choices and checks for an install',
    input: installRequest,
    run: installView,
  }),
  read({
    name: 'install/progress',
    about: 'How far an install has come',
    input: z.object({ namespace: z.string(), name: z.string() }),
    run: async (session, { namespace, name }) => progressOf(await session.state(), namespace, name),
  }),
  change({
    name: 'changes/install',
    about: 'Installs an operator',
    input: installRequest,
    run: installChangeFor,
  }),
];
