import * as z from 'zod';
import type { LeftoversView, UninstallView } from '@/lib/features/uninstall/views';
import { change, read } from './endpoint';

export const getLeftoverCrds = read<LeftoversView>()(
  'leftover-crds',
  'The CRDs that uninstalled operators left behind',
  z.object({}),
);

export const getUninstall = read<UninstallView>()(
  'uninstall',
  'What an uninstall would remove and leave',
  z.object({ namespace: z.string(), name: z.string(), also: z.enum(['operands', 'crds']).optional() }),
);

export const uninstallOperator = change(
  'uninstall',
  'Uninstalls an operator',
  z.object({
    namespace: z.string(),
    name: z.string(),
    operands: z.boolean().default(false),
    crds: z.boolean().default(false),
  }),
);

export const deleteLeftoverCrd = change(
  'delete-leftover-crd',
  'Deletes a CRD that no operator owns',
  z.object({ name: z.string() }),
);
