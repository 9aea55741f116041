import * as z from 'zod';
import { change, read } from '@/server/session/operation';
import { deleteLeftoverChange, leftoversView } from './leftovers';
import { uninstallChangeFor, uninstallView } from './uninstall';

export default [
  read({
    name: 'leftover-crds',
    about: 'The CRDs that uninstalled operators left behind',
    input: z.object({}),
    run: leftoversView,
  }),
  read({
    name: 'uninstall',
    about: "What an uninstall would remove and leave. With the namespace `-`, the name is an extension's",
    input: z.object({ namespace: z.string(), name: z.string(), also: z.enum(['operands', 'crds']).optional() }),
    run: uninstallView,
  }),
  change({
    name: 'changes/uninstall',
    about: 'Uninstalls an operator of either OLM',
    input: z.object({
      namespace: z.string(),
      name: z.string(),
      operands: z.boolean().default(false),
      crds: z.boolean().default(false),
    }),
    run: uninstallChangeFor,
  }),
  change({
    name: 'changes/delete-leftover-crd',
    about: 'Deletes a CRD that no operator owns',
    input: z.object({ name: z.string() }),
    run: deleteLeftoverChange,
  }),
];
