import * as z from 'zod';
import type { PodsView } from '@/lib/features/logs/views';
import { read } from './endpoint';
import { namespacedName } from './inputs';

export const getOperatorLog = read<Response>()(
  'operator/log',
  "A Pod's log, as a stream of text",
  namespacedName.extend({ pod: z.string(), container: z.string().optional() }),
);

export const getOperatorPods = read<PodsView>()('operator/pods', "An operator's Pods", namespacedName);
