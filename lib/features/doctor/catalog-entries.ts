import type { Subscription } from '@/lib/base/kube/olm';
import { compareVersionText } from '@/lib/base/versions/version';
import { findBundle } from '@/lib/catalog/model';
import { channelsFollowed, nextHop, type Hop } from '@/lib/catalog/next-hop';
import { contentsOf, findManifest, subscribedCatalog, subscribedPackage } from '@/lib/state/catalogs';
import type { ClusterState } from '@/lib/state/cluster-state';
import { asInstalled, installedCsv } from '@/lib/state/csv';

// What a Subscription's catalog offers; `undefined` is "cannot tell". The package server drops packages and channels
// that it cannot describe, so a PackageManifest proves that something is there, and never that it is not.

function manifestChannels(state: ClusterState, subscription: Subscription, followedOnly = true) {
  const { name, channel } = subscription.spec ?? {};
  const channels = findManifest(state, subscribedCatalog(subscription), name)?.status?.channels;
  return channels?.filter((candidate) => !followedOnly || !channel || candidate.name === channel);
}

export function hasPackage(state: ClusterState, subscription: Subscription): boolean | undefined {
  if (contentsOf(state, subscribedCatalog(subscription))) return subscribedPackage(state, subscription) !== undefined;
  return manifestChannels(state, subscription) && true;
}

export function hasChannel(state: ClusterState, subscription: Subscription): boolean | undefined {
  const pkg = subscribedPackage(state, subscription);
  if (pkg) return channelsFollowed(pkg, subscription.spec?.channel).length > 0;
  return manifestChannels(state, subscription)?.length ? true : undefined;
}

export function channelsOffered(state: ClusterState, subscription: Subscription): string[] {
  const channels = subscribedPackage(state, subscription)?.channels ?? manifestChannels(state, subscription, false);
  return (channels ?? []).map(({ name }) => name);
}

/** The bundles of the subscribed channel, newest first. */
export function entryNames(state: ClusterState, subscription: Subscription): string[] | undefined {
  const pkg = subscribedPackage(state, subscription);
  const entries = pkg
    ? channelsFollowed(pkg, subscription.spec?.channel).flatMap((channel) =>
        channel.entries.flatMap(({ name }) => findBundle(pkg, name) ?? []).filter((bundle) => !bundle.unselectable),
      )
    : manifestChannels(state, subscription)?.flatMap((channel) => channel.entries ?? []);
  if (!entries?.length) return undefined;
  return [...new Set(entries.sort((a, b) => compareVersionText(b.version, a.version)).map(({ name }) => name))];
}

export function hasEntry(state: ClusterState, subscription: Subscription, name: string): boolean | undefined {
  return entryNames(state, subscription)?.includes(name);
}

export function isAtListedHead(state: ClusterState, subscription: Subscription): boolean | undefined {
  const channels = manifestChannels(state, subscription);
  if (!channels?.length) return undefined;
  return channels.some(({ currentCSV }) => currentCSV === subscription.status?.installedCSV);
}

/** The first hop in each channel that has an edge from the installed version. */
export function waysForward(state: ClusterState, subscription: Subscription): Hop[] {
  const pkg = subscribedPackage(state, subscription);
  const csv = installedCsv(state, subscription);
  if (!pkg || !csv) return [];
  return channelsFollowed(pkg, undefined).flatMap(({ name }) => nextHop(pkg, name, asInstalled(csv)) ?? []);
}
