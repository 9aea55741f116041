import * as z from 'zod';
import { namespacedName } from '@/lib/base/inputs';
import { read } from '@/server/session/operation';
import { timelineView } from './timeline';

export default [
  read({
    name: 'operator/timeline',
    about: 'What happened to an operator, in order: who did what, and what OLM made of it',
    input: namespacedName.extend({ latest: z.coerce.number<number>().int().min(1).optional() }),
    run: timelineView,
  }),
];
