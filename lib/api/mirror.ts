import * as z from 'zod';
import type { MirrorPlan } from '@/lib/features/mirror/plan';
import { read } from './endpoint';

export const getMirrorPlan = read<MirrorPlan>()(
  'mirror/plan',
  'What must be mirrored for every Subscription to reach its pin or head',
  z.object({ namespace: z.string().optional() }),
);
