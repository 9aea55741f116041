import pLimit from 'p-limit';
import type { ResourceType } from '@/lib/base/kube/resources';
import type { Discovery } from '@/server/sources/cluster';
import type { Credentials } from '@/server/sources/kubeconfig/credentials';
import { groupVersionPath } from './paths';
import { requestJson } from './transport';

interface ApiResource {
  name: string;
  kind: string;
  namespaced: boolean;
  verbs?: string[];
}

interface ApiVersion {
  version: string;
  freshness?: 'Current' | 'Stale';
  resources?: { resource: string; responseKind?: { kind: string }; scope: string; verbs?: string[] }[];
}

/** From Kubernetes 1.30 on, `items` has every kind. Before that there are only the names of `groups`. */
interface GroupList {
  items?: { metadata: { name?: string }; versions?: ApiVersion[] }[];
  groups?: { name: string; versions: ApiVersion[] }[];
}

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';
const CORE_GROUP = { name: '', versions: [{ version: 'v1' }] };
const READS_AT_ONCE = 8;

export async function discover(credentials: Credentials): Promise<Discovery> {
  const { items = [], groups = [] } = await requestJson<GroupList>(credentials, { path: '/apis', accept: AGGREGATED });
  const named = items.map(({ metadata: { name = '' }, versions = [] }) => ({ name, versions }));
  // The server lists a group's versions in its order of preference.
  const groupVersions = [CORE_GROUP, ...groups, ...named].flatMap(({ name, versions }) =>
    versions.map((version) => ({ group: name, ...version })),
  );
  const failedGroups = new Set<string>();
  const types = await pLimit(READS_AT_ONCE).map(groupVersions, async (each): Promise<ResourceType[]> => {
    const { group, version } = each;
    const resources = await resourcesOf(credentials, each).catch(() => (failedGroups.add(group), []));
    return resources.map(({ name, kind, namespaced, verbs }) => ({
      ...{ group, version, kind, plural: name, namespaced },
      ...(verbs?.includes('list') === false && { unlistable: true }),
    }));
  });
  return { types: types.flat(), failedGroups: [...failedGroups] };
}

async function resourcesOf(credentials: Credentials, api: ApiVersion & { group: string }): Promise<ApiResource[]> {
  if (api.freshness === 'Current') {
    // One that has only subresources has no kind.
    return (api.resources ?? []).flatMap(({ resource: name, responseKind, scope, verbs }) =>
      responseKind?.kind ? { name, kind: responseKind.kind, namespaced: scope === 'Namespaced', verbs } : [],
    );
  }
  const { resources } = await requestJson<{ resources: ApiResource[] }>(credentials, { path: groupVersionPath(api) });
  return resources.filter(({ name }) => !name.includes('/'));
}
