import type { Approval, Subscription } from '@/lib/base/kube/olm';
import { ANNOTATIONS, pinOf } from '@/lib/state/annotations';
import { subscribedCatalog } from '@/lib/state/catalogs';
import { catalogIdOfKey, catalogKey } from '@/lib/state/cluster-state';
import { isManual } from '@/lib/state/approval-mode';
import { WINDOW_ANNOTATION, windowTextOf } from '@/lib/state/window';

/** An empty channel follows all of them, and an empty pin or window is none. */
export interface Settings {
  /** `NAMESPACE/NAME`. */
  catalog: string;
  channel: string;
  approval: Approval;
  pin: string;
  window: string;
}

export function settingsOf(subscription: Subscription): Settings {
  return {
    catalog: catalogKey(subscribedCatalog(subscription)),
    channel: subscription.spec?.channel ?? '',
    approval: isManual(subscription) ? 'Manual' : 'Automatic',
    pin: pinOf(subscription) ?? '',
    window: windowTextOf(subscription) ?? '',
  };
}

/** What a request leaves out stays as it is. */
export function completeSettings(subscription: Subscription, given: Partial<Settings>): Settings {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...settingsOf(subscription), ...Object.fromEntries(defined) };
}

export function changedSettings(before: Settings, after: Settings): (keyof Settings)[] {
  return (Object.keys(before) as (keyof Settings)[]).filter((key) => before[key] !== after[key]);
}

export function applySettings(
  subscription: Subscription,
  { catalog, channel, approval, pin, window }: Settings,
): Subscription {
  const { namespace: sourceNamespace, name: source } = catalogIdOfKey(catalog);
  const spec = {
    ...subscription.spec,
    source,
    sourceNamespace,
    channel: channel || undefined,
    installPlanApproval: approval,
  };
  const pinned = withAnnotation({ ...subscription, spec }, ANNOTATIONS.pin, pin || undefined);
  return withAnnotation(pinned, WINDOW_ANNOTATION, window || undefined);
}

/** The Subscription with this value for an annotation, or without it. */
function withAnnotation(subscription: Subscription, name: string, value: string | undefined): Subscription {
  const { [name]: old, ...others } = subscription.metadata.annotations ?? {};
  const annotations = value === undefined ? others : { ...others, [name]: value };
  return { ...subscription, metadata: { ...subscription.metadata, annotations } };
}
