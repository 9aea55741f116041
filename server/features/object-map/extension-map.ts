import { Failure } from '@/lib/base/errors';
import type { Deployment, RoleBinding } from '@/lib/base/kube/builtin';
import { idOf, type KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { refOf, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { matchesSelector } from '@/lib/base/kube/selectors';
import { inspectionOf, type Inspection } from '@/lib/changes/inspection';
import { drawMap } from '@/lib/features/object-map/object-map';
import { timelineOf } from '@/lib/features/object-map/timeline';
import type { MapView } from '@/lib/features/object-map/views';
import { packagesFor } from '@/lib/resolver/v1/resolve';
import { freshnessOf, isKnown } from '@/lib/state/collection';
import { requireExtension, clusterCatalogsIn, type ExtensionModel } from '@/lib/state/extensions';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import { EXTENSION_PARTS, type ExtensionPart } from '@/lib/state/operator-objects/extension-parts';
import { here, there } from '@/lib/state/operator-objects/gather';
import { memberKey, OWNER_REFERENCE, type Member, type Relation } from '@/lib/state/operator-objects/member';
import { kubectlContextOf } from '@/lib/state/source-info';
import { readOwnedObjects } from '@/server/session/extension-objects';
import type { Session } from '@/server/session/session';
import { getNamed } from '@/server/sources/naming';

type TypedMember = Member & { type: ResourceType };

const PARTS = Object.keys(EXTENSION_PARTS) as ExtensionPart[];

async function readMembers(
  session: Session,
  model: ExtensionModel,
): Promise<{ members: TypedMember[]; unread: Map<string, string> }> {
  const { extension, namespace, filter } = model;
  const catalogs = clusterCatalogsIn(await session.state());
  const [{ objects, unread }, pods, accounts] = await Promise.all([
    readOwnedObjects(session, model),
    session.watched(RESOURCES.pods, { namespace }),
    session.watched(RESOURCES.serviceAccounts, { namespace, metadataOnly: true }),
  ]);
  if (!isKnown(pods, namespace)) unread.set(RESOURCES.pods.kind, pods.reason ?? 'Pods cannot be read.');
  const { resolution } = model;
  if (resolution.outcome === 'unknown') unread.set(CLUSTER_CATALOGS.kind, resolution.reason);
  const member = (
    type: ResourceType,
    object: KubeObject,
    part: ExtensionPart,
    ...relations: Relation[]
  ): TypedMember => ({
    type,
    object,
    part,
    relations,
    goesWithCsv: false,
  });
  const holders = packagesFor(filter, model.catalogs).map(({ catalog }) => catalog);
  const owned = objects.map(({ type, object }) => {
    const part = PARTS.find((each) => EXTENSION_PARTS[each].kinds.includes(type.kind)) ?? 'v1-bundled';
    const bindings = objects.filter((other) => {
      const { roleRef } = other.object as RoleBinding;
      return roleRef?.kind === type.kind && roleRef.name === object.metadata.name;
    });
    return member(
      type,
      object,
      part,
      here(extension, OWNER_REFERENCE),
      ...bindings.map((each) => there(each.object, 'roleRef')),
    );
  });
  const running = owned.flatMap(({ part, object }) => {
    const selector = part === 'v1-deployment' ? (object as Deployment).spec?.selector : undefined;
    const selected = selector ? pods.items.filter(({ metadata }) => matchesSelector(selector, metadata.labels)) : [];
    return selected.map((pod) => member(RESOURCES.pods, pod, 'v1-pods', there(object, 'spec.selector')));
  });
  const members = [
    ...catalogs.items
      .filter(({ metadata }) => holders.includes(metadata.name))
      .map((catalog) => member(CLUSTER_CATALOGS, catalog, 'v1-catalog', there(extension, 'spec.source'))),
    member(CLUSTER_EXTENSIONS, extension, 'extension'),
    ...accounts.items
      .filter(({ metadata }) => metadata.name === extension.spec?.serviceAccount?.name)
      .map((account) =>
        member(RESOURCES.serviceAccounts, account, 'v1-installer', there(extension, 'spec.serviceAccount')),
      ),
    ...owned,
    ...running,
  ];
  return { members, unread };
}

export async function extensionMapView(session: Session, name: string): Promise<MapView> {
  const model = requireExtension(await session.state(), name);
  const { extension, namespace } = model;
  const [{ members, unread }, events] = await Promise.all([
    readMembers(session, model),
    session.watched(RESOURCES.events, { namespace }),
  ]);
  const own = [
    { time: extension.metadata.creationTimestamp, title: 'Created' },
    ...(extension.status?.conditions ?? [])
      .filter(({ type }) => type === 'Installed' || type === 'Progressing')
      .map(({ type, reason, message, lastTransitionTime }) => ({
        time: lastTransitionTime,
        title: `${type}: ${reason}`,
        detail: message,
        warning: reason !== 'Succeeded',
      })),
  ].flatMap(({ time, ...rest }) => (time ? [{ time, object: idOf(extension), warning: false, ...rest }] : []));
  const timeline = [...own, ...timelineOf({ namespace, csvs: [], plans: [] }, members, events.items)];
  return {
    ...drawMap(members, unread, PARTS),
    runsIn: namespace,
    watches: [model.watchNamespace ?? ALL_NAMESPACES],
    isCopy: false,
    timeline: timeline.sort((a, b) => Date.parse(a.time) - Date.parse(b.time)),
    events: freshnessOf(events),
  };
}

export async function inspectExtensionMember(session: Session, name: string, key: string): Promise<Inspection> {
  const { members } = await readMembers(session, requireExtension(await session.state(), name));
  const found = members.find(({ object }) => memberKey(idOf(object)) === key);
  if (!found) throw new Failure('not-found', 'That object is gone, or no longer part of this extension.');
  const whole = await getNamed(session.cluster, refOf(found.type, found.object));
  return inspectionOf(found.type, whole, kubectlContextOf(session.info));
}
