import * as z from 'zod';
import { readRecords } from '@/server/changes/read-history';
import { read } from '@/server/session/operation';

export default [
  read({
    name: 'history',
    about: 'Who approved or changed what, in the cluster or a namespace',
    input: z.object({ namespace: z.string().optional() }),
    run: readRecords,
  }),
];
