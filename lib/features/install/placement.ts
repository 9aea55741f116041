import * as z from 'zod';
import { toObjectName } from '@/lib/base/kube/names';
import type { InstallModeType } from '@/lib/base/kube/olm';
import type { ClusterState } from '@/lib/state/cluster-state';
import { inNamespace } from '@/lib/state/collection';
import { ALL_NAMESPACES, modesRequired, supportedModes, targetsOf } from '@/lib/state/install-modes';
import { INSTALL_MODES, type InstallRequest } from './request';
import type { InstallSelection } from './selection';

const strings = z.record(z.string(), z.string()).optional();
const namespaceTemplate = z.object({ metadata: z.object({ name: z.string(), labels: strings, annotations: strings }) });

export type SuggestedNamespace = z.infer<typeof namespaceTemplate>['metadata'];

/** Where an operator runs, and what it watches. */
export interface InstallPlacement {
  modes: InstallModeType[];
  mode: InstallModeType;
  namespace: string;
  targets: string[];
  suggested?: SuggestedNamespace;
}

export function placementFor(
  state: ClusterState,
  selection: InstallSelection,
  request: InstallRequest,
): InstallPlacement {
  const declared = selection.description?.installModes;
  const modes = INSTALL_MODES.filter((mode) => !declared || supportedModes(declared).includes(mode));
  const suggested = suggestedNamespace(selection);
  const isLocalCatalog = state.globalNamespace !== undefined && selection.catalog.namespace !== state.globalNamespace;
  const preferred =
    request.namespace ??
    (isLocalCatalog ? selection.catalog.namespace : undefined) ??
    state.subscriptions.namespaces?.[0] ??
    suggested?.name;

  const modeOfGroup = (namespace: string | undefined): InstallModeType | undefined => {
    const targets = groupTargets(state, namespace);
    return targets && modesRequired(targets, namespace ?? '')[0];
  };
  const mode =
    [request.mode, modeOfGroup(preferred)].find((wanted) => wanted && modes.includes(wanted)) ??
    modes[0] ??
    'AllNamespaces';
  const globalHome = state.operatorGroups.items.find(({ metadata }) => metadata.name === 'global-operators')?.metadata
    .namespace;
  const namespace =
    preferred ?? (mode === 'AllNamespaces' ? globalHome : undefined) ?? toObjectName(selection.packageName);

  const typed = request.targets?.split(/[\s,]+/).filter(Boolean);
  const watched = [...new Set(typed ?? (modeOfGroup(namespace) === mode ? groupTargets(state, namespace) : []))];
  const targets = mode === 'AllNamespaces' ? [ALL_NAMESPACES] : mode === 'OwnNamespace' ? [namespace] : watched;
  return { modes, mode, namespace, targets, suggested };
}

function groupTargets(state: ClusterState, namespace: string | undefined): string[] | undefined {
  const [group] = namespace ? inNamespace(state.operatorGroups, namespace) : [];
  return group && targetsOf(group);
}

/** A template's name wins over the plain suggestion. One that cannot be read is passed over. */
function suggestedNamespace({ description }: InstallSelection): SuggestedNamespace | undefined {
  const annotations = description?.annotations ?? {};
  const name = annotations['operatorframework.io/suggested-namespace'];
  try {
    return namespaceTemplate.parse(JSON.parse(annotations['operatorframework.io/suggested-namespace-template'] ?? ''))
      .metadata;
  } catch {
    return name ? { name } : undefined;
  }
}
