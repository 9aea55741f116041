import type { Subject } from '@/lib/base/check/finding';
import { compareText } from '@/lib/base/text/words';
import { headsOf } from '@/lib/catalog/channel-order';
import type { ManifestReader } from '@/lib/catalog/manifests';
import {
  findBundle,
  findChannel,
  type Bundle,
  type Catalog,
  type CatalogFinding,
  type CatalogPackage,
  type Channel,
  type ChannelEntry,
  type FilePlace,
  type Reading,
} from '@/lib/catalog/model';
import type { Property } from '@/lib/catalog/properties';
import type { BundleBlob, ChannelBlob, DeprecationsBlob, PackageBlob } from './blob-shapes';
import { readBundleBlob, type ReadBundle } from './bundle-blob';
import { usableIcon } from './csv-manifest';
import { fileFault } from './file-fault';

interface PackageParts {
  head?: Omit<CatalogPackage, 'channels' | 'bundles'>;
  channels: Map<string, Channel>;
  bundles: Map<string, ReadBundle>;
  deprecations?: { blob: DeprecationsBlob; place: FilePlace };
  /** Where the package is first named. */
  place: FilePlace;
}

/** Links blobs, in any order, into a catalog. Of two with one name the first counts, and the second is a finding. */
export class CatalogBuilder {
  readonly reading: Reading = { findings: [], places: [] };
  private readonly packages = new Map<string, PackageParts>();

  /** Without `describe`, descriptions and icons are left out, which saves most of the memory. */
  constructor(private readonly describe: boolean) {}

  get isEmpty(): boolean {
    return this.packages.size === 0;
  }

  addPackage({ name = '', defaultChannel = '', description, icon }: PackageBlob, place: FilePlace): void {
    const parts = this.partsOf(name, place, 'An olm.package has no name.');
    if (!parts || !this.claim('package', { package: name }, place, parts.head)) return;
    parts.head = { name, defaultChannel, ...(this.describe && { description, icon: usableIcon(icon) }) };
  }

  addChannel(blob: ChannelBlob, place: FilePlace, placeOfEntry: (name: string) => FilePlace | undefined): void {
    const { name = '', package: packageName = '' } = blob;
    const parts = this.partsOf(packageName, place, `Channel ${name} names no package.`);
    const target = { package: packageName, channel: name };
    if (!parts || !this.claim('channel', target, place, parts.channels.get(name))) return;
    if (!name)
      this.report('missing-name', { ...target, ...place }, 'A channel has no name.', {
        advice: 'Give it a name, such as stable.',
      });
    const entries = new Map<string, ChannelEntry>();
    for (const { name: bundle = '', replaces, skips, skipRange } of blob.entries ?? []) {
      const at = placeOfEntry(bundle) ?? place;
      if (!this.claim('entry', { package: packageName, channel: name, bundle }, at, entries.get(bundle))) continue;
      const entry: ChannelEntry = { name: bundle };
      if (replaces) entry.replaces = replaces;
      if (skips?.length) entry.skips = skips;
      if (skipRange) entry.skipRange = skipRange;
      entries.set(bundle, entry);
    }
    const properties = blob.properties?.length ? { properties: blob.properties as Property[] } : undefined;
    parts.channels.set(name, { name, entries: [...entries.values()], ...properties });
  }

  addBundle(blob: BundleBlob, place: FilePlace, manifests?: ManifestReader): void {
    this.addReadBundle(blob.package ?? '', { ...readBundleBlob(blob, undefined, this.describe), manifests }, place);
  }

  addReadBundle(packageName: string, read: ReadBundle, place: FilePlace): void {
    const { name } = read.bundle;
    const parts = this.partsOf(packageName, place, `Bundle ${name} names no package.`);
    if (!parts || !this.claim('bundle', { package: packageName, bundle: name }, place, parts.bundles.get(name))) return;
    if (!name) {
      const about = { package: packageName, bundle: name, ...place };
      this.report('missing-name', about, 'A bundle has no name.', { advice: 'Name it as its CSV is named.' });
    }
    parts.bundles.set(name, read);
  }

  has(packageName: string, bundleName?: string): boolean {
    const parts = this.packages.get(packageName);
    return Boolean(bundleName === undefined ? parts?.head : parts?.bundles.has(bundleName));
  }

  /** What has been added to a package so far. Its channels may still be changed. */
  contentsOf(packageName: string): { channels: Channel[]; bundles: Bundle[] } {
    const parts = this.packages.get(packageName);
    const bundles = [...(parts?.bundles.values() ?? [])].map(({ bundle }) => bundle);
    return { channels: [...(parts?.channels.values() ?? [])], bundles };
  }

  addDeprecations(blob: DeprecationsBlob, place: FilePlace): void {
    const parts = this.partsOf(blob.package ?? '', place, 'An olm.deprecations names no package.');
    if (parts?.deprecations) {
      const message = `Package ${blob.package} has a second olm.deprecations.`;
      this.report('invalid-deprecation', { package: blob.package, ...place }, message, {
        advice: 'Merge their entries.',
      });
    } else if (parts) parts.deprecations = { blob, place };
  }

  finish(): Catalog {
    const packages = [...this.packages]
      .sort(([a], [b]) => compareText(a, b))
      .map(([name, parts]) => this.assemble(name, parts))
      .filter((pkg) => pkg !== undefined);
    const catalog: Catalog = { packages, reading: this.reading };
    if ([...this.packages.values()].some(({ bundles }) => [...bundles.values()].some(({ manifests }) => manifests))) {
      catalog.manifestReader = (packageName, name) => this.packages.get(packageName)?.bundles.get(name)?.manifests;
    }
    return catalog;
  }

  private assemble(name: string, parts: PackageParts): CatalogPackage | undefined {
    const { channels, bundles } = this.contentsOf(name);
    if (!parts.head) {
      const message = `Package ${name} is named here, but no olm.package declares it.`;
      this.report('unknown-package', { package: name, ...parts.place }, message, { isAbsence: true });
      if (channels.length + bundles.length === 0) return undefined;
    }
    const pkg: CatalogPackage = { name, defaultChannel: '', ...parts.head, channels, bundles };
    const main = findChannel(pkg, pkg.defaultChannel) ?? channels[0];
    const [head] = main && this.describe ? headsOf(main) : [];
    if (head) pkg.icon ??= parts.bundles.get(head.name)?.icon;
    if (parts.deprecations) {
      for (const finding of applyDeprecations(pkg, parts.deprecations)) this.reading.findings.push(finding);
    }
    return pkg;
  }

  private partsOf(name: string, place: FilePlace, ifNameless: string): PackageParts | undefined {
    if (!name) return void this.report('missing-name', place, ifNameless, { isLoss: true });
    if (!this.packages.has(name)) this.packages.set(name, { channels: new Map(), bundles: new Map(), place });
    return this.packages.get(name);
  }

  /** Records where a thing is written, unless its name is taken. */
  private claim(
    kind: 'package' | 'channel' | 'entry' | 'bundle',
    target: Subject,
    place: FilePlace,
    taken: unknown,
  ): boolean {
    const { package: packageName, channel, bundle } = target;
    const about = { package: packageName, channel, bundle, file: place.file, line: place.line };
    if (!taken) {
      this.reading.places.push(about);
      return true;
    }
    const name = bundle ?? channel ?? packageName;
    const within = kind === 'entry' ? ` in channel ${channel}` : '';
    const message = `The ${kind} ${name} is given twice${within}.`;
    this.report(`duplicate-${kind}`, about, message);
    return false;
  }

  report(...details: Parameters<typeof fileFault>): void {
    this.reading.findings.push(fileFault(...details));
  }
}

/** Puts each message on the package, channel or bundle that it names, and yields the entries that opm rejects. */
function* applyDeprecations(
  pkg: CatalogPackage,
  { blob, place }: { blob: DeprecationsBlob; place: FilePlace },
): Generator<CatalogFinding> {
  const about = { package: pkg.name, ...place };
  const fault = (message: string, advice: string): CatalogFinding =>
    fileFault('invalid-deprecation', about, message, { advice });

  for (const { reference: { schema = '', name = '' } = {}, message = '' } of blob.entries ?? []) {
    const what = `${schema} ${name}`.trim();
    const target = new Map<string, { deprecation?: string } | undefined>([
      ['olm.package', pkg],
      ['olm.channel', findChannel(pkg, name)],
      ['olm.bundle', findBundle(pkg, name)],
    ]);
    const deprecated = target.get(schema);
    if (!target.has(schema)) {
      const advice = 'Set reference.schema to olm.package, olm.channel or olm.bundle.';
      yield fault(`A deprecation refers to the schema ${JSON.stringify(schema)}.`, advice);
    } else if (!deprecated) {
      const summary = `A deprecation refers to ${what}, which the package lacks.`;
      yield fileFault('invalid-deprecation', about, summary, { isAbsence: true });
    } else if (deprecated.deprecation !== undefined) {
      yield fault(`${what} is deprecated twice.`, 'Remove one of the two entries.');
    } else {
      deprecated.deprecation = message;
      if (deprecated === pkg && name)
        yield fault('The deprecation of a package takes no name.', 'Remove reference.name.');
      if (!message) yield fault(`The deprecation of ${what} has no message.`, 'Add a message.');
    }
  }
}
