import type { Fact } from '@/lib/base/check/fact';
import { valueAt } from '@/lib/base/documents/paths';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { cleanManifest } from '@/lib/base/kube/clean-manifest';
import { idOf, type KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { refOf, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Brief, Change, Step } from '@/lib/changes/change';
import type { Expectation } from '@/lib/changes/expectation';
import { deleteStep } from '@/lib/changes/steps';
import type { ClusterState } from '@/lib/state/cluster-state';
import { ownersOf, reasonNotToDelete, type CrdOwnership } from '@/lib/state/crd-ownership';
import { extensionModels, type ExtensionModel } from '@/lib/state/extensions';
import { describeOperator, type OperatorId } from '@/lib/state/operator';
import { uninstallBrief } from './views';

type Typed = { type: ResourceType; object: KubeObject };

/** All that OLM v1 and olmscope have made for an extension. */
export interface Installation {
  crds: { crd: Crd; resources: Fact<KubeObject[]> }[];
  /** Of those, and of any other CRD that its bundle declares. */
  ownership: CrdOwnership[];
  /** The rest of what OLM v1 installed, and the Secrets of its Helm releases. */
  others: Typed[];
  /** The installer account, roles and bindings that olmscope generated. */
  installer: Typed[];
  /** By kind, why it could not be read. */
  unread: Map<string, string>;
}

/** Left behind, these would keep the operator running, or send requests to one that is gone. */
const MUST_GO = [RESOURCES.deployments.kind, 'ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration'];

const gone = ({ type, object }: Typed): Expectation => ({
  kind: 'gone',
  target: refOf(type, object),
  uid: object.metadata.uid,
  words: `${type.kind} ${object.metadata.name} is gone.`,
});

export const idOfExtension = ({ name, namespace }: ExtensionModel): OperatorId => ({
  generation: 'v1',
  namespace,
  name,
});

/** Kubernetes deletes only these with the extension. Helm leaves the reference off what a bundle asks it to keep. */
export const goesWithExtension = ({ metadata }: KubeObject): boolean => Boolean(metadata.ownerReferences?.length);

/** Why the CRDs must not go with the extension. */
export function reasonToKeepCrds(
  model: ExtensionModel,
  { crds, ownership }: Pick<Installation, 'crds' | 'ownership'>,
): string | undefined {
  const going = crds.filter(({ crd }) => goesWithExtension(crd));
  const claimed = ownership.map((crd) => reasonNotToDelete(crd, idOfExtension(model))).find(Boolean);
  const [uncounted] = going.flatMap(({ crd, resources }) =>
    resources.known
      ? []
      : `The resources of ${crd.metadata.name} cannot be counted in every namespace. ${resources.reason}`,
  );
  return claimed ?? uncounted;
}

const remove = ({ type, object }: Typed): Step =>
  deleteStep(type, object, `Delete ${type.kind} ${object.metadata.name}.`);

export function uninstallExtensionChange(
  state: ClusterState,
  model: ExtensionModel,
  found: Installation,
  keepCrds: boolean,
): Change {
  const { extension, namespace, filter, installed } = model;
  const { installer, stays } = splitInstaller(state, model, found.installer);
  const own = keepCrds ? leavingCrds(model, found) : deletingCrds(model, found);
  const deployments = found.others.filter(({ type }) => type.kind === RESOURCES.deployments.kind);
  const staying = describeWhatStays(model, found);
  const crds = found.unread.has(RESOURCES.crds.kind) ? undefined : found.crds;
  const routine = [...own.routine, staying[0]!, ...stays];
  return {
    ...own.change,
    brief: { ...briefOfExtension(model, crds, !keepCrds), covers: routine },
    record: { action: 'uninstall', namespace, package: filter.packageName ?? model.name, from: installed?.version },
    // OLM v1 may use the installer account until the extension has gone.
    steps: [...own.change.steps, ...installer.map(remove)],
    consequences: [...own.routine, ...(own.change.consequences ?? []), ...staying, ...stays],
    attachments: [{ title: 'The ClusterExtension, to restore it', object: cleanManifest(extension) }],
    expected: [
      ...[{ type: CLUSTER_EXTENSIONS, object: extension }, ...deployments].map(gone),
      ...(own.change.expected ?? []),
    ],
  };
}

/** `crds` is absent where they cannot be listed. */
export function briefOfExtension(
  model: ExtensionModel,
  crds: Installation['crds'] | undefined,
  withCrds: boolean,
): Brief {
  const going = crds?.filter(({ crd }) => goesWithExtension(crd)) ?? [];
  const resources = going.reduce((sum, { resources }) => sum + (resources.known ? resources.value.length : 0), 0);
  const deletes = withCrds && going.length > 0;
  const extent = { crds: deletes ? going.length : crds?.length, resources };
  return uninstallBrief(idOfExtension(model), { operands: deletes, crds: deletes }, extent);
}

/** One way to uninstall. `routine` has the consequences that its brief covers. */
interface Way {
  change: Change;
  routine: string[];
}

function leavingCrds(model: ExtensionModel, { crds, ownership, others, unread }: Installation): Way {
  const { name, extension } = model;
  const [blind] = MUST_GO.flatMap((kind) => unread.get(kind) ?? []);
  const revision = others
    .flatMap(({ object }) => object.metadata.ownerReferences ?? [])
    .find(({ kind }) => kind !== CLUSTER_EXTENSIONS.kind && kind !== RESOURCES.secrets.kind);
  const converted = crds
    .filter(({ crd }) => crd.spec?.conversion?.strategy === 'Webhook')
    .map(({ crd }) => crd.metadata.name);
  const sharers = [...new Set(ownership.flatMap((crd) => ownersOf(crd, idOfExtension(model))))];
  const dependents = [...new Set(ownership.flatMap(({ v0 }) => v0.dependents))];
  const words = `Delete ClusterExtension ${name}, and leave all that it owns.`;
  const staying =
    ownership.length > 0
      ? `The ${ownership.length > 1 ? 'CRDs' : 'CRD'} ${listOf(
          ownership.map((crd) => crd.name),
          Infinity,
        )} and all such resources stay`
      : undefined;
  const care =
    sharers.length > 0
      ? `for ${listOf(sharers.map(describeOperator))}`
      : 'with nothing to manage them or to clear their finalizers';
  const change = {
    title: `Uninstall ${name}, and leave its CRDs`,
    steps: [deleteStep(CLUSTER_EXTENSIONS, extension, words, { orphan: true, wait: true }), ...others.map(remove)],
    refusal: blind
      ? `The operator's own objects must be deleted one by one, and cannot all be listed. ${blind}`
      : revision && `Its objects belong to ${revision.kind} ${revision.name}, which would stay and put them back.`,
    consequences: [
      converted.length > 0 &&
        `${listOf(converted)} converts its versions through the operator, so reading its resources may fail.`,
      dependents.length > 0 && `${listOf(dependents.map(describeOperator), Infinity)} may stop working without it.`,
    ].filter((each) => typeof each === 'string'),
  };
  return { change, routine: ['The operator stops.', ...(staying ? [`${staying}, ${care}.`] : [])] };
}

function deletingCrds(model: ExtensionModel, found: Installation): Way {
  const { name, extension } = model;
  const { others, ownership, unread } = found;
  const crds = found.crds.filter(({ crd }) => goesWithExtension(crd));
  const kept = ownership.map((crd) => crd.name).filter((each) => !crds.some(({ crd }) => crd.metadata.name === each));
  const resources = crds.flatMap((each) => (each.resources.known ? each.resources.value : []));
  const finalized = resources.filter(({ metadata }) => metadata.finalizers?.length).length;
  const crdsUnread = unread.get(RESOURCES.crds.kind);
  const words = `Delete ClusterExtension ${name}, and with it all that it owns.`;
  const collected = others.map(({ object }) => object).filter(goesWithExtension);
  const change = {
    title: `Uninstall ${name}${crds.length > 0 ? ', with its CRDs and resources' : ''}`,
    steps: [
      deleteStep(CLUSTER_EXTENSIONS, extension, words, { wait: true }),
      ...others.filter(({ object }) => !goesWithExtension(object)).map(remove),
    ],
    refusal: crdsUnread
      ? `OLM v1 deletes the extension's CRDs, and which those are is unknown. ${crdsUnread}`
      : reasonToKeepCrds(model, found),
    consequences: [
      finalized > 0 &&
        `${countOf(finalized, 'resource has', 'resources have')} a finalizer, which the operator cannot clear once it is gone. Delete those first, or they and their CRD stay Terminating.`,
      kept.length > 0 && `OLM v1 does not delete ${listOf(kept, Infinity)}, which the ClusterExtension does not own.`,
    ].filter((each) => typeof each === 'string'),
    alsoDeletes: [...crds.map(({ crd }) => crd), ...resources, ...collected].map(idOf),
    confirmByTyping: crds.length > 0 ? name : undefined,
    expected: crds.map(({ crd }) => gone({ type: RESOURCES.crds, object: crd })),
  };
  return {
    change,
    routine: [...crds.flatMap(describeLoss), 'The operator stops, and its Deployment and permissions are deleted.'],
  };
}

/** An account that olmscope generated can since have been given to another extension, which then needs its rights. */
export function splitInstaller(
  state: ClusterState,
  model: ExtensionModel,
  generated: Typed[],
): { installer: Typed[]; stays: string[] } {
  const accountOf = ({ extension }: ExtensionModel): string | undefined => extension.spec?.serviceAccount?.name;
  const account = accountOf(model);
  const users = extensionModels(state, model.namespace).filter(
    (other) => other.name !== model.name && accountOf(other) === account,
  );
  if (!account) return { installer: generated, stays: [] };
  if (users.length > 0) {
    const stays = `The installer account ${account} and its roles stay, because ${listOf(users.map((user) => describeOperator(idOfExtension(user))))} uses it too.`;
    return { installer: [], stays: [stays] };
  }
  const isGenerated = generated.some(
    ({ type, object }) => type === RESOURCES.serviceAccounts && object.metadata.name === account,
  );
  return {
    installer: generated,
    stays: isGenerated ? [] : [`The installer account ${account} stays, with any roles that olmscope did not give it.`],
  };
}

function describeWhatStays({ namespace }: ExtensionModel, { others, unread }: Installation): string[] {
  // cert-manager leaves the Secret of a Certificate that is deleted.
  const secrets = others
    .filter(({ type }) => type.kind === 'Certificate')
    .map(({ object }) => valueAt(object, ['spec', 'secretName']))
    .filter((name) => typeof name === 'string');
  return [
    `Namespace ${namespace} stays, with whatever the operator itself has created${secrets.length > 0 ? `, and the Secret ${listOf(secrets, Infinity)}` : ''}.`,
    ...(unread.size > 0
      ? [`Any ${listOf([...unread.keys()], Infinity)} of the extension may stay, since those cannot be listed.`]
      : []),
  ];
}

function namespacesOf(resources: KubeObject[]): string[] {
  return [...new Set(resources.flatMap(({ metadata }) => metadata.namespace ?? []))].sort();
}

function describeLoss({ crd, resources }: Installation['crds'][number]): string[] {
  const lead = `OLM v1 deletes the CRD ${crd.metadata.name}`;
  if (!resources.known) return [];
  if (resources.value.length === 0) return [`${lead}, which has no resources.`];
  const where = namespacesOf(resources.value);
  return [
    `${lead} and its ${countOf(resources.value.length, 'resource')}${where.length > 0 ? `, in ${listOf(where, 10)}` : ''}, with whatever they own.`,
  ];
}
