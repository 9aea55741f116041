import * as z from 'zod';
import { objectName } from '@/lib/base/inputs';
import { read } from '@/server/session/operation';
import { readClusterSummary, readPromotion } from './fleet';

export default [
  read({
    name: 'fleet/cluster',
    about: "One cluster's column of Fleet",
    input: z.object({ namespace: z.string().optional() }),
    run: readClusterSummary,
  }),
  read({
    name: 'fleet/promotion',
    about: "The pin that takes an operator to another cluster's version",
    input: z.object({
      namespace: objectName,
      package: objectName,
      version: objectName,
      channel: objectName.optional(),
    }),
    run: readPromotion,
  }),
];
