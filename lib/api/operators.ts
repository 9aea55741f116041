import * as z from 'zod';
import type { PlanSummary } from '@/lib/features/approvals/view';
import type { CopiesView, OperatorListView, OperatorView } from '@/lib/features/operators/views';
import { read } from './endpoint';

const MAX_PAGE_SIZE = 200;

const pageSize = z.coerce.number<number>().int().min(1).max(MAX_PAGE_SIZE);
const listChoices = z.object({
  namespace: z.string().optional(),
  q: z.string().max(200).optional(),
  state: z.string().optional(),
  page: z.coerce.number<number>().int().min(1).optional(),
  pageSize: pageSize.optional(),
});

export const getOperators = read<OperatorListView>()(
  'operators',
  'The installed operators: all of them, or one page of those that match',
  listChoices,
);

export const getOperatorPlans = read<PlanSummary[]>()(
  'operators/plans',
  'The waiting plans of one page of operators, each with its verdict',
  listChoices.extend({ pageSize }),
);

export const getOperator = read<OperatorView>()(
  'operator',
  'One installed operator',
  z.object({ namespace: z.string(), name: z.string() }),
);

export const getOperatorCopies = read<CopiesView>()(
  'operator/copies',
  "The namespaces that hold a copy of an operator's CSV",
  z.object({ namespace: z.string(), name: z.string() }),
);
