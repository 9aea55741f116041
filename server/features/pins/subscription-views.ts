import type { Subscription } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { findPackage } from '@/lib/catalog/model';
import type { Change } from '@/lib/changes/change';
import { completeSettings, settingsOf, type Settings } from '@/lib/features/pins/settings';
import { forecastSettings } from '@/lib/features/pins/settings-forecast';
import { settingsChange } from '@/lib/features/pins/subscription-edit';
import type { SettingsView } from '@/lib/features/pins/view';
import { catalogIdOf, contentsOf, findManifest, subscribedCatalog, visibleCatalogs } from '@/lib/state/catalogs';
import { catalogKey, type ClusterState } from '@/lib/state/cluster-state';
import { installedCsv } from '@/lib/state/csv';
import { gitOpsWarning } from '@/lib/state/gitops-manager';
import { requireObject } from '@/server/session/require-known';
import type { Session } from '@/server/session/session';
import { stateWithCatalogs } from '@/server/session/state-with-catalogs';

export async function readSettings(
  session: Session,
  namespace: string,
  name: string,
  draft: Partial<Settings> = {},
): Promise<SettingsView> {
  const state = await session.state();
  const subscription = requireObject(state, 'subscriptions', namespace, name);
  const csv = installedCsv(state, subscription);
  const saved = settingsOf(subscription);
  return {
    catalog: subscribedCatalog(subscription),
    catalogs: catalogsOffering(state, subscription),
    packageName: subscription.spec?.name,
    installed: csv && { bundle: csv.metadata.name, version: csv.spec?.version },
    saved,
    forecast: forecastSettings(state, subscription, completeSettings(subscription, draft)),
    gitOpsWarning: gitOpsWarning(subscription),
    permission: await session.permission({ verb: 'patch', type: RESOURCES.subscriptions, namespace, name }),
  };
}

function catalogsOffering(state: ClusterState, { metadata, spec }: Subscription): string[] {
  return visibleCatalogs(state, metadata.namespace ?? '')
    .map(catalogIdOf)
    .filter((id) => {
      const contents = contentsOf(state, id);
      return contents ? findPackage(contents, spec?.name) : findManifest(state, id, spec?.name);
    })
    .map(catalogKey);
}

export async function buildSettingsChange(
  session: Session,
  namespace: string,
  name: string,
  settings: Partial<Settings>,
): Promise<Change> {
  const state = await stateWithCatalogs(session, namespace);
  const subscription = requireObject(state, 'subscriptions', namespace, name);
  return settingsChange(state, subscription, completeSettings(subscription, settings));
}
