import type { Finding, Subject } from '@/lib/base/check/finding';
import type { Gvk } from '@/lib/base/kube/objects';
import type { CsvDescription } from '@/lib/base/kube/olm';
import { memoize } from '@/lib/base/memoize';
import type { ManifestReader } from './manifests';
import type { Property, Requirement } from './properties';
import type { ShownTemplate } from './templates/choice';

/** What a catalog holds, wherever it was read from. It is never mutated, so lookups can be memoized. JSON drops its functions. */
export interface Catalog {
  packages: CatalogPackage[];
  /** Present where it was read from files. */
  reading?: Reading;
  /** Present where some bundle has `olm.bundle.object` properties or a folder. */
  manifestReader?: (packageName: string, bundleName: string) => ManifestReader | undefined;
  /** Present where its files can be read again. It takes the `file` of one of the reading's places. */
  readFile?: (file: string) => Promise<string>;
  /** Present where its templates serve several OpenShift releases. */
  forRelease?: (release: string) => Promise<Catalog>;
  /** The packages that its registry failed to serve, with the reason. They are unknown, not absent. */
  unreadPackages?: { name: string; reason: string }[];
}

export interface FilePlace {
  file: string;
  line: number;
}

/** An error is what opm rejects. */
export interface CatalogFinding extends Finding {
  /** Because of it, part of the catalog is missing from what was read. */
  isLoss?: boolean;
  /** It says that something is missing, which after a loss may only be unread. */
  isAbsence?: boolean;
  /** Further advice, for those who have a command line. */
  flagAdvice?: string;
}

/** What only the files can tell: the faults that forgiving reading passed over, and where each thing is written. */
export interface Reading {
  findings: CatalogFinding[];
  places: (Subject & FilePlace)[];
  /** The packages that were rendered from a template. */
  templates?: ShownTemplate[];
  /** Why the release that was asked for is not the one shown. */
  releaseFault?: string;
}

export interface CatalogPackage {
  name: string;
  defaultChannel: string;
  channels: Channel[];
  bundles: Bundle[];
  description?: string;
  icon?: { base64data: string; mediatype: string };
  deprecation?: string;
}

export interface Channel {
  name: string;
  entries: ChannelEntry[];
  properties?: Property[];
  deprecation?: string;
}

/** Edges belong to the channel: one bundle may replace different bundles in different channels. */
export interface ChannelEntry {
  name: string;
  replaces?: string;
  skips?: string[];
  skipRange?: string;
}

export interface Bundle {
  name: string;
  /** As the catalog gives it, so it may be invalid or empty. */
  version: string;
  release?: string;
  image?: string;
  relatedImages?: string[];
  provides: Gvk[];
  requires: Requirement[];
  labels?: string[];
  /** From the `olm.deprecated` property: the resolver never picks such a bundle. */
  unselectable?: boolean;
  /** Those that no other field holds, such as `olm.maxOpenShiftVersion`. CEL rules can ask for them. */
  otherProperties?: Property[];
  /** From `olm.deprecations`, which only informs. */
  deprecation?: string;
  /** Absent when read over gRPC, whose listing leaves it out. */
  csv?: CsvDescription;
  /** What lint needs of the CSV, which is kept even where `csv` is left out. */
  runsOn?: { installModes?: string[]; repeatedMode?: string; minKubeVersion?: string };
  /** A template lists it, and it was not found. Its version is taken from its name, and the rest is unknown. */
  isUnread?: boolean;
}

const byName = memoize((items: { name: string }[]) => new Map(items.map((item) => [item.name, item])));

function named<T extends { name: string }>(items: T[], name: string | undefined): T | undefined {
  return name === undefined ? undefined : (byName(items).get(name) as T | undefined);
}

export function findPackage(catalog: Catalog, name: string | undefined): CatalogPackage | undefined {
  return named(catalog.packages, name);
}

export function findChannel(pkg: CatalogPackage, name: string | undefined): Channel | undefined {
  return named(pkg.channels, name);
}

export function findBundle(pkg: CatalogPackage, name: string | undefined): Bundle | undefined {
  return named(pkg.bundles, name);
}

export function findEntry(channel: Channel, name: string | undefined): ChannelEntry | undefined {
  return named(channel.entries, name);
}
