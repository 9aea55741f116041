import type { ObjectId } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { LastResult, memoize } from '@/lib/base/memoize';
import { diagnose } from '@/lib/features/doctor/diagnose';
import { DiagnosisCache } from '@/lib/features/doctor/diagnose-namespace';
import { excerptOf } from '@/lib/features/doctor/excerpt';
import { gapIn } from '@/lib/features/doctor/facts';
import type { DiagnosisInput } from '@/lib/features/doctor/extension';
import { concerns, searchFindings, type Diagnosis, type RootFinding } from '@/lib/features/doctor/finding';
import { inspectOlm, type OlmReport } from '@/lib/features/doctor/olm/inspect';
import {
  PROBLEMS_PER_PAGE,
  type BlindSpot,
  type FindingView,
  type ProblemCount,
  type ProblemsView,
} from '@/lib/features/doctor/views';
import { inNamespace, isKnown } from '@/lib/state/collection';
import { namespaceModel } from '@/lib/state/namespace-model';
import type { Session } from '@/server/session/session';
import { doctorInput } from './input';

export interface Scope {
  namespace?: string;
  operator?: string;
}

const cacheOf = memoize<Session, DiagnosisCache>(() => new DiagnosisCache());
/** A page asks for its problems and for their count together, and one diagnosis serves both. */
const latestOf = memoize<Session, LastResult<Promise<Diagnosis>>>(() => new LastResult());

const OF_OLM_ITSELF = ['olm-incomplete', 'package-server-down'];

export async function diagnosisOf(session: Session, scope: Scope = {}, once = false): Promise<Diagnosis> {
  return diagnosisOn(session, await doctorInput(session, once), scope, once);
}

export async function diagnosisOn(
  session: Session,
  input: DiagnosisInput,
  { namespace, operator }: Scope,
  once: boolean,
): Promise<Diagnosis> {
  const run = (): Promise<Diagnosis> => diagnose(input, cacheOf(session), namespace);
  const second = Math.floor(Date.now() / 1000);
  const diagnosis = await (once
    ? run()
    : latestOf(session).of([input.state, session.revision, namespace, second], run));
  if (!namespace) return diagnosis;
  // A fault of OLM itself stops every namespace, but is no finding about any one operator.
  const isInScope = (finding: RootFinding): boolean =>
    concerns(finding, namespace, operator) || (!operator && OF_OLM_ITSELF.includes(finding.rule));
  return { ...diagnosis, findings: diagnosis.findings.filter(isInScope) };
}

/** Why a diagnosis with no findings would say nothing. */
export async function blindSpotOf(session: Session, namespace?: string): Promise<BlindSpot | undefined> {
  const state = await session.state();
  const core = [state.subscriptions, state.csvs, state.installPlans];
  if (!core.some((each) => (namespace ? isKnown(each, namespace) : isKnown(each) || each.namespaces?.length))) {
    if (state.clusterExtensions?.items.length || excerptOf(state)) return undefined;
    const where = namespace ? `The operators of namespace ${namespace}` : "OLM's objects";
    return { kind: 'unreadable', reason: `${where} cannot be read. ${gapIn(state.subscriptions) ?? ''}`.trim() };
  }
  // Rights that are granted in one namespace show that it exists.
  if (!namespace || state.subscriptions.namespaces?.includes(namespace)) return undefined;
  const { subscriptions, csvs, plans, operatorGroups } = namespaceModel(state, namespace);
  if ([subscriptions, csvs, plans, operatorGroups].some(({ length }) => length > 0)) return undefined;
  const found = await session.watched(RESOURCES.namespaces, {
    fields: { 'metadata.name': namespace },
    metadataOnly: true,
  });
  if (found.items.length > 0) return undefined;
  if (found.status === 'ready')
    return { kind: 'no-such-namespace', reason: `There is no namespace named ${namespace}.` };
  if (inNamespace(state.catalogSources, namespace).length > 0) return undefined;
  return {
    kind: 'no-such-namespace',
    reason: `Nothing of OLM's is in a namespace named ${namespace}, and whether it exists cannot be read.`,
  };
}

export interface ProblemsQuery extends Scope {
  /** Only this many, and no notes. */
  limit?: number;
  q?: string;
  /** From 1. */
  page?: number;
  /** The page that holds this finding, where no page is named. */
  pageOf?: string;
}

export async function problemsView(session: Session, query: ProblemsQuery): Promise<ProblemsView> {
  const { findings: all, unchecked } = await diagnosisOf(session, query);
  const findings = searchFindings(all, query.q);
  const page = pageFor(findings, query);
  const shown = query.limit
    ? findings.filter(({ severity }) => severity !== 'info').slice(0, query.limit)
    : page
      ? findings.slice((page - 1) * PROBLEMS_PER_PAGE, page * PROBLEMS_PER_PAGE)
      : findings;
  return {
    ...countOf(findings),
    matching: findings.length,
    page,
    blindSpot: all.length === 0 && !query.operator ? await blindSpotOf(session, query.namespace) : undefined,
    unchecked,
    findings: shown.map(viewOf),
    excerpt: excerptOf(await session.state()),
  };
}

/** The route has always given the rule as `cause`, and the subject as `object`. */
function viewOf({ repairs, symptoms, ...finding }: RootFinding): FindingView & { cause: string; object: ObjectId } {
  return {
    ...finding,
    cause: finding.rule,
    object: finding.subject,
    namespace: finding.subject.namespace,
    repairs: repairs.map(({ id, change }) => ({ id, title: change.title })),
    symptoms: symptoms.map((symptom) => ({ ...symptom, repairs: [] })),
  };
}

function pageFor(findings: RootFinding[], { page, pageOf }: ProblemsQuery): number | undefined {
  const holding = (index: number): number => Math.floor(Math.max(index, 0) / PROBLEMS_PER_PAGE) + 1;
  if (page) return Math.min(page, holding(findings.length - 1));
  return pageOf === undefined ? undefined : holding(findings.findIndex(({ id }) => id === pageOf));
}

export async function problemCount(session: Session, scope: Scope): Promise<ProblemCount> {
  return countOf((await diagnosisOf(session, scope)).findings);
}

function countOf(findings: RootFinding[]): ProblemCount {
  const count = (wanted: string): number => findings.filter(({ severity }) => severity === wanted).length;
  return { errors: count('error'), warnings: count('warning') };
}

export async function olmReport(session: Session, once = false): Promise<OlmReport> {
  return inspectOlm(await doctorInput(session, once));
}
