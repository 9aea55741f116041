import { groupBy } from '@/lib/base/group-by';
import { keyOf, type KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { memoize } from '@/lib/base/memoize';
import { listOf } from '@/lib/base/text/words';
import type { ClusterState } from './cluster-state';
import { isKnown, type Collection } from './collection';
import { HELM_RELEASE, OWNER_NAME_LABEL } from './extension-objects';
import { extensionsIn } from './extensions';
import {
  describeOperator,
  isSameOperator,
  operatorsUnder,
  type Generation,
  type Operator,
  type OperatorId,
} from './operator';

const OPERATOR_LABEL = 'operators.coreos.com/';
const INSTALLED_ALONGSIDE = 'operatorframework.io/installed-alongside-';

/** A CRD as it was found. With neither `object` nor `unread`, the cluster has none of that name. */
export interface FoundCrd {
  name: string;
  /** Its metadata is enough. */
  object?: KubeObject;
  /** Why it could not be read. */
  unread?: string;
}

/** Who has a claim on a CRD, under one OLM. */
export interface Claims {
  owners: Operator[];
  /** Those that need it and do not own it. */
  dependents: Operator[];
  /** Why there may be more owners. */
  gap?: string;
}

/** The one answer to "who owns this CRD?". Everything that installs, replaces or deletes a CRD asks it. */
export interface CrdOwnership {
  name: string;
  v0: Claims;
  v1: Claims;
  /** What manages it apart from OLM, such as `Helm release cert-manager`. */
  manager?: string;
  /** The CRD was read, and no extension has marked it. OLM v1 restores its marks for as long as it reconciles. */
  isUnmarkedByV1: boolean;
}

const labelMarks = ({ metadata }: KubeObject): string[] =>
  Object.keys(metadata.labels ?? {}).flatMap((key) =>
    key.startsWith(OPERATOR_LABEL) ? key.slice(OPERATOR_LABEL.length) : [],
  );

/** The operators that an OLM has recorded on a CRD: `package.namespace` or `namespace/csv` for v0, a name for v1. */
export function marksOn(crd: KubeObject, generation: Generation): string[] {
  const { labels = {}, annotations = {}, ownerReferences = [] } = crd.metadata;
  if (generation === 'v0') {
    const alongside = Object.entries(annotations).filter(([key]) => key.startsWith(INSTALLED_ALONGSIDE));
    return [...labelMarks(crd), ...alongside.map(([, csv]) => csv)];
  }
  const references = ownerReferences.filter(({ kind }) => kind === CLUSTER_EXTENSIONS.kind);
  return [labels[OWNER_NAME_LABEL] ?? [], references.map(({ name }) => name)].flat();
}

/** A CRD that was handed to an extension has only Helm's mark until OLM v1 has applied the bundle. */
function claimingMarks(crd: KubeObject, generation: Generation): string[] {
  const release = generation === 'v1' ? crd.metadata.annotations?.[HELM_RELEASE] : undefined;
  return [...marksOn(crd, generation), ...(release ? [release] : [])];
}

function marksOf({ generation, name, objects }: Operator): string[] {
  if (generation === 'v1') return [name];
  return objects.flatMap((each) => [...labelMarks(each), ...(each.kind === RESOURCES.csvs.kind ? [keyOf(each)] : [])]);
}

const indexOf = memoize((operators: Operator[]) => {
  const by = (keysOf: (operator: Operator) => string[] | undefined): ((key: string) => Operator[]) => {
    const pairs = operators.flatMap((operator) => (keysOf(operator) ?? []).map((key) => ({ key, operator })));
    const groups = groupBy(pairs, ({ key }) => key);
    return (key) => groups.get(key)?.map(({ operator }) => operator) ?? [];
  };
  return { owning: by(({ crds }) => crds?.owned), requiring: by(({ crds }) => crds?.required), marked: by(marksOf) };
});

/**
 * Neither the bundle nor the marks would do alone. A catalog can lose the installed bundle, and OLM v0 wipes the marks
 * of OLM v1 when it overwrites a CRD.
 */
export function claimsOn(state: ClusterState, crd: FoundCrd, generation: Generation): Claims {
  const { name, object } = crd;
  const { owning, requiring, marked } = indexOf(operatorsUnder(state, generation));
  const marks = object ? claimingMarks(object, generation) : [];
  const claimants = new Set([...owning(name), ...marks.flatMap(marked)]);
  const owners = [...claimants];
  const dependents = requiring(name).filter((operator) => !claimants.has(operator));
  if (!object && !crd.unread) return { owners, dependents };
  return { owners, dependents, gap: generation === 'v0' ? gapUnderV0(state) : gapUnderV1(state, crd, owners) };
}

function unlisted(what: string, collection: Collection): string | undefined {
  if (isKnown(collection) && collection.status !== 'stale') return undefined;
  return `${what} cannot be read. ${collection.reason ?? ''}`.trim();
}

function gapUnderV0({ csvs, subscriptions }: ClusterState): string | undefined {
  // A snapshot with no Subscription left cannot say so, and the CSVs alone then decide.
  const isUnrecorded = subscriptions.status === 'unknown';
  return (
    unlisted('The CSVs of other namespaces', csvs) ??
    (isUnrecorded ? undefined : unlisted('The Subscriptions of other namespaces', subscriptions))
  );
}

function gapUnderV1(state: ClusterState, { object, unread }: FoundCrd, owners: Operator[]): string | undefined {
  const extensions = extensionsIn(state);
  // A snapshot of a cluster without OLM v1 lacks the kind, and the CRD's own marks then decide.
  if (extensions.status === 'unknown' && !(object && marksOn(object, 'v1').length > 0)) return undefined;
  const mayOwn = (operator: Operator): boolean =>
    !object || marksOn(object, 'v0').some((mark) => mark.startsWith(`${operator.package}.`));
  const blind = operatorsUnder(state, 'v1').find((each) => !each.crds && !owners.includes(each) && mayOwn(each));
  return (
    unlisted('The ClusterExtensions', extensions) ??
    (blind && `No catalog says which CRDs ${describeOperator(blind)} has installed. ${unread ?? ''}`.trim())
  );
}

const ownershipByCrd = memoize((state: ClusterState) =>
  memoize((object: KubeObject) => workOutOwnership(state, { name: object.metadata.name, object })),
);

/** Remembered, since each of the operators that share a CRD asks. */
export function ownershipOf(state: ClusterState, crd: FoundCrd): CrdOwnership {
  return crd.object ? ownershipByCrd(state)(crd.object) : workOutOwnership(state, crd);
}

function workOutOwnership(state: ClusterState, crd: FoundCrd): CrdOwnership {
  const [v0, v1] = [claimsOn(state, crd, 'v0'), claimsOn(state, crd, 'v1')];
  const { name, object } = crd;
  const manager = object && v1.owners.length === 0 ? managerOf(object) : undefined;
  return { name, v0, v1, manager, isUnmarkedByV1: object !== undefined && claimingMarks(object, 'v1').length === 0 };
}

/** What manages an object that no extension owns. Helm's mark outlives an extension, beside OLM v1's own. */
export function managerOf({ metadata }: KubeObject): string | undefined {
  const reference = metadata.ownerReferences?.find(({ kind }) => kind !== CLUSTER_EXTENSIONS.kind);
  const release = metadata.labels?.[OWNER_NAME_LABEL] ? undefined : metadata.annotations?.[HELM_RELEASE];
  return reference ? `${reference.kind} ${reference.name}` : release && `Helm release ${release}`;
}

/** Its owners under both OLMs, less the operator that asks. */
export function ownersOf({ v0, v1 }: CrdOwnership, except?: OperatorId): Operator[] {
  return [...v0.owners, ...v1.owners].filter((owner) => !except || !isSameOperator(owner, except));
}

const names = (operators: Operator[]): string => listOf(operators.map(describeOperator));

/** Why a CRD must not be deleted, even once the operator that is `leaving` has gone. */
export function reasonNotToDelete(ownership: CrdOwnership, leaving?: OperatorId): string | undefined {
  const { name, v0, v1, manager } = ownership;
  const owners = ownersOf(ownership, leaving);
  const dependents = [...v0.dependents, ...v1.dependents].filter((each) => !leaving || !isSameOperator(each, leaving));
  if (owners.length > 0) return `CRD ${name} ${leaving ? 'also belongs' : 'belongs'} to ${names(owners)}.`;
  if (dependents.length > 0) return `CRD ${name} is still needed by ${names(dependents)}.`;
  if (manager) return `CRD ${name} is managed by ${manager}.`;
  const gap = v0.gap ?? v1.gap;
  return gap && `Another operator may use CRD ${name}. ${gap}`;
}

/**
 * Who would have a CRD overwritten under them by a bundle of `writer`. Operators of OLM v0 share CRDs by design, and
 * the preflight judges that by what changes.
 */
export function ownersOverwrittenBy(
  { v0, v1, isUnmarkedByV1 }: CrdOwnership,
  writer: OperatorId,
): { operators: Operator[]; gap?: string } {
  const extensions = [...v1.owners, ...v1.dependents].filter((each) => !isSameOperator(each, writer));
  // Whoever runs v0 alone need not be allowed to list extensions, as long as the CRD can speak for itself.
  if (writer.generation === 'v0') return { operators: extensions, gap: isUnmarkedByV1 ? undefined : v1.gap };
  return { operators: [...v0.owners, ...extensions.filter((each) => v1.owners.includes(each))], gap: v0.gap ?? v1.gap };
}

/** Why `newcomer` must not be installed: one of these packages runs already, or one of these CRDs is taken. */
export function reasonsNotToInstall(
  state: ClusterState,
  newcomer: OperatorId,
  bringing: { packages: string[]; crds: CrdOwnership[] },
): string[] {
  const others = [...(newcomer.generation === 'v1' ? operatorsUnder(state, 'v0') : []), ...operatorsUnder(state, 'v1')];
  const twins = others.filter((each) => bringing.packages.includes(each.package ?? ''));
  const claims = bringing.crds.map((ownership) => ({
    crd: ownership.name,
    ...ownersOverwrittenBy(ownership, newcomer),
  }));
  const taken = claims.flatMap(({ crd, operators }) => operators.map((operator) => ({ crd, operator })));
  const unsure = claims.filter(({ operators, gap }) => gap && operators.length === 0);
  const crds = (some: { crd: string }[]): string =>
    `${some.length > 1 ? 'CRDs' : 'CRD'} ${listOf(
      some.map(({ crd }) => crd),
      3,
    )}`;
  return [
    ...[...groupBy(twins, (twin) => twin.package)].map(
      ([name, same]) =>
        `${name} is installed already, as ${names(same)}. A second copy would overwrite its CRDs, and both would manage the same resources.`,
    ),
    ...[...groupBy(taken, ({ operator }) => operator)]
      .filter(([operator]) => !twins.includes(operator))
      .map(([operator, own]) => `It would overwrite the ${crds(own)} of ${describeOperator(operator)}.`),
    ...(unsure[0] ? [`It would overwrite the ${crds(unsure)}, which another operator may own. ${unsure[0].gap}`] : []),
  ];
}
