import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import type { Pod } from '@/lib/base/kube/builtin';
import { idOf, keyOf } from '@/lib/base/kube/objects';
import type { CatalogSource, Subscription } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOGS, type ClusterCatalog } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { countOf, listOf } from '@/lib/base/text/words';
import {
  catalogPodsQuery,
  refreshChange,
  reloadOf,
  removeChange,
  subscriptionsUsing,
} from '@/lib/changes/catalog-source';
import { patchStep } from '@/lib/changes/steps';
import { selectedCatalogs } from '@/lib/resolver/v1/resolve';
import { followExtension } from '@/lib/resolver/v1/route';
import { catalogIdOf, catalogNamespacesFor, isCatalogReady } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId } from '@/lib/state/cluster-state';
import { findObject, isKnown } from '@/lib/state/collection';
import {
  clusterCatalogsIn,
  extensionModels,
  isEnabled,
  isServing,
  progressFailure,
  type ExtensionModel,
} from '@/lib/state/extensions';
import { namespaceModels } from '@/lib/state/namespace-model';
import { doctorCheck, type DoctorFault } from '../check';
import { lastChangeOf, PATIENCE_MINUTES } from '../clock';
import { catalogBlocking } from '../extension';
import type { CommonFacts, WholeClusterFacts } from '../facts';
import type { Repair } from '../finding';
import { adviceOnPull, isReady, refusalOfCatalog, troubleOfPods } from '../workloads';

const STARTUP_MINUTES = 2;

export default doctorCheck({
  rule: 'catalog-unreachable',
  title: 'Catalog unreachable',
  about: 'A CatalogSource or ClusterCatalog is not ready. That stops all who can see it, even if nothing uses it.',
  severity: 'error',
  advice: 'Repair the catalog, or remove it.',
  order: 80,
  stopsResolution: true,
  inCluster: async (facts) => [
    ...(await ofCatalogSources(facts)),
    ...clusterCatalogsIn(facts.state).items.flatMap((catalog) => ofClusterCatalog(facts, catalog)),
  ],
  inFailedExtension({ state, model }) {
    const name = catalogBlocking(model);
    if (findObject(clusterCatalogsIn(state), undefined, name)) return [];
    return [
      {
        summary: `OLM v1 cannot read ClusterCatalog ${name}, and so resolves nothing for ${model.name}.`,
        advice: 'Repair that catalog, or set its availabilityMode to Unavailable.',
      },
    ];
  },
});

/** Judges all namespaces at once, so that a global catalog is one finding. */
async function ofCatalogSources(facts: WholeClusterFacts): Promise<DoctorFault[]> {
  const { state, complaints } = facts;
  const suspects = new Map<string, CatalogId>(complaints.map(({ catalog }) => [catalogKey(catalog), catalog]));
  for (const source of state.catalogSources.items) {
    if (!isCatalogReady(source)) suspects.set(keyOf(source), catalogIdOf(source));
  }
  if (suspects.size === 0) return [];

  const complaintsByCatalog = groupBy(complaints, ({ catalog }) => catalogKey(catalog));
  const byName = new Map(namespaceModels(state).map((model) => [model.namespace, model]));
  const faults = [...suspects].map(([key, id]) => {
    const complaining = complaintsByCatalog.get(key) ?? [];
    const viewers =
      id.namespace === state.globalNamespace
        ? [...byName.keys()].filter((namespace) => catalogNamespacesFor(state, namespace).includes(id.namespace))
        : [id.namespace];
    const blocked = new Set([...viewers, ...complaining.map(({ namespace }) => namespace)]);
    const bystanders = [...blocked].flatMap((namespace) => byName.get(namespace)?.subscriptions ?? []);
    return faultOf(facts, id, bystanders, complaining[0]?.evidence ?? []);
  });
  return (await Promise.all(faults)).flat();
}

async function faultOf(
  facts: CommonFacts,
  { namespace, name }: CatalogId,
  bystanders: Subscription[],
  complaints: Evidence[],
): Promise<DoctorFault[]> {
  const { state, read } = facts;
  const source = findObject(state.catalogSources, namespace, name);
  if (source && (isCatalogReady(source) || source.metadata.deletionTimestamp)) return [];
  const listed = source && !source.spec?.address ? await read(RESOURCES.pods, catalogPodsQuery(source)) : undefined;
  const pods = listed?.items ?? [];
  const visiblePods = listed && isKnown(listed, namespace) ? pods : undefined;
  const trouble = (await troubleOfPods(facts, pods)) ?? (source && refusalOfCatalog(source));
  const { reason, message, connectionState } = source?.status ?? {};
  const misconfigured = source && faultInSpec(source);
  const passing =
    source &&
    !trouble &&
    (!reason || reason === 'InvalidIntervalError') &&
    passingState(facts, source, visiblePods, complaints.length > 0);
  const why = misconfigured?.words ?? (trouble ? `its Pod ${trouble.words}` : 'OLM cannot connect to it');
  const where = namespace === state.globalNamespace ? 'any namespace' : `namespace ${namespace}`;
  const said = [connectionState?.lastObservedState, reason, message].filter(Boolean).join(': ');
  const restriction = source && /violates PodSecurity/.test(message ?? '') ? restrict(source) : [];
  const cure =
    restriction.length > 0
      ? 'Set spec.grpcPodConfig.securityContextConfig to restricted.'
      : (misconfigured ?? trouble)?.advice;
  return [
    {
      severity: passing ? 'info' : undefined,
      subject: { kind: 'CatalogSource', namespace, name },
      bystanders,
      summary: passing
        ? `Catalog ${namespace}/${name} is ${passing}, and OLM resolves nothing in ${where} until it is ready.`
        : `Catalog ${namespace}/${name} is down (${why}), so OLM resolves nothing ${source ? `in ${where}` : 'that can see it'}.`,
      evidence: [
        ...(source
          ? [
              evidenceOn(
                source,
                connectionState ? 'OLM has no connection to it' : 'OLM has never connected to it',
                said,
              ),
            ]
          : []),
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
  { clock }: CommonFacts,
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

/** From `validateSourceType`, `syncConfigMap` and `syncRegistryServer`: faults that come before any Pod. */
function faultInSpec({ spec, status }: CatalogSource): { words: string; advice: string } | undefined {
  const { reason, message = '' } = status ?? {};
  if (reason === 'SpecInvalidError' || /no reconciler for source type|no image for registry/.test(message)) {
    if (/unknown sourcetype|no reconciler/.test(message))
      return { words: 'OLM does not know its sourceType', advice: 'Set spec.sourceType to grpc, in lower case.' };
    return /configmap name unset/.test(message)
      ? { words: 'it names no ConfigMap', advice: 'Set spec.configMap or, for an image, set spec.sourceType to grpc.' }
      : { words: 'it names no image and no address', advice: 'Set spec.image, or spec.address.' };
  }
  if (reason === 'ConfigMapError')
    return {
      words: 'OLM cannot use its ConfigMap',
      advice: `Create ConfigMap ${spec?.configMap ?? 'that it names'} in its namespace, or correct spec.configMap.`,
    };
  const isOfServer =
    reason === 'RegistryServerError' && /error ensuring (service|role|\S+ \S+ network policy)/.test(message);
  return isOfServer
    ? {
        words: 'OLM cannot create what it needs to run',
        advice:
          'Remove what the message names. Its name must also be valid for a Service: no dots, and at most 63 characters.',
      }
    : undefined;
}

function ofClusterCatalog({ state, clock }: WholeClusterFacts, catalog: ClusterCatalog): DoctorFault[] {
  const { name, deletionTimestamp } = catalog.metadata;
  const failure = progressFailure(catalog);
  const models = extensionModels(state);
  const accuser = models.find((model) => catalogBlocking(model) === name);
  const isDown =
    !isServing(catalog) &&
    (failure || (clock.isOlderThan(PATIENCE_MINUTES, lastChangeOf(catalog)) && clock.hasHadTimeToNotice(catalog)));
  if (!isEnabled(catalog) || !(accuser || (isDown && !deletionTimestamp))) return [];
  const blocked = models.filter(
    ({ extension, filter, catalogs }) =>
      !extension.metadata.deletionTimestamp && selectedCatalogs(filter, catalogs).some((each) => each.name === name),
  );
  return [
    {
      subject: idOf(catalog),
      summary: `ClusterCatalog ${name} ${isServing(catalog) ? 'does not answer' : 'is not served'}, which stops every extension whose selector does not leave it out (${countOf(blocked.length, 'extension')}). What runs keeps running.`,
      evidence: [
        ...(failure || !accuser
          ? [evidenceOn(catalog, failure ? 'What catalogd reports' : 'catalogd reports no error', failure?.message)]
          : []),
        ...(accuser ? [evidenceOn(accuser.extension, 'It cannot resolve', accuser.failure?.message)] : []),
      ],
      advice: `${failure && !isServing(catalog) ? adviceOnPull(failure.message, 'catalogd') : "Check catalogd's Pod and Service, and its log."} Or set its availabilityMode to Unavailable.`,
      repairs: [disable(catalog, blocked)],
      bystanders: blocked.map(({ extension, namespace }) => ({
        ...extension,
        metadata: { ...extension.metadata, namespace },
      })),
    },
  ];
}

function disable(catalog: ClusterCatalog, blocked: ExtensionModel[]): Repair {
  const { name } = catalog.metadata;
  const moves = blocked.flatMap((model) => {
    const { hops } = followExtension(
      model.filter,
      model.catalogs.filter((each) => each.name !== name),
      model.installed,
    );
    const last = hops.at(-1);
    return last ? [`${model.name} (${last.bundle.version} from ${last.catalog})`] : [];
  });
  const patch = { spec: { availabilityMode: 'Unavailable' } };
  return {
    id: 'disable-catalog',
    kind: 'disable-catalog',
    change: {
      title: 'Make the catalog unavailable',
      steps: [
        patchStep(
          CLUSTER_CATALOGS,
          catalog,
          patch,
          `Set the availabilityMode of ClusterCatalog ${name} to Unavailable.`,
        ),
      ],
      consequences: [
        'Extensions resolve again, from the other catalogs. One whose package only this catalog has keeps running, and cannot upgrade.',
        ...(moves.length > 0 ? [`OLM v1 then tries at once to install or upgrade ${listOf(moves, Infinity)}.`] : []),
      ],
    },
  };
}
