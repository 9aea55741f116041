import { RESOURCES } from '@/lib/base/kube/resources';
import { LastResult, memoize } from '@/lib/base/memoize';
import { Clock, latestTimeIn } from '@/lib/features/doctor/clock';
import { diagnose, withObservations } from '@/lib/features/doctor/diagnose';
import { DiagnosisCache } from '@/lib/features/doctor/diagnose-namespace';
import type { Examination } from '@/lib/features/doctor/exam';
import { concerns, type Diagnosis, type Finding } from '@/lib/features/doctor/finding';
import { inspectOlm, type OlmReport } from '@/lib/features/doctor/olm/inspect';
import { searchFindings } from '@/lib/features/doctor/search';
import { gapIn } from '@/lib/features/doctor/unchecked';
import { PROBLEMS_PER_PAGE, type BlindSpot, type ProblemCount, type ProblemsView } from '@/lib/features/doctor/views';
import { inNamespace, isKnown } from '@/lib/state/collection';
import { namespaceModel } from '@/lib/state/namespace-model';
import type { Session } from '@/server/session/session';
import { extensionObservations } from './extension-observations';
import { memoizedReads } from './reads';

export interface Scope {
  namespace?: string;
  operator?: string;
}

const cacheOf = memoize<Session, DiagnosisCache>(() => new DiagnosisCache());
/** A page asks for its problems and for their count together, and one diagnosis serves both. */
const latestOf = memoize<Session, LastResult<Promise<Diagnosis>>>(() => new LastResult());
const snapshotTime = memoize(latestTimeIn);

/** A page keeps watches, so that it follows a Pod's trouble. With `once`, it lists afresh and waits for the catalogs. */
export async function examine(session: Session, once = false): Promise<Examination & { isPartial: boolean }> {
  const state = await session.state({ withCatalogs: once });
  const isPartial = session.info.kind === 'snapshot' || session.info.kind === 'catalogs';
  return {
    state,
    read: once ? memoizedReads(session) : (type, query) => session.watched(type, query),
    isPartial,
    clock: new Clock(isPartial ? Date.parse(session.info.takenAt ?? '') || snapshotTime(state) : Date.now()),
  };
}

export async function diagnosisOf(
  session: Session,
  { namespace, operator }: Scope = {},
  once = false,
): Promise<Diagnosis> {
  const examination = await examine(session, once);
  const run = (): Promise<Diagnosis> => diagnose(examination, cacheOf(session), namespace);
  const second = Math.floor(Date.now() / 1000);
  const [ofV0, ofV1] = await Promise.all([
    once ? run() : latestOf(session).of([examination.state, session.revision, namespace, second], run),
    extensionObservations(session, examination),
  ]);
  const diagnosis = withObservations(ofV0, ofV1);
  if (!namespace) return diagnosis;
  // A fault of OLM itself stops every namespace, but is no finding about any one operator.
  const isInScope = (finding: Finding): boolean =>
    concerns(finding, namespace, operator) || (!operator && OF_OLM_ITSELF.includes(finding.cause));
  return { ...diagnosis, findings: diagnosis.findings.filter(isInScope) };
}

const OF_OLM_ITSELF = ['olm-incomplete', 'package-server-down'];

/** Why a diagnosis with no findings would say nothing. */
export async function blindSpotOf(session: Session, namespace?: string): Promise<BlindSpot | undefined> {
  const state = await session.state();
  const core = [state.subscriptions, state.csvs, state.installPlans];
  if (!core.some((each) => (namespace ? isKnown(each, namespace) : isKnown(each) || each.namespaces?.length))) {
    if (state.clusterExtensions?.items.length) return undefined;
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
    findings: shown.map((finding) => ({
      ...finding,
      repairs: finding.repairs.map(({ id, change }) => ({ id, title: change.title })),
    })),
  };
}

function pageFor(findings: Finding[], { page, pageOf }: ProblemsQuery): number | undefined {
  const holding = (index: number): number => Math.floor(Math.max(index, 0) / PROBLEMS_PER_PAGE) + 1;
  if (page) return Math.min(page, holding(findings.length - 1));
  return pageOf === undefined ? undefined : holding(findings.findIndex(({ id }) => id === pageOf));
}

export async function problemCount(session: Session, scope: Scope): Promise<ProblemCount> {
  return countOf((await diagnosisOf(session, scope)).findings);
}

function countOf(findings: Finding[]): ProblemCount {
  const count = (wanted: string): number => findings.filter(({ severity }) => severity === wanted).length;
  return { errors: count('error'), warnings: count('warning') };
}

export async function olmReport(session: Session, once = false): Promise<OlmReport> {
  return inspectOlm(await examine(session, once));
}
