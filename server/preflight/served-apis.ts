import { known, unknown, type Fact } from '@/lib/base/check/fact';
import type { Gvk } from '@/lib/base/kube/objects';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { sameGvk } from '@/lib/catalog/requirements';
import { crdServes, describeApi } from '@/lib/preflight/checks/missing-api';
import type { Session } from '@/server/session/session';
import { readCrd } from './crds';
import { itemsOf, readDiscovery } from './reads';

const ALWAYS_SERVED_GROUPS = /\.k8s\.io$|^operators\.coreos\.com$/;

/** Generally available for years, or OLM's own: any cluster that has written an InstallPlan serves these. */
const ALWAYS_SERVED: Gvk[] = [
  ...Object.values(RESOURCES).filter(({ group }) => !group.includes('.') || ALWAYS_SERVED_GROUPS.test(group)),
  { group: 'policy', version: 'v1', kind: 'PodDisruptionBudget' },
  { group: 'networking.k8s.io', version: 'v1', kind: 'NetworkPolicy' },
];

export async function isServed(session: Session, api: Gvk): Promise<Fact<boolean>> {
  if (ALWAYS_SERVED.some((type) => sameGvk(type, api))) return known(true);
  const discovery = await readDiscovery(session);
  if (discovery.known && discovery.value.types.some((type) => sameGvk(type, api))) return known(true);
  if (discovery.known && discovery.value.failedGroups.includes(api.group)) {
    return unknown(`The API group ${api.group} does not answer.`);
  }
  if (discovery.known) return known(false);
  const registered = await isRegistered(session, api);
  return registered.known
    ? registered
    : unknown(`Whether ${describeApi(api)} is served is unknown. ${registered.reason}`);
}

/** Without discovery: a group that is not built into Kubernetes must come from a CRD or an APIService. */
async function isRegistered(session: Session, api: Gvk): Promise<Fact<boolean>> {
  const index = itemsOf(await session.watched(RESOURCES.crds, { metadataOnly: true }));
  if (!index.known) return index;
  const names = index.value.map(({ metadata }) => metadata.name).filter((name) => name.endsWith(`.${api.group}`));
  for (const crd of await Promise.all(names.map((name) => readCrd(session, name)))) {
    if (!crd.known) return crd;
    if (crd.value && crdServes(crd.value, api)) return known(true);
  }
  if (names.length > 0) return known(false);
  if (!api.group.includes('.') || api.group.endsWith('.k8s.io') || api.group === RESOURCES.subscriptions.group) {
    return unknown('Only discovery can tell, and this source has none.');
  }
  const services = itemsOf(await session.watched(RESOURCES.apiServices));
  if (!services.known) return services;
  const isAggregated = services.value.some(({ spec }) => spec?.group === api.group && spec.version === api.version);
  return isAggregated ? unknown('An APIService serves its group, and only discovery lists its kinds.') : known(false);
}

export async function findType(session: Session, api: Gvk): Promise<Fact<ResourceType>> {
  const builtIn = Object.values(RESOURCES).find((type) => sameGvk(type, api));
  if (builtIn) return known(builtIn);
  const discovery = await readDiscovery(session);
  if (!discovery.known) return discovery;
  const type = discovery.value.types.find((each) => sameGvk(each, api));
  return type ? known(type) : unknown(`The cluster does not serve ${describeApi(api)} yet.`);
}
