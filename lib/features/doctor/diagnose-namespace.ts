import { difference, insertionPoint } from '@/lib/base/incremental';
import { compareText } from '@/lib/base/text/words';
import type { ClusterState } from '@/lib/state/cluster-state';
import type { Collection } from '@/lib/state/collection';
import type { NamespaceModel } from '@/lib/state/namespace-model';
import type { Reader } from '@/lib/state/reader';
import { Clock } from './clock';
import { examOf, type Examination, type NamespaceExam, type Rule } from './exam';
import type { Finding, Observation, Unchecked } from './finding';
import { fold } from './fold';
import { NAMESPACE_RULES } from './rules';
import { catalogComplaints, type CatalogComplaint } from './rules/catalog-unreachable';
import { leftoverCondition } from './rules/leftover-condition';
import { unfinishedReinstall } from './rules/unfinished-reinstall';
import { unexplainedSilence, unknownFailures } from './rules/unknown';
import { unknownResolution } from './rules/unknown-resolution';
import { gapOfRead, unknownForecast, unreadCatalogs, type UnknownForecast, type UnreadCatalog } from './unchecked';

export interface NamespaceDiagnosis {
  namespace: string;
  /** It rests on no other object and on no deadline, so it holds for as long as the namespace's model does. */
  isSteady: boolean;
  findings: Finding[];
  /** Leftovers and silence, which are findings only while no catalog is down for the namespace. */
  unlessBlocked: Finding[];
  catalogComplaints: CatalogComplaint[];
  unreadCatalogs: UnreadCatalog[];
  unknownForecast: UnknownForecast[];
  gaps: Unchecked[];
}

/** All that a diagnosis was made from, beside the namespace's model. */
interface Inputs {
  clock: Clock;
  reads: { request: Parameters<Reader>; result: Collection }[];
  neighbours?: Pick<ClusterState, 'operatorGroups' | 'catalogSources'>;
}

/** A diagnosis of the whole cluster. `diagnoses` is in the order of `models`. */
interface Round {
  models: NamespaceModel[];
  diagnoses: NamespaceDiagnosis[];
  unsteady: NamespaceModel[];
}

/** Each namespace's last diagnosis. It holds what one person may read, so it must not be shared between people. */
export class DiagnosisCache {
  private readonly byModel = new WeakMap<NamespaceModel, { inputs: Inputs; diagnosis: NamespaceDiagnosis }>();

  private lastRound: Round = { models: [], diagnoses: [], unsteady: [] };

  /** The models come by name. After an event, only the new ones and those that rest on more than their model are visited. */
  async diagnoseAll(models: NamespaceModel[], examination: Examination): Promise<NamespaceDiagnosis[]> {
    const last = this.lastRound;
    const { gone, came } = difference(last.models, models);
    const replaced = new Set(gone);
    const due = [...came, ...last.unsteady.filter((model) => !replaced.has(model))];
    const renewed = await settled(due.map((model) => this.diagnose(model, examination)));
    const diagnoses = [...last.diagnoses];
    const placeOf = ({ namespace }: { namespace: string }): number =>
      insertionPoint(diagnoses, (other) => compareText(other.namespace, namespace) < 0);
    for (const model of gone) diagnoses.splice(placeOf(model), 1);
    for (const [index, diagnosis] of renewed.entries()) {
      diagnoses.splice(placeOf(diagnosis), index < came.length ? 0 : 1, diagnosis);
    }
    this.lastRound = { models, diagnoses, unsteady: due.filter((_, index) => !renewed[index]!.isSteady) };
    return diagnoses;
  }

  /** Most namespaces read nothing beyond their model, and are answered at once. */
  diagnose(model: NamespaceModel, examination: Examination): NamespaceDiagnosis | Promise<NamespaceDiagnosis> {
    const last = this.byModel.get(model);
    if (!last || !stillHolds(last.inputs, examination)) return this.renew(model, examination);
    const { reads } = last.inputs;
    if (reads.length === 0) return last.diagnosis;
    return Promise.all(reads.map(({ request }) => examination.read(...request))).then((results) =>
      results.every((result, index) => isSameCollection(result, reads[index]!.result))
        ? last.diagnosis
        : this.renew(model, examination),
    );
  }

  private renew(
    model: NamespaceModel,
    { state, read, clock }: Examination,
  ): NamespaceDiagnosis | Promise<NamespaceDiagnosis> {
    const inputs: Inputs = { clock: new Clock(clock.now), reads: [], neighbours: undefined };
    const exam = examOf(model, {
      clock: inputs.clock,
      read: async (type, query) => {
        const result = await read(type, query);
        inputs.reads.push({ request: [type, query], result });
        return result;
      },
      wholeCluster: () => {
        inputs.neighbours = { operatorGroups: state.operatorGroups, catalogSources: state.catalogSources };
        return state;
      },
    });
    const remember = (known: Observation[]): NamespaceDiagnosis => {
      const diagnosis = conclude(exam, known, inputs);
      this.byModel.set(model, { inputs, diagnosis });
      return diagnosis;
    };
    const known = applyRules(exam);
    return Array.isArray(known) ? remember(known) : known.then(remember);
  }
}

/** `Promise.all`, without a promise for each value that is already there. */
async function settled<T>(values: (T | Promise<T>)[]): Promise<T[]> {
  const pending = values.flatMap((value, index) =>
    value instanceof Promise ? value.then((result) => (values[index] = result)) : [],
  );
  await Promise.all(pending);
  return values as T[];
}

function stillHolds({ clock, neighbours }: Inputs, { state, clock: { now } }: Examination): boolean {
  const hasSameNeighbours =
    !neighbours ||
    (neighbours.operatorGroups === state.operatorGroups && neighbours.catalogSources === state.catalogSources);
  return hasSameNeighbours && now <= clock.validUntil;
}

function isSameCollection(a: Collection, b: Collection): boolean {
  const hasSameItems = a.items.length === b.items.length && a.items.every((item, index) => item === b.items[index]);
  return a.status === b.status && a.reason === b.reason && hasSameItems;
}

/** Most namespaces read nothing. To wait for those too would keep the work on all of them in memory at once. */
function applyRules(exam: NamespaceExam): ReturnType<Rule> {
  const known: Observation[] = [];
  const pending: Promise<Observation[]>[] = [];
  for (const { appliesTo, rules } of NAMESPACE_RULES) {
    if (!appliesTo(exam)) continue;
    for (const rule of rules) {
      const observations = rule(exam);
      if (Array.isArray(observations)) known.push(...observations);
      else pending.push(observations);
    }
  }
  return pending.length === 0 ? known : Promise.all(pending).then((later) => known.concat(...later));
}

function conclude(exam: NamespaceExam, known: Observation[], inputs: Inputs): NamespaceDiagnosis {
  const findings = fold(exam, [
    ...known,
    ...unknownFailures(exam, known),
    ...unknownResolution(exam, known),
    ...unfinishedReinstall(exam),
  ]);
  const unread = unreadCatalogs(exam);
  return {
    namespace: exam.namespace,
    findings,
    unlessBlocked: findings.some(({ severity }) => severity === 'error') ? [] : leftoversOrSilence(exam),
    catalogComplaints: catalogComplaints(exam),
    unreadCatalogs: unread,
    unknownForecast: unknownForecast(exam, unread),
    gaps: inputs.reads.flatMap(({ request: [type], result }) => gapOfRead(type, result) ?? []),
    // Last, because the lines above may still ask the clock.
    isSteady: inputs.reads.length === 0 && !inputs.neighbours && inputs.clock.validUntil === Infinity,
  };
}

function leftoversOrSilence(exam: NamespaceExam): Finding[] {
  const leftovers = leftoverCondition(exam);
  return fold(exam, leftovers.length > 0 ? leftovers : unexplainedSilence(exam));
}
