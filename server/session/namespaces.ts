import { closest, distance } from 'fastest-levenshtein';
import { Failure } from '@/lib/base/errors';
import { RESOURCES } from '@/lib/base/kube/resources';
import { inNamespace, isKnown, namespacesOf, type Collection } from '@/lib/state/collection';
import type { NamespaceDoubt } from '@/lib/state/connection';
import type { Session } from './session';

const MAX_TYPOS = 2;

/** On OpenShift, someone who may not list Namespaces may list the Projects that they belong to, and no others. */
export async function listNamespaces(session: Session): Promise<Collection> {
  const all = await session.watched(RESOURCES.namespaces, { metadataOnly: true });
  return all.status === 'forbidden' ? { ...all, items: (await session.watched(RESOURCES.projects)).items } : all;
}

/** Why a namespace that somebody named cannot be shown, so that it is never mistaken for one with no operators. */
export async function doubtAbout(session: Session, namespace: string): Promise<NamespaceDoubt | undefined> {
  const [state, listed] = await Promise.all([session.state(), listNamespaces(session)]);
  const { subscriptions, installPlans, csvs, operatorGroups, catalogSources } = state;
  const kinds: Collection[] = [subscriptions, installPlans, csvs, operatorGroups, catalogSources];
  if (kinds.some((kind) => inNamespace(kind, namespace).length > 0)) return undefined;
  const names = [...listed.items.map(({ metadata }) => metadata.name), ...kinds.flatMap(namespacesOf)];
  const exists = names.includes(namespace);
  const guess = exists || names.length === 0 ? undefined : closest(namespace, names);
  const nearest = guess && distance(guess, namespace) <= MAX_TYPOS ? guess : undefined;
  const isRecording = session.info.kind === 'snapshot';

  if (!exists && (isKnown(listed) || isRecording)) {
    const message = `${isRecording ? 'The snapshot holds nothing of a' : 'There is no'} namespace named ${namespace}.`;
    return { kind: 'missing', message, nearest };
  }
  const isRefused = (kind: Collection): boolean =>
    kind.status === 'forbidden' || (kind.namespaces !== undefined && !isKnown(kind, namespace));
  if (kinds.slice(0, 3).every(isRefused)) {
    const refusal = `You lack the right to list Subscriptions, InstallPlans and ClusterServiceVersions in ${namespace}`;
    return { kind: 'forbidden', message: `${refusal}${exists ? '' : ', or it does not exist'}.`, nearest };
  }
  // Rights that hold in this namespace, and not across the cluster, come from a RoleBinding in it.
  if (exists || listed.status !== 'forbidden' || kinds.some((kind) => kind.namespaces?.includes(namespace)))
    return undefined;
  const message = `OLM has nothing in ${namespace}. You may not list namespaces, so olmscope cannot tell whether it exists.`;
  return { kind: 'unverified', message, nearest };
}

/** A command must not report that all is well in a namespace that is not there. */
export async function requireNamespace(
  session: Session,
  namespace: string,
  { mayBeEmpty = false } = {},
): Promise<void> {
  const doubt = await doubtAbout(session, namespace);
  // Each command names the very right that it lacks.
  if (!doubt || doubt.kind === 'forbidden' || (doubt.kind === 'unverified' && mayBeEmpty)) return;
  throw new Failure('not-found', doubt.nearest ? `${doubt.message} Did you mean ${doubt.nearest}?` : doubt.message);
}
