import * as z from 'zod';
import type { Inspection } from '@/lib/changes/inspection';
import type { MapView } from '@/lib/features/object-map/views';
import { read } from './endpoint';
import { namespacedName } from './inputs';

export const getObjectMap = read<MapView>()('operator/map', 'The objects that make up an operator', namespacedName);

export const getMapObject = read<Inspection>()(
  'operator/map/object',
  'One object of that map',
  namespacedName.extend({ member: z.string() }),
);
