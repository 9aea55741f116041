import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { keyOf, type KubeObject } from '@/lib/base/kube/objects';
import { fullResourceName, RESOURCES, typeOfCrd, type ResourceType } from '@/lib/base/kube/resources';
import { servedVersionsOf } from '@/lib/base/kube/schema';
import { backupYaml, savedCrd, savedResource, type Backup, type Stake } from '@/lib/changes/backup';
import { entryOf, type ResourcesAtStake, type Inventory } from '@/lib/changes/inventory';
import { hasConversionWebhook } from '@/lib/preflight/crd-replacements';
import { itemsOf, readObject } from '@/server/preflight/reads';
import type { Session } from '@/server/session/session';

/** Up to this many namespaces are listed one by one, which needs no right across the cluster. */
const FEW_NAMESPACES = 20;

export interface Saved extends Omit<ResourcesAtStake, 'resources'> {
  crd?: KubeObject;
  resources: KubeObject[];
}

export async function backUp(session: Session, stakes: Stake[]): Promise<Backup> {
  const saved = await Promise.all(stakes.map((stake) => readStake(session, stake)));
  const crds = saved.flatMap(({ crd }) => crd ?? []);
  return backupOf(saved, crds, [
    'Custom resources, without their Secrets or the data that they manage. To restore them: kubectl apply -f FILE',
    crds.length > 0
      ? 'Where a CRD is gone, run that twice: the first run creates the CRD, and the second its resources.'
      : 'A field can be restored only under a CRD that has it, as after going back to the version that ran before.',
  ]);
}

/** `first` is what must be applied before the resources. */
export function backupOf(saved: Saved[], first: KubeObject[], notes: string[]): Backup {
  const resources = saved.flatMap((each) => each.resources);
  const gaps = [...new Set(saved.flatMap(({ gap }) => gap ?? []))];
  const yaml = backupYaml(notes, gaps, [...first, ...resources]);
  return { yaml, resources: resources.length, gaps, inventory: saved.map(outlineOf) };
}

export async function readInventory(session: Session, stakes: Stake[]): Promise<Inventory> {
  return Promise.all(stakes.map(async (stake) => outlineOf(await readStake(session, stake))));
}

/** Reads what is at stake just before a write, so that it can still be saved, and compared with, afterwards. */
export async function withBackup<Result>(
  session: Session,
  stakes: Stake[],
  write: () => Promise<Result>,
): Promise<Result & { backup?: Backup }> {
  const backup = stakes.length > 0 ? await backUp(session, stakes) : undefined;
  return { ...(await write()), backup };
}

function outlineOf({ crd, resources, ...rest }: Saved): ResourcesAtStake {
  return { ...rest, resources: resources.map(entryOf) };
}

/** Never from a cache. `namespaces` narrows a stake that names no resources. */
export async function readStake(session: Session, stake: Stake, namespaces?: string[]): Promise<Saved> {
  const found = await readObject(session, { type: RESOURCES.crds, name: stake.crd });
  const crd = found.known ? found.value : undefined;
  const given = stake.type?.group.includes('.') && fullResourceName(stake.type) === stake.crd ? stake.type : undefined;
  const type = crd ? typeToRead(crd, given) : found.known ? undefined : given;
  const unreadCrd = found.known ? undefined : `The CRD ${stake.crd} cannot be read. ${found.reason}`;
  const head = {
    stake: { ...stake, type },
    isConverted: crd !== undefined && hasConversionWebhook(crd),
    crd: crd && stake.withCrd ? savedCrd(crd) : undefined,
  };
  if (!type) return { ...head, resources: [], gap: crd ? `The CRD ${stake.crd} serves no version.` : unreadCrd };

  const wanted = stake.keys && new Set(stake.keys);
  const homes = stake.keys ? [...new Set(stake.keys.map((key) => key.split('/')[0]!))] : namespaces;
  const isNarrow = type.namespaced && homes && (!wanted || homes.length <= FEW_NAMESPACES);
  const lists = await Promise.all(
    (isNarrow ? homes : [undefined]).map(async (namespace) => {
      const list = await session.read(type, { namespace });
      const { items } = list;
      const complete = itemsOf(list, namespace);
      return { items, gap: complete.known ? undefined : complete.reason };
    }),
  );
  // Without a status subresource, the status is data like any other.
  const version = crd && servedVersionsOf(crd).find(({ name }) => name === type.version);
  const withStatus = Boolean(stake.withStatus || (version && !version.subresources?.status));
  return {
    ...head,
    resources: lists
      .flatMap(({ items }) => items)
      .filter((item) => wanted?.has(keyOf(item)) ?? true)
      .map((item) => savedResource(item, withStatus)),
    gap: lists.find(({ gap }) => gap)?.gap ?? (stake.withCrd ? unreadCrd : undefined),
  };
}

/** The stored version shows all that is kept. Under a webhook versions differ, so one that was read before stays. */
function typeToRead(crd: Crd, before: ResourceType | undefined): ResourceType | undefined {
  const stays = hasConversionWebhook(crd) && servedVersionsOf(crd).some(({ name }) => name === before?.version);
  return typeOfCrd(crd, stays ? before?.version : undefined);
}
