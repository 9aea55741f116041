import type { KubeObject } from './objects';

/** Labels and annotations that Kubernetes, OLM or a deployment tool writes, and that nobody keeps in git. */
const WRITTEN_BY_CONTROLLERS = [
  /^kubectl\.kubernetes\.io\//,
  /^kubernetes\.io\/metadata\.name$/,
  /^operators\.coreos\.com\//,
  /^operatorframework\.io\/(installed-alongside-|properties$)/,
  /^olm\.(managed|owner.*|generated-by|providedAPIs|operatorGroup|operatorNamespace|targetNamespaces|permissions\.hash)$/,
  /^olmscope\/(nudged-at|reinstalls|reinstalling)$/,
  /^argocd\.argoproj\.io\/(tracking-id|instance)$/,
  /^(kustomize|helm)\.toolkit\.fluxcd\.io\/(name|namespace)$/,
  /^meta\.helm\.sh\//,
];

/** The object as its author would write it: no status, and no metadata that a server or a controller added. */
export function cleanManifest<T extends KubeObject>(object: T): T {
  const { apiVersion, kind, metadata, status, ...body } = object;
  // With static APIs, an OperatorGroup's list of them is its author's.
  const isStatic = (object.spec as { staticProvidedAPIs?: boolean } | undefined)?.staticProvidedAPIs;
  const isAuthored = (key: string): boolean =>
    (isStatic && key === 'olm.providedAPIs') || !WRITTEN_BY_CONTROLLERS.some((pattern) => pattern.test(key));
  const authored = (field: 'labels' | 'annotations'): object | undefined => {
    const kept = Object.entries(metadata[field] ?? {}).filter(([key]) => isAuthored(key));
    return kept.length > 0 ? { [field]: Object.fromEntries(kept) } : undefined;
  };
  const { name, namespace } = metadata;
  const identity = namespace ? { name, namespace } : { name };
  return {
    apiVersion,
    kind,
    metadata: { ...identity, ...authored('labels'), ...authored('annotations') },
    ...body,
  } as T;
}
