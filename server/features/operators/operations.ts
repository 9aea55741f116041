import * as z from 'zod';
import { read } from '@/server/session/operation';
import { copiesView, operatorListView, operatorView } from './operators';

const MAX_PAGE_SIZE = 200;

export const pageSize = z.coerce.number<number>().int().min(1).max(MAX_PAGE_SIZE);
export const listChoices = z.object({
  namespace: z.string().optional(),
  q: z.string().max(200).optional(),
  state: z.string().optional(),
  page: z.coerce.number<number>().int().min(1).optional(),
  pageSize: pageSize.optional(),
});

export default [
  read({
    name: 'operators',
    about: 'The installed operators: all of them, or one page of those that match',
    input: listChoices,
    run: operatorListView,
  }),
  read({
    name: 'operator',
    about: 'One installed operator',
    input: z.object({ namespace: z.string(), name: z.string() }),
    run: operatorView,
  }),
  read({
    name: 'operator/copies',
    about: "The namespaces that hold a copy of an operator's CSV",
    input: z.object({ namespace: z.string(), name: z.string() }),
    run: copiesView,
  }),
];
