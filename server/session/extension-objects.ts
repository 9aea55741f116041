import type { KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { isKnown } from '@/lib/state/collection';
import { INSTALLED_BY_V1, ownedBy } from '@/lib/state/extension-objects';
import type { ExtensionModel } from '@/lib/state/extensions';
import type { Session } from './session';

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
