import * as z from 'zod';
import { read } from '@/server/session/operation';
import { findFirst } from './find';

export default [
  read({
    name: 'find',
    about: 'The first operators and packages that match a name, a CRD, an image or "can VERB:RESOURCE"',
    input: z.object({ q: z.string().trim().min(1).max(500) }),
    run: findFirst,
  }),
];
