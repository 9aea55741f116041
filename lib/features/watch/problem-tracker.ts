import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { catalogIdOfKey, type ClusterState } from '@/lib/state/cluster-state';
import { namespaceModel } from '@/lib/state/namespace-model';
import type { Occurrence } from './event';
import type { Settling } from './settling';
import type { Problem, Sighting } from './sighting';

/** A problem, with how much could be read when it was last seen. */
interface OpenProblem {
  problem: Problem;
  gaps: Set<string>;
  catalogsRead: string[];
}

/** Starts a gap that hides problems in one namespace alone. */
const ONLY_IN = 'namespace/';

const identityOf = ({ cause, object }: Problem['symptoms'][number]): string =>
  [cause, object.namespace, object.kind, object.name].join('/');

/** Reports a problem when it appears, and again only once it is seen to be gone. */
export class ProblemTracker {
  private readonly known = new Map<string, OpenProblem>();

  get open(): Problem[] {
    return [...this.known.values()].map(({ problem }) => problem);
  }

  see(sighting: Sighting, settling: Settling): Occurrence[] {
    const { state, findings } = sighting;
    const gaps = gapsIn(sighting);
    const occurrences: Occurrence[] = [];
    const problems = findings.filter(({ severity }) => severity !== 'info');
    for (const problem of problems) {
      const identity = identityOf(problem);
      if (!this.known.has(identity)) {
        if (!settling.hasLasted(`${identity} is there`)) continue;
        occurrences.push(occurrenceOf('problem-appeared', problem, problem.summary));
      }
      const catalogsRead = catalogsOf(state, problem).filter((key) => state.catalogs[key]!.status === 'ready');
      this.known.set(identity, { problem, gaps, catalogsRead });
    }

    // One that is now listed as a symptom of a deeper cause has not gone.
    const present = new Set(problems.flatMap((problem) => [problem, ...problem.symptoms].map(identityOf)));
    // A reinstall takes away the objects that showed a problem, which has not gone until the operator runs again.
    const reinstalling = new Set(
      problems
        .filter((problem) => [problem, ...problem.symptoms].some(({ cause }) => cause === 'unfinished-reinstall'))
        .map(({ namespace }) => namespace),
    );
    for (const [identity, open] of this.known) {
      if (open.problem.severity === 'error' && reinstalling.has(open.problem.namespace)) continue;
      if (present.has(identity) || mayBeHidden(open, state, gaps) || !settling.hasLasted(`${identity} is gone`))
        continue;
      this.known.delete(identity);
      occurrences.push(occurrenceOf('problem-cleared', open.problem, `No longer true: ${open.problem.summary}`));
    }
    return occurrences;
  }
}

function occurrenceOf(type: Occurrence['type'], problem: Problem, message: string): Occurrence {
  const { namespace = null, object, cause, severity } = problem;
  return { type, namespace, object: `${object.kind}/${object.name}`, cause, severity, message };
}

/** Whether something that could be read when the problem was last seen cannot be read now. */
function mayBeHidden({ problem, gaps, catalogsRead }: OpenProblem, state: ClusterState, gapsNow: Set<string>): boolean {
  const isLost = (key: string): boolean => catalogsRead.includes(key) && state.catalogs[key]!.status !== 'ready';
  const hides = (gap: string): boolean => !gap.startsWith(ONLY_IN) || gap === ONLY_IN + problem.namespace;
  return [...gapsNow].some((gap) => !gaps.has(gap) && hides(gap)) || catalogsOf(state, problem).some(isLost);
}

/** Without their details, which change. A catalog's gap hides problems only in the namespaces that see it. */
function gapsIn({ state, unchecked }: Sighting): Set<string> {
  const subjects = unchecked.flatMap(
    ({ what, namespaces }) => namespaces?.map((namespace) => ONLY_IN + namespace) ?? what.split(/[,:(]/)[0]!,
  );
  return new Set(subjects.filter((subject) => !subject.split(' ').some((word) => word in state.catalogs)));
}

function catalogsOf(state: ClusterState, { namespace, object }: Problem): string[] {
  if (object.kind !== 'ClusterExtension')
    return namespace ? Object.keys(namespaceModel(state, namespace).state.catalogs) : [];
  return Object.keys(state.catalogs).filter((key) => catalogIdOfKey(key).namespace === CLUSTER_CATALOG_NAMESPACE);
}
