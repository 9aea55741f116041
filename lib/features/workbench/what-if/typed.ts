import * as z from 'zod';
import { jsonIn } from '@/lib/state/annotations';
import { findBundle, findEntry, type CatalogPackage } from '@/lib/catalog/model';
import { nameForVersion, type Edit } from './edit';

export const WHAT_IF_FIELDS = ['try', 'in', 'replaces', 'skips', 'skipRange', 'image', 'remove', 'edges'] as const;
export type TypedEdit = Partial<Record<(typeof WHAT_IF_FIELDS)[number], string>>;

/** Typed for an edge that is not wanted, since an empty field keeps the usual one. */
export const NO_EDGE = '-';

const optionalText = z.string().optional();
const EDGES = z.array(
  z.object({
    channel: z.string(),
    entry: z.string(),
    replaces: optionalText,
    skips: z.array(z.string()).optional(),
    skipRange: optionalText,
  }),
);

const withoutV = (text: string): string => text.replace(/^v(?=\d)/i, '');
const splitList = (text = ''): string[] => [...new Set(text.split(/[\s,]+/).filter(Boolean))];

function edgeOf(typed: string | undefined): string | undefined {
  return typed?.trim() === NO_EDGE ? '' : typed?.trim() || undefined;
}

/** People type versions, with or without a v, where a catalog has names. All three are taken. */
export function readEdit(pkg: CatalogPackage, typed: TypedEdit): Edit | undefined {
  const nameOf = (text: string): string =>
    findBundle(pkg, text) || !/^\d/.test(withoutV(text)) ? text : nameForVersion(pkg, withoutV(text));
  const remove = splitList(typed.remove).map(nameOf);
  const version = withoutV(typed.try?.trim() ?? '');
  const edges = jsonIn(typed.edges || undefined, EDGES);
  if (!version) return remove.length > 0 || edges ? { remove, edges } : undefined;

  const name = nameForVersion(pkg, version);
  const holders = pkg.channels.filter((channel) => findEntry(channel, name)).map((channel) => channel.name);
  const [replaces, skips] = [edgeOf(typed.replaces), edgeOf(typed.skips)];
  const add = {
    name,
    version,
    image: typed.image?.trim() || undefined,
    channels: [splitList(typed.in), holders].find(({ length }) => length > 0) ?? [pkg.defaultChannel],
    replaces: replaces && nameOf(replaces),
    skips: skips === undefined ? undefined : splitList(skips).map(nameOf),
    skipRange: edgeOf(typed.skipRange),
  };
  return { add, remove, edges };
}
