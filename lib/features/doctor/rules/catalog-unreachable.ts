import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import type { Pod } from '@/lib/base/kube/builtin';
import { keyOf } from '@/lib/base/kube/objects';
import type { CatalogSource, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import {
  catalogPodsQuery,
  refreshChange,
  reloadOf,
  removeChange,
  subscriptionsUsing,
} from '@/lib/changes/catalog-source';
import { patchStep } from '@/lib/changes/steps';
import { catalogIdOf, catalogNamespacesFor, isCatalogReady } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId } from '@/lib/state/cluster-state';
import { findObject, isKnown } from '@/lib/state/collection';
import { namespaceModels } from '@/lib/state/namespace-model';
import type { Examination, NamespaceExam } from '../exam';
import type { Observation, Repair } from '../finding';
import { currentClaims, resolutionEvidence } from '../resolution';
import { isReady, troubleOfPods } from '../workloads';
import { refusalOf } from './catalog-updates';

const STARTUP_MINUTES = 2;

/** OLM's report, in one namespace, that it cannot use a catalog. */
export interface CatalogComplaint {
  catalog: CatalogId;
  namespace: string;
  evidence: Evidence[];
}

export function catalogComplaints(exam: NamespaceExam): CatalogComplaint[] {
  return currentClaims(exam, 'catalog-error').map(({ namespace, name }) => ({
    catalog: { namespace, name },
    namespace: exam.namespace,
    evidence: resolutionEvidence(exam),
  }));
}

/** Judges all namespaces at once, so that a global catalog is one finding. */
export async function catalogUnreachable(
  examination: Examination,
  complaints: CatalogComplaint[],
): Promise<Observation[]> {
  const { state } = examination;
  const suspects = new Map<string, CatalogId>(complaints.map(({ catalog }) => [catalogKey(catalog), catalog]));
  for (const source of state.catalogSources.items) {
    if (!isCatalogReady(source)) suspects.set(keyOf(source), catalogIdOf(source));
  }
  if (suspects.size === 0) return [];

  const complaintsByCatalog = groupBy(complaints, ({ catalog }) => catalogKey(catalog));
  const byName = new Map(namespaceModels(state).map((model) => [model.namespace, model]));
  const observations = [...suspects].map(([key, id]) => {
    const complaining = complaintsByCatalog.get(key) ?? [];
    const viewers =
      id.namespace === state.globalNamespace
        ? [...byName.keys()].filter((namespace) => catalogNamespacesFor(state, namespace).includes(id.namespace))
        : [id.namespace];
    const blocked = new Set([...viewers, ...complaining.map(({ namespace }) => namespace)]);
    const bystanders = [...blocked].flatMap((namespace) => byName.get(namespace)?.subscriptions ?? []);
    return observe(examination, id, bystanders, complaining[0]?.evidence ?? []);
  });
  return (await Promise.all(observations)).flat();
}

async function observe(
  examination: Examination,
  { namespace, name }: CatalogId,
  bystanders: Subscription[],
  complaints: Evidence[],
): Promise<Observation[]> {
  const { state, read } = examination;
  const source = findObject(state.catalogSources, namespace, name);
  if (source && (isCatalogReady(source) || source.metadata.deletionTimestamp)) return [];
  const listed = source && !source.spec?.address ? await read(RESOURCES.pods, catalogPodsQuery(source)) : undefined;
  const pods = listed?.items ?? [];
  const visiblePods = listed && isKnown(listed, namespace) ? pods : undefined;
  const trouble = (await troubleOfPods(examination, pods)) ?? (source && refusalOf(source));
  const { reason, message, connectionState } = source?.status ?? {};
  const passing =
    source && !trouble && !reason && passingState(examination, source, visiblePods, complaints.length > 0);
  const why = trouble ? `its Pod ${trouble.words}` : reason ? `it reports ${reason}` : 'OLM cannot connect to it';
  const where = namespace === state.globalNamespace ? 'any namespace' : `namespace ${namespace}`;
  const connection = `Connection: ${connectionState?.lastObservedState ?? 'never made'}`;
  const restriction = source && /violates PodSecurity/.test(message ?? '') ? restrict(source) : [];
  const cure = restriction.length > 0 ? 'Set spec.grpcPodConfig.securityContextConfig to restricted.' : trouble?.advice;
  return [
    {
      cause: 'catalog-unreachable',
      severity: passing ? 'info' : undefined,
      object: { kind: 'CatalogSource', namespace, name },
      bystanders,
      summary: passing
        ? `Catalog ${namespace}/${name} is ${passing}, and OLM resolves nothing in ${where} until it is ready.`
        : `Catalog ${namespace}/${name} is down (${why}), so OLM resolves nothing ${source ? `in ${where}` : 'that can see it'}.`,
      evidence: [
        ...(source ? [evidenceOn(source, connection, message)] : []),
        ...(trouble && trouble.evidence.object.kind !== 'CatalogSource' ? [trouble.evidence] : []),
        ...complaints,
      ],
      advice: passing
        ? 'Wait for it. This usually takes less than a minute.'
        : `${cure ?? adviceFor(source)} Or delete the CatalogSource: even one that nothing uses blocks every Subscription that can see it.`,
      repairs:
        source && !passing
          ? [
              ...restriction,
              ...(pods.length > 0
                ? [{ id: 'restart', kind: 'restart-catalog', change: refreshChange(source, pods) }]
                : []),
              {
                id: 'remove',
                kind: 'remove-catalog',
                unblocks: [...new Set(bystanders.map(({ metadata }) => metadata.namespace!))],
                change: removeChange(source, subscriptionsUsing(state, source)),
              },
            ]
          : [],
    },
  ];
}

/** A new catalog takes a moment to answer, and a polled one drops its connection for a moment at each poll. */
function passingState(
  { clock }: Examination,
  { metadata, status }: CatalogSource,
  pods: Pod[] | undefined,
  hasComplaints: boolean,
): 'starting' | 'reconnecting' | undefined {
  const isRecent = (time: string | undefined): boolean => clock.isWithin(STARTUP_MINUTES, time);
  const { lastObservedState = 'CONNECTING', lastConnect } = status?.connectionState ?? {};
  const hasReadyPod = pods?.some(isReady);
  const isNew = [metadata, ...(pods ?? []).map((pod) => pod.metadata)].some(({ creationTimestamp }) =>
    isRecent(creationTimestamp),
  );
  if (isNew && (lastObservedState === 'CONNECTING' || !hasReadyPod)) return 'starting';
  const wasJustPolled = isRecent(status?.latestImageRegistryPoll) && isRecent(lastConnect);
  return hasReadyPod !== false && wasJustPolled && !hasComplaints ? 'reconnecting' : undefined;
}

function restrict(source: CatalogSource): Repair[] {
  if (source.spec?.grpcPodConfig?.securityContextConfig === 'restricted') return [];
  const patch = { spec: { grpcPodConfig: { securityContextConfig: 'restricted' } } };
  const words = `Set spec.grpcPodConfig.securityContextConfig to restricted on CatalogSource ${source.metadata.name}.`;
  const change = {
    title: 'Run the catalog restricted',
    steps: [patchStep(RESOURCES.catalogSources, source, patch, words)],
    reloads: reloadOf(source),
    consequences: [
      'Its Pod then runs without root. An SQLite catalog that was built with an old opm cannot run that way.',
    ],
  };
  return [{ id: 'restrict', kind: 'edit-catalog', change }];
}

function adviceFor(source: CatalogSource | undefined): string {
  return source?.spec?.address
    ? `Check that a registry answers at ${source.spec.address}. On a hosted cluster the default catalogs run in the control plane, outside the cluster.`
    : 'Check that its Pod runs, and that OLM can reach port 50051 on it.';
}
