import * as z from 'zod';
import type { ShellView } from '@/lib/state/connection';
import { read } from './endpoint';

export const getEventStream = read<Response>()(
  'events',
  'Server-sent events that name what has changed. With `since`, a revision or `now`, they also say in which namespaces',
  z.object({ since: z.string().max(100).optional() }),
);

export const getShell = read<ShellView>()(
  'shell',
  'The source, the user, the contexts and the namespaces, and whether `namespace` can be shown',
  z.object({ namespace: z.string().optional() }),
);
