import { bySeverity } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { difference, gathered, incremental, resorted } from '@/lib/base/incremental';
import { compareText } from '@/lib/base/text/words';
import { extensionModels } from '@/lib/state/extensions';
import { namespaceModel, namespaceModels } from '@/lib/state/namespace-model';
import { diagnosisFrom } from './check';
import { CAUSES, DiagnosisCache, type NamespaceDiagnosis } from './diagnose-namespace';
import { extensionFacts, type DiagnosisInput } from './extension';
import { commonFacts } from './facts';
import type { Diagnosis, DoctorUnchecked, RootFinding } from './finding';
import { inspectOlm } from './olm/inspect';

const ORDER = new Map(CAUSES.map(({ rule, order }) => [rule, order]));

const uncheckedIn = gathered(({ unchecked }: NamespaceDiagnosis) => unchecked);
const complaintsIn = gathered(({ complaints }: NamespaceDiagnosis) => complaints);

/**
 * Errors first; within a namespace, the root cause first. With `onlyNamespace` the other namespaces are skipped, though
 * faults of catalogs and of OLM itself are still found.
 */
export async function diagnose(
  input: DiagnosisInput,
  cache = new DiagnosisCache(),
  onlyNamespace?: string,
): Promise<Diagnosis> {
  const { state } = input;
  const models = onlyNamespace ? [namespaceModel(state, onlyNamespace)] : namespaceModels(state);
  const [local, olm] = await Promise.all([
    onlyNamespace ? Promise.all([cache.diagnose(models[0]!, input)]) : cache.diagnoseAll(models, input),
    inspectOlm(input),
  ]);
  // An extension's own page has no namespace.
  const extensions = extensionModels(state, onlyNamespace === '-' ? undefined : onlyNamespace);
  const shared = await Promise.all([
    diagnosisFrom({
      ...commonFacts(input, CAUSES),
      scope: 'inCluster',
      onlyNamespace,
      models,
      olm,
      complaints: complaintsIn(local),
    }),
    ...extensions.map((model) => diagnosisFrom(extensionFacts(commonFacts(input, CAUSES), input, model))),
  ]);
  return {
    findings: ordered(
      local,
      shared.flatMap(({ findings }) => findings),
    ),
    unchecked: merged([...shared.flatMap(({ unchecked }) => unchecked), ...uncheckedIn(local)]),
  };
}

/** One entry for each thing, however many namespaces lack it. */
function merged(unchecked: DoctorUnchecked[]): DoctorUnchecked[] {
  return [...groupBy(unchecked, ({ rule, what }) => `${rule} ${what}`).values()].map((alike) => ({
    ...alike[0]!,
    namespaces: alike.every(({ namespaces }) => namespaces)
      ? [...new Set(alike.flatMap(({ namespaces }) => namespaces!))]
      : undefined,
  }));
}

const byRoot = (a: RootFinding, b: RootFinding): number =>
  bySeverity(a, b) || ORDER.get(a.rule)! - ORDER.get(b.rule)! || compareText(a.id, b.id);

const fromLastOrder = incremental<NamespaceDiagnosis, { findings: RootFinding[]; blocked: Set<string | undefined> }>();

/** Those of each namespace and those that they share. After an event, only its namespace's are taken out and put back. */
function ordered(local: NamespaceDiagnosis[], shared: RootFinding[]): RootFinding[] {
  const blocked = new Set(
    shared.flatMap(({ bystanders }) =>
      bystanders.flatMap(({ kind, namespace }) => (kind === 'Subscription' ? namespace : [])),
    ),
  );
  const shownIn = (some: NamespaceDiagnosis[]): RootFinding[] =>
    some.flatMap(({ namespace, findings, unlessCatalogDown }) =>
      blocked.has(namespace) ? findings : [...findings, ...unlessCatalogDown],
    );
  const { findings } = fromLastOrder(local, (last) => {
    const isAlike =
      last?.value.blocked.size === blocked.size && [...last.value.blocked].every((one) => blocked.has(one));
    const earlier = isAlike ? last : undefined;
    const { gone, came } = difference(earlier?.items ?? [], local);
    return {
      findings: resorted(earlier?.value.findings ?? [], { gone: shownIn(gone), came: shownIn(came) }, byRoot),
      blocked,
    };
  });
  return resorted(findings, { gone: [], came: shared }, byRoot);
}
