import { toObjectName } from '@/lib/base/kube/names';
import type { Approval, Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { manifestOf } from '@/lib/changes/steps';
import type { ClusterState } from '@/lib/state/cluster-state';
import { findObject, inNamespace } from '@/lib/state/collection';
import { isManual } from '@/lib/state/approval-mode';
import { monitoringFor } from './monitoring';
import { placementFor, type InstallPlacement } from './placement';
import type { InstallRequest } from './request';
import { selectionFor, type InstallSelection } from './selection';

/** An install request with every default filled in. */
export interface InstallDraft extends InstallPlacement {
  selection: InstallSelection;
  approval: Approval;
  /** Why approval can only be Manual, where that is so. */
  manualBecause?: string;
  subscriptionName: string;
  /** A Manual neighbour makes its plans wait too. */
  waitsForApproval: boolean;
  /** Absent where cluster monitoring is not on offer. */
  monitoring?: boolean;
}

export function draftInstall(state: ClusterState, request: InstallRequest): InstallDraft {
  const selection = selectionFor(state, request);
  const placement = placementFor(state, selection, request);
  const { namespace } = placement;
  const { catalog, packageName, channel, version } = selection;
  const manualBecause =
    channel.head && version.name !== channel.head
      ? `${version.version ?? version.name} is not the head of ${channel.name}. With Automatic approval OLM would upgrade it at once, so approval is Manual.`
      : undefined;
  const hasManualNeighbour = inNamespace(state.subscriptions, namespace).some(isManual);
  const approval = manualBecause ? 'Manual' : (request.approval ?? (hasManualNeighbour ? 'Manual' : 'Automatic'));
  const name = toObjectName(packageName);
  return {
    ...placement,
    selection,
    approval,
    manualBecause,
    subscriptionName: findObject(state.subscriptions, namespace, name) ? toObjectName(`${name}-${catalog.name}`) : name,
    waitsForApproval: approval === 'Manual' || hasManualNeighbour,
    monitoring: monitoringFor(selection, namespace, request),
  };
}

export function subscriptionOfDraft({ selection, namespace, approval, subscriptionName }: InstallDraft): Subscription {
  const spec = {
    name: selection.packageName,
    channel: selection.channel.name,
    source: selection.catalog.name,
    sourceNamespace: selection.catalog.namespace,
    startingCSV: selection.version.name,
    installPlanApproval: approval,
  };
  return manifestOf(RESOURCES.subscriptions, { name: subscriptionName, namespace }, spec);
}
