import {
  findingsOf,
  runChecks,
  uncheckedOf,
  type Found,
  type Check,
  type Rule,
  type Unchecked,
} from '@/lib/base/check/check';
import type { Unknown } from '@/lib/base/check/fact';
import { bySeverity, findingId, isError, type Finding } from '@/lib/base/check/finding';
import { fold } from '@/lib/base/check/fold';
import { idOf, type KubeObject, type ObjectId } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';
import { aboutExtension, type ClusterExtensionFacts, type ExtensionFault } from './extension';
import type { OlmNamespaceFacts, WholeClusterFacts } from './facts';
import type { Diagnosis, DoctorFinding, NextPage, Repair } from './finding';
import { isMidUpgrade } from './resolution';

/** A finding while its checks still run. */
export interface DraftFinding extends Finding<Repair> {
  subject: ObjectId;
  operators?: Subscription[];
  /** Only where they are not simply the rest of a namespace that cannot resolve. */
  bystanders?: KubeObject[];
  destination?: NextPage;
  /** Whether another finding merely follows from this one. That one then names it in `causedBy`. */
  explains?: (other: DraftFinding) => boolean;
  /** A catalog that is down for the namespace would explain it, so it shows only while none is. */
  unlessCatalogDown?: boolean;
}

export type DoctorFault = Found<DraftFinding>;

type Seen<F> = (F | Unknown)[] | Promise<(F | Unknown)[]>;
type DoctorFacts = OlmNamespaceFacts | WholeClusterFacts | ClusterExtensionFacts;

interface Cause extends Rule {
  /** Its place in the root order. Checks run in this order, and a cause can bring about those after it. */
  order: number;
  /** OLM resolves a namespace as one, so this stops every Subscription there. */
  stopsResolution?: boolean;
  /** How a failed InstallPlan words it. One message can hold the words of several causes, and the first in order wins. */
  planMessage?: RegExp;
  /** The same for a ClusterExtension. */
  extensionMessage?: RegExp;
  inNamespace?(facts: OlmNamespaceFacts): Seen<DoctorFault>;
  inCluster?(facts: WholeClusterFacts): Seen<DoctorFault>;
  inExtension?(facts: ClusterExtensionFacts): Seen<ExtensionFault>;
  /** Runs in place of `inExtension` where this is the cause of the extension's failure. */
  inFailedExtension?(facts: ClusterExtensionFacts): Seen<ExtensionFault>;
}

export type DoctorCheck = Cause & Check<DoctorFacts, DraftFinding, Seen<DoctorFault>>;

/** Declares a cause, with how it shows in each place where it can. */
export function doctorCheck(cause: Cause): DoctorCheck {
  const inExtension = ({ cause: rule }: ClusterExtensionFacts): Cause['inExtension'] =>
    (rule === cause.rule && cause.inFailedExtension) || cause.inExtension;
  return {
    ...cause,
    appliesTo: (facts) => Boolean(facts.scope === 'inExtension' ? inExtension(facts) : cause[facts.scope]),
    run(facts: DoctorFacts) {
      if (facts.scope === 'inNamespace') return cause.inNamespace!(facts);
      if (facts.scope === 'inCluster') return cause.inCluster!(facts);
      return Promise.resolve(inExtension(facts)!(facts)).then((seen) =>
        Promise.all(seen.map((each) => ('known' in each ? each : aboutExtension(facts, cause.rule, each)))),
      );
    },
  };
}

/** Runs the checks one after another, so that each sees what those before it found, and a failed read is charged to it. */
export async function diagnosisFrom(
  facts: DoctorFacts,
): Promise<Diagnosis & { unlessCatalogDown: Diagnosis['findings'] }> {
  const unchecked: Diagnosis['unchecked'] = [];
  const namespaces = facts.scope === 'inCluster' ? undefined : [facts.namespace];
  for (const check of facts.checks) {
    if (!check.appliesTo!(facts)) continue;
    // Nearly every check reads nothing and finds nothing, in each of thousands of namespaces.
    const looking = check.run(facts as never);
    const seen = Array.isArray(looking) ? looking : await looking;
    if (seen.length + facts.failedReads.length === 0) continue;
    const results = runChecks<DoctorFacts, DraftFinding>([{ ...check, run: () => seen }], facts);
    for (const finding of findingsOf(results)) facts.found.push(finding);
    const failedReads = facts.failedReads
      .splice(0)
      .map(({ what, reason }): Unchecked => ({ rule: check.rule, what, reason }));
    for (const gap of [...uncheckedOf(results), ...failedReads])
      unchecked.push({ ...gap, namespaces, isOutOfReach: facts.isSnapshot || gap.isOutOfReach });
  }
  const drafts = facts.found.toSorted(bySeverity);
  const causes = drafts.filter(({ explains }) => explains);
  const linked = (some: DraftFinding[]): Diagnosis['findings'] =>
    fold(some.map((draft) => finish(facts, draft, causes)));
  return {
    findings: linked(drafts.filter((draft) => !draft.unlessCatalogDown)),
    unlessCatalogDown: linked(drafts.filter((draft) => draft.unlessCatalogDown)),
    unchecked,
  };
}

function finish(facts: DoctorFacts, draft: DraftFinding, causes: DraftFinding[]): DoctorFinding {
  const { operators = [], bystanders, explains, unlessCatalogDown, ...finding } = draft;
  const { title, stopsResolution } = facts.checks.find(({ rule }) => rule === draft.rule)!;
  const cause = causes.find((other) => other !== draft && other.explains!(draft));
  const blocked =
    facts.scope === 'inNamespace' &&
    isError(draft) &&
    (stopsResolution || operators.some((each) => isMidUpgrade(facts, each)))
      ? facts.subscriptions.filter((subscription) => !operators.includes(subscription))
      : [];
  return {
    ...finding,
    id: findingId(draft),
    title,
    operators: operators.map(idOf),
    bystanders: (bystanders ?? blocked).map(idOf),
    causedBy: draft.causedBy ?? (cause && findingId(cause)),
  };
}
