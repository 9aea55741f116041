import * as z from 'zod';
import type { Found } from '@/lib/features/find/find';
import { read } from './endpoint';

export const getFound = read<Found & { more: number }>()(
  'find',
  'The first operators and packages that match a name, a CRD, an image or "can VERB:RESOURCE"',
  z.object({ q: z.string().trim().min(1).max(500) }),
);
