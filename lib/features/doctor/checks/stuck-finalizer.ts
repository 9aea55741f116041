import type { Unknown } from '@/lib/base/check/fact';
import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import type { CustomResourceDefinition } from '@/lib/base/kube/builtin';
import { idOf, keyOf, trueCondition, type Condition, type KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES, typeOfCrd, type ResourceType } from '@/lib/base/kube/resources';
import { memoizeAll } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import { patchStep } from '@/lib/changes/steps';
import type { ClusterState } from '@/lib/state/cluster-state';
import { isKnown } from '@/lib/state/collection';
import { marksOn, ownershipOf, ownersOf, type CrdOwnership } from '@/lib/state/crd-ownership';
import { isCopy } from '@/lib/state/csv';
import { clusterCatalogsIn, extensionsIn } from '@/lib/state/extensions';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import { csvsOf, describeOperator, type Operator } from '@/lib/state/operator';
import { doctorCheck, type DoctorFault } from '../check';
import { PATIENCE_MINUTES, type Clock } from '../clock';
import { unread, type CommonFacts, type WholeClusterFacts } from '../facts';
import type { Repair } from '../finding';

const GRACE_MINUTES = 2;
/** Each costs one list, so a cluster with more leftover CRDs than this is searched only where a namespace hangs. */
const MAX_LEFTOVER_CRDS = 20;

type Namespace = KubeObject & { status?: { conditions?: Condition[] } };

/** A snapshot's clock is its newest other timestamp. A deletion long after that has been all that happened since. */
function hasHung(clock: Clock, minutes: number, { metadata: { deletionTimestamp } }: KubeObject): boolean {
  return clock.isOlderThan(minutes, deletionTimestamp) || clock.isWithin(-PATIENCE_MINUTES, deletionTimestamp);
}

/** Kubernetes clears its own. */
const isOperatorFinalizer = (name: string): boolean =>
  !/kubernetes\.io\/|k8s\.io\/|^(foregroundDeletion|orphan)$/.test(name);

/** OLM's own finalizer on a CSV is cleared by the olm-operator. */
export default doctorCheck({
  rule: 'stuck-finalizer',
  title: 'Deletion stuck on a finalizer',
  about: 'Something is being deleted, and nothing clears its finalizer.',
  severity: 'error',
  advice: 'Bring back the controller that clears it. Or remove the finalizer, which skips its clean-up.',
  order: 600,
  inNamespace: ({ model, clock }) =>
    model.csvs
      .filter((csv) => csv.metadata.finalizers?.some(isOperatorFinalizer) && hasHung(clock, GRACE_MINUTES, csv))
      .map((csv) => ({
        subject: idOf(csv),
        summary: `${csv.metadata.name} is being deleted, but its finalizer ${finalizersOf(csv)} has not been cleared.`,
        evidence: [deletionEvidence(csv)],
        advice:
          "Check that OLM's olm-operator Deployment runs, and read its log. If OLM is gone for good, remove the finalizer.",
        repairs: [
          removeFinalizers(
            RESOURCES.csvs,
            csv,
            'Its ClusterRoles, their bindings and its webhook configurations stay, and a webhook with no Pod behind it can block writes.',
          ),
        ],
        destination: { page: 'olm' },
      })),
  inCluster: async (facts) => [
    ...(await stuckResources(facts)),
    ...clusterCatalogsIn(facts.state).items.flatMap((catalog) =>
      stuckInV1(facts.clock, catalog).map((fault) => ({ ...fault, subject: idOf(catalog) })),
    ),
  ],
  inExtension: ({ model, clock }) => stuckInV1(clock, model.extension),
});

/** An operator that would clear the finalizers of a CRD's resources. */
interface FinalizerOwner {
  name: string;
  /** Whose log to read. */
  home: string;
  isRunning: boolean;
}

function finalizerOwnerOf(ownership: CrdOwnership, namespace: string | undefined): FinalizerOwner | undefined {
  const reaches = ({ watches, namespace: home }: Operator): boolean =>
    !namespace || (watches ?? [home]).some((target) => target === ALL_NAMESPACES || target === namespace);
  const [owner] = ownersOf(ownership)
    .filter(reaches)
    .flatMap((operator): FinalizerOwner[] => {
      const name = describeOperator(operator);
      if (operator.generation === 'v1') return [{ name, home: name, isRunning: operator.version !== undefined }];
      return csvsOf(operator)
        .filter(({ metadata }) => !metadata.deletionTimestamp)
        .map((csv) => ({ name: csv.metadata.name, home: keyOf(csv), isRunning: csv.status?.phase === 'Succeeded' }));
    });
  return owner;
}

/**
 * Looks where a namespace hangs, and in the CRDs that an operator has left. These are searches: what they may not read
 * is no gap in the diagnosis of any operator.
 */
async function stuckResources(facts: WholeClusterFacts): Promise<(DoctorFault | Unknown)[]> {
  const { state, clock, isSnapshot, search } = facts;
  const [namespaces, crds] = await Promise.all([
    search(RESOURCES.namespaces, { fields: { 'status.phase': 'Terminating' } }),
    search(RESOURCES.crds, { metadataOnly: true }),
  ]);
  const hanging = (namespaces.items as Namespace[]).filter((namespace) => hasHung(clock, GRACE_MINUTES, namespace));
  const leftovers = isKnown(state.csvs) ? leftoversAmong(state, crds.items) : [];
  // A snapshot is in memory, so there it costs nothing to look in every CRD.
  const searched = isSnapshot ? crds.items : leftovers.slice(0, MAX_LEFTOVER_CRDS);
  const names = new Set([...hanging.flatMap(remainingResources), ...searched.map(({ metadata }) => metadata.name)]);
  const byName = new Map(hanging.map((namespace) => [namespace.metadata.name, namespace]));
  const found = await Promise.all([...names].map((name) => stuckOfCrd(facts, name, byName)));
  const faults = found.flat();

  const explained = new Set(faults.map(({ subject }) => subject.namespace));
  const unexplained = hanging.filter(({ metadata: { name } }) => {
    const csvs = state.csvs.items.filter(({ metadata }) => metadata.namespace === name && metadata.deletionTimestamp);
    return !explained.has(name) && !csvs.some((csv) => csv.metadata.finalizers?.length && !isCopy(csv));
  });
  const skipped = leftovers.map(({ metadata }) => metadata.name).filter((name) => !names.has(name));
  const what = `Deletions that hang, among the resources of ${listOf(skipped, 3)}`;
  return [
    ...faults,
    ...unexplained.flatMap((namespace) => hangingNamespace(clock, namespace)),
    ...(skipped.length > 0 ? [unread(what, `Only ${MAX_LEFTOVER_CRDS} leftover CRDs are searched.`)] : []),
  ];
}

const leftoversFrom = memoizeAll((): { crds?: CustomResourceDefinition[] } => ({}));

/** Asking for owners joins every operator, and most events change none of what this rests on. */
function leftoversAmong(state: ClusterState, crds: CustomResourceDefinition[]): CustomResourceDefinition[] {
  const kept = leftoversFrom([crds, state.csvs.items, extensionsIn(state).items, state.catalogs]);
  return (kept.crds ??= crds.filter((crd) => wasLeft(state, crd)));
}

/** Whether OLM installed the CRD, and its operator is gone: from the cluster, or from a namespace that OLM recorded. */
function wasLeft(state: ClusterState, crd: CustomResourceDefinition): boolean {
  if (!isFromOlm(crd)) return false;
  const { v0, v1 } = ownershipOf(state, { name: crd.metadata.name, object: crd });
  if (v1.owners.length > 0) return false;
  const homes = new Set(
    v0.owners.flatMap(csvsOf).flatMap(({ metadata }) => (metadata.deletionTimestamp ? [] : metadata.namespace)),
  );
  return homes.size === 0 || marksOn(crd, 'v0').some((mark) => mark.includes('/') && !homes.has(mark.split('/')[0]));
}

function isFromOlm(crd: CustomResourceDefinition): boolean {
  return 'olm.managed' in (crd.metadata.labels ?? {}) || [...marksOn(crd, 'v0'), ...marksOn(crd, 'v1')].length > 0;
}

/** Such as `widgets.example.com`, which for a custom resource is the name of its CRD. */
function remainingResources({ status }: Namespace): string[] {
  const message = trueCondition(status?.conditions, 'NamespaceContentRemaining')?.message ?? '';
  return [...message.matchAll(/([\w-]+\.[\w.-]+) has \d+ resource/g)]
    .map(([, name]) => name!)
    .filter((name) => !name.endsWith('.operators.coreos.com'));
}

async function stuckOfCrd(
  { state, search: read, clock }: CommonFacts,
  name: string,
  hanging: Map<string, Namespace>,
): Promise<DoctorFault[]> {
  const [crd] = (await read(RESOURCES.crds, { fields: { 'metadata.name': name } })).items;
  const type = crd && typeOfCrd(crd);
  if (!crd || !type) return [];
  const resources = (await read(type, { metadataOnly: true })).items.map((item) => ({ ...item, kind: type.kind }));
  if (!resources.some(({ metadata }) => metadata.deletionTimestamp)) return [];
  const ownership = ownershipOf(state, { name, object: crd });
  const isUnclaimed = isFromOlm(crd) && !ownership.manager && !ownership.v0.gap && !ownership.v1.gap;
  return resources.flatMap((resource): DoctorFault[] => {
    const { namespace, finalizers, deletionTimestamp } = resource.metadata;
    if (!deletionTimestamp || !finalizers?.some(isOperatorFinalizer)) return [];
    const owner = finalizerOwnerOf(ownership, namespace);
    const isGone = !owner && isUnclaimed;
    const patience = owner?.isRunning ? PATIENCE_MINUTES : GRACE_MINUTES;
    if (!isGone && !hasHung(clock, patience, resource)) return [];
    const home = hanging.get(namespace ?? '');
    const who = isGone
      ? 'the operator that would clear it is gone'
      : `${owner?.name ?? 'its controller'} has not cleared it`;
    return [
      {
        subject: idOf(resource),
        summary: `${type.kind} ${resource.metadata.name} is being deleted, but it has the finalizer ${finalizersOf(resource)}, and ${who}.${home ? ` Namespace ${namespace} stays Terminating until then.` : ''}`,
        evidence: [deletionEvidence(resource), ...(home ? namespaceEvidence(home) : [])],
        advice: `${owner ? `Read the log of ${owner.home}, to see why its clean-up fails` : `Install the operator again${home ? ', from another namespace that watches this one' : ''}, and let it clean up`}. Or remove the finalizer, which skips that clean-up.`,
        repairs: [
          removeFinalizers(
            type,
            resource,
            'Whatever the operator would have removed stays behind, such as volumes, cloud resources or accounts.',
          ),
        ],
      },
    ];
  });
}

/** The resource cannot be read, so only the namespace tells of it. */
function hangingNamespace(clock: Clock, namespace: Namespace): DoctorFault[] {
  const { message = '' } = trueCondition(namespace.status?.conditions, 'NamespaceFinalizersRemaining') ?? {};
  const finalizers = [...message.matchAll(/(\S+) in \d+ resource/g)]
    .map(([, name]) => name!)
    .filter(isOperatorFinalizer);
  if (finalizers.length === 0 || !hasHung(clock, GRACE_MINUTES, namespace)) return [];
  return [
    {
      severity: 'warning',
      subject: { ...idOf(namespace), namespace: namespace.metadata.name },
      summary: `Namespace ${namespace.metadata.name} stays Terminating, because something in it still has the finalizer ${listOf(finalizers)}.`,
      evidence: namespaceEvidence(namespace),
      advice:
        'Bring back the operator that clears that finalizer. Or remove it from the resource, which skips its clean-up.',
    },
  ];
}

const finalizersOf = ({ metadata }: KubeObject): string =>
  listOf(metadata.finalizers?.filter(isOperatorFinalizer) ?? []);

function deletionEvidence(object: KubeObject): Evidence {
  return evidenceOn(
    object,
    `Its deletion began at ${object.metadata.deletionTimestamp}, and waits for ${finalizersOf(object)}`,
  );
}

function namespaceEvidence(namespace: Namespace): Evidence[] {
  return (namespace.status?.conditions ?? [])
    .filter(({ status }) => status === 'True')
    .map(({ type = 'Terminating', message }) => evidenceOn(namespace, type, message));
}

function removeFinalizers(type: ResourceType, object: KubeObject, whatStays: string): Repair {
  const { name } = object.metadata;
  const kept = object.metadata.finalizers?.filter((finalizer) => !isOperatorFinalizer(finalizer)) ?? [];
  const when = kept.length > 0 ? `once Kubernetes has cleared ${listOf(kept)}` : 'at once';
  const words = `Remove ${finalizersOf(object)} from ${type.kind} ${name}.`;
  return {
    id: 'remove-finalizer',
    kind: 'remove-finalizer',
    change: {
      title: 'Remove the finalizer',
      steps: [patchStep(type, object, { metadata: { finalizers: kept.length > 0 ? kept : null } }, words)],
      consequences: [`${type.kind} ${name} is deleted ${when}, and the operator's clean-up never runs. ${whatStays}`],
      confirmByTyping: name,
    },
  };
}

/** No repair is offered, since the end of an extension's deletion also deletes its CRDs and all their resources. */
function stuckInV1(clock: Clock, object: KubeObject): Omit<DoctorFault, 'subject' | 'repairs'>[] {
  const {
    kind,
    metadata: { name, deletionTimestamp, finalizers = [] },
  } = object;
  const isOwn = finalizers.some(isOperatorFinalizer);
  if (!deletionTimestamp || !hasHung(clock, isOwn ? GRACE_MINUTES : PATIENCE_MINUTES, object)) return [];
  const isExtension = kind === 'ClusterExtension';
  const waitsFor = isOwn
    ? `its finalizer ${finalizersOf(object)} has not been cleared`
    : 'something that it owns has not gone';
  return [
    {
      summary: `${kind} ${name} is being deleted, but ${waitsFor}.`,
      evidence: [
        evidenceOn(
          object,
          `Its deletion began at ${deletionTimestamp}, and waits for ${listOf(finalizers) || 'nothing'}`,
        ),
      ],
      advice: isOwn
        ? `Check that ${isExtension ? 'operator-controller' : 'catalogd'} runs, and read its log. If it is gone for good, remove the finalizer.${isExtension ? " The extension's CRDs and all their resources are then deleted with it." : ''}`
        : 'Look for a resource of its CRDs that has a finalizer. The operator that would clear it may be gone already.',
    },
  ];
}
