import * as z from 'zod';
import { namespacedName } from '@/lib/base/inputs';
import { read } from '@/server/session/operation';
import { inspectMember, mapView } from './map';

export default [
  read({
    name: 'operator/map',
    about: 'The objects that make up an operator',
    input: namespacedName,
    run: mapView,
  }),
  read({
    name: 'operator/map/object',
    about: 'One object of that map',
    input: namespacedName.extend({ member: z.string() }),
    run: inspectMember,
  }),
];
