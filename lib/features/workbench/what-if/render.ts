import { isError } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import { loadCatalog } from '@/lib/catalog/files/load';
import { findBundle, findChannel, findPackage, type Catalog, type CatalogPackage } from '@/lib/catalog/model';
import { TIERS, type Tier } from '@/lib/catalog/templates/semver-channels';
import { writePackage, writeTiers, type AuthorFiles, type EditedFile } from './author-files';
import { applyEdit, type Edit } from './edit';

export interface RenderedEdit {
  /** The package as the edited files give it. */
  pkg: CatalogPackage;
  /** Those that change. */
  files: EditedFile[];
}

/** A semver template's channels are named after their tiers, so either name will do. */
export function tiersOf(channels: string[]): Tier[] {
  return TIERS.filter((tier) => channels.some((name) => name.toLowerCase().replace(/-v[\d.]+$/, '') === tier));
}

/** Makes the edit in the author's own files, and reads them again. Without files, it edits what was read. */
export async function renderEdit(
  original: CatalogPackage,
  edit: Edit,
  source: AuthorFiles | undefined,
): Promise<RenderedEdit> {
  const wanted = applyEdit(original, edit);
  if (!source) return { pkg: wanted, files: [] };
  const files =
    source.format === 'semver' ? editTiers(source, original, wanted, edit) : writePackage(source, original, wanted);
  const texts = new Map(files.map(({ file, graphText }) => [file, graphText]));
  // The new bundle exists nowhere yet. The channels stay as they were, since they show how opm links a semver template.
  const others: Catalog[] = [{ packages: [{ ...original, bundles: wanted.bundles }] }];
  const tree = {
    name: original.name,
    paths: [...texts.keys()],
    read: (path: string) => texts.get(path)!,
    label: String,
  };
  const rendered = await loadCatalog(tree, { describe: false, others });
  const read = findPackage(rendered, original.name);
  if (!read)
    throw new Failure('invalid', rendered.reading?.findings.find(isError)?.summary ?? 'That leaves no version.');
  const listed = new Set(read.channels.flatMap(({ entries }) => entries.map(({ name }) => name)));
  const pkg = {
    ...original,
    defaultChannel: read.defaultChannel || original.defaultChannel,
    channels: read.channels.map((channel) => ({ ...findChannel(original, channel.name), ...channel })),
    bundles: source.format === 'semver' ? wanted.bundles.filter(({ name }) => listed.has(name)) : wanted.bundles,
  };
  return { pkg, files: files.filter(({ before, text }) => text !== before) };
}

function editTiers(
  source: AuthorFiles,
  original: CatalogPackage,
  wanted: CatalogPackage,
  { add, remove }: Edit,
): EditedFile[] {
  const removed = remove.flatMap((name) => findBundle(original, name) ?? []);
  return writeTiers(
    source,
    original,
    removed,
    add && { bundle: findBundle(wanted, add.name)!, tiers: tiersOf(add.channels) },
  );
}
