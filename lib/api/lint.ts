import * as z from 'zod';
import type { Finding } from '@/lib/catalog/finding';
import { read } from './endpoint';

export const getBundleFindings = read<Finding[]>()(
  'lint/bundles',
  "What the preflight finds along a package's edges",
  z.object({ catalog: z.string().max(400), package: z.string().min(1), release: z.string().optional() }),
);
