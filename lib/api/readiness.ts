import * as z from 'zod';
import type { ReadinessView } from '@/lib/features/readiness/views';
import { read } from './endpoint';

const release = z.string().max(64).optional();

export const getReadiness = read<ReadinessView>()(
  'readiness',
  'What blocks an upgrade of the cluster, and in what order to upgrade the operators',
  z.object({
    openshift: release,
    kubernetes: release,
    namespace: z.string().optional(),
    next: z.string().max(4000).optional(),
  }),
);
