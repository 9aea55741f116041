import { Failure } from '@/lib/base/errors';
import type { Deployment, RoleBinding } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { matchesSelector } from '@/lib/base/kube/selectors';
import { packagesFor } from '@/lib/resolver/v1/resolve';
import { isKnown } from '@/lib/state/collection';
import { csvOfExtension, INSTALLED_BY_V1, ownedBy } from '@/lib/state/extension-objects';
import { clusterCatalogsIn, type ExtensionModel } from '@/lib/state/extensions';
import { here, there } from '@/lib/state/operator-objects/gather';
import {
  OWNER_REFERENCE,
  type ExtensionPart,
  type Member,
  type MemberRelation,
} from '@/lib/state/operator-objects/member';
import { EXTENSION_PARTS } from '@/lib/state/operator-objects/parts';
import { extensionDeployments } from '@/server/session/extensions';
import type { Session } from '@/server/session/session';
import type { OperatorObjects } from '../engine';

export interface OwnedObjects {
  /** Webhooks first and rights last, which is an order in which they can be deleted. */
  objects: { type: ResourceType; object: KubeObject }[];
  /** By kind, why it could not be read. */
  unread: Map<string, string>;
}

const WEBHOOKS = [RESOURCES.validatingWebhooks, RESOURCES.mutatingWebhooks];
const { crds, deployments, services, configMaps, secrets, serviceAccounts } = RESOURCES;
const { roleBindings, roles, clusterRoleBindings, clusterRoles } = RESOURCES;
const USUAL = [
  ...WEBHOOKS,
  deployments,
  services,
  configMaps,
  serviceAccounts,
  roleBindings,
  roles,
  clusterRoleBindings,
  clusterRoles,
  crds,
];
/** The other kinds that a bundle may ship, or that OLM v1 adds for a webhook. */
const RARE =
  /^(Certificate|Issuer|PodDisruptionBudget|NetworkPolicy|PriorityClass|PrometheusRule|(Service|Pod)Monitor|VerticalPodAutoscaler|Console(YAMLSample|QuickStart|CLIDownload|Link|Plugin))$/;

/** What OLM v1 installed for an extension. With `everything`, it lists afresh, and the rare kinds and Secrets too. */
export async function readOwnedObjects(
  session: Session,
  model: ExtensionModel,
  everything = false,
): Promise<OwnedObjects> {
  const served = everything ? (await session.cluster.discover().catch(() => undefined))?.types : undefined;
  const rare = [...new Map(served?.toReversed().map((type) => [`${type.group} ${type.kind}`, type])).values()];
  const types = [...USUAL, ...(everything ? [secrets] : []), ...rare.filter(({ kind }) => RARE.test(kind))];
  const found: OwnedObjects = { objects: [], unread: new Map() };
  if (everything && !served) found.unread.set('object of a rarer kind', 'The served APIs cannot be listed.');
  const collections = await Promise.all(
    types.map((type) => {
      const namespace = type.namespaced && !model.watchNamespace ? model.namespace : undefined;
      const query = { namespace, labels: INSTALLED_BY_V1, metadataOnly: type === secrets || type === configMaps };
      return everything ? session.read(type, query) : session.watched(type, query);
    }),
  );
  for (const [at, collection] of collections.entries()) {
    const type = types[at]!;
    if (!isKnown(collection, model.namespace))
      found.unread.set(type.kind, collection.reason ?? `${type.kind}s cannot be read.`);
    // An operator may copy its own labels to what it creates.
    const own = ownedBy(model.name, collection.items).filter(({ metadata }) =>
      (metadata.ownerReferences ?? []).every(({ apiVersion }) =>
        apiVersion?.startsWith(`${CLUSTER_EXTENSIONS.group}/`),
      ),
    );
    found.objects.push(...own.map((object) => ({ type, object })));
  }
  return found;
}

const PARTS = Object.keys(EXTENSION_PARTS) as ExtensionPart[];

export async function readExtensionObjects(session: Session, model: ExtensionModel): Promise<OperatorObjects> {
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
  const types = new Map<string, ResourceType>();
  const member = (
    type: ResourceType,
    object: KubeObject,
    part: ExtensionPart,
    ...relations: MemberRelation[]
  ): Member => {
    types.set(type.kind, type);
    return { object, part, relations, goesWithCsv: false };
  };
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
  return { members, unread, types };
}

export async function readExtensionCsv(session: Session, model: ExtensionModel): Promise<ClusterServiceVersion> {
  const [deployments, crds] = await Promise.all([
    extensionDeployments(session, await session.state()),
    session.watched(RESOURCES.crds, { labels: INSTALLED_BY_V1 }),
  ]);
  const gap = [deployments, crds].find((collection) => !isKnown(collection, model.namespace));
  if (gap)
    throw new Failure(
      gap.status === 'forbidden' ? 'forbidden' : 'unknown',
      gap.reason ?? 'Its objects cannot be read.',
    );
  return csvOfExtension(model, ownedBy(model.name, deployments.items), ownedBy(model.name, crds.items));
}
