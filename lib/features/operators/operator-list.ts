import { insertionPoint } from '@/lib/base/incremental';
import type { OperatorRow } from '@/lib/state/operator-row';
import { OPERATOR_STATES } from '@/lib/state/operator-state';
import type { OperatorListView } from './views';

export interface ListChoices {
  /** Words to find in the name, the namespace, the package or an API. */
  q?: string;
  state?: string;
  /** Without it every row is returned. */
  pageSize?: number;
  page?: number;
}

type Listing = Pick<OperatorListView, 'operators' | 'total' | 'matching' | 'page' | 'states'>;

/** The rows are in the order of `compareRows`, so each state is one run of them. */
export function operatorListingOf(rows: OperatorRow[], { q = '', state, pageSize, page = 1 }: ListChoices): Listing {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (row: OperatorRow): boolean => {
    const text = [row.title, row.name, row.namespace, row.package, ...row.apis, ...row.crds].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const matching =
    !state && words.length === 0
      ? rows
      : rows.filter((row) => (!state || row.state.kind === state) && (words.length === 0 || hasWords(row)));
  const states: Listing['states'] = {};
  for (let start = 0; start < rows.length;) {
    const { kind } = rows[start]!.state;
    const rank = OPERATOR_STATES.indexOf(kind);
    start += states[kind] = insertionPoint(rows, (row) => OPERATOR_STATES.indexOf(row.state.kind) <= rank) - start;
  }
  // The list is live, so the page that was asked for may have gone.
  const shown = pageSize ? Math.max(1, Math.min(page, Math.ceil(matching.length / pageSize))) : 1;
  const operators = pageSize ? matching.slice((shown - 1) * pageSize, shown * pageSize) : matching;
  return { operators, total: rows.length, matching: matching.length, page: shown, states };
}
