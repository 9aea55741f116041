import { compareText } from '@/lib/base/text/words';
import type { Bundle, Catalog, ChannelEntry } from '@/lib/catalog/model';
import { readProperties, type Property } from '@/lib/catalog/properties';
import type { BundleMessage, PackageMessage } from './protocol';

interface PackageParts {
  bundles: Map<string, Bundle>;
  channels: Map<string, ChannelEntry[]>;
}

/** `ListBundles` sends a bundle once for each channel that holds it; this folds them as they arrive. */
export class BundleListing {
  private readonly packages = new Map<string, PackageParts>();

  get packageNames(): string[] {
    return [...this.packages.keys()].sort(compareText);
  }

  add(message: BundleMessage): void {
    const { packageName, channelName, csvName, replaces, skips, skipRange } = message;
    if (!this.packages.has(packageName)) this.packages.set(packageName, { bundles: new Map(), channels: new Map() });
    const { bundles, channels } = this.packages.get(packageName)!;
    if (!bundles.has(csvName)) bundles.set(csvName, toBundle(message));
    if (!channels.has(channelName)) channels.set(channelName, []);
    channels.get(channelName)!.push({
      name: csvName,
      ...(replaces && { replaces }),
      ...(skips.length > 0 && { skips }),
      ...(skipRange && { skipRange }),
    });
  }

  /** Leaves out the packages with no details. */
  build(details: Map<string, PackageMessage>): Catalog {
    const packages = this.packageNames
      .filter((name) => details.has(name))
      .map((name) => {
        const { bundles, channels } = this.packages.get(name)!;
        const detail = details.get(name)!;
        return {
          name,
          defaultChannel: detail.defaultChannelName,
          deprecation: detail.deprecation?.message,
          bundles: [...bundles.values()],
          channels: [...channels]
            .sort(([a], [b]) => compareText(a, b))
            .map(([channel, entries]) => ({
              name: channel,
              entries,
              deprecation: detail.channels.find((candidate) => candidate.name === channel)?.deprecation?.message,
            })),
        };
      });
    return { packages };
  }
}

function toBundle(message: BundleMessage): Bundle {
  const properties = message.properties.map(parseProperty);
  const { packageName, version, ...facts } = readProperties([...properties, ...legacyProperties(message, properties)]);
  return {
    ...facts,
    name: message.csvName,
    version: message.version || version || '',
    image: message.bundlePath || undefined,
    deprecation: message.deprecation?.message,
  };
}

/** SQLite catalogs state APIs and dependencies in fields of their own, which OLM reads as properties. */
function legacyProperties(message: BundleMessage, properties: Property[]): Property[] {
  const dependencies = message.dependencies.map(parseProperty).map(({ type, value }) => {
    const fields = value as { version?: string } | undefined;
    if (type === 'olm.package')
      return { type: 'olm.package.required', value: { ...fields, versionRange: fields?.version } };
    return { type: type === 'olm.gvk' || type === 'olm.label' ? `${type}.required` : type, value };
  });
  const requiredApis = dependencies.length > 0 ? [] : message.requiredApis;
  const stated = new Set(properties.map(({ type }) => type));
  return [
    ...message.providedApis.map((value) => ({ type: 'olm.gvk', value })),
    ...requiredApis.map((value) => ({ type: 'olm.gvk.required', value })),
    ...dependencies,
  ].filter(({ type }) => !stated.has(type));
}

function parseProperty({ type, value }: { type: string; value: string }): Property {
  try {
    return { type, value: JSON.parse(value) };
  } catch {
    return { type, value: undefined };
  }
}
