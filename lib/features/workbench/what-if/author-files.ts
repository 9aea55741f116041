import {
  documentAfter,
  withItem,
  withoutMember,
  withValue,
  type DocumentPath,
} from '@/lib/base/documents/edit-in-place';
import { readDocuments, typedText } from '@/lib/base/documents/parse';
import { Failure } from '@/lib/base/errors';
import { isRecord } from '@/lib/base/kube/objects';
import { memoize } from '@/lib/base/memoize';
import { compareVersionText } from '@/lib/base/versions/version';
import {
  findBundle,
  findChannel,
  findEntry,
  type Bundle,
  type Catalog,
  type CatalogPackage,
  type Channel,
  type ChannelEntry,
} from '@/lib/catalog/model';
import { TIERS, type Tier } from '@/lib/catalog/templates/semver-channels';

export interface AuthorFile {
  /** As findings name it. */
  file: string;
  text: string;
}

/** The files in which a package is written. */
export interface AuthorFiles {
  format: 'catalog' | 'basic' | 'semver';
  files: AuthorFile[];
}

const MAX_CHARACTERS = 20_000_000;
const FORMATS = new Map<unknown, AuthorFiles['format']>([
  ['olm.channel', 'catalog'],
  ['olm.template.basic', 'basic'],
  ['olm.semver', 'semver'],
]);

/** A document, or the text between two. */
interface Part {
  text: string;
  value?: unknown;
}

const partsOf = memoize(({ text }: AuthorFile): Part[] => {
  const parts: Part[] = [];
  let end = 0;
  for (const document of readDocuments(text)) {
    const start = text.indexOf(document.text, end);
    parts.push({ text: text.slice(end, start) }, { text: document.text, value: document.value });
    end = start + document.text.length;
  }
  return [...parts, { text: text.slice(end) }];
});

const keyIn = (value: unknown, name: string): string | undefined =>
  isRecord(value) ? Object.keys(value).findLast((key) => key.toLowerCase() === name) : undefined;
const fieldOf = (value: unknown, name: string): unknown =>
  (value as Record<string, unknown> | undefined)?.[keyIn(value, name) ?? ''];
const textOf = (value: unknown, name: string): string | undefined =>
  isRecord(value) ? typedText(value, keyIn(value, name) ?? '') : undefined;
const itemsOf = (value: unknown, name: string): unknown[] =>
  Array.isArray(fieldOf(value, name)) ? (fieldOf(value, name) as unknown[]) : [];
const schemaOf = (value: unknown): unknown => fieldOf(value, 'schema');

/** Nothing where the package is not written as a catalog or a basic or semver template, as with bundle folders or gRPC. */
export async function authorFilesOf(
  { reading, readFile }: Catalog,
  packageName: string,
): Promise<AuthorFiles | undefined> {
  const places = reading?.places.filter((place) => place.package === packageName) ?? [];
  const template = reading?.templates?.find((each) => each.package === packageName);
  const main = (template ?? places.find(({ channel }) => channel !== undefined))?.file;
  if (!readFile || main === undefined) return undefined;
  const read = async (file: string): Promise<AuthorFile> => ({ file, text: await readFile(file) });
  const first = await read(main);
  if (first.text.length > MAX_CHARACTERS) return undefined;
  const format = partsOf(first)
    .map(({ value }) => FORMATS.get(schemaOf(value)))
    .find(Boolean);
  if (format !== 'catalog') return format && { format, files: [first] };
  const others = [...new Set(places.map(({ file }) => file))].filter((file) => file !== main);
  const files = [first, ...(await Promise.all(others.map(read)))];
  return files.reduce((total, { text }) => total + text.length, 0) > MAX_CHARACTERS ? undefined : { format, files };
}

export interface EditedFile extends AuthorFile {
  before: string;
  /** Its documents but the bundles, which are most of a catalog and slow to read again. */
  graphText: string;
}

/** One of a package's objects: a document of a catalog, or an entry of a basic template. */
interface Blob {
  parts: Part[];
  part: Part;
  path: DocumentPath;
  value: unknown;
}

function editFiles({ files }: AuthorFiles, edit: (all: Part[][]) => void): EditedFile[] {
  const all = files.map((file) => partsOf(file).map((part) => ({ ...part })));
  edit(all);
  const join = (parts: Part[]): string => parts.map(({ text }) => text).join('');
  return files.map(({ file, text }, at) => ({
    file,
    before: text,
    text: join(all[at]!),
    graphText: join(all[at]!.filter(({ value }) => schemaOf(value) !== 'olm.bundle')),
  }));
}

function rewrite(part: Part, text: string): void {
  part.text = text;
  part.value = [...readDocuments(text)].find(({ value }) => value)?.value;
}

/** The files of a catalog or a basic template, changed as little as it takes for `before` to become `after`. */
export function writePackage(source: AuthorFiles, before: CatalogPackage, after: CatalogPackage): EditedFile[] {
  const isBasic = source.format === 'basic';
  return editFiles(source, (all) => {
    const blobs = (schema: string): Blob[] =>
      all
        .flatMap((parts) => parts.map((part) => ({ parts, part })))
        .flatMap((home): Blob[] =>
          isBasic
            ? itemsOf(home.part.value, 'entries').map((value, index) => ({ ...home, path: ['entries', index], value }))
            : [{ ...home, path: [], value: home.part.value }],
        )
        .filter(({ value }) => schemaOf(value) === schema && (textOf(value, 'package') || before.name) === before.name);
    const channelNamed = (name: string): Blob | undefined =>
      blobs('olm.channel').find(({ value }) => textOf(value, 'name') === name);
    const remove = ({ parts, part, path }: Blob): void =>
      isBasic ? rewrite(part, withoutMember(part.text, path)) : void parts.splice(parts.indexOf(part), 2);
    const addAfter = ({ parts, part, path }: Blob, value: object): void =>
      isBasic
        ? rewrite(part, withItem(part.text, ['entries', Number(path[1]) + 1], value))
        : void parts.splice(parts.indexOf(part) + 1, 0, { text: '' }, { text: documentAfter(part.text, value), value });

    for (const bundle of after.bundles.filter(({ name }) => !findBundle(before, name))) {
      const last = blobs('olm.bundle').at(-1) ?? blobs('olm.channel').at(-1)!;
      addAfter(
        last,
        inOrderOf(
          last.value,
          isBasic ? { schema: 'olm.bundle', image: bundle.image } : bundleBlob(before.name, bundle),
        ),
      );
    }
    for (const channel of after.channels) {
      const [old, blob] = [findChannel(before, channel.name), channelNamed(channel.name)];
      if (old && blob && old !== channel) rewrite(blob.part, withEntries(blob, old, channel, after));
      if (old) continue;
      const last = blobs('olm.channel').at(-1)!;
      addAfter(
        last,
        inOrderOf(last.value, {
          schema: 'olm.channel',
          package: before.name,
          name: channel.name,
          entries: channel.entries,
        }),
      );
    }
    const [lostChannels, lostBundles] = [
      before.channels.filter(({ name }) => !findChannel(after, name)),
      before.bundles.filter(({ name }) => !findBundle(after, name)),
    ];
    for (const { name } of lostChannels) remove(channelNamed(name)!);
    for (const { name, image } of lostBundles) {
      const blob = blobs('olm.bundle').find(
        ({ value }) => textOf(value, 'name') === name || (image && textOf(value, 'image') === image),
      );
      if (!blob) throw new Failure('unknown', `Nothing at hand says which of its images is ${name}.`);
      remove(blob);
    }
    // opm refuses the deprecation of what is not there.
    const lost = new Set([...lostChannels, ...lostBundles].map(({ name }) => name));
    for (const blob of blobs('olm.deprecations')) {
      const entries = itemsOf(blob.value, 'entries');
      const gone = [...entries.keys()].filter((index) =>
        lost.has(textOf(fieldOf(entries[index], 'reference'), 'name')!),
      );
      if (gone.length > 0 && gone.length === entries.length) remove(blob);
      else
        rewrite(
          blob.part,
          gone.reduceRight((text, index) => withoutMember(text, [...blob.path, 'entries', index]), blob.part.text),
        );
    }
  });
}

/** The least that opm takes for a bundle. The real one is rendered from its image. */
function bundleBlob(packageName: string, { name, version, image }: Bundle): object {
  const properties = [{ type: 'olm.package', value: { packageName, version } }];
  return { schema: 'olm.bundle', name, package: packageName, image, properties };
}

/** With its keys in the order of a neighbour's. */
function inOrderOf(model: unknown, value: object): object {
  const order = Object.keys(model as object);
  const rank = (key: string): number => (order.includes(key) ? order.indexOf(key) : order.length);
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => rank(a) - rank(b)));
}

/** Where a new version goes in a list of versions: first if it runs from the newest down, and else last. */
function placeIn(versions: (string | undefined)[]): number {
  return versions[0] && versions.at(-1) && compareVersionText(versions[0], versions.at(-1)) > 0 ? 0 : versions.length;
}

function withEntries({ part, path, value }: Blob, old: Channel, channel: Channel, pkg: CatalogPackage): string {
  const at = [...path, 'entries'];
  const names = itemsOf(value, 'entries').map((entry) => textOf(entry, 'name'));
  let { text } = part;
  for (const [index, name] of names.entries()) {
    const [was, now] = [findEntry(old, name), findEntry(channel, name)];
    if (was && now && was !== now) text = withEntryEdges(text, [...at, index], was, now);
  }
  const place = placeIn(names.map((name) => findBundle(pkg, name)?.version).filter(Boolean)) && names.length;
  const added = channel.entries.filter(({ name }) => !findEntry(old, name));
  for (const entry of added) text = withItem(text, [...at, place], entry);
  const shift = place === 0 ? added.length : 0;
  return names.reduceRight<string>(
    (edited, name, index) => (findEntry(channel, name) ? edited : withoutMember(edited, [...at, index + shift])),
    text,
  );
}

function withEntryEdges(start: string, path: DocumentPath, was: ChannelEntry, now: ChannelEntry): string {
  let text = start;
  for (const key of ['replaces', 'skipRange'] as const) {
    if ((was[key] || undefined) !== now[key])
      text = now[key] ? withValue(text, [...path, key], now[key]) : withoutMember(text, [...path, key]);
  }
  const [old = [], wanted = []] = [was.skips, now.skips];
  const at = [...path, 'skips'];
  if (wanted.length === 0) return old.length > 0 ? withoutMember(text, at) : text;
  if (old.length === 0) return withValue(text, at, wanted);
  const added = wanted.filter((name) => !old.includes(name));
  text = added.reduce((edited, name, index) => withItem(edited, [...at, old.length + index], name), text);
  return old.reduceRight(
    (edited, name, index) => (wanted.includes(name) ? edited : withoutMember(edited, [...at, index])),
    text,
  );
}

/** A semver template lists images by tier, and has no other way to say anything of edges. */
export function writeTiers(
  source: AuthorFiles,
  pkg: CatalogPackage,
  removed: Bundle[],
  added?: { bundle: Bundle; tiers: Tier[] },
): EditedFile[] {
  const versions = new Map(pkg.bundles.map(({ image, version }) => [image, version]));
  return editFiles(source, ([parts]) => {
    const part = parts!.find(({ value }) => schemaOf(value) === 'olm.semver')!;
    const imagesIn = (tier: Tier): (string | undefined)[] =>
      itemsOf(fieldOf(part.value, tier), 'bundles').map((each) => textOf(each, 'image'));
    const isCapitalised = TIERS.some((tier) => /^[A-Z]/.test(keyIn(part.value, tier) ?? ''));
    const spelt = (key: string): string => (isCapitalised ? key[0]!.toUpperCase() + key.slice(1) : key);
    for (const tier of added?.tiers.filter((each) => !imagesIn(each).includes(added.bundle.image)) ?? []) {
      const [images, [model]] = [imagesIn(tier), itemsOf(fieldOf(part.value, tier), 'bundles')];
      const item = { [keyIn(model, 'image') ?? spelt('image')]: added!.bundle.image };
      const text = model
        ? withItem(part.text, [tier, 'bundles', placeIn(images.map((image) => versions.get(image)))], item)
        : withValue(part.text, [spelt(tier)], { [spelt('bundles')]: [item] });
      rewrite(part, text);
    }
    for (const tier of TIERS) {
      const isGone = (image: string | undefined): boolean => removed.some((bundle) => bundle.image === image);
      rewrite(
        part,
        imagesIn(tier).reduceRight<string>(
          (text, image, index) => (isGone(image) ? withoutMember(text, [tier, 'bundles', index]) : text),
          part.text,
        ),
      );
    }
  });
}
