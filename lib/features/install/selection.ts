import { Failure } from '@/lib/base/errors';
import type { Gvk } from '@/lib/base/kube/objects';
import type { CsvDescription, PackageManifest } from '@/lib/base/kube/olm';
import { compareVersionText } from '@/lib/base/versions/version';
import { findBundle, findChannel, findPackage, type Bundle, type CatalogPackage } from '@/lib/catalog/model';
import { firstInstall } from '@/lib/catalog/next-hop';
import { contentsOf, findManifest } from '@/lib/state/catalogs';
import { catalogKey, type CatalogId, type ClusterState } from '@/lib/state/cluster-state';
import { apisOf } from '@/lib/state/csv';
import type { InstallRequest } from './request';

export interface OfferedChannel {
  name: string;
  head?: string;
  deprecation?: string;
  /** Newest first. */
  versions: { name: string; version?: string; deprecation?: string }[];
}

/** One version of a package, and what else could be chosen. */
export interface InstallSelection {
  catalog: CatalogId;
  packageName: string;
  deprecation?: string;
  defaultChannel?: string;
  channels: OfferedChannel[];
  channel: OfferedChannel;
  version: OfferedChannel['versions'][number];
  /** Absent while the catalog's contents are unread. */
  pkg?: CatalogPackage;
  bundle?: Bundle;
  description?: CsvDescription;
  /** A running catalog describes only each channel's head. */
  isDescribedByHead: boolean;
}

export const apisOfSelection = ({ bundle, description }: InstallSelection): Gvk[] =>
  bundle?.provides ?? apisOf(description, 'owned');

export function catalogOfRequest({ catalog }: InstallRequest): CatalogId {
  const [namespace = '', name = ''] = catalog.split('/');
  return { namespace, name };
}

export function selectionFor(state: ClusterState, request: InstallRequest): InstallSelection {
  const catalog = catalogOfRequest(request);
  const contents = contentsOf(state, catalog);
  const pkg = contents && findPackage(contents, request.package);
  const manifest = findManifest(state, catalog, request.package)?.status;
  if (!pkg && !manifest) {
    const why = contents ? undefined : state.packageManifests.reason;
    throw new Failure(
      'not-found',
      `Catalog ${catalogKey(catalog)} offers no package ${request.package}.${why ? ` ${why}` : ''}`,
    );
  }

  const channels = pkg ? channelsOfPackage(pkg) : channelsOfManifest(manifest);
  const defaultChannel = pkg?.defaultChannel ?? manifest?.defaultChannel;
  const fitting = channels.filter(({ name, versions }) =>
    request.channel
      ? name === request.channel
      : !request.version || versions.some(({ name }) => name === request.version),
  );
  const channel = fitting.find(({ name }) => name === defaultChannel) ?? fitting[0];
  if (!channel) {
    const wanted = request.channel
      ? `channel ${request.channel}`
      : `channel that holds ${request.version ?? 'anything'}`;
    throw new Failure('not-found', `Package ${request.package} has no ${wanted}.`);
  }
  const wanted = request.version ?? channel.head;
  const version = wanted ? channel.versions.find(({ name }) => name === wanted) : channel.versions[0];
  if (!version)
    throw new Failure(
      'not-found',
      `Channel ${channel.name} of ${request.package} does not hold ${wanted ?? 'any version'}.`,
    );

  const bundle = pkg && findBundle(pkg, version.name);
  const atHead = manifest?.channels?.find(({ name }) => name === channel.name)?.currentCSVDesc;
  return {
    catalog,
    packageName: request.package,
    deprecation: pkg?.deprecation ?? manifest?.deprecation?.message,
    defaultChannel,
    channels,
    channel,
    version,
    pkg,
    bundle,
    description: bundle?.csv ?? atHead,
    isDescribedByHead: !bundle?.csv && version.name !== channel.head,
  };
}

function channelsOfPackage(pkg: CatalogPackage): OfferedChannel[] {
  return pkg.channels.map(({ name, deprecation }) => ({
    name,
    deprecation,
    head: firstInstall(pkg, name)?.bundle,
    versions: findChannel(pkg, name)!
      .entries.flatMap((entry) => findBundle(pkg, entry.name) ?? [])
      .filter(({ unselectable }) => !unselectable)
      .sort((a, b) => compareVersionText(b.version, a.version))
      .map(({ name, version, deprecation }) => ({ name, version, deprecation })),
  }));
}

function channelsOfManifest(status: PackageManifest['status']): OfferedChannel[] {
  return (status?.channels ?? []).map(({ name, currentCSV, currentCSVDesc, deprecation, entries }) => ({
    name,
    head: currentCSV,
    deprecation: deprecation?.message,
    // Older package servers list no entries.
    versions:
      entries?.map((entry) => ({ ...entry, deprecation: entry.deprecation?.message })) ??
      (currentCSV ? [{ name: currentCSV, version: currentCSVDesc?.version }] : []),
  }));
}
