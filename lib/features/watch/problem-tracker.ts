import { findingId } from '@/lib/base/check/finding';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import { catalogIdOfKey, type ClusterState } from '@/lib/state/cluster-state';
import { namespaceModel } from '@/lib/state/namespace-model';
import type { Occurrence } from './event';
import type { ClusterReading, WatchedProblem } from './reading';
import type { Settling } from './settling';

/** A problem, with how much could be read when it was last seen. */
interface OpenProblem {
  problem: WatchedProblem;
  gaps: Set<string>;
  catalogsRead: string[];
}

/** Reports a problem when it appears, and again only once it is seen to be gone. */
export class ProblemTracker {
  private readonly known = new Map<string, OpenProblem>();

  get open(): WatchedProblem[] {
    return [...this.known.values()].map(({ problem }) => problem);
  }

  see(reading: ClusterReading, settling: Settling): Occurrence[] {
    const { state, findings, unchecked } = reading;
    const occurrences: Occurrence[] = [];
    const problems = findings.filter(({ severity }) => severity !== 'info');
    for (const problem of problems) {
      const identity = findingId(problem);
      if (!this.known.has(identity)) {
        if (!settling.hasLasted(`${identity} is there`)) continue;
        occurrences.push(occurrenceOf('problem-appeared', problem, problem.summary));
      }
      const catalogsRead = catalogsOf(state, problem).filter((key) => state.catalogs[key]!.status === 'ready');
      this.known.set(identity, { problem, gaps: new Set(gapsOver(problem, unchecked)), catalogsRead });
    }

    // One that is now listed as a symptom of a deeper cause has not gone.
    const present = new Set(problems.flatMap((problem) => [problem, ...problem.symptoms].map(findingId)));
    // A reinstall takes away the objects that showed a problem, which has not gone until the operator runs again.
    const reinstalling = new Set(
      problems
        .filter((problem) => [problem, ...problem.symptoms].some(({ rule }) => rule === 'unfinished-reinstall'))
        .map(({ subject }) => subject.namespace),
    );
    for (const [identity, open] of this.known) {
      if (open.problem.severity === 'error' && reinstalling.has(open.problem.subject.namespace)) continue;
      if (present.has(identity) || mayBeHidden(open, reading) || !settling.hasLasted(`${identity} is gone`)) continue;
      this.known.delete(identity);
      occurrences.push(occurrenceOf('problem-cleared', open.problem, `No longer true: ${open.problem.summary}`));
    }
    return occurrences;
  }
}

function occurrenceOf(type: Occurrence['type'], problem: WatchedProblem, message: string): Occurrence {
  const {
    subject: { namespace = null, kind, name },
    rule,
    severity,
  } = problem;
  return { type, namespace, object: `${kind}/${name}`, cause: rule, severity, message };
}

/** Whether something that could be read when the problem was last seen cannot be read now. */
function mayBeHidden({ problem, gaps, catalogsRead }: OpenProblem, { state, unchecked }: ClusterReading): boolean {
  const isLost = (key: string): boolean => catalogsRead.includes(key) && state.catalogs[key]!.status !== 'ready';
  return gapsOver(problem, unchecked).some((gap) => !gaps.has(gap)) || catalogsOf(state, problem).some(isLost);
}

/** Without their reasons, which change. A catalog hides only what it showed before, and is looked at by itself. */
function gapsOver({ subject }: WatchedProblem, unchecked: ClusterReading['unchecked']): string[] {
  return unchecked
    .filter(
      ({ rule, namespaces }) => rule !== 'unread-catalog' && (namespaces?.includes(subject.namespace ?? '') ?? true),
    )
    .map(({ rule, what }) => `${rule} ${what?.split(',')[0]}`);
}

function catalogsOf(state: ClusterState, { subject: { kind, namespace } }: WatchedProblem): string[] {
  if (kind !== 'ClusterExtension') return namespace ? Object.keys(namespaceModel(state, namespace).state.catalogs) : [];
  return Object.keys(state.catalogs).filter((key) => catalogIdOfKey(key).namespace === CLUSTER_CATALOG_NAMESPACE);
}
