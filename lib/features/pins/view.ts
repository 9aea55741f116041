import type { Permission } from '@/lib/base/kube/access';
import type { Hop } from '@/lib/catalog/next-hop';
import type { AgreedRoute, Concern } from '@/lib/preflight/gate';
import type { Note } from '@/lib/state/annotations';
import type { CatalogId } from '@/lib/state/cluster-state';
import type { PinState } from '@/lib/state/pin-state';
import type { WindowStatus } from '@/lib/state/window';
import type { Settings } from './settings';
import type { SettingsForecast } from './settings-forecast';

export interface SettingsView {
  catalog: CatalogId;
  /** The catalogs that its namespace sees and that offer its package, as `NAMESPACE/NAME`. */
  catalogs: string[];
  packageName?: string;
  installed?: { bundle: string; version?: string };
  saved: Settings;
  /** Under the settings that were asked about, or else the saved ones. */
  forecast: SettingsForecast;
  gitOpsWarning?: string;
  permission: Permission;
}

/** The way from the installed version to a chosen one. */
export interface UpgradeOffer {
  version: string;
  hops: Hop[];
  /** Why there is no way. */
  problem?: string;
  /** The pin that the hops would pass. */
  passesPin?: string;
  hold?: Note;
  window?: WindowStatus;
  permission: Permission;
}

/** What a person has agreed to. */
export interface UpgradeRequest extends AgreedRoute {
  namespace: string;
  /** The rules that may go unchecked or, with `true`, every check of a bundle. */
  allowUnchecked?: boolean | string[];
  /** The ids of the concerns that the person accepts, at whichever hop they arise. */
  acknowledged?: string[];
  ticket?: string;
  reason?: string;
  /** The reason to approve outside the maintenance window. */
  windowOverride?: string;
}

export interface UpgradeProgress extends PinState {
  /** It is `asking` until a person accepts its `concerns`, and `interrupted` where the server that ran it has stopped. */
  status: 'running' | 'asking' | 'done' | 'stopped' | 'interrupted';
  /** The plan that was not approved, and why. */
  plan?: string;
  concerns: Concern[];
  awaitsWindow?: boolean;
}

export interface UpgradeRun
  extends UpgradeProgress, Pick<UpgradeRequest, 'namespace' | 'subscription' | 'version' | 'ticket'> {
  /** Absent once the server that it was agreed with has stopped. */
  request?: UpgradeRequest;
}
