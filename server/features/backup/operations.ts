import * as z from 'zod';
import { stake } from '@/lib/changes/backup';
import { backUp, readInventory } from '@/server/changes/backup';
import { action } from '@/server/session/operation';

const stakes = z.object({ stakes: z.array(stake).min(1).max(1000) });

export default [
  action({
    name: 'backup',
    about: 'The custom resources that a change or an approval puts at stake, as YAML. It writes nothing',
    input: stakes,
    run: (session, { stakes }) => backUp(session, stakes),
  }),
  action({
    name: 'backup/inventory',
    about: 'Which of those resources and fields exist now, to compare with a backup. It writes nothing',
    input: stakes,
    run: (session, { stakes }) => readInventory(session, stakes),
  }),
];
