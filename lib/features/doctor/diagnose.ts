import { groupBy } from '@/lib/base/group-by';
import { gathered } from '@/lib/base/incremental';
import { listOf } from '@/lib/base/text/words';
import { namespaceModel, namespaceModels } from '@/lib/state/namespace-model';
import type { Reader } from '@/lib/state/reader';
import { DiagnosisCache, type NamespaceDiagnosis } from './diagnose-namespace';
import type { Examination } from './exam';
import type { Diagnosis, Observation, Unchecked } from './finding';
import { toFinding } from './fold';
import { inspectOlm, type OlmReport } from './olm/inspect';
import { orderedFindings, withFindings } from './ordered-findings';
import { catalogUnreachable } from './rules/catalog-unreachable';
import { catalogNeverPolled, catalogUpdateStuck } from './rules/catalog-updates';
import { obsoleteObject } from './rules/obsolete-object';
import { olmIncomplete } from './rules/olm-incomplete';
import { packageServerDown } from './rules/package-server-down';
import { stuckResources } from './rules/stuck-finalizer';
import { brokenOffReinstalls } from './rules/unfinished-reinstall';
import { gapOfRead, uncheckedCatalogs, uncheckedForecasts, uncheckedKinds } from './unchecked';

const gapsIn = gathered(({ gaps }: NamespaceDiagnosis) => gaps);
const complaintsIn = gathered(({ catalogComplaints }: NamespaceDiagnosis) => catalogComplaints);
const unreadCatalogsIn = gathered(({ unreadCatalogs }: NamespaceDiagnosis) => unreadCatalogs);
const unknownForecastsIn = gathered(({ unknownForecast }: NamespaceDiagnosis) => unknownForecast);

/**
 * Errors first; within a namespace, the root cause first. With `isPartial`, an absent part of OLM is unknown, not missing.
 * With `onlyNamespace` the other namespaces are skipped, though faults of catalogs and of OLM itself are still found.
 */
export async function diagnose(
  given: Examination & { isPartial: boolean },
  cache = new DiagnosisCache(),
  onlyNamespace?: string,
): Promise<Diagnosis> {
  const { state } = given;
  const local = onlyNamespace
    ? [await cache.diagnose(namespaceModel(state, onlyNamespace), given)]
    : await cache.diagnoseAll(namespaceModels(state), given);

  const gaps = [...gapsIn(local)];
  const read: Reader = async (type, query) => {
    const collection = await given.read(type, query);
    const gap = gapOfRead(type, collection);
    if (gap) gaps.push(gap);
    return collection;
  };
  const examination = { ...given, read };
  const [olm, stuck] = await Promise.all([inspectOlm(given), stuckResources(given)]);
  const observations = await Promise.all([
    olmIncomplete(olm),
    packageServerDown(examination, olm),
    catalogUnreachable(examination, complaintsIn(local)),
    catalogUpdateStuck(examination),
    catalogNeverPolled(examination),
    brokenOffReinstalls(examination),
    stuck.observations,
    obsoleteObject(olm),
  ]);

  return {
    findings: orderedFindings(local, observations.flat().map(toFinding)),
    unchecked: [
      ...uncheckedKinds(state),
      ...uncheckedCatalogs(unreadCatalogsIn(local)),
      ...uncheckedForecasts(unknownForecastsIn(local)),
      ...mergeGaps(gaps),
      ...stuck.unchecked,
      ...unreadParts(olm),
    ],
  };
}

/** Adds what OLM v1's rules observed. */
export function withObservations(
  diagnosis: Diagnosis,
  more: { observations: Observation[]; unchecked: Unchecked[] },
): Diagnosis {
  if (more.observations.length + more.unchecked.length === 0) return diagnosis;
  return {
    findings: withFindings(diagnosis.findings, more.observations.map(toFinding)),
    unchecked: [...diagnosis.unchecked, ...more.unchecked],
  };
}

/** One line for each kind, however many namespaces refused it. */
function mergeGaps(gaps: Unchecked[]): Unchecked[] {
  return [...groupBy(gaps, ({ what }) => what)].map(([what, alike]) => {
    const [first, ...others] = new Set(alike.map(({ reason }) => reason));
    return { what, reason: others.length > 0 ? `${first} The same holds in ${others.length} more.` : first! };
  });
}

function unreadParts({ parts }: OlmReport): Unchecked[] {
  const unread = parts.filter(({ status }) => status === 'unknown');
  return [...groupBy(unread, ({ detail }) => detail ?? '')].map(([reason, alike]) => {
    const names = alike.map(({ object }) => object.name);
    return { what: `Parts of OLM itself: ${listOf(names, 3)}`, reason };
  });
}
