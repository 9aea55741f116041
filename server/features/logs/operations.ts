import * as z from 'zod';
import { namespacedName } from '@/lib/base/inputs';
import { read } from '@/server/session/operation';
import { logStream, podsView } from './operator-log';

export default [
  read({
    name: 'operator/log',
    about: "A Pod's log, as a stream of text",
    input: namespacedName.extend({ pod: z.string(), container: z.string().optional() }),
    run: logStream,
  }),
  read({
    name: 'operator/pods',
    about: "An operator's Pods",
    input: namespacedName,
    run: podsView,
  }),
];
