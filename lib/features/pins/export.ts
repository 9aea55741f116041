import { toYaml } from '@/lib/base/documents/yaml';
import { groupBy } from '@/lib/base/group-by';
import { cleanManifest } from '@/lib/base/kube/clean-manifest';
import { keyOf, type KubeObject } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion, Subscription } from '@/lib/base/kube/olm';
import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import { parseVersion } from '@/lib/base/versions/version';
import { compareText, listOf } from '@/lib/base/text/words';
import { explainFailure } from '@/lib/resolver/v1/explain';
import { resolveExtension } from '@/lib/resolver/v1/resolve';
import { ANNOTATIONS, pinOf } from '@/lib/state/annotations';
import { subscribedCatalog } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace, isKnown } from '@/lib/state/collection';
import { csvsOfSubscription } from '@/lib/state/csv';
import { isInChannel } from '@/lib/state/exact-plan';
import { extensionModels, extensionsIn, type ExtensionModel } from '@/lib/state/extensions';
import { isPast } from '@/lib/state/pin-route';

export interface PinExport {
  /** For each namespace: the Namespace, its OperatorGroup, its Subscriptions, then its ClusterExtensions. */
  objects: KubeObject[];
  /** What was left out, and what the next cluster will need. */
  notes: string[];
}

/**
 * What runs now, as manifests that install the same versions elsewhere and stop at the same pins. For someone who may
 * read only some namespaces, it covers those.
 */
export function exportPins(state: ClusterState, namespace?: string): PinExport {
  const readable = [state.subscriptions, state.csvs].find((kind) => !isKnown(kind, namespace))?.namespaces;
  const notes = readable ? [`Only ${listOf(readable, 12)} could be read, so any other namespace is left out.`] : [];
  const pinned = (namespace ? inNamespace(state.subscriptions, namespace) : state.subscriptions.items)
    .filter(({ metadata }) => isKnown(state.csvs, metadata.namespace))
    .toSorted((a, b) => compareText(keyOf(a), keyOf(b)))
    .flatMap((subscription) => {
      const csv = runningCsv(state, subscription);
      notes.push(...notesOn(state, subscription, csv).map((note) => `${keyOf(subscription)} ${note}`));
      return csv ? [pinnedAt(subscription, csv)] : [];
    });
  const { status, reason = '' } = extensionsIn(state);
  if (status !== 'unknown' && !isKnown(extensionsIn(state)))
    notes.push(`The ClusterExtensions cannot be read, so they are left out. ${reason}`.trim());
  const extensions = extensionModels(state, namespace).flatMap((model) => {
    notes.push(...notesOnExtension(model).map((note) => `ClusterExtension ${model.name} ${note}`));
    return model.installed ? [pinnedExtension(model)] : [];
  });
  const subscriptionsIn = groupBy(pinned, ({ metadata }) => metadata.namespace ?? '');
  const extensionsFor = groupBy(extensions, ({ spec }) => spec?.namespace ?? '');
  const objects = [...new Set([...subscriptionsIn.keys(), ...extensionsFor.keys()])].flatMap((name) => [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
    ...(subscriptionsIn.has(name) ? inNamespace(state.operatorGroups, name).map(cleanManifest) : []),
    ...(subscriptionsIn.get(name) ?? []),
    ...(extensionsFor.get(name) ?? []),
  ]);
  return { objects, notes };
}

export function formatExport({ objects }: PinExport): string {
  return objects.map(toYaml).join('---\n');
}

/** During an upgrade that has not succeeded, it is still the old version that runs. */
function runningCsv(state: ClusterState, subscription: Subscription): ClusterServiceVersion | undefined {
  return csvsOfSubscription(state, subscription).findLast(
    ({ spec, status }) => spec?.version && (status?.phase === 'Succeeded' || status?.phase === 'Replacing'),
  );
}

function notesOn(state: ClusterState, subscription: Subscription, csv: ClusterServiceVersion | undefined): string[] {
  if (!csv) return ['is left out: it has no CSV that has Succeeded.'];
  const { name } = csv.metadata;
  const catalog = subscribedCatalog(subscription);
  const [pin, version] = [pinOf(subscription), csv.spec!.version!];
  const notes: string[] = [];
  if (pin !== undefined && pin !== version) {
    notes.push(
      pinFor(subscription, csv) === pin
        ? `runs ${version} on its way to ${pin}. It is exported to start at ${version}, and keeps its pin.`
        : `is pinned at ${pin}, and runs ${version}. It is exported with a pin of ${version}.`,
    );
  }
  if (!isKnown(state.operatorGroups, subscription.metadata.namespace)) {
    notes.push('needs an OperatorGroup, which is not exported because it cannot be read.');
  }
  if (isInChannel(state, subscription, name) === false) {
    notes.push(
      `runs ${name}, which its channel lacks, so a fresh install will fail until you name a channel that has it.`,
    );
  }
  if (state.globalNamespace && catalog.namespace !== state.globalNamespace) {
    notes.push(`needs the CatalogSource ${catalog.namespace}/${catalog.name}, which is not exported.`);
  }
  return notes;
}

/** A pin that is not reached yet is what its owner wants, so it is never lowered. */
function pinFor(subscription: Subscription, csv: ClusterServiceVersion): string {
  const [pin, version] = [pinOf(subscription), csv.spec!.version!];
  return pin === undefined || isPast(version, pin) ? version : pin;
}

function pinnedAt(subscription: Subscription, csv: ClusterServiceVersion): Subscription {
  const { metadata, spec, ...head } = cleanManifest(subscription);
  return {
    ...head,
    metadata: { ...metadata, annotations: { ...metadata.annotations, [ANNOTATIONS.pin]: pinFor(subscription, csv) } },
    spec: { ...spec, installPlanApproval: 'Manual', startingCSV: csv.metadata.name },
  };
}

/** The record of the last approval, which says nothing of another cluster. */
const OF_ONE_APPROVAL = /^olmscope\/(approv|ticket$|window-override$|crd-safety-off-for$|moving-to-v1$)/;

/** One exact version that is not reached yet is what its owner wants. A range is not: it would install its highest. */
function versionFor({ filter: { version = '' }, installed }: ExtensionModel): string {
  return parseVersion(version) && !isPast(installed!.version, version) ? version : installed!.version;
}

function pinnedExtension(model: ExtensionModel): ClusterExtension {
  const { metadata, spec = {}, ...head } = cleanManifest(model.extension);
  const { annotations = {}, ...identity } = metadata;
  const kept = Object.entries(annotations).filter(([name]) => !OF_ONE_APPROVAL.test(name));
  // The safety check was turned off for one upgrade of this cluster.
  const { install, ...guarded } = spec;
  return {
    ...head,
    metadata: { ...identity, ...(kept.length > 0 && { annotations: Object.fromEntries(kept) }) },
    spec: {
      ...(ANNOTATIONS.crdSafetyOffFor in annotations ? guarded : spec),
      source: { ...spec.source, catalog: { ...model.filter, version: versionFor(model) } },
    },
  };
}

function notesOnExtension(model: ExtensionModel): string[] {
  const { installed, filter, catalogs, namespace, extension } = model;
  if (!installed) return ['is left out: it has installed nothing yet.'];
  const version = versionFor(model);
  const fresh = resolveExtension({ ...filter, version }, catalogs);
  return [
    version !== installed.version && `runs ${installed.version} on its way to ${version}, and keeps that version.`,
    catalogs.length > 0 &&
      fresh.outcome === 'failed' &&
      `could not be installed afresh at ${version}. ${explainFailure({ ...filter, version }, catalogs, undefined, fresh).summary}`,
    `needs the ServiceAccount ${namespace}/${extension.spec?.serviceAccount?.name} and its rights, which are not exported.`,
  ].filter((note) => note !== false);
}
