import * as z from 'zod';
import { read } from '@/server/session/operation';
import { eventsView, objectListView, objectView } from './objects';

export default [
  read({
    name: 'object-events',
    about: 'The Events about an object',
    input: z.object({ kind: z.string().optional(), namespace: z.string(), name: z.string() }),
    run: eventsView,
  }),
  read({
    name: 'object',
    about: "One of OLM's objects, with its relations",
    input: z.object({ kind: z.string(), namespace: z.string().optional(), name: z.string() }),
    run: objectView,
  }),
  read({
    name: 'objects',
    about: "OLM's objects of one kind",
    input: z.object({ kind: z.string(), namespace: z.string().optional() }),
    run: objectListView,
  }),
];
