import { unknown, type Fact } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { Gvk } from '@/lib/base/kube/objects';
import type { ApiDescription, CsvSummary } from '@/lib/base/kube/olm';
import { servedVersionsOf } from '@/lib/base/kube/schema';
import { memoize } from '@/lib/base/memoize';
import { sameGvk } from '@/lib/catalog/requirements';
import { apisOf } from '@/lib/state/csv';
import { checkMinKubeVersion } from '@/lib/state/min-kube-version';
import { nameClash } from '../crd-names';
import { plannedCrds } from '../crd-replacements';
import { NOT_READ, type ClusterFacts } from '../cluster-facts';
import { summaryOf, type PlannedBundle, type Rollout } from '../rollout';
import { apisRequiredBy, describeApi, willBeServed } from './missing-api';
import { bundleCheck, fails, passes, type Seen } from '../upgrade-check';

export function crdsNeededBy(spec: CsvSummary): ApiDescription[] {
  const { owned = [], required = [] } = spec.customresourcedefinitions ?? {};
  return [...owned, ...required];
}

/** Mirrors OLM's `requirementStatus`, as it will stand once the whole plan has run. */
export default bundleCheck({
  rule: 'requirements-not-met',
  title: 'Requirements not met',
  about:
    "Kubernetes is too old, a CRD or an API that the CSV needs will be absent, or another CRD has one of a new CRD's names.",
  severity: 'error',
  advice: 'Provide what it needs first, or choose another version.',
  under: 'v0',
  run: ({ bundle, cluster, rollout }) => {
    const summary = summaryOf(bundle);
    if (!summary.known) return [summary];
    return [
      ...judgeKubernetesVersion(summary.value, bundle, cluster),
      ...crdsNeededBy(summary.value).map((api) => judgeCrd(api, cluster, rollout)),
      ...apisRequiredBy(summary.value).map((api) => judgeApi(api, cluster, rollout)),
    ];
  },
});

function judgeKubernetesVersion(
  { minKubeVersion: minimum }: CsvSummary,
  { current }: PlannedBundle,
  { kubernetesVersion }: ClusterFacts,
): Seen[] {
  if (!minimum) return [];
  const actual = kubernetesVersion.known ? kubernetesVersion.value : undefined;
  const message = `It needs Kubernetes ${minimum}, and the cluster runs ${actual}.`;
  const result = checkMinKubeVersion(minimum, actual);
  if (result === 'invalid')
    return [fails('its minKubeVersion is invalid', `OLM cannot read minKubeVersion ${minimum}.`)];
  if (result !== 'unknown')
    return [result === 'met' ? passes(message) : fails(`it needs Kubernetes ${minimum}`, message)];
  const running = current.known && current.value?.status?.phase === 'Succeeded' ? current.value : undefined;
  if (checkMinKubeVersion(minimum, running?.spec?.minKubeVersion) === 'met') {
    return [passes('It needs no newer Kubernetes than what runs now.')];
  }
  const why = kubernetesVersion.known ? `${actual} is no version.` : kubernetesVersion.reason;
  return [unknown(`It needs Kubernetes ${minimum}. ${why}`)];
}

function judgeCrd({ name = '', version }: ApiDescription, { crds }: ClusterFacts, { bundles }: Rollout): Seen {
  const shipper = bundles.findLast((bundle) => plannedCrds(bundle).has(name));
  const crd: Fact<Crd | undefined> = (shipper && plannedCrds(shipper).get(name)) ?? crds.get(name) ?? NOT_READ;
  // A catalog admits no bundle that lacks a CRD which its CSV owns.
  if (!crd.known) return shipper?.unread ? passes('Every CRD that it needs will be there.') : crd;
  const clash = shipper && crd.value && nameClash(crd.value, crdsAfter(crds)(bundles));
  if (clash) {
    const message = `The API server will not serve the CRD ${name}, because ${clash.holder} already has the name ${clash.name}.`;
    return fails(`another CRD has the name ${clash.name}`, message);
  }
  if (crd.value && servedVersionsOf(crd.value).some((served) => served.name === version)) {
    return passes('Every CRD that it needs will be there.');
  }
  const [undescribed] = bundles.map(summaryOf).filter((summary) => !summary.known);
  if (undescribed) return undescribed;
  const lack = crd.value ? `will not serve ${version}` : 'is neither in the cluster nor in the plan';
  return fails('a CRD that it needs is missing', `It needs the CRD ${name}, which ${lack}.`);
}

const crdsAfter = memoize((existing: ClusterFacts['crds']) =>
  memoize((bundles: PlannedBundle[]): Crd[] => {
    const all = new Map([...existing, ...bundles.flatMap((bundle) => [...plannedCrds(bundle)])]);
    return [...all.values()].flatMap((crd) => (crd.known && crd.value) || []);
  }),
);

function judgeApi(api: Gvk, cluster: ClusterFacts, { bundles, steps }: Rollout): Seen {
  const csvs = bundles.map(summaryOf);
  const isPlanned = csvs.some((csv) => csv.known && apisOf(csv.value, 'owned').some((own) => sameGvk(own, api)));
  const served = willBeServed(api, steps, cluster);
  if (isPlanned || (served.known && served.value)) return passes('Every API that it needs will be served.');
  const [unread] = [served, ...csvs].flatMap((fact) => (fact.known ? [] : [fact]));
  if (unread) return unread;
  return fails(`it needs ${api.kind}`, `It needs ${describeApi(api)}, which the cluster does not serve.`);
}
