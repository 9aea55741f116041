import { difference, insertionPoint } from '@/lib/base/incremental';
import { compareText } from '@/lib/base/text/words';
import { mapInTurns } from '@/lib/base/turns';
import type { ClusterState } from '@/lib/state/cluster-state';
import type { Collection } from '@/lib/state/collection';
import type { NamespaceModel } from '@/lib/state/namespace-model';
import type { Reader } from '@/lib/state/reader';
import { diagnosisFrom } from './check';
import { checks } from './checks';
import type { Clock } from './clock';
import { commonFacts, namespaceFacts, type CatalogComplaint, type DoctorInput } from './facts';
import type { Diagnosis, RootFinding } from './finding';
import { catalogComplaints } from './resolution';

/** The doctor's checks, in root order. */
export const CAUSES = checks.toSorted((a, b) => a.order - b.order);

const NAMESPACES_AT_ONCE = 32;

export interface NamespaceDiagnosis extends Diagnosis {
  namespace: string;
  /** It rests on no other object and on no deadline, so it holds for as long as the namespace's model does. */
  isSteady: boolean;
  unlessCatalogDown: RootFinding[];
  complaints: CatalogComplaint[];
}

/** All that a diagnosis was made from, beside the namespace's model. */
interface Dependencies {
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
  private readonly byModel = new WeakMap<NamespaceModel, { used: Dependencies; diagnosis: NamespaceDiagnosis }>();

  private lastRound: Round = { models: [], diagnoses: [], unsteady: [] };

  /** The models come by name. After an event, only the new ones and those that rest on more than their model are visited. */
  async diagnoseAll(models: NamespaceModel[], input: DoctorInput): Promise<NamespaceDiagnosis[]> {
    const last = this.lastRound;
    const { gone, came } = difference(last.models, models);
    const replaced = new Set(gone);
    const kept = last.unsteady.filter((model) => !replaced.has(model));
    const [added, renewed] = await Promise.all([
      mapInTurns(came, NAMESPACES_AT_ONCE, (model) => this.diagnose(model, input)),
      Promise.all(kept.map((model) => this.diagnose(model, input))),
    ]);
    const diagnoses = [...last.diagnoses];
    const placeOf = ({ namespace }: { namespace: string }): number =>
      insertionPoint(diagnoses, (other) => compareText(other.namespace, namespace) < 0);
    for (const model of gone) diagnoses.splice(placeOf(model), 1);
    for (const diagnosis of added) diagnoses.splice(placeOf(diagnosis), 0, diagnosis);
    for (const diagnosis of renewed) diagnoses[placeOf(diagnosis)] = diagnosis;
    const all = [...added, ...renewed];
    this.lastRound = { models, diagnoses, unsteady: [...came, ...kept].filter((_, index) => !all[index]!.isSteady) };
    return diagnoses;
  }

  async diagnose(model: NamespaceModel, input: DoctorInput): Promise<NamespaceDiagnosis> {
    const last = this.byModel.get(model);
    if (last && (await stillHolds(last.used, input))) return last.diagnosis;

    const { state } = input;
    const used: Dependencies = { clock: input.clock.fresh(), reads: [] };
    const read: Reader = async (type, query) => {
      const result = await input.read(type, query);
      used.reads.push({ request: [type, query], result });
      return result;
    };
    const facts = namespaceFacts(commonFacts({ ...input, read, clock: used.clock }, CAUSES), model, () => {
      used.neighbours = { operatorGroups: state.operatorGroups, catalogSources: state.catalogSources };
      return state;
    });
    const found = { ...(await diagnosisFrom(facts)), complaints: catalogComplaints(facts) };
    const isSteady = used.reads.length === 0 && !used.neighbours && used.clock.validUntil === Infinity;
    const diagnosis = { ...found, namespace: model.namespace, isSteady };
    this.byModel.set(model, { used, diagnosis });
    return diagnosis;
  }
}

async function stillHolds(
  { clock, neighbours, reads }: Dependencies,
  { state, read, clock: { now } }: DoctorInput,
): Promise<boolean> {
  const hasSameNeighbours =
    !neighbours ||
    (neighbours.operatorGroups === state.operatorGroups && neighbours.catalogSources === state.catalogSources);
  if (!hasSameNeighbours || now > clock.validUntil) return false;
  for (const { request, result } of reads) if (!isSameCollection(await read(...request), result)) return false;
  return true;
}

function isSameCollection(a: Collection, b: Collection): boolean {
  const hasSameItems = a.items.length === b.items.length && a.items.every((item, index) => item === b.items[index]);
  return a.status === b.status && a.reason === b.reason && hasSameItems;
}
