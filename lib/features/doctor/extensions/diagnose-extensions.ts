import { evidenceOn } from '@/lib/base/check/finding';
import type { Deployment } from '@/lib/base/kube/builtin';
import { idOf, trueCondition, type KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import type { ExtensionReview } from '@/lib/preflight/v1/extension-review';
import type { Choice } from '@/lib/resolver/v1/resolve';
import { isStillStarting, INSTALLED_BY_V1, isRolledOut, ownedBy } from '@/lib/state/extension-objects';
import { clusterCatalogsIn, extensionModels, extensionsIn, type ExtensionModel } from '@/lib/state/extensions';
import { unfinishedMoveOf } from '@/lib/state/unfinished-move';
import type { Examination } from '../exam';
import type { Observation, Unchecked } from '../finding';
import { refusalOn } from '../pod-trouble';
import { gapIn } from '../unchecked';
import { troubleOfPods } from '../workloads';
import { catalogBlocking, observeClusterCatalog } from './cluster-catalogs';
import { observeCrdSafetyOff } from './crd-safety';
import { observeInstallFailure } from './install-failures';
import { withPredictions, type ExtensionObservation } from './repairs';
import { observeResolution, observeResolutionMessage, RESOLUTION_FAILED } from './resolution';

export interface ExtensionExamination extends Examination {
  preflight(model: ExtensionModel, hops: Choice[]): Promise<ExtensionReview>;
}

const DEPRECATIONS = { PackageDeprecated: 'package', ChannelDeprecated: 'channel', BundleDeprecated: 'version' };

export async function diagnoseExtensions(
  exam: ExtensionExamination,
): Promise<{ observations: Observation[]; unchecked: Unchecked[] }> {
  const { state, read } = exam;
  const [extensions, catalogs] = [extensionsIn(state), clusterCatalogsIn(state)];
  // A source that says nothing of OLM v1, such as an older snapshot, is no gap in a diagnosis of v0.
  if (extensions.status === 'not-served' || (extensions.status === 'unknown' && catalogs.items.length === 0)) {
    return { observations: [], unchecked: [] };
  }
  const models = extensionModels(state).filter(({ extension }) => !extension.metadata.deletionTimestamp);
  const deployments = models.length > 0 ? await read(RESOURCES.deployments, { labels: INSTALLED_BY_V1 }) : undefined;
  const namespaces =
    extensions.status === 'forbidden' ? undefined : await read(RESOURCES.namespaces, { metadataOnly: true });
  const own = await Promise.all(
    models.map((model) => observeExtension(exam, model, ownedBy(model.name, deployments?.items ?? []))),
  );
  const unread = new Set(
    models.flatMap(({ resolution }) => (resolution.outcome === 'unknown' ? [resolution.reason] : [])),
  );
  const gaps = [
    { what: 'ClusterExtensions, which show all that OLM v1 installs', reason: gapIn(extensions) },
    {
      what: 'ClusterCatalogs, which show whether they are served',
      reason: models.length > 0 ? gapIn(catalogs) : undefined,
    },
    {
      what: "Extensions' Deployments, which show whether their operators run",
      reason: deployments && gapIn(deployments),
    },
    ...[...unread].map((reason) => ({ what: 'What OLM v1 picks for its extensions', reason })),
  ];
  return {
    observations: [
      ...catalogs.items.flatMap((catalog) => observeClusterCatalog(catalog, models)),
      ...own.flat(),
      ...(namespaces?.items ?? []).flatMap(observeUnfinishedMove),
    ],
    unchecked: gaps.flatMap(({ what, reason }) => (reason ? [{ what, reason }] : [])),
  };
}

async function observeExtension(
  exam: ExtensionExamination,
  model: ExtensionModel,
  deployments: Deployment[],
): Promise<Observation[]> {
  const { name, namespace, extension, failure } = model;
  const stuck = await observeFailure(exam, model, deployments);
  const said = failure ? [evidenceOn(extension, `Progressing: ${failure.reason}`, failure.message)] : [];
  const repairs = await Promise.all(
    (stuck?.repairs ?? []).map(async (repair) =>
      withPredictions(repair, model, repair.hops?.length ? await exam.preflight(model, repair.hops) : undefined),
    ),
  );
  const all = [
    ...(stuck ? [{ ...stuck, repairs, evidence: [...said, ...(stuck.evidence ?? [])] }] : []),
    ...(await observeUnready(exam, model, deployments)),
    ...observeCrdSafetyOff(model),
    ...observeDeprecation(model),
  ];
  return all.map((each) => ({
    object: { kind: extension.kind, namespace, name },
    destination: { page: 'extension', name },
    ...each,
    evidence: each.evidence ?? [],
  }));
}

async function observeFailure(
  exam: ExtensionExamination,
  model: ExtensionModel,
  deployments: Deployment[],
): Promise<ExtensionObservation | undefined> {
  const { failure, resolution, isObserved } = model;
  const failed = resolution.outcome === 'failed' && resolution.cause !== 'catalog-unreachable' ? resolution : undefined;
  if (!failure) return failed && !isObserved ? observeResolution(model, failed) : undefined;
  const message = failure.message ?? '';
  const blocker = catalogBlocking(model);
  if (blocker && clusterCatalogsIn(exam.state).items.some(({ metadata }) => metadata.name === blocker))
    return undefined;
  if (blocker) {
    const summary = `OLM v1 cannot read ClusterCatalog ${blocker}, and so resolves nothing for ${model.name}.`;
    return {
      cause: 'catalog-unreachable',
      summary,
      advice: 'Repair that catalog, or set its availabilityMode to Unavailable.',
    };
  }
  if (RESOLUTION_FAILED.test(message))
    return failed ? observeResolution(model, failed) : observeResolutionMessage(model, message);
  return observeInstallFailure({
    model,
    message,
    deployments,
    preflight: async () => (resolution.outcome === 'resolved' ? exam.preflight(model, [resolution.choice]) : undefined),
  });
}

/** OLM v1 reports `Installed` whether or not a Pod ever starts. */
async function observeUnready(
  exam: Examination,
  { name, namespace }: ExtensionModel,
  deployments: Deployment[],
): Promise<ExtensionObservation[]> {
  for (const deployment of deployments.filter((each) => !isRolledOut(each))) {
    const pods = await exam.read(RESOURCES.pods, { namespace, labels: deployment.spec?.selector });
    const refusal = trueCondition(deployment.status?.conditions, 'ReplicaFailure');
    const trouble =
      (await troubleOfPods(exam, pods.items)) ?? (refusal && refusalOn(deployment, 'ReplicaFailure', refusal.message));
    if (!trouble && isStillStarting(deployment)) continue;
    const ready = `${deployment.status?.readyReplicas ?? 0} of ${deployment.spec?.replicas ?? 1} Pods are ready`;
    return [
      {
        cause: 'operator-not-ready',
        summary: `OLM v1 reports ${name} as installed, but ${trouble ? `its Pod ${trouble.words}` : `Deployment ${deployment.metadata.name} is not ready`}.`,
        evidence: [...(trouble ? [trouble.evidence] : []), evidenceOn(deployment, ready)],
        advice: trouble?.advice ?? "Read its Pod's events and log.",
      },
    ];
  }
  return [];
}

function observeDeprecation({ name, extension }: ExtensionModel): ExtensionObservation[] {
  const found = Object.entries(DEPRECATIONS).flatMap(([type, what]) => {
    const condition = trueCondition(extension.status?.conditions, type);
    return condition ? [{ type, what, message: condition.message }] : [];
  });
  if (found.length === 0) return [];
  return [
    {
      cause: 'deprecated',
      summary: `The ${listOf(found.map(({ what }) => what))} of ${name} ${found.length > 1 ? 'are' : 'is'} deprecated.`,
      evidence: found.map(({ type, message }) => evidenceOn(extension, type, message)),
      advice: "Do what the publisher's message says. Nothing stops working because of it.",
    },
  ];
}

function observeUnfinishedMove(home: KubeObject): Observation[] {
  const move = unfinishedMoveOf(home);
  if (!move) return [];
  const namespace = home.metadata.name;
  return [
    {
      cause: 'unfinished-move',
      object: { ...idOf(home), namespace },
      summary: `The move of ${move.package} to OLM v1 stopped part of the way, so the operator may not be running.`,
      evidence: [evidenceOn(home, `It notes a move of ${move.bundle}`)],
      advice:
        'Open the move and finish it. It goes on from where it stopped, and its CRDs and resources are untouched.',
      destination: { page: 'move', namespace, name: move.operator },
    },
  ];
}
