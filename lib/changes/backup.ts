import * as z from 'zod';
import { toYaml } from '@/lib/base/documents/yaml';
import { groupBy } from '@/lib/base/group-by';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { cleanManifest } from '@/lib/base/kube/clean-manifest';
import { keyOf, type KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { fullResourceName, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { dataLossIn, type DataLoss } from '@/lib/preflight/data-loss';
import { restorable } from '@/lib/state/restorable';
import type { Change } from './change';
import { resourceType } from './expectation';
import type { Inventory } from './inventory';

/** Custom resources of one CRD that a write may take something from. */
export const stake = z.object({
  crd: z.string().min(1).max(253),
  /** How to read them where the CRD itself may not be read. */
  type: resourceType.optional(),
  /** Each as `namespace/name`. All of them where absent. */
  keys: z.array(z.string().max(507)).optional(),
  /** The CRD goes too, so it is needed to restore them. */
  withCrd: z.boolean().optional(),
  /** A field of their status is at stake. */
  withStatus: z.boolean().optional(),
});

export type Stake = z.infer<typeof stake>;

export interface Backup {
  yaml: string;
  resources: number;
  /** What could not be read, and so is missing from it. */
  gaps: string[];
  /** What a later state is compared with. */
  inventory: Inventory;
}

/** A change that takes data away must be confirmed by typing, and its fingerprint holds that to this very loss. */
export function withDataLoss(change: Change, reviews: { dataLoss?: DataLoss }[], word: string): Change {
  const dataLoss = dataLossIn(reviews);
  if (!dataLoss) return change;
  const confirmByTyping = change.confirmByTyping ?? (dataLoss.losses.length > 0 ? word : undefined);
  return { ...change, dataLoss, confirmByTyping };
}

export function stakesOfLoss({ losses, uncheckedCrds, deletedCrds }: DataLoss): Stake[] {
  const byCrd = groupBy(losses, ({ crd }) => crd);
  return [...new Set([...byCrd.keys(), ...uncheckedCrds])].map((crd) => {
    const own = byCrd.get(crd) ?? [];
    const withCrd = deletedCrds.includes(crd);
    return {
      crd,
      keys: withCrd || uncheckedCrds.includes(crd) ? undefined : own.map((metadata) => keyOf({ metadata })),
      withCrd,
      withStatus: own.some(({ fields }) => fields.some((field) => /^status\b/.test(field))),
    };
  });
}

const NOT_OPERANDS = new Set([...Object.values(RESOURCES), CLUSTER_EXTENSIONS].map(({ group }) => group));

/** The group of a CRD always has a dot. */
const isOperand = ({ group }: ResourceType): boolean => group.includes('.') && !NOT_OPERANDS.has(group);

/** Whatever builds a change, what it deletes or prunes is found here, so that none can forget its backup. */
export function stakesOf({ steps, alsoDeletes = [], dataLoss }: Change): Stake[] {
  const deleted = steps.flatMap(({ action, target }) => (action === 'delete' ? target : []));
  const crds = [...deleted.map(({ type, name }) => ({ kind: type.kind, name })), ...alsoDeletes]
    .filter(({ kind }) => kind === RESOURCES.crds.kind)
    .map(({ name }): Stake => ({ crd: name, withCrd: true }));
  const operands = groupBy(
    deleted.filter(({ type }) => isOperand(type)),
    ({ type }) => fullResourceName(type),
  );
  const named = [...operands].map(([crd, own]): Stake => {
    return { crd, type: own[0]!.type, keys: own.map((metadata) => keyOf({ metadata })) };
  });
  const all = groupBy([...crds, ...named, ...(dataLoss ? stakesOfLoss(dataLoss) : [])], ({ crd }) => crd);
  return [...all.values()].map((own) => ({
    ...Object.assign({}, ...own.toReversed()),
    keys: own.every(({ keys }) => keys) ? [...new Set(own.flatMap(({ keys }) => keys!))] : undefined,
  }));
}

/** A resource as it can be created again, whatever fields it has beside `spec`. */
export function savedResource(resource: KubeObject, withStatus: boolean): KubeObject {
  const { status, ...rest } = resource;
  return { ...rest, metadata: restorable(resource).metadata, ...(withStatus && status !== undefined && { status }) };
}

/** kubectl copies what it applies into an annotation, and those may hold 256 KiB in all. */
const MAX_APPLIED_BYTES = 250_000;

/** A CRD that no operator has a mark on. A large one goes without the descriptions of its fields. */
export function savedCrd(crd: Crd): KubeObject {
  const { name, annotations } = cleanManifest(crd).metadata;
  const saved = { apiVersion: crd.apiVersion, kind: crd.kind, metadata: { name, annotations }, spec: crd.spec };
  if (new TextEncoder().encode(JSON.stringify(saved)).length <= MAX_APPLIED_BYTES) return saved;
  // A `description` beside a `type` is a keyword. Elsewhere it may be a field's name, or part of a default.
  const short = JSON.stringify(saved, function (this: Record<string, unknown>, key, value: unknown) {
    return key === 'description' && typeof value === 'string' && typeof this.type === 'string' ? undefined : value;
  });
  return JSON.parse(short) as KubeObject;
}

export function backupYaml(notes: string[], gaps: string[], objects: KubeObject[]): string {
  const header = [...notes, ...gaps.map((gap) => `INCOMPLETE: ${gap}`)];
  return header.map((line) => `# ${line.replace(/[\s\p{Cc}]+/gu, ' ')}\n`).join('') + objects.map(toYaml).join('---\n');
}
