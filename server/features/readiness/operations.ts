import * as z from 'zod';
import { read } from '@/server/session/operation';
import { readinessView } from './readiness';

const release = z.string().max(64).optional();

export default [
  read({
    name: 'readiness',
    about: 'What blocks an upgrade of the cluster, and in what order to upgrade the operators',
    input: z.object({
      openshift: release,
      kubernetes: release,
      namespace: z.string().optional(),
      next: z.string().max(4000).optional(),
    }),
    run: readinessView,
  }),
];
