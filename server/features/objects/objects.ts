import { Failure } from '@/lib/base/errors';
import { idOf, type KubeObject, type ObjectId } from '@/lib/base/kube/objects';
import { OLM_KINDS } from '@/lib/base/kube/olm-kinds';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { kubectl } from '@/lib/changes/kubectl';
import { eventRowsOf, type EventList } from '@/lib/features/objects/events';
import { fieldNamesOf, tableCellsOf, olmKindByPlural, type OlmKindName } from '@/lib/features/objects/kinds';
import { relationsOf } from '@/lib/features/objects/relations';
import type { ObjectListView, ObjectView } from '@/lib/features/objects/views';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, freshnessOf, isKnown, type Collection } from '@/lib/state/collection';
import { namespaceModel } from '@/lib/state/namespace-model';
import { kubectlContextOf } from '@/lib/state/source-info';
import { objectsOfOperator, requireOperator, type OperatorName } from '@/lib/state/find-operator';
import { EXTENSION_NAMESPACE, ownedBy } from '@/lib/state/extension-objects';
import { requireExtension } from '@/lib/state/extensions';
import { extensionDeployments } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';
import { getNamed } from '@/server/sources/cluster';

interface ObjectName {
  kind: string;
  namespace?: string;
  name: string;
}

export async function objectListView(
  session: Session,
  { kind, namespace }: Omit<ObjectName, 'name'>,
): Promise<ObjectListView> {
  const { name, type } = requireKind(kind);
  // One namespace's CSVs are listed with their copies, which the list across the cluster leaves out.
  const collection =
    name === 'csvs' && namespace ? await session.watched(type, { namespace }) : await collectionOf(session, name);
  const isOutOfReach = namespace && collection.namespaces && !isKnown(collection, namespace);
  const shown = isOutOfReach ? await session.watched(type, { namespace }) : collection;
  return {
    freshness: freshnessOf(shown),
    columns: fieldNamesOf(name),
    rows: shown.items
      .filter(({ metadata }) => !namespace || !type.namespaced || metadata.namespace === namespace)
      .map((object) => ({
        ...idOf(object),
        fields: tableCellsOf(name, object),
        createdAt: object.metadata.creationTimestamp,
      })),
  };
}

export async function objectView(session: Session, { kind, namespace, name }: ObjectName): Promise<ObjectView> {
  const { name: kindName, type } = requireKind(kind);
  const ref = { type, namespace: type.namespaced ? namespace : undefined, name };
  const state = await session.state();
  const object =
    findObject(await collectionOf(session, kindName), ref.namespace, name) ?? (await getNamed(session.cluster, ref));
  const fields = tableCellsOf(kindName, object);
  const operators = ref.namespace ? namespaceModel(state, ref.namespace).operators : [];
  const operator = operators.find(({ subscription, csvs, plans }) =>
    [subscription, ...csvs, ...plans].some((each) => each?.kind === type.kind && each.metadata.name === name),
  );
  return {
    object,
    facts: fieldNamesOf(kindName).map((label, index) => [label, fields[index]!]),
    relations: relationsOf(state, object).map((relation) => ({ ...relation, isGone: isGone(state, relation.target) })),
    operator: kindName === 'clusterExtensions' ? name : operator?.name,
    command: kubectl('get', ref, ['-o', 'yaml'], kubectlContextOf(session.info)),
  };
}

/** OLM v1 writes no Events, so an extension's are those of its Deployments. */
async function subjectsOf(
  session: Session,
  operator: OperatorName,
): Promise<{ namespace: string; subjects: ObjectId[] }> {
  const state = await session.state();
  if (operator.namespace !== EXTENSION_NAMESPACE)
    return {
      namespace: operator.namespace,
      subjects: objectsOfOperator(state, requireOperator(state, operator)).map(idOf),
    };
  const { namespace, name, extension } = requireExtension(state, operator.name);
  const { items } = await extensionDeployments(session, state);
  return { namespace, subjects: [extension, ...ownedBy(name, items)].map(idOf) };
}

/** The Events of one object or, with no kind, of all of an operator's. */
export async function eventsView(
  session: Session,
  { kind, ...named }: OperatorName & { kind?: string },
): Promise<EventList> {
  const { namespace, subjects } = kind
    ? { ...named, subjects: [{ kind, ...named }] }
    : await subjectsOf(session, named);
  const kinds = [...new Set(subjects.map((subject) => subject.kind))];
  const lists = await Promise.all(
    kinds.map((about) => session.watched(RESOURCES.events, { namespace, fields: { 'involvedObject.kind': about } })),
  );
  const events = lists
    .flatMap(({ items }) => items)
    .filter(({ involvedObject }) =>
      subjects.some((subject) => subject.kind === involvedObject?.kind && subject.name === involvedObject.name),
    );
  return {
    freshness: freshnessOf(lists.find(({ status }) => status !== 'ready') ?? lists[0]!),
    events: eventRowsOf(events),
  };
}

function requireKind(plural: string): { name: OlmKindName; type: ResourceType } {
  const kind = olmKindByPlural(plural);
  if (!kind) throw new Failure('not-found', `${plural} is not one of OLM's kinds.`);
  return kind;
}

async function collectionOf(session: Session, name: OlmKindName): Promise<Collection> {
  const held = name === 'operators' || name === 'olmConfigs' ? undefined : (await session.state())[name];
  return held ?? session.watched<KubeObject>(OLM_KINDS[name]);
}

function isGone(state: ClusterState, { kind, namespace, name }: ObjectId): boolean {
  const [key] = Object.entries(OLM_KINDS).find(([, type]) => type.kind === kind) ?? [];
  const collection = key && key in state ? (state[key as keyof ClusterState] as Collection) : undefined;
  return collection !== undefined && isKnown(collection, namespace) && !findObject(collection, namespace, name);
}
