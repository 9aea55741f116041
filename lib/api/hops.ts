import * as z from 'zod';
import type { ReviewedHop } from '@/lib/features/hops/review';
import { read } from './endpoint';
import { objectName } from './inputs';

export const MAX_HOPS_ASKED = 12;

const names = z
  .string()
  .transform((text) => text.split('\n'))
  .pipe(z.array(objectName).max(MAX_HOPS_ASKED));

const hopsQuery = z
  .object({
    catalog: z.string().max(400),
    package: z.string().min(1),
    release: z.string().optional(),
    generation: z.enum(['v0', 'v1']).default('v0'),
    /** Bundle names, one a line. The two lists pair up. */
    from: names,
    to: names,
    /** Also looks in the cluster and, under `--pull`, in the registry. */
    thorough: z.stringbool().default(false),
  })
  .refine(({ from, to }) => from.length === to.length, '`from` and `to` must name as many bundles.')
  .refine(({ from, thorough }) => !thorough || from.length === 1, '`thorough` takes one hop.');

export type HopsQuery = z.output<typeof hopsQuery>;

export const getHopReviews = read<ReviewedHop[]>()(
  'packages/hops',
  "What some hops between a package's bundles change, judged with no cluster",
  hopsQuery,
);
