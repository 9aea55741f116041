import type { KubeObject } from '@/lib/base/kube/objects';

const FLUX_OWNERS = [
  ['kustomize.toolkit.fluxcd.io', 'Kustomization'],
  ['helm.toolkit.fluxcd.io', 'HelmRelease'],
] as const;

/** The sentence to show before changing or deleting an object that Argo CD or Flux manages. */
export function gitOpsWarning({ kind, metadata }: KubeObject): string | undefined {
  const { labels = {}, annotations = {} } = metadata;
  const reverts = 'A change made here will be reverted at its next sync, so commit it to git.';
  const application =
    annotations['argocd.argoproj.io/tracking-id']?.split(':')[0] ?? labels['argocd.argoproj.io/instance'];
  if (application) return `Argo CD manages this ${kind} (application ${application}). ${reverts}`;
  for (const [prefix, owner] of FLUX_OWNERS) {
    const name = labels[`${prefix}/name`];
    if (name) return `Flux manages this ${kind} (${owner} ${name}). ${reverts}`;
  }
  // Argo CD before 3.0 tracks by this label, but so do many charts.
  const instance = labels['app.kubernetes.io/instance'];
  return instance
    ? `Argo CD may manage this ${kind}: it has the label app.kubernetes.io/instance=${instance}. If so, a change made here will be reverted at its next sync, so commit it to git.`
    : undefined;
}
