import * as z from 'zod';
import { stake, type Backup } from '@/lib/changes/backup';
import type { Inventory } from '@/lib/changes/inventory';
import { post } from './endpoint';

const stakes = z.object({ stakes: z.array(stake).min(1).max(1000) });

export const backUpResources = post<Backup>()(
  'backup',
  'The custom resources that a change or an approval puts at stake, as YAML. It writes nothing',
  stakes,
);

export const takeInventory = post<Inventory>()(
  'backup/inventory',
  'Which of those resources and fields exist now, to compare with a backup. It writes nothing',
  stakes,
);
