import { groupBy } from '@/lib/base/group-by';
import { listOf } from '@/lib/base/text/words';
import type { Excerpt } from './excerpt';
import type { DoctorUnchecked, RootFinding } from './finding';

/** The page learns only a repair's name. Its steps are built on the server when it is asked for. */
interface RepairName {
  id: string;
  title: string;
}

export type FindingView = RootFinding<RepairName> & { namespace?: string };

export interface ProblemCount {
  errors: number;
  warnings: number;
}

export const PROBLEMS_PER_PAGE = 25;

export interface ProblemsView extends ProblemCount {
  findings: FindingView[];
  unchecked: DoctorUnchecked[];
  /** How many findings match the search, on all pages. The two counts are of those too. */
  matching: number;
  /** From 1. Absent where the reply holds them all. */
  page?: number;
  /** Set where no findings would not mean that all is well. */
  blindSpot?: BlindSpot;
  excerpt?: Excerpt;
}

export interface BlindSpot {
  kind: 'unreadable' | 'no-such-namespace';
  reason: string;
}

/** A repair, once it has been checked against the cluster and the user's rights. */
export interface Fix {
  id: string;
  kind: string;
  summary: string;
  /** Why it may not be applied. */
  refusal: string | null;
}

/** Says each reason once, with all that it hides. Reasons that differ only in what they name count as one. */
export function groupUnchecked(unchecked: DoctorUnchecked[]): { what: string; reason: string }[] {
  const unnamed = ({ reason }: DoctorUnchecked): string => reason.replace(/\S*[\w][./]\w\S*|"[^"]*"/g, '');
  const said = new Set<string>();
  return [...groupBy(unchecked, unnamed).values()].map((alike) => {
    const subjects = [...new Set(alike.map(({ what, rule }) => what ?? rule))];
    const namespaces = alike.every((each) => each.namespaces)
      ? [...new Set(alike.flatMap((each) => each.namespaces!))]
      : [];
    const sentences = alike[0]!.reason.split(/(?<=\.) /).filter((sentence) => said.size < said.add(sentence).size);
    const others = new Set(alike.map(({ reason }) => reason)).size > 1 ? ['The same goes for the others.'] : [];
    return {
      what:
        listOf(
          subjects.map((what, index) =>
            index > 0
              ? what.replace(/^(The|Why|What|Parts|Deletions|Conversion) /, (word) => word.toLowerCase())
              : what,
          ),
          8,
        ) + (namespaces.length > 0 ? `, in ${listOf(namespaces)}` : ''),
      reason: [...(sentences.length > 0 ? sentences : ['The reason is the same.']), ...others].join(' '),
    };
  });
}
