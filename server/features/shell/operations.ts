import * as z from 'zod';
import { read } from '@/server/session/operation';
import { changeStream } from './event-stream';
import { shellView } from './shell';

export default [
  read({
    name: 'events',
    about:
      'Server-sent events that name what has changed. With `since`, a revision or `now`, they also say in which namespaces',
    input: z.object({ since: z.string().max(100).optional() }),
    run: (session, { since }, request) => changeStream(session, request.signal, since),
  }),
  read({
    name: 'shell',
    about: 'The source, the user, the contexts and the namespaces, and whether `namespace` can be shown',
    input: z.object({ namespace: z.string().optional() }),
    run: shellView,
  }),
];
