import * as z from 'zod';
import type { ClusterSummary } from '@/lib/features/fleet/cluster-summary';
import type { Promotion } from '@/lib/features/fleet/promotion';
import { read } from './endpoint';
import { objectName } from './inputs';

export const getFleetCluster = read<ClusterSummary>()(
  'fleet/cluster',
  "One cluster's column of Fleet",
  z.object({ namespace: z.string().optional() }),
);

export const getPromotion = read<Promotion>()(
  'fleet/promotion',
  "The pin that takes an operator to another cluster's version",
  z.object({ namespace: objectName, package: objectName, version: objectName, channel: objectName.optional() }),
);
