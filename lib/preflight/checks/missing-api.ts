import { known, type Fact } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { apiVersionOf, type Gvk } from '@/lib/base/kube/objects';
import type { CsvSummary } from '@/lib/base/kube/olm';
import { fullResourceName } from '@/lib/base/kube/resources';
import { servedVersionsOf } from '@/lib/base/kube/schema';
import { apisOf } from '@/lib/state/csv';
import { crdNamesOf } from '@/lib/state/operator';
import { appliedApi } from '../applied-api';
import { gvkKey, NOT_READ, type ClusterFacts } from '../cluster-facts';
import { stepsOfKind, unreadSteps, type PlannedBundle, type ResolvedStep } from '../rollout';
import { bundleCheck, fails, passes, type Seen } from '../upgrade-check';
import { CERTIFICATES } from '../v1/applied-objects';
import { isInstallableKind } from './unsupported-kind';

export function describeApi(api: Gvk): string {
  return `${api.kind} (${apiVersionOf(api)})`;
}

export function crdServes(crd: Crd, { group, version, kind }: Gvk): boolean {
  const isKind = crd.spec?.group === group && crd.spec.names?.kind === kind;
  return isKind && servedVersionsOf(crd).some(({ name }) => name === version);
}

/** The kinds that must be served for a CSV's requirements to be met, CRDs aside. */
export function apisRequiredBy(spec: CsvSummary): Gvk[] {
  return [...(spec.nativeAPIs ?? []), ...apisOf({ apiservicedefinitions: spec.apiservicedefinitions }, 'required')].map(
    ({ group = '', version = '', kind = '' }) => ({ group, version, kind }),
  );
}

/** Whether a kind is served now, or will be once `earlier` steps have run. */
export function willBeServed(api: Gvk, earlier: ResolvedStep[], { served }: ClusterFacts): Fact<boolean> {
  const now = served.get(gvkKey(api)) ?? NOT_READ;
  if (now.known && now.value) return now;
  const crds = stepsOfKind(earlier, 'CustomResourceDefinition').filter(({ name }) => name.endsWith(`.${api.group}`));
  if (crds.some(({ manifest }) => manifest.known && crdServes(manifest.value as Crd, api))) return known(true);
  const [unread] = crds.flatMap(({ manifest }) => (manifest.known ? [] : [manifest]));
  return unread ?? now;
}

/** OLM stops at the first step that fails, so a CRD later in the plan comes too late. It passes over an optional step. */
export default bundleCheck({
  rule: 'missing-api',
  title: 'Missing API',
  about: 'The cluster does not serve a kind that the bundle ships. Under OLM v1, a webhook also needs cert-manager.',
  severity: 'error',
  advice: 'Install what provides that API first.',
  run: ({ bundle, cluster, rollout: { steps } }) => {
    // Only OLM v0 has a list of kinds. OLM v1 applies each manifest as it is written, but for the CSV.
    const isV0 = !bundle.extension;
    return [
      ...unreadSteps(bundle),
      ...judgeCertificates(bundle),
      ...bundle.steps
        .filter(({ optional, kind }) => !optional && kind)
        // OLM refuses a kind that it does not install before it asks whether that kind is served.
        .filter(({ kind }) => isInstallableKind(kind) || !isV0)
        .map((step) => {
          const api = isV0 || step.kind === 'ClusterServiceVersion' ? appliedApi(step) : step;
          if (!api.version)
            return fails(`${step.kind} has no apiVersion`, `${step.kind} ${step.name} has no apiVersion.`);
          const served = willBeServed(api, steps.slice(0, step.index), cluster);
          if (!served.known) return served;
          if (served.value) return passes('The cluster serves every kind in the bundle.');
          const message = `The bundle ships ${step.name}, but the cluster does not serve ${describeApi(api)}.`;
          return fails(`the cluster does not serve ${step.kind}`, message, { kind: step.kind, name: step.name });
        }),
    ];
  },
});

export function isCertificateProvider(summary: CsvSummary | undefined): boolean {
  return crdNamesOf(summary).includes(fullResourceName(CERTIFICATES));
}

function judgeCertificates({ extension, next }: PlannedBundle): Seen[] {
  const provider = extension?.hasCertificateProvider;
  if (!provider || !next.known || !next.value.spec?.webhookdefinitions?.length) return [];
  if (!provider.known) return [provider];
  if (provider.value) return [];
  const summary = isCertificateProvider(next.value.spec)
    ? "OLM v1 gets a webhook's certificate from cert-manager, so it cannot install cert-manager itself, which has a webhook. Install this package with OLM v0, from a CatalogSource."
    : "The bundle has a webhook, and OLM v1 gets a webhook's certificate from cert-manager, which is not installed. Install cert-manager first, with OLM v0 or Helm.";
  const advice = 'OLM v0 needs no cert-manager, since it issues the certificates of webhooks itself.';
  return [{ ...fails('its webhook needs cert-manager', summary), advice }];
}
