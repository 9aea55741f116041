import { Failure } from '@/lib/base/errors';
import { apiVersionOf, type Gvk } from '@/lib/base/kube/objects';
import type { ApiDescription, ClusterServiceVersion } from '@/lib/base/kube/olm';
import { RESOURCES, typeOfCrd, type ResourceType } from '@/lib/base/kube/resources';
import { groupKindOf, examplesOf, instanceOf } from '@/lib/features/operands/instances';
import type { DraftView, OperandsView } from '@/lib/features/operands/views';
import { freshnessOf, type Collection } from '@/lib/state/collection';
import { apisOf, userFacingApis } from '@/lib/state/csv';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import type { OperatorName } from '@/lib/state/find-operator';
import { operatorNamed } from '@/lib/state/operator';
import { engineOf } from '@/server/engines/engines';
import { readRecently } from '@/server/session/recent-reads';
import type { Session } from '@/server/session/session';

const DISCOVERY_TTL_MS = 30_000;

export interface OperandScope extends OperatorName {
  /** The page's namespace filter. */
  scope?: string;
}

export interface ProvidedApis {
  csv?: ClusterServiceVersion;
  /** `type` is absent while the cluster does not serve the API. */
  apis: (ReturnType<typeof userFacingApis>[number] & { type?: ResourceType })[];
  served: ResourceType[];
  watched?: string[];
  into: string;
}

/** A CSV that moves may bring new APIs, so discovery is repeated then. */
function servedTypes(session: Session, { metadata, status }: ClusterServiceVersion): Promise<ResourceType[]> {
  return readRecently(session, `discovery ${metadata.uid} ${status?.phase}`, DISCOVERY_TTL_MS, async () => {
    if (session.info.kind !== 'snapshot') return (await session.cluster.discover()).types;
    const recorded = await session.cluster.discover().catch(() => undefined);
    if (recorded) return recorded.types;
    const { items } = await session.read(RESOURCES.crds);
    return [...Object.values(RESOURCES), ...items.flatMap((crd) => typeOfCrd(crd) ?? [])];
  });
}

export async function providedApis(session: Session, request: OperandScope): Promise<ProvidedApis> {
  const operator = operatorNamed(await session.state(), request);
  const csv = (await engineOf(operator).csvs(session, operator)).at(-1);
  const served = csv ? await servedTypes(session, csv) : [];
  const watched = operator.watches;
  // A CSV may claim any kind. None of the core group, such as a Secret, may reach the editor.
  const claimed = userFacingApis(csv?.spec, csv?.metadata.annotations).filter(({ group }) => group);
  const apis = [...new Map(claimed.map((api) => [groupKindOf(api), api])).values()].map((api) => ({
    ...api,
    type: served.find((type) => groupKindOf(type) === groupKindOf(api)),
  }));
  const candidates = [request.scope, session.info.defaultNamespace, operator.namespace];
  const isWatched = (name: string | undefined): boolean =>
    Boolean(name && (!watched || watched.includes(ALL_NAMESPACES) || watched.includes(name)));
  return { csv, apis, served, watched, into: candidates.find(isWatched) ?? (watched?.[0] || operator.namespace) };
}

export function requireType({ apis }: ProvidedApis, key: string): ResourceType {
  const type = apis.find((api) => groupKindOf(api) === key)?.type;
  if (!type) throw new Failure('not-found', `The operator provides no API ${key} that the cluster serves.`);
  return type;
}

/** A CSV may describe each version of an API differently. */
export function descriptionOf({ csv }: ProvidedApis, type: Gvk): ApiDescription | undefined {
  const versions = apisOf(csv?.spec, 'owned').filter((api) => groupKindOf(api) === groupKindOf(type));
  return versions.find(({ version }) => version === type.version) ?? versions[0];
}

/** Those in the namespaces that the operator watches: another install of it may manage the rest. */
export async function instancesOf(
  session: Session,
  type: ResourceType | undefined,
  watched: string[] | undefined,
  scope: string | undefined,
): Promise<Collection> {
  if (!type && session.info.kind === 'snapshot')
    return { status: 'unknown', reason: 'The snapshot does not hold their CRD.', items: [] };
  if (!type) return { status: 'not-served', reason: 'The cluster does not serve this API.', items: [] };
  if (!type.namespaced) return session.watched(type);
  const only = watched?.includes(ALL_NAMESPACES) ? undefined : watched;
  const namespace = only?.length === 1 ? only[0] : scope;
  const all = await session.watched(type, namespace ? { namespace } : {});
  return { ...all, items: all.items.filter(({ metadata }) => only?.includes(metadata.namespace ?? '') ?? true) };
}

export async function operandsView(session: Session, request: OperandScope): Promise<OperandsView> {
  const { apis, watched, into } = await providedApis(session, request);
  const views = apis.map(async ({ type, ...api }) => {
    const instances = await instancesOf(session, type, watched, request.scope);
    return {
      key: groupKindOf(api),
      kind: api.kind,
      apiVersion: apiVersionOf(type ?? api),
      description: api.description,
      namespaced: type?.namespaced ?? true,
      freshness: freshnessOf(instances),
      instances: instances.items.map(instanceOf),
    };
  });
  return { apis: await Promise.all(views), into };
}

export async function draftView(session: Session, request: OperandScope & { api: string }): Promise<DraftView> {
  const provided = await providedApis(session, request);
  const type = requireType(provided, request.api);
  const namespace = type.namespaced ? provided.into : undefined;
  return {
    examples: examplesOf(provided.csv!, type, provided.into),
    permission: await session.permission({ verb: 'create', type, namespace }),
  };
}
