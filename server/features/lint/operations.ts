import * as z from 'zod';
import { read } from '@/server/session/operation';
import { packageBundleFindings } from './bundles';

export default [
  read({
    name: 'lint/bundles',
    about: "What the preflight finds along a package's edges",
    input: z.object({ catalog: z.string().max(400), package: z.string().min(1), release: z.string().optional() }),
    run: packageBundleFindings,
  }),
];
