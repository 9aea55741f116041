import { toObjectName } from '@/lib/base/kube/names';
import { CLUSTER_EXTENSIONS, type CatalogFilter, type ClusterExtension } from '@/lib/base/kube/olm-v1';
import type { OwnershipConflict } from '@/lib/preflight/v1/ownership';
import type { Way } from '@/lib/resolver/v1/route';
import { ANNOTATIONS, approvalAnnotations, type Note } from '@/lib/state/annotations';
import { crdSafetyOffFor } from '@/lib/state/crd-safety';
import { adoptionMarks } from '@/lib/state/extension-objects';
import { CATALOG_NAME_LABEL, type ExtensionModel } from '@/lib/state/extensions';
import type { Step } from '../change';
import type { Expectation } from '../expectation';
import { manifestOf, patchStep, type PatchStep } from '../steps';

/** A null removes the field. */
export type FilterPatch = { [Field in keyof CatalogFilter]?: CatalogFilter[Field] | null };

/** Turns OLM v1's CRD safety check off for one version or, with none, on. */
export function crdSafetyPatch(offFor?: string): { metadata: { annotations: object }; spec: object } {
  return {
    metadata: { annotations: { [ANNOTATIONS.crdSafetyOffFor]: offFor ?? null } },
    spec: { install: { preflight: { crdUpgradeSafety: { enforcement: offFor ? 'None' : 'Strict' } } } },
  };
}

/** It also ends the exception that an interrupted repair has left, which was for another upgrade. */
export function filterStep(
  extension: ClusterExtension,
  catalog: FilterPatch,
  words: string,
  annotations?: object,
): PatchStep {
  const offFor = crdSafetyOffFor(extension);
  const ending = offFor !== undefined && offFor !== catalog.version ? crdSafetyPatch() : undefined;
  const notes = ending ? { ...ending.metadata.annotations, ...annotations } : annotations;
  const patch = { ...(notes && { metadata: { annotations: notes } }), spec: { ...ending?.spec, source: { catalog } } };
  return patchStep(
    CLUSTER_EXTENSIONS,
    extension,
    patch,
    ending ? `${words} Turn its CRD safety check on again.` : words,
  );
}

/** One write does it all: OLM v1 walks the edges by itself, and the range ends at the target. */
export function approvalStep({ name, extension, installed }: ExtensionModel, way: Way, note: Note): PatchStep {
  const words = `Set the version of ClusterExtension ${name} to "${way.version}", and note who approved it.`;
  return filterStep(extension, { version: way.version }, words, {
    ...approvalAnnotations(note),
    [ANNOTATIONS.approvedFrom]: installed?.version ?? null,
    [ANNOTATIONS.approvedVersion]: way.hops.at(-1)!.bundle.version,
  });
}

/** No edge leads back, so OLM v1 is told to ignore the edges for this one move. */
export function goBackSteps(extension: ClusterExtension, version: string): Step[] {
  const { name } = extension.metadata;
  const policy = extension.spec?.source?.catalog?.upgradeConstraintPolicy ?? 'CatalogProvided';
  const words = `Set the version of ClusterExtension ${name} to "${version}", and let it leave the catalog's edges.`;
  const back = filterStep(extension, { version, upgradeConstraintPolicy: 'SelfCertified' }, words);
  if (policy === 'SelfCertified') return [back];
  const restore = { spec: { source: { catalog: { upgradeConstraintPolicy: policy } } } };
  return [
    { ...back, until: { path: ['status', 'install', 'bundle', 'version'], value: version } },
    patchStep(CLUSTER_EXTENSIONS, extension, restore, `Once ${version} is installed, have it follow the edges again.`),
  ];
}

/** Helm, which OLM v1 installs with, allows no longer a release name. */
const MAX_EXTENSION_NAME = 53;

export function extensionNameFor(packageName: string): string {
  return toObjectName(packageName).slice(0, MAX_EXTENSION_NAME).replace(/-$/, '');
}

export function onlyCatalog(name: string): CatalogFilter['selector'] {
  return { matchLabels: { [CATALOG_NAME_LABEL]: name } };
}

export function extensionManifest(
  name: string,
  namespace: string,
  catalog: CatalogFilter,
  account?: string,
): ClusterExtension {
  const installer = account ? { serviceAccount: { name: account } } : {};
  return manifestOf(
    CLUSTER_EXTENSIONS,
    { name },
    { namespace, ...installer, source: { sourceType: 'Catalog', catalog } },
  );
}

export function extensionRuns(name: string, version?: string): Expectation {
  return { kind: 'extension-runs', name, version, words: `Extension ${name} runs${version ? ` at ${version}` : ''}.` };
}

export const ADOPTION_CONSEQUENCE =
  'OLM v1 overwrites what it adopts. From then on, deleting the ClusterExtension deletes the adopted CRDs and all their resources, unless they are left on purpose.';

export function adoptionSteps(extension: string, namespace: string, conflicts: OwnershipConflict[]): Step[] {
  const patch = { metadata: adoptionMarks(extension, namespace) };
  return conflicts.map(({ type, object }) =>
    patchStep(type, object, patch, `Mark ${object.kind} ${object.metadata.name} so that OLM v1 adopts it.`),
  );
}
