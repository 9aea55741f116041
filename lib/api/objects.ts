import * as z from 'zod';
import type { EventList } from '@/lib/features/objects/events';
import type { ObjectListView, ObjectView } from '@/lib/features/objects/views';
import { read } from './endpoint';

export const getObjectEvents = read<EventList>()(
  'object-events',
  'The Events about an object',
  z.object({ kind: z.string().optional(), namespace: z.string(), name: z.string() }),
);

export const getObject = read<ObjectView>()(
  'object',
  "One of OLM's objects, with its relations",
  z.object({ kind: z.string(), namespace: z.string().optional(), name: z.string() }),
);

export const getObjects = read<ObjectListView>()(
  'objects',
  "OLM's objects of one kind",
  z.object({ kind: z.string(), namespace: z.string().optional() }),
);
