import { CLUSTER_EXTENSIONS, type CatalogFilter, type ClusterExtension } from '@/lib/base/kube/olm-v1';
import { ANNOTATIONS } from '@/lib/state/annotations';
import { crdSafetyOffFor } from '@/lib/state/crd-safety';
import { CATALOG_NAME_LABEL } from '@/lib/state/extensions';
import type { Step } from '../change';
import type { Expectation } from '../expectation';
import { manifestOf, patchStep } from '../steps';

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
): Step {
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
