import type { Fact } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import {
  formatPath,
  schemaOf,
  servedVersionsOf,
  sharedVersions,
  versionsOf,
  type Schema,
} from '@/lib/base/kube/schema';
import { memoize, memoizeAll } from '@/lib/base/memoize';
import { crdNamesOf } from '@/lib/state/operator';
import { deletedCrds, plannedCrds } from './crd-replacements';
import type { Loss } from './data-loss';
import { NOT_READ, type ClusterFacts } from './cluster-facts';
import type { PlannedBundle } from './rollout';
import { diffSchemas, isAffected, type SchemaChange } from './schema-diff';

export interface CrdVersions {
  served: string[];
  storage?: string;
}

export interface FieldChange extends Pick<SchemaChange, 'change' | 'detail'> {
  version: string;
  path: string;
  /** Existing resources that use the field, or that lack a newly required one. Absent if they cannot be read. */
  affected?: number;
  /** In the review of a route, the version that brings it. */
  hop?: string;
}

export interface CrdReview {
  name: string;
  kind?: string;
  change: 'added' | 'removed' | 'changed' | 'unchanged' | 'not-checked';
  /** OLM v1 deletes a `removed` CRD and its resources. OLM v0 leaves them, with no operator behind them. */
  isDeleted?: boolean;
  /** Why the CRD, or else its resources, could not be read. */
  notChecked?: string;
  before?: CrdVersions;
  after?: CrdVersions;
  fields: FieldChange[];
  resources?: number;
  affected?: number;
  /** In the review of a route, the version that brings it. */
  hop?: string;
}

/** A resource among `losses` counts as affected, though a route may take a field away and then bring it back. */
export function reviewCrds(bundle: PlannedBundle, cluster: ClusterFacts, losses: Loss[]): CrdReview[] {
  const { current, next } = bundle;
  const planned = plannedCrds(bundle);
  const kept = new Set([...planned.keys(), ...(next.known ? crdNamesOf(next.value.spec) : [])]);
  const dropped = current.known && next.known ? crdNamesOf(current.value?.spec).filter((name) => !kept.has(name)) : [];
  const deleted = deletedCrds(bundle);
  return [
    ...[...planned].map(([name, manifest]) => reviewCrd(name, manifest, cluster, losses)),
    ...[...new Set([...dropped, ...deleted])].map((name): CrdReview => {
      const existing = cluster.crds.get(name);
      const kind = existing?.known ? existing.value?.spec?.names?.kind : undefined;
      const counted = countResources(cluster, name);
      const isDeleted = deleted.includes(name) || undefined;
      return { name, kind, change: 'removed', isDeleted, fields: [], ...counted, affected: counted.resources };
    }),
  ];
}

function reviewCrd(name: string, planned: Fact<Crd>, cluster: ClusterFacts, losses: Loss[]): CrdReview {
  if (!planned.known) return { name, change: 'not-checked', notChecked: planned.reason, fields: [] };
  const existing = cluster.crds.get(name) ?? NOT_READ;
  const head = { name, kind: planned.value.spec?.names?.kind, after: summarize(planned.value), fields: [] };
  if (!existing.known) return { ...head, change: 'not-checked', notChecked: existing.reason };
  if (!existing.value) return { ...head, change: 'added' };

  const before = summarize(existing.value);
  const userLists: KubeObject[][] = [];
  const fields = comparedVersions(existing.value, planned.value).flatMap(({ name: version, readAt, ...schemas }) => {
    const resources = cluster.resources.get(name)?.get(readAt);
    return diffSchemas(schemas.before, schemas.after).map((change): FieldChange => {
      const isCounted = resources?.known && change.change !== 'added';
      const users = isCounted ? affectedBy(change)(resources.value) : undefined;
      if (users?.length) userLists.push(users);
      const path = formatPath(change.path) || '(root)';
      return { version, path, change: change.change, detail: change.detail, affected: users?.length };
    });
  });
  const affected = countAffected(name, losses, userLists);
  const isSame = fields.length + affected === 0 && JSON.stringify(before) === JSON.stringify(head.after);
  if (isSame) return { ...head, change: 'unchanged', before };
  const counted = countResources(cluster, name);
  const total = counted.resources === undefined ? undefined : affected;
  return { ...head, change: 'changed', before, fields, ...counted, affected: total };
}

const affectedCounts = memoizeAll(() => new Map<string, number>());

/** Plans that install the same bundle have the same lists, and count them once. */
function countAffected(crd: string, losses: Loss[], userLists: KubeObject[][]): number {
  const counts = affectedCounts(losses.length > 0 ? [losses, ...userLists] : userLists);
  if (!counts.has(crd)) {
    const all = [...losses.filter((loss) => loss.crd === crd), ...userLists.flat().map(({ metadata }) => metadata)];
    counts.set(crd, new Set(all.map(({ namespace, name }) => `${namespace}/${name}`)).size);
  }
  return counts.get(crd)!;
}

const affectedBy = memoize((change: SchemaChange) =>
  memoize((resources: KubeObject[]) => resources.filter((resource) => isAffected(resource, change))),
);

/** With no version in common, the stored ones are compared: that is the move which users must make. */
export function comparedVersions(
  before: Crd,
  after: Crd,
): { name: string; readAt: string; before: Schema; after: Schema }[] {
  const shared = sharedVersions(before, after);
  if (shared.length > 0) return shared.map((version) => ({ ...version, readAt: version.name }));
  const [old, now] = [before, after].map((crd) => versionsOf(crd).find(({ storage }) => storage));
  return old && now ? [{ name: now.name, readAt: old.name, before: schemaOf(old), after: schemaOf(now) }] : [];
}

function countResources(cluster: ClusterFacts, name: string): Pick<CrdReview, 'resources' | 'notChecked'> {
  const lists = [...(cluster.resources.get(name)?.values() ?? [])];
  const list = lists.find((fact) => fact.known) ?? lists[0] ?? NOT_READ;
  return list.known ? { resources: list.value.length } : { notChecked: list.reason };
}

function summarize(crd: Crd): CrdVersions {
  const served = servedVersionsOf(crd).map(({ name }) => name);
  return { served: served.sort(), storage: versionsOf(crd).find(({ storage }) => storage)?.name };
}
