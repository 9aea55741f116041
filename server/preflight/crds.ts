import { known, unknown, type Fact } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { RESOURCES, typeOfCrd } from '@/lib/base/kube/resources';
import { sharedVersions } from '@/lib/base/kube/schema';
import { hasConversionWebhook } from '@/lib/preflight/crd-replacements';
import type { ResourceList } from '@/lib/preflight/cluster-facts';
import { canPrune } from '@/lib/preflight/pruning';
import { diffSchemas } from '@/lib/preflight/schema-diff';
import { findObject, isKnown, type Collection } from '@/lib/state/collection';
import type { Session } from '@/server/session/session';
import { itemsOf, KEEP, keptOnDisk, mapOf, readObject, remembered } from './reads';

/** One watch on the metadata of all CRDs says when a large one is worth reading again. */
export async function readCrd(session: Session, name: string): Promise<Fact<Crd | undefined>> {
  const index = await session.watched(RESOURCES.crds, { metadataOnly: true });
  const read = (): Promise<Fact<Crd | undefined>> => readObject(session, { type: RESOURCES.crds, name });
  if (!isKnown(index)) return remembered(session, `crd ${name}`, KEEP.briefly, read);
  const listed = findObject(index, undefined, name)?.metadata;
  if (!listed) return known(undefined);
  const key = `crd ${name} ${listed.uid} ${listed.resourceVersion}`;
  const isAsListed = (crd: Fact<Crd | undefined>): boolean =>
    crd.known && crd.value?.metadata.resourceVersion === listed.resourceVersion;
  return remembered(session, key, KEEP.byVersion, () => keptOnDisk(session, [key], read, isAsListed));
}

/**
 * A CRD's resources in every namespace, at the versions that OLM will validate, and at the stored one.
 * They are watched only where the schema changes, since editing one must then change the review at once. A watch
 * would not notice that a conversion webhook has stopped answering, so those list anew.
 */
export async function readResources(
  session: Session,
  existing: Crd,
  successors: Crd[],
): Promise<Map<string, ResourceList>> {
  const shared = successors.flatMap((planned) => sharedVersions(existing, planned));
  const isConverted = hasConversionWebhook(existing);
  return mapOf([...shared.map(({ name }) => name), typeOfCrd(existing)?.version ?? ''], async (version) => {
    const type = typeOfCrd(existing, version);
    if (!type) return unknown(`${existing.metadata.name} serves no version.`);
    const own = shared.filter(({ name }) => name === version);
    const isChanging = own.some(
      ({ before, after }) => diffSchemas(before, after).length > 0 || canPrune(before, after),
    );
    const watched = isChanging && !isConverted ? await session.watched(type) : undefined;
    if (watched && watched.status !== 'stale') return listOf(watched, false);
    const key = `resources ${existing.metadata.name} ${existing.metadata.resourceVersion} ${version}`;
    const isSteady = own.length > 0 && !isChanging && !isConverted;
    return remembered(session, key, isSteady ? KEEP.aMinute : KEEP.briefly, async () =>
      listOf(await session.read(type), isConverted),
    );
  });
}

/** OLM would meet an error of the API server too. It would not meet this user's rights, rate limit or connection. */
function listOf(collection: Collection, isConverted: boolean): ResourceList {
  const { status, failure, reason = '' } = collection;
  const isOwnTrouble =
    failure === 'unauthorized' ||
    (failure === 'rate-limited' && !/storage is \(re\)initializing/.test(reason)) ||
    (failure === 'unreachable' && !isConverted);
  return { ...itemsOf(collection), failed: status === 'failed' && !isOwnTrouble, seen: collection.items };
}
