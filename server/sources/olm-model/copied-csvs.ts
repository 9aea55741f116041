import type { ClusterServiceVersion as Csv } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { COPIED_FROM, copiedFrom } from '@/lib/state/csv';
import { ALL_NAMESPACES } from '@/lib/state/install-modes';
import type { Controller } from './controller';
import { MEMBERSHIP_REASONS, notedTargetsOf, watches } from './operator-groups';
import { MANAGED } from './ownership';
import type { World } from './world';

/** Keeps a copy of each CSV in every other namespace that it watches. */
export const copiedCsvs: Controller<Csv> = {
  type: RESOURCES.csvs,
  async reconcile(world, csv) {
    const { name, namespace } = csv.metadata;
    const origin = copiedFrom(csv);
    if (origin !== undefined) {
      const original = world.find(RESOURCES.csvs, origin, name);
      if (!original || !isCopiedTo(world, original, namespace)) await world.remove(RESOURCES.csvs, csv);
      return;
    }
    for (const { metadata } of world.all(RESOURCES.namespaces)) {
      if (!metadata.deletionTimestamp && isCopiedTo(world, csv, metadata.name)) await copy(world, csv, metadata.name);
    }
  },
};

function isCopiedTo(world: World, csv: Csv, namespace: string | undefined): boolean {
  const disabled = world.find(RESOURCES.olmConfigs, undefined, 'cluster')?.spec?.features?.disableCopiedCSVs;
  return (
    namespace !== csv.metadata.namespace &&
    watches(csv, namespace) &&
    !MEMBERSHIP_REASONS.includes(csv.status?.reason ?? '') &&
    !(disabled && notedTargetsOf(csv).includes(ALL_NAMESPACES))
  );
}

async function copy(world: World, { metadata, status, ...csv }: Csv, namespace: string): Promise<void> {
  const { name, namespace: origin = '' } = metadata;
  const { 'olm.targetNamespaces': targets, ...annotations } = metadata.annotations ?? {};
  const labels = { ...MANAGED, [COPIED_FROM]: origin };
  const existing =
    world.find(RESOURCES.csvs, namespace, name) ??
    (await world.create(RESOURCES.csvs, { ...csv, metadata: { name, namespace, labels, annotations } }));
  if (existing.metadata.labels?.[COPIED_FROM] !== origin || existing.status?.phase === status?.phase) return;
  const message = `The operator is running in ${origin} but is managing this namespace`;
  await world.setStatus(RESOURCES.csvs, existing, { ...status, reason: 'Copied', message });
}
